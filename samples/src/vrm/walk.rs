//! A walk cycle made of sines.

use std::f32::consts::{PI, TAU};

use glam::{Quat, vec3};
use serde_json::{Value, json};

use super::{
    Element, Glb,
    skeleton::{SIDES, position, skeleton},
};

const SECONDS: f32 = 1.0;
const KEYS: usize = 31;

/// A `.vrma` file: two steps on the spot in one second, which loop without a seam.
#[must_use]
pub fn walk() -> Vec<u8> {
    let (mut glb, bones) = skeleton();
    glb.use_extension("VRMC_vrm_animation");
    glb.json["extensions"]["VRMC_vrm_animation"] =
        json!({"specVersion": "1.0", "humanoid": {"humanBones": bones}});
    let times = glb.accessor(&phases().map(|phase| phase / TAU * SECONDS));
    let mut clip = Tracks { glb, times, channels: Vec::new(), samplers: Vec::new() };

    let hips = position(&clip.glb, clip.glb.bone("hips"));
    clip.add("hips", "translation", |phase| {
        (hips + vec3(-0.012 * phase.cos(), 0.014 * ((2.0 * phase).cos() - 1.0), 0.0)).to_array()
    });
    clip.turn("hips", |phase| Quat::from_rotation_y(-0.12 * phase.sin()));
    clip.turn("spine", |phase| Quat::from_rotation_x(0.04 + 0.015 * (2.0 * phase).sin()));
    clip.turn("chest", |phase| Quat::from_rotation_y(0.2 * phase.sin()));
    clip.turn("neck", |phase| Quat::from_rotation_y(-0.08 * phase.sin()));
    clip.turn("head", |phase| Quat::from_rotation_z(0.04 * phase.cos()));
    for ((side, sign), lead) in SIDES.into_iter().zip([0.0, PI]) {
        limbs(&mut clip, side, sign, lead);
    }

    let Tracks { mut glb, channels, samplers, .. } = clip;
    glb.push("animations", json!({"name": "walk", "channels": channels, "samplers": samplers}));
    glb.bytes()
}

/// The leg is furthest forward a quarter of the way through its own cycle, and the arm furthest back.
fn limbs(clip: &mut Tracks, side: &str, sign: f32, lead: f32) {
    let mut turn = |bone: &str, rotation: &dyn Fn(f32) -> Quat| {
        clip.turn(&format!("{side}{bone}"), |phase| rotation(phase + lead));
    };
    let lift = |phase: f32| (phase + 0.4).cos().max(0.0).powi(2);
    turn("UpperLeg", &|phase| {
        Quat::from_rotation_x(-0.08 - 0.38 * phase.sin() - 0.15 * lift(phase))
    });
    turn("LowerLeg", &|phase| Quat::from_rotation_x(0.1 + 0.95 * lift(phase)));
    turn("Foot", &|phase| Quat::from_rotation_x(0.1 * phase.sin()));
    turn("UpperArm", &|phase| {
        Quat::from_rotation_x(0.4 * phase.sin()) * Quat::from_rotation_z(-1.17 * sign)
    });
    turn("LowerArm", &|phase| Quat::from_rotation_y(sign * (0.2 * phase.sin() - 0.4)));
}

fn phases() -> [f32; KEYS] {
    std::array::from_fn(|key| TAU * key as f32 / (KEYS - 1) as f32)
}

struct Tracks {
    glb: Glb,
    times: usize,
    channels: Vec<Value>,
    samplers: Vec<Value>,
}

impl Tracks {
    fn add<T: Element>(&mut self, bone: &str, path: &str, value: impl Fn(f32) -> T) {
        let target = json!({"node": self.glb.bone(bone), "path": path});
        self.channels.push(json!({"sampler": self.samplers.len(), "target": target}));
        let output = self.glb.accessor(&phases().map(value));
        self.samplers.push(json!({"input": self.times, "output": output}));
    }

    fn turn(&mut self, bone: &str, rotation: impl Fn(f32) -> Quat) {
        self.add(bone, "rotation", |phase| rotation(phase).to_array());
    }
}
