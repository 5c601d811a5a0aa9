//! The motions. Time runs from 0 to 1, and each curve ends as it starts.

use std::f32::consts::{PI, TAU};

use super::rig::PARAMETERS;
use crate::write::live2d::{Curve, Motion};

/// The name, the seconds, the curves and the part of the pose.
const MOTIONS: [(&str, u32, &[Curve], usize); 4] =
    [("Idle", 4, IDLE, 0), ("Wave", 2, WAVE, 1), ("Walk", 2, WALK, 0), ("Cheer", 2, CHEER, 0)];

/// She sways, and glances to one side and the other. The eyes lead the head.
#[rustfmt::skip]
const IDLE: &[Curve] = &[
    ("ParamEyeBallX", |t| eased(t, &[(0.06, 0.0), (0.11, 0.8), (0.3, 0.4), (0.42, 0.4), (0.48, -0.8), (0.7, -0.4), (0.78, -0.4), (0.84, 0.0)])),
    ("ParamAngleX", |t| eased(t, &[(0.06, 0.0), (0.26, 17.0), (0.42, 15.0), (0.64, -17.0), (0.78, -15.0), (1.0, 0.0)])),
    ("ParamAngleY", |t| 5.0 * sine(t, 2.0, 0.0)),
    ("ParamAngleZ", |t| 11.0 * sine(t, 1.0, 0.12)),
    ("ParamBodyAngleX", |t| 5.0 * sine(t, 1.0, 0.1)),
    ("ParamBodyAngleZ", |t| 3.0 * sine(t, 1.0, 0.0)),
    ("ParamHop", |t| -0.08 + 0.08 * sine(t, 2.0, -0.25)),
    ("ParamEyeLOpen", |t| blink(t, 0.45)),
    ("ParamEyeROpen", |t| blink(t, 0.45)),
    ("ParamMouthForm", |t| 0.25 - 0.25 * sine(t, 1.0, -0.25)),
    ("ParamArmL", |t| 0.16 + 0.04 * sine(t, 1.0, 0.1)),
    ("ParamArmR", |t| 0.16 - 0.04 * sine(t, 1.0, 0.1)),
    ("ParamElbowL", |t| 0.08 + 0.06 * sine(t, 1.0, 0.2)),
    ("ParamElbowR", |t| 0.08 - 0.06 * sine(t, 1.0, 0.2)),
];

/// She dips and draws the arm in, throws it up, and swings the forearm three times.
#[rustfmt::skip]
const WAVE: &[Curve] = &[
    ("ParamArmR", |t| eased(t, &[(0.0, 0.15), (0.08, 0.04), (0.22, 0.86), (0.3, 0.78), (0.78, 0.78), (0.98, 0.15)])),
    ("ParamElbowR", |t| eased(t, &[
        (0.0, 0.0), (0.11, -0.25), (0.27, 0.5), (0.36, 0.0), (0.45, 0.5), (0.54, 0.0), (0.63, 0.5),
        (0.72, 0.0), (0.83, 0.5), (1.0, 0.0),
    ])),
    ("ParamArmL", |t| 0.15 + 0.1 * swell(t)),
    ("ParamElbowL", |t| 0.2 * swell(t)),
    ("ParamHop", |t| eased(t, &[(0.0, 0.0), (0.09, -0.5), (0.22, 0.08), (0.32, 0.0)])),
    ("ParamBodyAngleZ", |t| eased(t, &[(0.0, 0.0), (0.09, -2.0), (0.26, 6.0), (0.76, 5.0), (1.0, 0.0)])),
    ("ParamBodyAngleX", |t| -5.0 * swell(t)),
    ("ParamAngleX", |t| -8.0 * swell(t)),
    ("ParamAngleY", |t| eased(t, &[(0.0, 0.0), (0.1, -10.0), (0.28, 8.0), (1.0, 0.0)])),
    ("ParamAngleZ", |t| swell(t) * (17.0 + 3.0 * sine(t, 5.5, 0.3))),
    ("ParamMouthForm", |t| (PI * t).sin()),
    ("ParamMouthOpenY", |t| 0.75 * swell(t)),
    ("ParamBrowY", |t| 0.5 * swell(t)),
    ("ParamEyeLOpen", |t| 1.0 - spell(t, 0.5, 0.76)),
    ("ParamEyeROpen", |t| 1.0 - spell(t, 0.5, 0.76)),
    ("ParamEyeLSmile", swell),
    ("ParamEyeRSmile", swell),
];

/// Four steps, each arm against its leg.
const WALK: &[Curve] = &[
    ("ParamLegL", |t| sine(t, 2.0, 0.0).max(0.0).powf(1.5)),
    ("ParamLegR", |t| sine(t, 2.0, 0.5).max(0.0).powf(1.5)),
    ("ParamHop", |t| -0.22 + 0.22 * sine(t, 4.0, 0.25)),
    ("ParamBodyAngleZ", |t| -3.5 * sine(t, 2.0, 0.0)),
    ("ParamBodyAngleX", |t| 6.0 * sine(t, 2.0, 0.05)),
    ("ParamAngleZ", |t| 6.0 * sine(t, 2.0, 0.1)),
    ("ParamAngleY", |t| 4.0 * sine(t, 4.0, 0.4)),
    ("ParamArmL", |t| 0.16 + 0.1 * sine(t, 2.0, 0.0)),
    ("ParamArmR", |t| 0.16 + 0.1 * sine(t, 2.0, 0.5)),
    ("ParamElbowL", |t| -0.2 + 0.32 * sine(t, 2.0, 0.07)),
    ("ParamElbowR", |t| -0.2 + 0.32 * sine(t, 2.0, 0.57)),
    ("ParamMouthForm", |_| 0.5),
    ("ParamEyeLOpen", |t| blink(t, 0.8)),
    ("ParamEyeROpen", |t| blink(t, 0.8)),
];

