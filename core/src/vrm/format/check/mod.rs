//! Resolves every reference in a document, so that no later stage has an error path for one.
//!
//! It runs when a model is built, not when a file is read, since a host may edit in between.

mod constraints;
mod cost;
mod expressions;
mod springs;

use std::fmt::Display;

pub(crate) use self::{
    constraints::{Constraint, ConstraintKind},
    expressions::Expression,
};
use super::{
    Bone, BoneMap, Document, Hierarchy, LoadOptions, Material, NodeCollider, SpringJoint,
    schema::v1,
};
use crate::{Cost, Fault, load::Report};

/// A document, and what its references lead to. What led nowhere is gone.
pub(crate) struct Checked {
    pub(crate) document: Document,
    pub(crate) hierarchy: Hierarchy,
    pub(crate) bones: BoneMap,
    /// At most one per node, and none on a spring joint.
    pub(crate) constraints: Vec<Constraint>,
    pub(crate) colliders: Vec<NodeCollider>,
    /// At most one per node. Those of one spring follow each other, from root to tip.
    pub(crate) joints: Vec<SpringJoint>,
    /// No name repeats.
    pub(crate) expressions: Vec<Expression>,
    pub(crate) cost: Cost,
}

impl Checked {
    pub(crate) fn new(
        mut document: Document,
        options: &LoadOptions,
        report: &mut Report,
    ) -> Result<Self, Fault> {
        if document.nodes.len() < document.assets.node_count {
            return Err(Fault::invalid("nodes", "the file's own nodes cannot be removed"));
        }
        let limits = &options.limits;
        limits.check_count("the number of nodes", document.nodes.len())?;
        limits
            .check_animations("the number of expressions", document.expressions.iter().count())?;
        let hierarchy = Hierarchy::repair(&mut document.nodes, report);
        repair_mesh_nodes(&mut document, report);
        repair_materials(&mut document, report);
        repair_textures(&mut document, report);
        warn_of_stray_annotations(&document, report);
        repair_look_at(&mut document, report);
        add_default_material(&mut document, report);

        let bones = bone_map(&document.humanoid, document.nodes.len(), report);
        if document.meta.is_some() {
            let missing =
                Bone::ALL.iter().filter(|bone| bone.is_required() && bones.node(**bone).is_none());
            let missing = missing.map(|bone| bone.name()).collect::<Vec<_>>().join(", ");
            if !missing.is_empty() {
                report.warn("humanoid", format_args!("it lacks required bones: {missing}"));
            }
        }
        let (colliders, joints) = springs::check(&document, &hierarchy, options, report)?;
        let constraints = constraints::check(&document, &joints, report);
        let expressions = expressions::check(&mut document, report);
        Ok(Self {
            cost: cost::check(&document, &joints, &expressions, limits)?,
            document,
            hierarchy,
            bones,
            constraints,
            colliders,
            joints,
            expressions,
        })
    }
}

pub(super) fn bone_map(humanoid: &v1::Humanoid, node_count: usize, report: &mut Report) -> BoneMap {
    let mut taken = Vec::new();
    BoneMap::from_fn(|bone| {
        let place = format_args!("humanoid.{}", bone.name());
        let node = humanoid.human_bones.get(bone.name())?.node;
        let node = existing(node, node_count, "node", place, report)?;
        if taken.contains(&node) {
            report.warn(place, format_args!("node {node} is another bone already; it is ignored"));
            return None;
        }
        taken.push(node);
        Some(node)
    })
}

/// An index that lies within its list. One that is given but does not, gets a warning.
pub(super) fn existing(
    index: Option<usize>,
    count: usize,
    kind: &str,
    place: impl Display,
    report: &mut Report,
) -> Option<usize> {
    let index = index?;
    if index >= count {
        report.warn(place, format_args!("there is no {kind} {index}; the reference is ignored"));
    }
    (index < count).then_some(index)
}

/// Whether all numbers are finite. If not, a warning says that their owner is ignored.
fn all_finite(numbers: &[f32], place: impl Display, report: &mut Report) -> bool {
    let finite = numbers.iter().all(|number| number.is_finite());
    if !finite {
        report.warn(place, "a number is not finite; it is ignored");
    }
    finite
}

fn repair_mesh_nodes(document: &mut Document, report: &mut Report) {
    let assets = &document.assets;
    for (index, node) in document.nodes.iter_mut().enumerate() {
        let place = format_args!("nodes[{index}]");
        node.mesh = existing(node.mesh, assets.meshes.len(), "mesh", place, report);
        node.skin = existing(node.skin, assets.skins.len(), "skin", place, report);
    }
}

fn repair_materials(document: &mut Document, report: &mut Report) {
    for (index, material) in document.materials.iter_mut().enumerate() {
        if !all_finite(&material.numbers(), format_args!("materials[{index}]"), report) {
            let Material { name, per_avatar, .. } = std::mem::take(material);
            *material = Material { name, per_avatar, ..Material::default() };
        }
    }
}

fn repair_textures(document: &mut Document, report: &mut Report) {
    let assets = &document.assets;
    let usable = |texture: usize| assets.images.get(assets.textures.get(texture)?.image?)?.as_ref();
    for (index, material) in document.materials.iter_mut().enumerate() {
        material.retain_textures(|info| {
            let Some(texture) = info.index else { return false };
            if usable(texture).is_none() {
                report.warn(
                    format_args!("materials[{index}]"),
                    format_args!("texture {texture} has no usable image; it is ignored"),
                );
            }
            usable(texture).is_some()
        });
    }
}

fn warn_of_stray_annotations(document: &Document, report: &mut Report) {
    for (index, annotation) in document.first_person.mesh_annotations.iter().enumerate() {
        let place = format_args!("firstPerson.meshAnnotations[{index}]");
        existing(annotation.node, document.nodes.len(), "node", place, report);
    }
}

fn repair_look_at(document: &mut Document, report: &mut Report) {
    let Some(look_at) = &mut document.look_at else { return };
    if !all_finite(&look_at.offset_from_head_bone, "lookAt.offsetFromHeadBone", report) {
        look_at.offset_from_head_bone = [0.0; 3];
    }
    for map in [
        &mut look_at.range_map_horizontal_inner,
        &mut look_at.range_map_horizontal_outer,
        &mut look_at.range_map_vertical_down,
        &mut look_at.range_map_vertical_up,
    ] {
        map.take_if(|map| {
            !all_finite(&[map.input_max_value, map.output_scale.unwrap_or(0.0)], "lookAt", report)
        });
    }
}

fn add_default_material(document: &mut Document, report: &mut Report) {
    let count = document.materials.len();
    let mut needed = false;
    for (index, mesh) in document.assets.meshes.iter().enumerate() {
        for primitive in &mesh.primitives {
            needed |= existing(
                primitive.material,
                count,
                "material",
                format_args!("meshes[{index}]"),
                report,
            )
            .is_none();
        }
    }
    // A document that comes from a model has it already, and the host may have edited it.
    let kept = document.default_material.filter(|&index| index < count);
    document.default_material = needed.then(|| kept.unwrap_or(count));
    if document.default_material == Some(count) {
        document.materials.push(Material::default());
    }
}
