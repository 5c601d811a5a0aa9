//! The face and its features.

use super::*;
use crate::live2d::art::face::*;

const EYE: [f32; 2] = [108.0, -108.0];

pub(super) fn face(layers: &mut Layers, neck: Parent) {
    let head = shell(&mut layers.sketch, "Head", neck, 12.0, 40.0);
    layers.add("Face", &FACE, head, IN_PLACE, STILL);
    let features = shell(&mut layers.sketch, "Features", neck, 10.0, 62.0);
    for (side, sign) in SIDES {
        let flush = |v: &[f32], at: Vec2| 0.15 * v[0] * at;
        let (name, place) = (format!("Cheek{side}"), on_side(sign, [136.0, -38.0]));
        let cheek = layers.add(&name, &CHEEK, features, place, (&["ParamCheek"], &flush));
        let unflushed = layers.mesh(cheek).object.keyed.forms.iter_mut().step_by(2);
        unflushed.for_each(|form| form.opacity = 0.6);
        eye(layers, features, side, sign);
    }
    layers.add("Nose", &NOSE, features, IN_PLACE, STILL);
    mouth(layers, features);
}

/// The white shuts like a lid, and masks the iris.
fn eye(layers: &mut Layers, features: Parent, side: &str, sign: f32) {
    let named = |name: &str| format!("{name}{side}");
    let lids = [&*format!("ParamEye{side}Open"), &format!("ParamEye{side}Smile")];
    // Where the lids meet: a hanging curve, or an arch in a smile.
    let seam = |smile: f32, x: f32| {
        let sag = (x / 60.0).powi(2).min(1.1);
        (34.0 - 20.0 * sag) * (1.0 - smile) + (28.0 * sag - 2.0) * smile
    };
    let shut = |v: &[f32], at: Vec2| vec2(0.0, (1.0 - v[0]) * (seam(v[1], at.x) - 4.0 - at.y));
    let white =
        layers.add(&named("EyeWhite"), &EYE_WHITE, features, on_side(sign, EYE), (&lids, &shut));

    // Not mirrored, so that both eyes catch the light on the same side.
    let ball = on_side(1.0, [sign * (EYE[0] - 1.5), EYE[1]]);
    for (name, picture, reach) in [("Iris", &IRIS, 13.0), ("Glints", &GLINTS, 10.0)] {
        let gaze = |v: &[f32], _: Vec2| reach * vec2(v[0], -0.8 * v[1]);
        let parameters = ["ParamEyeBallX", "ParamEyeBallY"];
        let mesh = layers.add(&named(name), picture, features, ball, (&parameters, &gaze));
        layers.mesh(mesh).compositing.masks.push(white);
    }

    let lower = |v: &[f32], at: Vec2| {
        let wing = 0.55 * (1.0 - v[1]) * (at.x - 46.0).max(0.0);
        let closed = seam(v[1], at.x) + wing + 0.68 * (at.y - lid(at.x));
        vec2(0.0, (1.0 - v[0]) * (closed - at.y))
    };
    layers.add(&named("Lash"), &LASH, features, on_side(sign, EYE), (&lids, &lower));
}

fn mouth(layers: &mut Layers, features: Parent) {
    const SHAPE: &[&str] = &["ParamMouthOpenY", "ParamMouthForm"];
    let lips = |v: &[f32], at: Vec2| {
        let (open, smile, frown) = (v[0], v[1].max(0.0), -v[1].min(0.0));
        let width = 0.8 + 0.1 * open + 0.25 * smile - 0.2 * frown;
        let corners = (8.0 + 4.0 * smile - 15.0 * frown) * (1.0 - open)
            + (3.0 * smile - 1.0 - 12.0 * frown) * open;
        let curve = corners * (0.5 - (at.x / MOUTH_REACH).powi(2));
        vec2((width - 1.0) * at.x, curve - open * (9.0 - 6.0 * frown))
    };
    let jaw = |v: &[f32], at: Vec2| {
        // The lower lip of an open mouth stays round, whatever the upper one does.
        let (upper, low) = (lips(v, at), v[0] * at.y / MOUTH_DEPTH);
        vec2(upper.x, upper.y * (1.0 - low) + low * (30.0 + 4.0 * v[1]) - at.y)
    };
    let place = on_side(1.0, [0.0, -26.0]);
    layers.add("Mouth", &MOUTH, features, place, (SHAPE, &jaw));
    layers.add("Lip", &LIP, features, place, (SHAPE, &lips));
}

/// They lie over the fringe. A positive angle lifts their inner ends.
pub(super) fn brows(layers: &mut Layers, crown: Parent) {
    let knit = |v: &[f32], at: Vec2| vec2(0.0, -11.0 * v[0] + 0.4 * v[1] * at.x);
    for (side, sign) in SIDES {
        let (name, place) = (format!("Brow{side}"), on_side(sign, [108.0, -200.0]));
        layers.add(&name, &BROW, crown, place, (&["ParamBrowY", "ParamBrowAngle"], &knit));
    }
}
