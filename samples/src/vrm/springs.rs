//! The chains that swing the hair and the skirt, and the colliders that keep them off the body.

use std::f32::consts::TAU;

use glam::{Vec3, vec3};
use serde_json::{Value, json};

use super::{
    Glb,
    skeleton::{SIDES, add_joint, position},
};

const SKIRT_CHAINS: usize = 8;

/// The nodes of each chain, root first.
pub(super) struct Chains {
    pub(super) hair: Vec<Vec<usize>>,
    /// In order about +Y, from the front.
    pub(super) skirt: Vec<Vec<usize>>,
}

/// A point of the skirt at rest, by turns from the front and the share of the way to the hem.
pub(super) fn skirt_point(turn: f32, drop: f32) -> Vec3 {
    let (sin, cos) = (turn * TAU).sin_cos();
    let flare = 0.15 * drop.max(0.0).powf(0.7);
    vec3(sin * (0.095 + flare), 0.94 - 0.36 * drop, cos * (0.072 + flare))
}

pub(super) fn add(glb: &mut Glb) -> Chains {
    let hair = SIDES.map(|(side, sign)| {
        let points = [[0.13, 1.5], [0.19, 1.44], [0.21, 1.33], [0.21, 1.21], [0.19, 1.08]];
        let points = points.map(|[x, y]| vec3(sign * x, y, -0.07 - 0.12 * (1.5 - y)));
        chain(glb, &format!("{side}Tail"), "head", &points)
    });
    let skirt: Vec<_> = (0..SKIRT_CHAINS)
        .map(|number| {
            let turn = number as f32 / SKIRT_CHAINS as f32;
            let points = [0.25, 0.5, 0.75, 1.0].map(|drop| skirt_point(turn, drop));
            chain(glb, &format!("skirt{number}_"), "hips", &points)
        })
        .collect();

    let colliders = [
        json!({"node": glb.bone("head"),
            "shape": {"sphere": {"offset": [0.0, 0.11, 0.0], "radius": 0.13}}}),
        capsule(glb, "spine", "upperChest", 0.1),
        capsule(glb, "leftUpperLeg", "leftLowerLeg", 0.07),
        capsule(glb, "rightUpperLeg", "rightLowerLeg", 0.07),
    ];
    let hair_springs = hair.iter().map(|nodes| spring("hair", nodes, 0, 0.7));
    let skirt_springs = skirt.iter().map(|nodes| spring("skirt", nodes, 1, 1.0));
    glb.use_extension("VRMC_springBone");
    glb.json["extensions"]["VRMC_springBone"] = json!({
        "specVersion": "1.0",
        "colliders": colliders,
        "colliderGroups": [
            {"name": "upper body", "colliders": [0, 1]},
            {"name": "legs", "colliders": [2, 3]},
        ],
        "springs": hair_springs.chain(skirt_springs).collect::<Value>(),
    });
    Chains { hair: hair.into(), skirt }
}

fn chain(glb: &mut Glb, name: &str, bone: &str, points: &[Vec3]) -> Vec<usize> {
    let mut parent = glb.bone(bone);
    let add = |(number, &point)| {
        parent = add_joint(glb, &format!("{name}{number}"), Some(parent), point);
        parent
    };
    points.iter().enumerate().map(add).collect()
}

fn capsule(glb: &Glb, from: &str, to: &str, radius: f64) -> Value {
    let (node, end) = (glb.bone(from), glb.bone(to));
    let tail = (position(glb, end) - position(glb, node)).to_array();
    json!({"node": node, "shape": {"capsule": {"offset": [0, 0, 0], "radius": radius, "tail": tail}}})
}

fn spring(name: &str, nodes: &[usize], group: usize, stiffness: f64) -> Value {
    let joint = |node| {
        json!({"node": node, "hitRadius": 0.025, "stiffness": stiffness, "dragForce": 0.4,
            "gravityPower": 0.1, "gravityDir": [0, -1, 0]})
    };
    let joints: Value = nodes.iter().map(joint).collect();
    json!({"name": name, "joints": joints, "colliderGroups": [group]})
}
