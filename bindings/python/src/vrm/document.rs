//! A model's editable data as JSON, which Python sees as dicts and lists.

use std::collections::BTreeMap;

use pyo3::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use throng_core::vrm::{
    AlphaMode, Document, Material, Node, Shading, Transform,
    schema::{
        constraint::NodeConstraint,
        mtoon::{MToon, TextureInfo},
        spring::SpringBone,
        v1,
    },
};

use crate::{
    convert::Object,
    error::{Failure, Result},
};

pub(super) fn to_python<'py>(py: Python<'py>, value: &impl Serialize) -> Result<Object<'py>> {
    let json = serde_json::to_string(value).map_err(Failure::internal)?;
    Ok(py.import("json")?.call_method1("loads", (json,))?)
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct DocumentData {
    nodes: Vec<NodeData>,
    materials: Vec<MaterialData>,
    humanoid: v1::Humanoid,
    expressions: v1::Expressions,
    /// The expressions that `overrideBlink`, `overrideLookAt` and `overrideMouth` hold back.
    blink_expressions: Vec<String>,
    look_at_expressions: Vec<String>,
    mouth_expressions: Vec<String>,
    look_at: Option<v1::LookAt>,
    first_person: v1::FirstPerson,
    spring_bone: SpringBone,
}

impl DocumentData {
    pub(super) fn of(document: &Document) -> Self {
        let groups = document.override_groups.clone();
        Self {
            nodes: document.nodes.iter().map(NodeData::of).collect(),
            materials: document.materials.iter().map(MaterialData::of).collect(),
            humanoid: document.humanoid.clone(),
            expressions: document.expressions.clone(),
            blink_expressions: groups.blink,
            look_at_expressions: groups.look_at,
            mouth_expressions: groups.mouth,
            look_at: document.look_at.clone(),
            first_person: document.first_person.clone(),
            spring_bone: document.spring_bone.clone(),
        }
    }

    /// Reads a changed copy of `original`.
    pub(super) fn from_python(data: &Object<'_>, original: &Document) -> Result<Self> {
        let dump = data.py().import("throng.vrm")?.getattr("_to_json")?;
        let json: String = dump.call1((data,))?.extract()?;
        let json: Value = serde_json::from_str(&json).map_err(Failure::invalid)?;
        let data: Self = serde_path_to_error::deserialize(&json).map_err(|error| {
            let (place, cause) = (error.path(), error.inner());
            Failure::invalid(format!("the document is wrong at {place}: {cause}"))
        })?;
        if data.nodes.len() < original.nodes.len()
            || data.materials.len() < original.materials.len()
        {
            return Err(Failure::invalid("nodes and materials cannot be removed"));
        }
        let original = serde_json::to_value(Self::of(original)).map_err(Failure::internal)?;
        refuse_misspelt_members(&json, &original).map(|()| data)
    }

    /// A node or a material keeps what is not shown here, such as its mesh, by its index.
    pub(super) fn write_to(self, document: &mut Document) {
        document.nodes.resize_with(self.nodes.len(), Node::default);
        document.nodes.iter_mut().zip(self.nodes).for_each(|(node, data)| data.write_to(node));
        document.materials.resize_with(self.materials.len(), Material::default);
        for (material, data) in document.materials.iter_mut().zip(self.materials) {
            data.write_to(material);
        }
        let groups = &mut document.override_groups;
        (groups.blink, groups.mouth) = (self.blink_expressions, self.mouth_expressions);
        groups.look_at = self.look_at_expressions;
        (document.humanoid, document.expressions) = (self.humanoid, self.expressions);
        (document.look_at, document.first_person) = (self.look_at, self.first_person);
        document.spring_bone = self.spring_bone;
    }
}

/// The core's schemas keep a member that they do not know, and do nothing with it. Such a member is
/// told by its taking a value that no known one would.
fn refuse_misspelt_members(edited: &Value, original: &Value) -> Result<()> {
    let [mut new, mut old] = [BTreeMap::new(), BTreeMap::new()];
    list_members(edited, "", &mut new);
    list_members(original, "", &mut old);
    for (_, pointer) in new.iter().filter(|(name, _)| !old.contains_key(*name)) {
        let mut probe = edited.clone();
        *probe.pointer_mut(pointer).expect("it has been listed") = json!([[[]]]);
        if DocumentData::deserialize(&probe).is_ok() {
            return Err(Failure::invalid(format!(
                "the document has an unknown member at {pointer}"
            )));
        }
    }
    Ok(())
}

