//! What a file's accessors declare, so that one over a limit is refused before anything is decoded.
//!
//! The sizes are the least that the readers will spend. They still pay for each thing as they go.

use std::collections::{HashMap, HashSet};

use gltf::json::Index;
use serde_json::Value;

use super::{Data, MorphDelta};
use crate::Fault;

pub(super) struct Declared {
    mesh_bytes: u64,
    /// The accessor of each morph target, and how many copies of its deltas are kept.
    targets: Vec<(u32, u64)>,
    pub(super) animation_bytes: u64,
}

impl Declared {
    pub(super) fn new(json: &Value) -> Self {
        let accessors = Accessors(&json["accessors"]);
        let meshes = items(&json["meshes"]).map(|mesh| accessors.mesh(mesh));
        let animations = items(&json["animations"]).map(|animation| accessors.animation(animation));
        Self {
            mesh_bytes: total(meshes),
            targets: targets(json),
            animation_bytes: total(animations),
        }
    }

    /// No file declares how many of its morph deltas are not zero, so they are counted where they lie.
    pub(super) fn afford_meshes(&self, data: &Data<'_>) -> Result<(), Fault> {
        let mut bytes = self.mesh_bytes;
        data.budget.afford(bytes)?;
        for &(accessor, copies) in &self.targets {
            let deltas = data.count_deltas(Index::new(accessor)).unwrap_or(0) as u64;
            bytes = bytes
                .saturating_add(deltas.saturating_mul(copies * size_of::<MorphDelta>() as u64));
            data.budget.afford(bytes)?;
        }
        Ok(())
    }
}

fn targets(json: &Value) -> Vec<(u32, u64)> {
    let mut placements = HashMap::<u64, u64>::new();
    for mesh in items(&json["nodes"]).filter_map(|node| node["mesh"].as_u64()) {
        *placements.entry(mesh).or_default() += 1;
    }
    let of_mesh = |(mesh, number)| {
        let copies = placements.get(&number).copied().unwrap_or(1);
        let accessors = vertex_sets(mesh).flat_map(target_accessors);
        accessors.filter_map(move |index| Some((index.as_u64()?.try_into().ok()?, copies)))
    };
    items(&json["meshes"]).zip(0..).flat_map(of_mesh).collect()
}

/// The primitives that share their vertices with no earlier one.
fn vertex_sets(mesh: &Value) -> impl Iterator<Item = &Value> {
    let mut seen = HashSet::new();
    items(&mesh["primitives"])
        .filter(move |&primitive| seen.insert((&primitive["attributes"], &primitive["targets"])))
}

fn target_accessors(primitive: &Value) -> impl Iterator<Item = &Value> {
    items(&primitive["targets"]).flat_map(|target| [&target["POSITION"], &target["NORMAL"]])
}

struct Accessors<'a>(&'a Value);

impl Accessors<'_> {
    fn bytes(&self, index: &Value, element: u64) -> u64 {
        item(self.0, index)["count"].as_u64().unwrap_or(0).saturating_mul(element)
    }

    /// A sparse target is never expanded.
    fn target(&self, index: &Value) -> u64 {
        let accessor = item(self.0, index);
        let stored = if accessor["bufferView"].is_null() { &accessor["sparse"] } else { accessor };
        stored["count"].as_u64().unwrap_or(0).saturating_mul(12)
    }

    fn vertices(&self, primitive: &Value) -> u64 {
        const ELEMENTS: [(&str, u64); 7] = [
            ("POSITION", 12),
            ("NORMAL", 12),
            ("TANGENT", 16),
            ("COLOR_0", 16),
            ("TEXCOORD_0", 8),
            ("JOINTS_0", 16),
            ("WEIGHTS_0", 16),
        ];
        let own = ELEMENTS.map(|(name, size)| self.bytes(&primitive["attributes"][name], size));
        total(target_accessors(primitive).map(|index| self.target(index)).chain(own))
    }

    fn mesh(&self, mesh: &Value) -> u64 {
        let indices =
            items(&mesh["primitives"]).map(|primitive| self.bytes(&primitive["indices"], 8));
        total(vertex_sets(mesh).map(|primitive| self.vertices(primitive)).chain(indices))
    }

    fn animation(&self, animation: &Value) -> u64 {
        let channels = items(&animation["channels"]);
        let samplers = channels.map(|channel| item(&animation["samplers"], &channel["sampler"]));
        total(samplers.flat_map(|of| [self.bytes(&of["input"], 4), self.bytes(&of["output"], 32)]))
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn item<'a>(list: &'a Value, index: &Value) -> &'a Value {
    &list[index.as_u64().and_then(|index| index.try_into().ok()).unwrap_or(usize::MAX)]
}

fn total(sizes: impl Iterator<Item = u64>) -> u64 {
    sizes.fold(0, u64::saturating_add)
}