/// She crouches, and hops twice with both arms up.
#[rustfmt::skip]
const CHEER: &[Curve] = &[
    ("ParamHop", |t| flight(t) + eased(t, &[(0.0, 0.0), (0.13, -1.0), (0.2, 0.0), (0.42, 0.0), (0.48, -0.8), (0.54, 0.0), (0.76, 0.0), (0.82, -0.7), (1.0, 0.0)])),
    ("ParamLegL", |t| 0.9 * flight(t)),
    ("ParamLegR", |t| 0.35 * flight(t)),
    ("ParamArmL", cheering_arm),
    ("ParamArmR", cheering_arm),
    ("ParamElbowL", cheering_elbow),
    ("ParamElbowR", cheering_elbow),
    ("ParamAngleY", |t| eased(t, &[(0.0, 0.0), (0.14, -18.0), (0.3, 18.0), (0.5, -6.0), (0.64, 18.0), (0.84, -8.0), (1.0, 0.0)])),
    ("ParamAngleZ", |t| eased(t, &[(0.15, 0.0), (0.34, 12.0), (0.68, -12.0), (1.0, 0.0)])),
    ("ParamBodyAngleZ", |t| eased(t, &[(0.15, 0.0), (0.3, 3.0), (0.64, -3.0), (0.9, 0.0)])),
    ("ParamMouthForm", swell),
    ("ParamMouthOpenY", |t| spell(t, 0.2, 0.82)),
    ("ParamCheek", |t| 0.6 * swell(t)),
    ("ParamBrowY", |t| 0.7 * swell(t)),
    ("ParamEyeLOpen", |t| 1.0 - spell(t, 0.44, 0.84)),
    ("ParamEyeROpen", |t| 1.0 - spell(t, 0.44, 0.84)),
    ("ParamEyeLSmile", swell),
    ("ParamEyeRSmile", swell),
];

/// The parabolas of both hops.
fn flight(t: f32) -> f32 {
    [0.31, 0.65].iter().map(|peak| (1.0 - ((t - peak) / 0.115).powi(2)).max(0.0)).sum()
}

fn cheering_arm(t: f32) -> f32 {
    eased(
        t,
        &[
            (0.0, 0.15),
            (0.12, 0.05),
            (0.28, 0.95),
            (0.48, 0.55),
            (0.62, 0.95),
            (0.74, 0.85),
            (0.96, 0.15),
        ],
    )
}

fn cheering_elbow(t: f32) -> f32 {
    eased(
        t,
        &[
            (0.0, 0.0),
            (0.14, -0.5),
            (0.32, 0.15),
            (0.5, 0.55),
            (0.64, 0.1),
            (0.82, 0.35),
            (1.0, 0.0),
        ],
    )
}

/// Each motion holds at rest what only the others move, so that none inherits a lifted leg.
pub(super) fn motions() -> Vec<Motion> {
    let moves = |curves: &[Curve], name: &str| curves.iter().any(|curve| curve.0 == name);
    let animated =
        PARAMETERS.iter().filter(|(name, ..)| MOTIONS.iter().any(|any| moves(any.2, name)));
    let motions = MOTIONS.map(|(name, seconds, curves, pose)| {
        let unmoved = animated.clone().filter(|(name, ..)| !moves(curves, name));
        let held = unmoved.map(|&(name, _, rest)| (name, rest)).collect();
        Motion { name, seconds, fade_seconds: 0.25, stride: 1, curves, held, pose }
    });
    motions.into()
}

/// Goes through keys of time and value, and comes to rest at each.
fn eased(t: f32, keys: &[(f32, f32)]) -> f32 {
    keys.windows(2).fold(keys[0].1, |value, pair| {
        let share = ((t - pair[0].0) / (pair[1].0 - pair[0].0)).clamp(0.0, 1.0);
        value + (pair[1].1 - pair[0].1) * share * share * (3.0 - 2.0 * share)
    })
}

/// `lag` is a share of one cycle.
fn sine(t: f32, cycles: f32, lag: f32) -> f32 {
    (TAU * (cycles * t - lag)).sin()
}

/// 1 for the body of a gesture, and 0 at its ends.
fn swell(t: f32) -> f32 {
    eased(t, &[(0.06, 0.0), (0.28, 1.0), (0.78, 1.0), (1.0, 0.0)])
}

/// 1 between two times, with a quick change before and after.
fn spell(t: f32, from: f32, to: f32) -> f32 {
    eased(t, &[(from - 0.05, 0.0), (from, 1.0), (to, 1.0), (to + 0.07, 0.0)])
}

fn blink(t: f32, at: f32) -> f32 {
    eased(t, &[(at - 0.03, 1.0), (at, 0.0), (at + 0.01, 0.0), (at + 0.055, 1.0)])
}
