//! The glTF under a VRM file.
//!
//! The `gltf` crate's own validation rejects ordinary VRM files and panics on some, so only its JSON
//! types are used: on repaired JSON, one element at a time, with our own checks behind them.

mod accessor;
mod animation;
mod container;
mod material;
mod mesh;
mod scene;
mod texture;
mod vertices;

use std::{cell::Cell, fmt::Display};

use serde::de::DeserializeOwned;
use serde_json::Value;

pub(crate) use self::{
    accessor::Data,
    animation::{Animation, Property, Track},
    mesh::Mesh,
    scene::Skin,
    vertices::{MorphDelta, VertexSet},
};
pub use self::{
    scene::Node,
    texture::{Filter, Sampler, Texture, Wrap},
};
use crate::{
    Fault, Limits, Source,
    load::{Report, json},
};

/// Extensions that a file may require: those that are read, and those that change nothing we draw.
const SUPPORTED_EXTENSIONS: [&str; 13] = [
    "VRM",
    "VRMC_vrm",
    "VRMC_vrm_animation",
    "VRMC_springBone",
    "VRMC_springBone_extended_collider",
    "VRMC_node_constraint",
    "VRMC_materials_mtoon",
    "VRMC_materials_hdr_emissiveMultiplier",
    "KHR_materials_unlit",
    "KHR_materials_emissive_strength",
    "KHR_texture_transform",
    "KHR_mesh_quantization",
    "KHR_lights_punctual",
];

/// An opened file. Each reader takes its own part out of the JSON.
pub(crate) struct Gltf<'a> {
    json: Value,
    pub(crate) data: Data<'a>,
}

impl<'a> Gltf<'a> {
    /// Opens a GLB or a JSON glTF. `source` has the files that it refers to.
    pub(crate) fn open(
        bytes: &'a [u8],
        source: &'a dyn Source,
        limits: &Limits,
        report: &mut Report,
    ) -> Result<Self, Fault> {
        let chunks = container::split(bytes, report)?;
        let mut json = json::parse(chunks.json, report)?;
        if !json.get("asset").is_some_and(Value::is_object) && json.get("nodes").is_none() {
            return Err(Fault::WrongKind(container::KIND));
        }
        drop_negative_indices(&mut json);
        let data = Data::new(&mut json, chunks.binary, source, limits, report)?;
        Ok(Self { json, data })
    }

    pub(crate) fn check_required_extensions(&self) -> Result<(), Fault> {
        let required = self.json["extensionsRequired"].as_array().into_iter().flatten();
        match required.filter_map(Value::as_str).find(|name| !SUPPORTED_EXTENSIONS.contains(name)) {
            Some(name) => Err(Fault::Unsupported(format!("the required extension {name}"))),
            None => Ok(()),
        }
    }

    pub(crate) fn extension<T: DeserializeOwned>(
        &mut self,
        name: &str,
        report: &mut Report,
    ) -> Result<Option<T>, Fault> {
        let value = self.json.get_mut("extensions").and_then(|all| take(all, name));
        value.map(|value| json::read(value, format_args!("extensions.{name}"), report)).transpose()
    }

    fn take_list(&mut self, name: &'static str) -> Result<Vec<Value>, Fault> {
        let list = take_list(&mut self.json, name);
        Fault::check_limit(name, list.len() as u64, self.data.limits.objects.into())?;
        Ok(list)
    }
}

fn take(object: &mut Value, name: &str) -> Option<Value> {
    object.as_object_mut()?.remove(name)
}

fn take_list(object: &mut Value, name: &str) -> Vec<Value> {
    match take(object, name) {
        Some(Value::Array(items)) => items,
        _ => Vec::new(),
    }
}

/// An element that is unusable as a whole is `None`, so that the others keep their indices.
fn element<T: DeserializeOwned>(
    value: Value,
    place: impl Display,
    report: &mut Report,
) -> Option<T> {
    json::read(value, place, report).map_err(|fault| report.skip(fault)).ok()
}

fn elements<T: DeserializeOwned>(
    values: Vec<Value>,
    place: impl Display,
    report: &mut Report,
) -> Vec<Option<T>> {
    let read = |(index, value)| element(value, format_args!("{place}[{index}]"), report);
    values.into_iter().enumerate().map(read).collect()
}

/// A member of an object's `extensions`.
fn extension_of<T: DeserializeOwned>(
    object: &mut Value,
    name: &str,
    place: impl Display,
    report: &mut Report,
) -> Option<T> {
    let value = take(object.get_mut("extensions")?, name)?;
    element(value, format_args!("{place}.extensions.{name}"), report)
}

/// Old exporters write -1 for "none". The extensions' schemas see to their own indices.
fn drop_negative_indices(value: &mut Value) {
    const INDICES: [&str; 12] = [
        "bufferView",
        "camera",
        "indices",
        "inverseBindMatrices",
        "material",
        "mesh",
        "node",
        "sampler",
        "scene",
        "skeleton",
        "skin",
        "source",
    ];
    let negative = |value: &Value| value.as_i64().is_some_and(|index| index < 0);
    match value {
        Value::Array(items) => items.iter_mut().for_each(drop_negative_indices),
        Value::Object(members) => members.retain(|name, member| {
            match (name.as_str(), &mut *member) {
                ("extensions" | "extras", _) => return true,
                ("children" | "nodes", Value::Array(indices)) => {
                    indices.retain(|index| !negative(index))
                }
                // A joint is known by its position in the list, so it stays, and names no node.
                ("joints", Value::Array(joints)) => {
                    joints
                        .iter_mut()
                        .filter(|joint| negative(joint))
                        .for_each(|joint| *joint = u32::MAX.into());
                }
                _ => {}
            }
            drop_negative_indices(member);
            let is_attribute = !name.contains(|c: char| c.is_ascii_lowercase());
            !(negative(member) && (is_attribute || INDICES.contains(&name.as_str())))
        }),
        _ => {}
    }
}

/// What a file may still expand to.
pub(crate) struct Budget {
    spent: Cell<u64>,
    limit: u64,
}

impl Budget {
    pub(crate) fn new(limits: &Limits) -> Self {
        Self { spent: Cell::new(0), limit: limits.decoded_bytes }
    }

    /// Call it before allocating `count` values of type `T`.
    pub(crate) fn spend<T>(&self, count: usize) -> Result<(), Fault> {
        let bytes = (count as u64).saturating_mul(size_of::<T>() as u64);
        self.spent.set(self.spent.get().saturating_add(bytes));
        Fault::check_limit("the decoded size in bytes", self.spent.get(), self.limit)
    }
}
