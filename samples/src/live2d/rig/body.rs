//! The trunk, the dress and the limbs.

use super::*;
use crate::live2d::art::{clothes, limbs, ornaments};

const GROUND: f32 = 570.0;
const SHOULDER: [f32; 2] = [80.0, 90.0];
const ELBOW: [f32; 2] = [SHOULDER[0], SHOULDER[1] + limbs::UPPER_ARM_LENGTH];

pub(super) struct Trunk {
    /// Crouches and hops.
    pub(super) hips: Parent,
    /// Also leans, turns and breathes.
    pub(super) chest: Parent,
}

/// How far the hips rise.
fn rise(hop: f32) -> f32 {
    hop * if hop > 0.0 { 56.0 } else { 30.0 }
}

pub(super) fn trunk(sketch: &mut Sketch) -> Trunk {
    let hop = |v: &[f32]| (vec2(0.0, -rise(v[0])), 0.0);
    let hips = sketch.joint("Hips", sketch.canvas(), [0.0, 340.0], &["ParamHop"], hop);
    let waist = sketch.rotation("Waist", hips, [0.0, 340.0], "ParamBodyAngleZ", 0.5);
    let turn_and_breathe = |v: &[f32], at: Vec2| {
        let front = (1.0 - 2.0 * at.x.abs()).max(0.0) * (1.0 + at.y).min(1.0);
        let high = (1.0 - at.y) / 2.0;
        vec2(v[0] * (0.8 * high + 1.6 * front), 0.0) + v[1] * high * vec2(6.0 * at.x, -8.0)
    };
    let parameters = ["ParamBodyAngleX", "ParamBreath"];
    let torso = area([0.0, 190.0], [240.0, 250.0]);
    let chest = sketch.warp("Body", waist, torso, [4, 4], (&parameters, &turn_and_breathe));
    Trunk { hips, chest }
}

pub(super) fn legs(layers: &mut Layers, hips: Parent) {
    let (ground, shrink) = (layers.sketch.canvas(), |v: &[f32], at: Vec2| -0.25 * v[0] * at);
    let underfoot = on_side(1.0, [0.0, GROUND]);
    layers.add("Shadow", &limbs::SHADOW, ground, underfoot, (&["ParamHop"], &shrink));
    for (side, sign) in SIDES {
        // Seen from the front, a bent knee shortens the leg above the ankle.
        let bend = |v: &[f32], at: Vec2| {
            let (lift, crouch) = (v[0], -rise(v[1]).min(0.0));
            let shin = ((at.y - 380.0) / 140.0).clamp(0.0, 1.0);
            vec2(0.25 * crouch - 7.0 * lift, -crouch - 48.0 * lift) * shin
        };
        let (parameters, place) =
            ([&format!("ParamLeg{side}"), "ParamHop"], on_side(sign, [50.0, 0.0]));
        for (name, picture) in [("Leg", &limbs::LEG), ("Shoe", &limbs::SHOE)] {
            layers.add(&format!("{name}{side}"), picture, hips, place, (&parameters, &bend));
        }
    }
}

/// Gives the elbows.
pub(super) fn dress(layers: &mut Layers, chest: Parent) -> [Parent; 2] {
    const SWING: &[&str] = &["ParamSkirt", "ParamBounce"];
    let billow = |v: &[f32], at: Vec2| {
        let swing = v[0] * vec2(26.0, -0.09 * at.x);
        let flare = v[1] * vec2(0.1 * at.x, -6.0 - 0.1 * at.x.abs());
        (swing + flare) * ((at.y - 220.0) / 170.0).max(0.0)
    };
    layers.add("Petticoat", &clothes::PETTICOAT, chest, IN_PLACE, (SWING, &billow));
    layers.add("Dress", &clothes::DRESS, chest, IN_PLACE, (SWING, &billow));
    layers.add("Stripe", &clothes::STRIPE, chest, IN_PLACE, (SWING, &billow));
    let elbows = SIDES.map(|(side, sign)| upper_arm(layers, chest, side, sign));
    layers.add("Throat", &limbs::NECK, chest, IN_PLACE, STILL);
    layers.add("Collar", &clothes::COLLAR, chest, IN_PLACE, STILL);
    let flutter = |v: &[f32], at: Vec2| {
        vec2(16.0 * v[0] * slack(at.y, -10.0, 64.0), -0.16 * v[1] * at.x.abs())
    };
    let knot = placed(1.0, [0.0, 122.0], 0.0, 0.85);
    layers.add("Ribbon", &ornaments::BOW, chest, knot, (SWING, &flutter));
    elbows
}

/// Gives the elbow.
fn upper_arm(layers: &mut Layers, chest: Parent, side: &str, sign: f32) -> Parent {
    let (named, mirrored) =
        (|name: &str| format!("{name}{side}"), |[x, y]: [f32; 2]| [sign * x, y]);
    let raise = |v: &[f32]| (vec2(6.0 * sign, -4.0) * v[0], -sign * (12.0 + 114.0 * v[0]));
    let shoulder = layers.sketch.joint(
        &named("Shoulder"),
        chest,
        mirrored(SHOULDER),
        &[&named("ParamArm")],
        raise,
    );
    layers.add(&named("Arm"), &limbs::UPPER_ARM, shoulder, on_side(sign, SHOULDER), STILL);
    layers.add(&named("Sleeve"), &clothes::SLEEVE, shoulder, on_side(sign, SHOULDER), STILL);
    layers.sketch.rotation(
        &named("Elbow"),
        shoulder,
        mirrored(ELBOW),
        &named("ParamElbow"),
        -120.0 * sign,
    )
}

/// They come last, so that a raised hand is in front of the hair.
pub(super) fn forearms(layers: &mut Layers, elbows: [Parent; 2]) {
    for ((side, sign), elbow) in SIDES.into_iter().zip(elbows) {
        layers.add(&format!("Forearm{side}"), &limbs::FOREARM, elbow, on_side(sign, ELBOW), STILL);
    }
}
