//! A walk. The feet are placed on a floor that passes under her, and the legs follow them.

use std::f32::consts::TAU;

use glam::vec3;

use super::{
    pose::{Arm, Foot, Pose},
    record,
};
use crate::{
    vrm::curves::{eased, ramp},
    write::vrm::SIDES,
};

/// The pace of [`walk`] on [`avatar`](crate::vrm::avatar), in metres per second along +Z. On another
/// model it grows with the length of the legs.
pub const WALK_SPEED: f32 = 0.7;

const SECONDS: f32 = 0.9;
const STRIDE: f32 = WALK_SPEED * SECONDS;

// Times are shares of a foot's cycle, from when its heel strikes.
const TOE_OFF: f32 = 0.56;
const ROLL: [(f32, f32); 5] = [(0.0, -20.0), (0.13, 0.0), (0.28, 0.0), (0.66, 52.0), (1.0, -20.0)];
const LIFT: [(f32, f32); 3] = [(TOE_OFF, 0.0), (0.76, 0.03), (1.0, 0.0)];
/// How far ahead of the hips a foot lands.
const REACH: f32 = 0.178;

/// A `.vrma` file: two steps on the spot in 0.9 seconds, which loop without a seam. Move the avatar
/// forwards at [`WALK_SPEED`], and its feet do not slide.
#[must_use]
pub fn walk() -> Vec<u8> {
    record("walk", SECONDS, 54, walking)
}

/// The left heel strikes at 0.
fn walking(share: f32) -> Pose {
    // Each is 1 at `peak`, and comes round once in a cycle or once in a step.
    let cycle = |peak: f32| ((share - peak) * TAU).cos();
    let step = |peak: f32| ((share - peak) * 2.0 * TAU).cos();

    let mut pose = Pose::new(vec3(0.012 * cycle(0.28), -0.013 + 0.0095 * step(0.28), 0.0));
    pose.turn("hips", [1.5, -7.0 * cycle(0.0), 3.0 * cycle(0.2)]);
    pose.turn("spine", [2.0 + step(0.1), 4.0 * cycle(0.0), -2.5 * cycle(0.2)]);
    pose.turn("chest", [-1.0, 5.0 * cycle(0.02), -1.5 * cycle(0.25)]);
    pose.turn("upperChest", [-1.0, 3.0 * cycle(0.04), 0.0]);
    pose.turn("neck", [0.0, -2.5 * cycle(0.04), 0.0]);
    pose.turn("head", [-2.5 + 1.2 * step(0.16), -1.5 * cycle(0.04), -1.6 * cycle(0.36)]);
    for (side, strike) in SIDES.into_iter().zip([0.0, 0.5]) {
        // An arm swings against its leg, and each joint lags behind the one above it.
        let forward = |lag: f32| -cycle(strike + lag);
        let arm = Arm {
            swing: 23.0 * forward(0.02) - 5.0,
            elbow: 24.0 + 13.0 * forward(0.09),
            tilt: 8.0 * forward(0.17),
            ..Arm::LOOSE
        };
        pose.arm(side, arm);
        pose.leg(side, foot((share + strike).fract()));
    }
    pose
}

fn foot(time: f32) -> Foot {
    let ahead = REACH + STRIDE * (ramp(TOE_OFF, 1.0, time) - time);
    let roll = eased(&ROLL, time);
    // The toes stay flat on the floor, and straighten once they are off it.
    let toes = roll.max(0.0) * ramp(0.9, TOE_OFF + 0.06, time);
    Foot { offset: vec3(-0.004, eased(&LIFT, time), ahead), roll, toes }
}
