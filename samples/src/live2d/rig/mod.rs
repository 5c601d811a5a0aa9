//! Hangs the pictures on deformers, from back to front. Lengths are in pixels of the canvas.

mod body;
mod face;
mod hair;
mod layers;

use glam::{Affine2, Vec2, vec2};

use super::looks::{CHOICES, Dyeing};
use crate::write::{
    live2d::{Parent, STILL, Sketch, area},
    moc::Design,
};
use layers::Layers;

const TURN: [f32; 2] = [-30.0, 30.0];
const LEAN: [f32; 2] = [-10.0, 10.0];
const SIGNED: [f32; 2] = [-1.0, 1.0];
const UNIT: [f32; 2] = [0.0, 1.0];

/// The name, range and default of all but those of the looks.
pub(super) const PARAMETERS: [(&str, [f32; 2], f32); 29] = [
    ("ParamAngleX", TURN, 0.0),
    ("ParamAngleY", TURN, 0.0),
    ("ParamAngleZ", TURN, 0.0),
    ("ParamBodyAngleX", LEAN, 0.0),
    ("ParamBreath", UNIT, 0.0),
    ("ParamEyeLOpen", UNIT, 1.0),
    ("ParamEyeROpen", UNIT, 1.0),
    ("ParamEyeLSmile", UNIT, 0.0),
    ("ParamEyeRSmile", UNIT, 0.0),
    ("ParamEyeBallX", SIGNED, 0.0),
    ("ParamEyeBallY", SIGNED, 0.0),
    ("ParamBrowY", SIGNED, 0.0),
    ("ParamBrowAngle", SIGNED, 0.0),
    ("ParamMouthOpenY", UNIT, 0.0),
    ("ParamMouthForm", SIGNED, 0.0),
    ("ParamCheek", UNIT, 0.0),
    ("ParamBodyAngleZ", LEAN, 0.0),
    ("ParamHop", SIGNED, 0.0),
    ("ParamArmL", UNIT, 0.15),
    ("ParamArmR", UNIT, 0.15),
    ("ParamElbowL", SIGNED, 0.0),
    ("ParamElbowR", SIGNED, 0.0),
    ("ParamLegL", UNIT, 0.0),
    ("ParamLegR", UNIT, 0.0),
    ("ParamHairFront", SIGNED, 0.0),
    ("ParamHairSide", SIGNED, 0.0),
    ("ParamHairBack", SIGNED, 0.0),
    ("ParamSkirt", SIGNED, 0.0),
    ("ParamBounce", SIGNED, 0.0),
];

/// The avatar's own left is on the right of the picture.
const SIDES: [(&str, f32); 2] = [("L", 1.0), ("R", -1.0)];
/// For a picture that is drawn where it belongs.
const IN_PLACE: Affine2 = Affine2::IDENTITY;

/// The design and its texture.
pub(super) fn build(dyeing: Dyeing) -> (Design, Vec<u8>) {
    let looks = CHOICES.map(|(name, choices)| (name, [0.0, choices as f32 - 1.0], 0.0));
    let sketch = Sketch::new([1000.0, 1200.0], 1000.0, &[&PARAMETERS[..], &looks].concat());
    let mut layers = Layers::new(sketch, dyeing);

    layers.sketch.part("PartBackHair");
    let trunk = body::trunk(&mut layers.sketch);
    let neck = layers.sketch.rotation("Neck", trunk.chest, [0.0, 10.0], "ParamAngleZ", 0.36);
    hair::back(&mut layers, neck);
    layers.sketch.part("PartLegs");
    body::legs(&mut layers, trunk.hips);
    layers.sketch.part("PartBody");
    let elbows = body::dress(&mut layers, trunk.chest);
    layers.sketch.part("PartFace");
    face::face(&mut layers, neck);
    layers.sketch.part("PartFrontHair");
    let crown = hair::front(&mut layers, neck);
    layers.sketch.part("PartBrows");
    face::brows(&mut layers, crown);
    hair::clips(&mut layers, crown);
    layers.sketch.part("PartHands");
    body::forearms(&mut layers, elbows);
    layers.finish()
}

/// A shell of the head. A turn moves its rim by `rim`, and its middle by `bulge` more, like the
/// front of a ball. Shells that move by different amounts give the head depth.
fn shell(sketch: &mut Sketch, name: &str, neck: Parent, rim: f32, bulge: f32) -> Parent {
    let turn = |v: &[f32], at: Vec2| {
        let height = (1.0 - (at * 1.2).length_squared()).max(0.0);
        vec2(v[0], -0.62 * v[1]) / TURN[1] * (rim + bulge * height)
    };
    let cells = if bulge == 0.0 { [1, 1] } else { [8, 8] };
    let head = area([0.0, -180.0], [330.0, 350.0]);
    sketch.warp(name, neck, head, cells, (&["ParamAngleX", "ParamAngleY"], &turn))
}

/// Takes a picture's origin to a place on the right, turned clockwise, or for a `sign` of -1 to the
/// mirror image of that.
fn placed(sign: f32, at: [f32; 2], degrees: f32, scale: f32) -> Affine2 {
    Affine2::from_scale(vec2(sign, 1.0))
        * Affine2::from_scale_angle_translation(Vec2::splat(scale), degrees.to_radians(), at.into())
}

fn on_side(sign: f32, at: [f32; 2]) -> Affine2 {
    placed(sign, at, 0.0, 1.0)
}

/// How freely something that hangs from `root` to `tip` swings at the height `y`, from 0 to 1.
fn slack(y: f32, root: f32, tip: f32) -> f32 {
    ((y - root) / (tip - root)).max(0.0).powi(2)
}
