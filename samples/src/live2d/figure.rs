//! The sample avatar's shape: a small figure with twin tails.

use glam::{Vec2, vec2};

use super::{
    Design, Parameter,
    sketch::{Parent, STILL, Sketch, area},
    texture::Picture,
};

const TURN: [f32; 2] = [-30.0, 30.0];
const SIGNED: [f32; 2] = [-1.0, 1.0];
const UNIT: [f32; 2] = [0.0, 1.0];
const PARAMETERS: [(&str, [f32; 2], f32); 16] = [
    ("ParamAngleX", TURN, 0.0),
    ("ParamAngleY", TURN, 0.0),
    ("ParamAngleZ", TURN, 0.0),
    ("ParamBodyAngleX", [-10.0, 10.0], 0.0),
    ("ParamBreath", UNIT, 0.0),
    ("ParamEyeLOpen", UNIT, 1.0),
    ("ParamEyeROpen", UNIT, 1.0),
    ("ParamEyeBallX", SIGNED, 0.0),
    ("ParamEyeBallY", SIGNED, 0.0),
    ("ParamMouthOpenY", UNIT, 0.0),
    ("ParamMouthForm", SIGNED, 0.0),
    ("ParamCheek", UNIT, 0.0),
    ("ParamArmL", UNIT, 0.15),
    ("ParamArmR", UNIT, 0.15),
    ("ParamHairFront", SIGNED, 0.0),
    ("ParamHairSide", SIGNED, 0.0),
];
/// The avatar's own left is on the right of the picture.
const SIDES: [(&str, f32); 2] = [("L", 1.0), ("R", -1.0)];
const HEAD_TURN: &[&str] = &["ParamAngleX", "ParamAngleY"];

pub(super) fn design() -> Design {
    let mut sketch = Sketch::default();
    sketch.design.canvas.size = [1000.0, 1200.0];
    sketch.design.parameters =
        PARAMETERS.map(|(name, range, rest)| Parameter::new(name, range, rest)).into();

    sketch.part("PartBackHair");
    let lean = |v: &[f32], at: Vec2| vec2(0.004 * v[0], -0.012 * v[1]) * (1.0 - at.y) / 2.0;
    let whole = area([0.0, 0.1], [0.45, 0.48]);
    let body =
        sketch.warp("Body", Parent::CANVAS, whole, (&["ParamBodyAngleX", "ParamBreath"], &lean));
    let neck = sketch.rotation("Neck", body, [0.0, 0.0], "ParamAngleZ", 0.45);
    let head = turning_layer(&mut sketch, "Head", neck, 0.0007);
    back_hair(&mut sketch, head);
    torso(&mut sketch, body);
    face(&mut sketch, head);
    front_hair(&mut sketch, head);
    sketch.design
}

/// Layers that shift by different amounts as the head turns give it depth.
fn turning_layer(sketch: &mut Sketch, name: &str, parent: Parent, depth: f32) -> Parent {
    let bulge =
        |v: &[f32], at: Vec2| vec2(v[0], -0.7 * v[1]) * depth * (1.0 - 0.4 * at.length_squared());
    sketch.warp(name, parent, area([0.0, -0.22], [0.34, 0.34]), (HEAD_TURN, &bulge))
}

fn back_hair(sketch: &mut Sketch, head: Parent) {
    for (side, sign) in SIDES {
        let swing = |v: &[f32], at: Vec2| vec2(0.03 * v[0] * (at.y + 1.0).powi(2), 0.0);
        let tail = area([0.3 * sign, -0.12], [0.12, 0.28]);
        sketch.mesh(
            &format!("Tail{side}"),
            head,
            Picture::Tail,
            tail,
            (&["ParamHairSide"], &swing),
        );
    }
    sketch.mesh("BackHair", head, Picture::BackHair, area([0.0, -0.23], [0.32, 0.3]), STILL);
}

