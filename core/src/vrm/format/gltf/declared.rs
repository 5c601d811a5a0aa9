//! What a file's accessors declare, so that one over a limit is refused before anything is decoded.
//!
//! The sizes are the least that the readers will spend. They still pay for each thing as they go.

use std::collections::HashSet;

use serde_json::Value;

#[derive(Clone, Copy)]
pub(super) struct Declared {
    pub(super) mesh_bytes: u64,
    pub(super) animation_bytes: u64,
}

impl Declared {
    pub(super) fn new(json: &Value) -> Self {
        let accessors = Accessors(&json["accessors"]);
        let meshes = items(&json["meshes"]).map(|mesh| accessors.mesh(mesh));
        let animations = items(&json["animations"]).map(|animation| accessors.animation(animation));
        Self { mesh_bytes: total(meshes), animation_bytes: total(animations) }
    }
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

    fn vertices(&self, attributes: &Value, targets: &Value) -> u64 {
        const ELEMENTS: [(&str, u64); 7] = [
            ("POSITION", 12),
            ("NORMAL", 12),
            ("TANGENT", 16),
            ("COLOR_0", 16),
            ("TEXCOORD_0", 8),
            ("JOINTS_0", 16),
            ("WEIGHTS_0", 16),
        ];
        let own = ELEMENTS.map(|(name, element)| self.bytes(&attributes[name], element));
        let targets = items(targets).flat_map(|target| [&target["POSITION"], &target["NORMAL"]]);
        total(targets.map(|index| self.target(index)).chain(own))
    }

    fn mesh(&self, mesh: &Value) -> u64 {
        let mut seen = HashSet::new();
        total(items(&mesh["primitives"]).flat_map(|primitive| {
            let set @ (attributes, targets) = (&primitive["attributes"], &primitive["targets"]);
            let vertices = if seen.insert(set) { self.vertices(attributes, targets) } else { 0 };
            [vertices, self.bytes(&primitive["indices"], 8)]
        }))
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
