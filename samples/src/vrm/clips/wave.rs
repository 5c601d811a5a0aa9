//! A greeting, laid over the idle stance.

use std::f32::consts::TAU;

use super::{
    idle::{breathing_arm, standing},
    pose::{Arm, Pose},
    record,
};
use crate::{vrm::curves::eased, write::vrm::SIDES};

const SECONDS: f32 = 2.5;
const WAVES_PER_SECOND: f32 = 2.4;

/// Beside the face and in front of the hair, with the palm forwards.
const RAISED: Arm = Arm {
    shrug: 12.0,
    raise: 92.0,
    swing: 0.0,
    roll: 62.0,
    elbow: 60.0,
    wrist: 18.0,
    tilt: 0.0,
    open: 1.0,
};

// Keys are seconds and weights. The arm dips before it rises, and overshoots.
const RISE: [(f32, f32); 6] =
    [(0.0, 0.0), (0.18, -0.06), (0.56, 1.06), (0.74, 1.0), (1.85, 1.0), (2.42, 0.0)];
const LEAN: [(f32, f32); 5] = [(0.0, 0.0), (0.2, -0.25), (0.66, 1.0), (1.8, 1.0), (SECONDS, 0.0)];
const WAVING: [(f32, f32); 4] = [(0.42, 0.0), (0.7, 1.0), (1.65, 1.0), (2.0, 0.0)];
const SMILE: [(f32, f32); 4] = [(0.4, 0.0), (0.56, 1.0), (1.85, 1.0), (2.02, 0.0)];

/// A `.vrma` file of 2.5 seconds: she waves her right hand and smiles with the expression `happy`.
///
/// It starts and ends in the first pose of [`idle`](super::idle). The greeting is all above the hips,
/// so it can be masked to the spine and the face, and played over the walk.
#[must_use]
pub fn wave() -> Vec<u8> {
    record("wave", SECONDS, 75, greeting)
}

fn greeting(share: f32) -> Pose {
    let (time, breath) = (share * SECONDS, share * TAU);
    let lean = eased(&LEAN, time);
    let beat =
        |lag: f32| eased(&WAVING, time) * ((time - 0.6 - lag) * WAVES_PER_SECOND * TAU).sin();

    let mut pose = standing(0.6 * lean, breath);
    pose.smile = eased(&SMILE, time);
    pose.turn("spine", [0.0, 0.0, -2.5 * lean]);
    pose.turn("chest", [-lean, 5.0 * lean, -2.5 * lean + 0.6 * beat(0.05)]);
    pose.turn("head", [-2.0 * lean, -4.0 * lean, -7.0 * lean + 0.8 * beat(0.12)]);

    let ([left, right], loose) = (SIDES, breathing_arm(breath));
    pose.arm(
        left,
        Arm { raise: loose.raise + 7.0 * lean, wrist: loose.wrist + 16.0 * lean, ..loose },
    );
    let rise = eased(&RISE, time);
    let mut arm = loose.lerp(RAISED, rise);
    // The elbow folds on the way, so that the hand takes the short path.
    arm.elbow += 130.0 * (rise * (1.0 - rise)).max(0.0) + 15.0 * beat(0.0);
    arm.raise += 3.0 * beat(-0.04);
    arm.tilt += 15.0 * beat(0.06);
    pose.arm(right, arm);
    pose
}