fn torso(sketch: &mut Sketch, body: Parent) {
    sketch.part("PartBody");
    for (side, sign) in SIDES {
        sketch.mesh(
            &format!("Leg{side}"),
            body,
            Picture::Leg,
            area([0.065 * sign, 0.43], [0.05, 0.14]),
            STILL,
        );
        let (pivot, parameter) = ([0.075 * sign, 0.06], format!("ParamArm{side}"));
        let shoulder =
            sketch.rotation(&format!("Shoulder{side}"), body, pivot, &parameter, -125.0 * sign);
        sketch.mesh(
            &format!("Arm{side}"),
            shoulder,
            Picture::Arm,
            area([0.1 * sign, 0.17], [0.042, 0.14]),
            STILL,
        );
    }
    sketch.mesh("Dress", body, Picture::Dress, area([0.0, 0.2], [0.22, 0.22]), STILL);
}

fn face(sketch: &mut Sketch, head: Parent) {
    sketch.part("PartFace");
    sketch.mesh("Face", head, Picture::Face, area([0.0, -0.19], [0.28, 0.25]), STILL);
    let features = turning_layer(sketch, "Features", head, 0.0013);
    for (side, sign) in SIDES {
        let spot = area([0.15 * sign, -0.08], [0.06, 0.04]);
        let cheek = sketch.mesh(
            &format!("Cheek{side}"),
            features,
            Picture::Cheek,
            spot,
            (&["ParamCheek"], STILL.1),
        );
        sketch.design.meshes[cheek].object.keyed.forms[0].opacity = 0.4;
        eye(sketch, features, side, 0.1 * sign);
    }
    let talk = |v: &[f32], at: Vec2| {
        let (open, smile) = (v[0], 0.4 + 0.6 * v[1]);
        vec2(0.008 * smile * at.x, 0.024 * open * (at.y + 0.6) - 0.018 * smile * at.x * at.x)
    };
    let lips = area([0.0, -0.045], [0.035, 0.006]);
    sketch.mesh(
        "Mouth",
        features,
        Picture::Mouth,
        lips,
        (&["ParamMouthOpenY", "ParamMouthForm"], &talk),
    );
}

/// The white shuts like a lid, and masks the iris.
fn eye(sketch: &mut Sketch, features: Parent, side: &str, x: f32) {
    const HEIGHT: f32 = 0.062;
    let (open, socket) = (format!("ParamEye{side}Open"), area([x, -0.155], [0.055, HEIGHT]));
    let shut = |v: &[f32], at: Vec2| vec2(0.0, (1.0 - v[0]) * HEIGHT * (0.3 - at.y));
    let white = sketch.mesh(
        &format!("EyeWhite{side}"),
        features,
        Picture::EyeWhite,
        socket,
        (&[&open], &shut),
    );

    let look = |v: &[f32], _: Vec2| vec2(0.02 * v[0], -0.015 * v[1]);
    let (ball, gaze) = (area([x, -0.152], [0.043, 0.056]), ["ParamEyeBallX", "ParamEyeBallY"]);
    let iris = sketch.mesh(&format!("Iris{side}"), features, Picture::Iris, ball, (&gaze, &look));
    sketch.design.meshes[iris].compositing.masks.push(white);

    let lower = |v: &[f32], at: Vec2| vec2(0.0, (1.0 - v[0]) * HEIGHT * (0.7 - 0.5 * at.y));
    sketch.mesh(
        &format!("Lash{side}"),
        features,
        Picture::Lash,
        area([x, -0.16], [0.063, 0.066]),
        (&[&open], &lower),
    );
}

fn front_hair(sketch: &mut Sketch, head: Parent) {
    sketch.part("PartFrontHair");
    let layer = turning_layer(sketch, "FrontHair", head, 0.0008);
    let swing = |v: &[f32], at: Vec2| vec2(0.012 * v[0] * (at.y + 1.0).powi(2), 0.0);
    sketch.mesh(
        "Fringe",
        layer,
        Picture::Fringe,
        area([0.0, -0.235], [0.315, 0.29]),
        (&["ParamHairFront"], &swing),
    );
    // The pose shows one of the two.
    for (name, picture) in [("Bow", Picture::Bow), ("Flower", Picture::Flower)] {
        sketch.part(&format!("Part{name}"));
        sketch.mesh(name, layer, picture, area([0.18, -0.4], [0.075, 0.075]), STILL);
    }
}
