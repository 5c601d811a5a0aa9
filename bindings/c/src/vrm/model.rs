//! A VRM model's nodes and licence.

use std::ffi::c_char;

use throng_core::vrm::{self, ExpressionId, Meta, MorphId};

use super::{bones::ThrongBone, placement::ThrongTransform};
use crate::{boundary::prelude::*, model::ThrongModel};

pub(crate) struct VrmModel {
    pub(crate) core: vrm::Model,
    /// The core only iterates over these, and a setter needs one by its index.
    pub(crate) expressions: Vec<(ExpressionId, String)>,
    pub(crate) morphs: Vec<(MorphId, String)>,
    options: vrm::LoadOptions,
}

impl VrmModel {
    pub(crate) fn new(core: vrm::Model, options: vrm::LoadOptions) -> Self {
        let expressions = core.expressions().map(|(id, name)| (id, name.into())).collect();
        let morphs = core.morphs().map(|(id, name)| (id, name.into())).collect();
        Self { core, expressions, morphs, options }
    }

    pub(super) fn expression(&self, index: u32) -> Result<ExpressionId> {
        Ok(item(&self.expressions, index, "expression")?.0)
    }

    pub(super) fn morph(&self, index: u32) -> Result<MorphId> {
        Ok(item(&self.morphs, index, "morph")?.0)
    }
}

/// A VRM model's name and licence.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongVrmModelInfo {
    /// It may be empty.
    pub name: *const c_char,
    /// The file's `meta` object in the terms of its own version, since licences do not translate.
    /// Null for plain glTF.
    pub meta_json: *const c_char,
    /// 0 or 1, or `THRONG_NONE` for plain glTF.
    pub spec_version: u32,
}

/// Fills `info`, of `size` bytes. Its text lasts until the model is destroyed.
/// Threads: reads `model`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_vrm_model_get_info(
    model: ThrongModel,
    info: Fill<ThrongVrmModelInfo>,
    size: Size,
) -> ThrongStatus {
    info.answer(size, || {
        let model = model.get()?;
        let meta = model.of.vrm()?.core.meta();
        let (spec_version, json) = match meta {
            Some(Meta::V0(meta)) => (0, serde_json::to_string(meta).ok()),
            Some(Meta::V1(meta)) => (1, serde_json::to_string(meta).ok()),
            _ => (THRONG_NONE, None),
        };
        Ok(ThrongVrmModelInfo {
            name: model.strings.lend(meta.map_or("", Meta::name)),
            meta_json: model.strings.lend_or_null(json.as_deref()),
            spec_version,
        })
    })
}

/// A node of a VRM model.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongVrmNode {
    /// Relative to its parent.
    pub rest: ThrongTransform,
    /// Or `THRONG_NONE`.
    pub parent: u32,
    /// Those of its mesh, in `THRONG_LIST_MORPHS`.
    pub morphs: ThrongRange,
    /// See `throng_vrm_model_derive`.
    pub is_posable: bool,
}

/// Fills `node`, of `size` bytes.
/// Threads: reads `model`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_vrm_model_get_node(
    model: ThrongModel,
    index: u32,
    node: Fill<ThrongVrmNode>,
    size: Size,
) -> ThrongStatus {
    node.answer(size, || {
        let model = model.get()?;
        let model = &model.of.vrm()?.core;
        let (node, meshes) = (item(model.nodes(), index, "node")?, model.geometry().mesh_nodes());
        let mesh = meshes.binary_search_by_key(&(index as usize), |mesh| mesh.node);
        let morphs = mesh.map_or(0..0, |mesh| meshes[mesh].morphs.clone());
        Ok(ThrongVrmNode {
            rest: node.rest.into(),
            parent: index_or_none(node.parent),
            morphs: ThrongRange { first: morphs.start as u32, count: morphs.len() as u32 },
            is_posable: node.posable,
        })
    })
}

/// Gives the node of a bone, or `THRONG_STATUS_NOT_FOUND` if the model lacks it.
/// Threads: reads `model`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_vrm_model_find_bone(
    model: ThrongModel,
    bone: ThrongBone,
    node: Out<u32>,
) -> ThrongStatus {
    node.answer(|| {
        let bone = bone.checked()?;
        let node = model.get()?.of.vrm()?.core.bone_node(bone);
        Ok(node.ok_or_else(|| Failure::missing("bone", bone.name()))? as u32)
    })
}

/// Builds a model in which each avatar can also set the whole transform of `node_count` nodes, and
/// the colours of `material_count` materials. A model leaves that out where it can, since what
/// nothing changes costs nothing. The caller destroys `*derived`, which does not depend on `model`.
/// Threads: reads `model`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_vrm_model_derive(
    model: ThrongModel,
    nodes: *const u32,
    node_count: usize,
    materials: *const u32,
    material_count: usize,
    derived: Out<ThrongModel>,
) -> ThrongStatus {
    derived.answer(|| {
        // SAFETY: the header asks for that many of each.
        let (nodes, materials) = unsafe {
            (array(nodes, node_count, "nodes")?, array(materials, material_count, "materials")?)
        };
        let model = model.get()?;
        let VrmModel { core, options, .. } = model.of.vrm()?;
        let mut document = core.document().clone();
        for &node in nodes {
            item(&document.nodes, node, "node")?;
            document.nodes[node as usize].posable = true;
        }
        for &material in materials {
            item(&document.materials, material, "material")?;
            document.materials[material as usize].per_avatar = true;
        }
        let core = vrm::Model::from_document(document, options)?;
        ThrongModel::new(Either::Vrm(VrmModel::new(core, options.clone())))
    })
}
