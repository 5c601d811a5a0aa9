//! The glTF under a VRM file.
//!
//! The `gltf` crate's own validation rejects ordinary VRM files and panics on some, so only its JSON
//! types are used: on repaired JSON, one element at a time, with our own checks behind them.

mod accessor;
mod animation;
mod buffers;
mod container;
mod declared;
mod material;
mod mesh;
mod meshopt;
mod scene;
mod texture;
mod vertices;

use std::fmt::Display;

use serde::de::DeserializeOwned;
use serde_json::Value;

use self::declared::Declared;
pub(crate) use self::{
    accessor::Data,
    animation::{Animation, Interpolation, Property, Track},
    mesh::Mesh,
    scene::Skin,
    vertices::{MorphDelta, VertexSet},
};
use crate::{
    Fault,
    load::{Budget, Files, Report, json},
};

/// Extensions that a file may require: those that are read, and those that change nothing we draw.
const SUPPORTED_EXTENSIONS: [&str; 16] = [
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
    "EXT_texture_webp",
    meshopt::EXTENSIONS[0],
    meshopt::EXTENSIONS[1],
];

/// An opened file. Each reader takes its own part out of the JSON.
pub(crate) struct Gltf<'a> {
    json: Value,
    declared: Declared,
    pub(crate) data: Data<'a>,
}

impl<'a> Gltf<'a> {
    /// Opens a GLB or a JSON glTF.
    pub(crate) fn open(
        bytes: &'a [u8],
        files: &'a Files<'a>,
        report: &mut Report,
    ) -> Result<Self, Fault> {
        let chunks = container::split(bytes, report)?;
        let mut json = json::parse(chunks.json, report)?;
        if !json.get("asset").is_some_and(Value::is_object) && json.get("nodes").is_none() {
            return Err(Fault::WrongKind(container::KIND));
        }
        check_version(&json, report)?;
        drop_negative_indices(&mut json);
        files.check_sizes(buffers::outside_files(&json))?;
        let declared = Declared::new(&json);
        let data = Data::new(&mut json, chunks.binary, files, report)?;
        Ok(Self { json, declared, data })
    }

    pub(crate) fn check_required_extensions(&self) -> Result<(), Fault> {
        let required = self.json["extensionsRequired"].as_array().into_iter().flatten();
        let unknown = required.filter_map(Value::as_str);
        let unknown = unknown.filter(|name| !SUPPORTED_EXTENSIONS.contains(name));
        let names: Vec<_> = unknown.take(8).map(|name| format!("{name:.80}")).collect();
        match names.is_empty() {
            true => Ok(()),
            false => {
                Err(Fault::Unsupported(format!("the required extension {}", names.join(" or "))))
            }
        }
    }

    /// An extension of the whole document. All that are read here belong to VRM 0.x or 1.0.
    pub(crate) fn extension<T: DeserializeOwned>(
        &mut self,
        name: &str,
        report: &mut Report,
    ) -> Result<Option<T>, Fault> {
        let place = format_args!("extensions.{name}");
        let value = self.json.get_mut("extensions").and_then(|all| take(all, name));
        let Some(value) = value else { return Ok(None) };
        // Drafts of 1.0 have the same names for other members.
        let version = value["specVersion"].as_str().filter(|_| name != "VRM");
        if let Some(version) =
            version.filter(|&version| !matches!(version, "1.0" | "1.0-beta" | ""))
        {
            report.warn(place, format_args!("version {version:?} is unknown; it is read as 1.0"));
        }
        let read = json::read(value, place, report);
        report.tolerate(read)
    }

    /// A list of the document. `what` is what an error calls its length.
    fn take_list(&mut self, name: &str, what: &'static str) -> Result<Vec<Value>, Fault> {
        let list = take_list(&mut self.json, name);
        self.data.limits.check_count(what, list.len())?;
        Ok(list)
    }
}

/// glTF 1.0 has objects by name where 2.0 has lists, and would read as an empty model.
fn check_version(json: &Value, report: &mut Report) -> Result<(), Fault> {
    let version = json["asset"]["version"].as_str().unwrap_or_default();
    if !version.starts_with('2') && !version.is_empty() && !json["nodes"].is_array() {
        return Err(Fault::Unsupported(format!("glTF {version:.20}")));
    }
    let lists = "accessors animations buffers bufferViews images materials meshes nodes samplers \
                 skins textures";
    lists.split(' ').for_each(|name| warn_unless_list(&json[name], name, report));
    Ok(())
}

fn warn_unless_list(value: &Value, place: impl Display, report: &mut Report) {
    if !value.is_array() && !value.is_null() {
        report.warn(place, "it is not a list; it is ignored");
    }
}

fn existing<T>(list: &[Option<T>], index: usize, place: impl Display) -> Result<&T, Fault> {
    list.get(index)
        .and_then(Option::as_ref)
        .ok_or_else(|| Fault::invalid(place, "it does not exist"))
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
) -> Result<Vec<Option<T>>, Fault> {
    let read = |(index, value)| {
        report.check_repairs().map(|()| element(value, format_args!("{place}[{index}]"), report))
    };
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
