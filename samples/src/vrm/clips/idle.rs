//! Standing at ease.

use std::f32::consts::TAU;

use glam::vec3;

use super::{
    pose::{Arm, Foot, Pose},
    record,
};
use crate::write::vrm::SIDES;

/// A `.vrma` file that loops in 5 seconds: two breaths, and a slow shift of weight.
#[must_use]
pub fn idle() -> Vec<u8> {
    record("idle", 5.0, 40, |share| standing(share * TAU, 2.0 * share * TAU))
}

/// `sway` and `breath` are phases in radians.
pub(super) fn standing(sway: f32, breath: f32) -> Pose {
    // She favours her left leg.
    let (weight, chest) = (0.5 + 0.8 * sway.sin(), breath.sin());
    let mut pose = Pose::new(vec3(0.013 * weight, -0.0048 + 0.001 * chest, 0.0));
    pose.turn("hips", [0.0, 2.0 * weight, 1.6 * weight]);
    pose.turn("spine", [-1.0, 0.0, -1.2 * weight]);
    pose.turn("chest", [-1.4 * chest, -weight, -0.8 * (sway - 0.5).sin()]);
    pose.turn("upperChest", [-0.8 * chest, 0.0, 0.0]);
    pose.turn("neck", [1.0 + 1.2 * (breath - 0.5).sin(), 0.0, 0.0]);
    pose.turn("head", [0.0, 2.0 * (sway - 0.6).sin(), 2.0 - 2.5 * (sway - 1.0).sin()]);
    for side in SIDES {
        pose.arm(side, breathing_arm(breath));
        pose.leg(side, Foot { offset: vec3(0.008, 0.0, -0.014 * side.1), ..Foot::default() });
    }
    pose
}

pub(super) fn breathing_arm(breath: f32) -> Arm {
    let (loose, late) = (Arm::LOOSE, (breath - 0.7).sin());
    Arm {
        shrug: loose.shrug + 1.8 * breath.sin(),
        raise: loose.raise + late,
        elbow: loose.elbow + 2.0 * late,
        ..loose
    }
}
