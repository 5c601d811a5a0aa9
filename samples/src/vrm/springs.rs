//! The chains that swing the hair and the skirt, and the colliders that keep them off the body.

use glam::{Vec3, vec3};
use serde_json::{Value, json};

use super::clothes::on_skirt;
use crate::write::{
    Glb,
    vrm::{SIDES, capsule, chain},
};

/// The joints of the left tail.
pub(super) const TAIL: [Vec3; 6] = [
    vec3(0.16, 1.262, -0.06),
    vec3(0.258, 1.27, -0.085),
    vec3(0.32, 1.16, -0.11),
    vec3(0.312, 1.02, -0.13),
    vec3(0.285, 0.885, -0.14),
    vec3(0.34, 0.76, -0.145),
];
pub(super) const COWLICK: [Vec3; 4] = [
    vec3(0.0, 1.34, 0.03),
    vec3(-0.004, 1.4, 0.04),
    vec3(-0.05, 1.435, 0.055),
    vec3(-0.105, 1.41, 0.07),
];
const SKIRT_CHAINS: usize = 8;

/// The nodes of each chain, root first.
pub(super) struct Chains {
    pub(super) tails: [Vec<usize>; 2],
    pub(super) cowlick: Vec<usize>,
    /// In order about +Y, from the front. Each has a joint at every third of the way to the hem.
    pub(super) skirt: [Vec<usize>; SKIRT_CHAINS],
}

pub(super) fn add(glb: &mut Glb) -> Chains {
    let tails = SIDES.map(|(side, sign)| {
        chain(glb, &format!("{side}Tail"), "head", &TAIL.map(|at| at * vec3(sign, 1.0, 1.0)))
    });
    let cowlick = chain(glb, "cowlick", "head", &COWLICK);
    let skirt = std::array::from_fn(|number| {
        let points =
            [1.0, 2.0, 3.0].map(|third| on_skirt(number as f32 / SKIRT_CHAINS as f32, third / 3.0));
        chain(glb, &format!("skirt{number}_"), "hips", &points)
    });

    let colliders = [
        json!({"node": glb.bone("head"), "shape": {"sphere": {"offset": [0.0, 0.15, 0.0], "radius": 0.22}}}),
        capsule(glb, "hips", "upperChest", 0.12),
        capsule(glb, "leftUpperArm", "leftLowerArm", 0.05),
        capsule(glb, "rightUpperArm", "rightLowerArm", 0.05),
        capsule(glb, "leftUpperLeg", "leftLowerLeg", 0.06),
        capsule(glb, "rightUpperLeg", "rightLowerLeg", 0.06),
    ];
    let groups = json!([
        {"name": "upper body", "colliders": [0, 1, 2, 3]},
        {"name": "legs", "colliders": [4, 5]},
    ]);
    // A tail swings from its second joint: the first is held by the ribbon.
    let hair = tails.iter().map(|nodes| spring("tail", &nodes[1..], 0, 1.2, 0.05));
    // The skirt swings in the avatar's own space, or her travel would press it through her knees.
    let origin = glb.node(None, json!({"name": "origin"}));
    let cloth = skirt.iter().map(|nodes| {
        let mut spring = spring("skirt", nodes, 1, 0.6, 0.04);
        spring["center"] = origin.into();
        spring
    });
    let swings = hair.chain([spring("cowlick", &cowlick, 0, 1.2, 0.0)]).chain(cloth);
    glb.use_extension("VRMC_springBone");
    glb.json["extensions"]["VRMC_springBone"] = json!({
        "specVersion": "1.0",
        "colliders": colliders,
        "colliderGroups": groups,
        "springs": swings.collect::<Value>(),
    });
    Chains { tails, cowlick, skirt }
}

fn spring(name: &str, nodes: &[usize], group: usize, stiffness: f64, radius: f64) -> Value {
    let joint = |node| json!({"node": node, "hitRadius": radius, "stiffness": stiffness, "dragForce": 0.22});
    json!({"name": name, "joints": Value::from_iter(nodes.iter().map(joint)), "colliderGroups": [group]})
}