/// Each name of a member, with a JSON pointer to one that has it.
fn list_members<'a>(json: &'a Value, pointer: &str, members: &mut BTreeMap<&'a str, String>) {
    for (index, item) in json.as_array().into_iter().flatten().enumerate() {
        list_members(item, &format!("{pointer}/{index}"), members);
    }
    for (name, member) in
        json.as_object().into_iter().flatten().filter(|(name, _)| *name != "extras")
    {
        let pointer = format!("{pointer}/{}", name.replace('~', "~0").replace('/', "~1"));
        list_members(member, &pointer, members);
        members.insert(name, pointer);
    }
}

#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct NodeData {
    name: String,
    parent: Option<usize>,
    translation: [f32; 3],
    rotation: [f32; 4],
    scale: [f32; 3],
    constraint: Option<NodeConstraint>,
    posable: bool,
}

impl Default for NodeData {
    fn default() -> Self {
        Self::of(&Node::default())
    }
}

impl NodeData {
    fn of(node: &Node) -> Self {
        let Node { name, parent, rest, constraint, posable, .. } = node.clone();
        let Transform { translation, rotation, scale } = rest;
        Self { name, parent, translation, rotation, scale, constraint, posable }
    }

    fn write_to(self, node: &mut Node) {
        let Self { name, parent, translation, rotation, scale, constraint, posable } = self;
        (node.name, node.parent, node.constraint, node.posable) =
            (name, parent, constraint, posable);
        node.rest = Transform { translation, rotation, scale };
    }
}

#[derive(Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
struct MaterialData {
    name: String,
    /// With neither of these it is unlit.
    mtoon: Option<Box<MToon>>,
    pbr: Option<PbrData>,
    alpha_mode: AlphaData,
    alpha_cutoff: f32,
    double_sided: bool,
    base_color: [f32; 4],
    base_color_texture: Option<TextureInfo>,
    normal_texture: Option<TextureInfo>,
    emissive: [f32; 3],
    emissive_strength: f32,
    emissive_texture: Option<TextureInfo>,
    per_avatar: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct PbrData {
    metallic: f32,
    roughness: f32,
    texture: Option<Box<TextureInfo>>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum AlphaData {
    Opaque,
    Mask,
    Blend,
}

impl Default for MaterialData {
    fn default() -> Self {
        Self::of(&Material::default())
    }
}

impl MaterialData {
    fn of(material: &Material) -> Self {
        const GLTF_CUTOFF: f32 = 0.5;
        let material = material.clone();
        let (mtoon, pbr) = match material.shading {
            Shading::MToon(mtoon) => (Some(mtoon), None),
            Shading::Pbr { metallic, roughness, texture } => {
                (None, Some(PbrData { metallic, roughness, texture }))
            }
            _ => (None, None),
        };
        let (alpha_mode, alpha_cutoff) = match material.alpha_mode {
            AlphaMode::Opaque => (AlphaData::Opaque, GLTF_CUTOFF),
            AlphaMode::Mask { cutoff } => (AlphaData::Mask, cutoff),
            AlphaMode::Blend => (AlphaData::Blend, GLTF_CUTOFF),
        };
        Self {
            name: material.name,
            mtoon,
            pbr,
            alpha_mode,
            alpha_cutoff,
            double_sided: material.double_sided,
            base_color: material.base_color,
            base_color_texture: material.base_color_texture,
            normal_texture: material.normal_texture,
            emissive: material.emissive,
            emissive_strength: material.emissive_strength,
            emissive_texture: material.emissive_texture,
            per_avatar: material.per_avatar,
        }
    }

    fn write_to(self, material: &mut Material) {
        material.shading = match (self.mtoon, self.pbr) {
            (Some(mtoon), _) => Shading::MToon(mtoon),
            (None, Some(PbrData { metallic, roughness, texture })) => {
                Shading::Pbr { metallic, roughness, texture }
            }
            (None, None) => Shading::Unlit,
        };
        material.alpha_mode = match self.alpha_mode {
            AlphaData::Opaque => AlphaMode::Opaque,
            AlphaData::Mask => AlphaMode::Mask { cutoff: self.alpha_cutoff },
            AlphaData::Blend => AlphaMode::Blend,
        };
        material.name = self.name;
        material.double_sided = self.double_sided;
        material.base_color = self.base_color;
        material.base_color_texture = self.base_color_texture;
        material.normal_texture = self.normal_texture;
        material.emissive = self.emissive;
        material.emissive_strength = self.emissive_strength;
        material.emissive_texture = self.emissive_texture;
        material.per_avatar = self.per_avatar;
    }
}
