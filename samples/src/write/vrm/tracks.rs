//! Writes `.vrma` files.

use serde_json::{Value, json};

use super::Proportions;
use crate::write::{Element, Glb};

/// A clip whose tracks all have their keys at the same times.
pub struct Tracks {
    pub glb: Glb,
    times: usize,
    channels: Vec<Value>,
    samplers: Vec<Value>,
}

impl Tracks {
    #[must_use]
    pub fn new(proportions: &Proportions, seconds: &[f32]) -> Self {
        let (mut glb, bones) = proportions.skeleton();
        glb.use_extension("VRMC_vrm_animation");
        glb.json["extensions"]["VRMC_vrm_animation"] =
            json!({"specVersion": "1.0", "humanoid": {"humanBones": bones}});
        let times = glb.accessor(seconds);
        Self { glb, times, channels: Vec::new(), samplers: Vec::new() }
    }

    /// Animates the `translation` or the `rotation` of the node of that name.
    pub fn add<T: Element>(&mut self, node: &str, path: &str, keys: &[T]) {
        let target = json!({"node": self.glb.bone(node), "path": path});
        self.channels.push(json!({"sampler": self.samplers.len(), "target": target}));
        let output = self.glb.accessor(keys);
        self.samplers.push(json!({"input": self.times, "output": output}));
    }

    /// Animates the weight of a preset expression.
    pub fn express(&mut self, preset: &str, weights: impl Iterator<Item = f32>) {
        let node = self.glb.node(None, json!({"name": preset}));
        self.glb.json["extensions"]["VRMC_vrm_animation"]["expressions"]["preset"][preset] =
            json!({"node": node});
        self.add(preset, "translation", &weights.map(|x| [x, 0.0, 0.0]).collect::<Vec<_>>());
    }

    /// The file, whose one animation has that name.
    #[must_use]
    pub fn bytes(self, name: &str) -> Vec<u8> {
        let Self { mut glb, channels, samplers, .. } = self;
        glb.push("animations", json!({"name": name, "channels": channels, "samplers": samplers}));
        glb.bytes()
    }
}
