//! The nodes and colliders of springs.

use glam::Vec3;
use serde_json::{Value, json};

use super::{add_joint, position};
use crate::write::Glb;

/// Hangs numbered nodes from `bone` at `points` in model space, and returns them root first.
pub fn chain(glb: &mut Glb, name: &str, bone: &str, points: &[Vec3]) -> Vec<usize> {
    let mut parent = glb.bone(bone);
    let add = |(number, &point)| {
        parent = add_joint(glb, &format!("{name}{number}"), Some(parent), point);
        parent
    };
    points.iter().enumerate().map(add).collect()
}

/// A collider from one bone to another.
pub fn capsule(glb: &Glb, from: &str, to: &str, radius: f64) -> Value {
    let (node, end) = (glb.bone(from), glb.bone(to));
    let tail = (position(glb, end) - position(glb, node)).to_array();
    json!({"node": node, "shape": {"capsule": {"offset": [0, 0, 0], "radius": radius, "tail": tail}}})
}
