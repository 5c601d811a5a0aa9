//! The shape of the head: a round skull, full cheeks and a small chin.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, vec3, vec4};

use super::{
    shapes::{Slice, on_slice, patch},
    textures::face_uv,
};
use crate::write::vrm::{Binding, Surface};

pub(super) const CENTRE: Vec3 = vec3(0.0, 1.13, 0.0);
const CROWN: f32 = 0.2;
const CHIN: f32 = 0.18;
const HALF_WIDTH: f32 = 0.196;
const HALF_DEPTH: f32 = 0.18;
/// How much flatter than an oval the face is, which keeps the far eye in view.
const FLATNESS: f32 = 0.14;

fn slice(y: f32) -> Slice {
    let round = |t: f32, fullness: f32, point: f32| (1.0 - t.powf(fullness)).max(0.0).powf(point);
    if y > CENTRE.y {
        let size = round((y - CENTRE.y) / CROWN, 2.0, 0.5);
        return vec4(y, HALF_WIDTH * size, HALF_DEPTH * size, -HALF_DEPTH * size);
    }
    let t = (CENTRE.y - y) / CHIN;
    let chin = 0.085;
    let front = chin + (HALF_DEPTH - chin) * round(t, 4.0, 0.5);
    let back = chin - (HALF_DEPTH + chin) * round(t, 2.5, 0.5);
    vec4(y, HALF_WIDTH * round(t, 2.9, 0.56), front, back)
}

fn point(y: f32, turn: f32) -> Vec3 {
    let (slice, (sin, cos)) = (slice(y), (turn * TAU).sin_cos());
    let fill = FLATNESS * (slice.z - slice.w) * sin * sin * cos.max(0.0) * cos.abs().sqrt();
    on_slice(slice, turn) + Vec3::Z * fill
}

/// The point of the face that a front view shows at `flat`, and its normal.
pub(super) fn on_face(flat: Vec2) -> (Vec3, Vec3) {
    const STEP: f32 = 0.002;
    let turn = (flat.x / slice(flat.y).y).clamp(-1.0, 1.0).asin() / TAU;
    let right = point(flat.y, turn + STEP) - point(flat.y, turn - STEP);
    let up = point(flat.y + STEP, turn) - point(flat.y - STEP, turn);
    (point(flat.y, turn), right.cross(up).normalize())
}

pub(super) fn skin(head: usize) -> Surface {
    let skull = patch([24, 13], |u, v| {
        // The hair hides the back and the top, so the vertices crowd towards the face.
        let turn = u - 0.5 + 0.07 * (u * TAU).sin();
        let up = (v.powf(0.7) * PI).cos();
        (point(CENTRE.y + up * if up > 0.0 { CROWN } else { CHIN }, turn), Binding::to(head))
    });
    skull.mapped(|at, _| face_uv(at))
}
