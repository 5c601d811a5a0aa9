//! The paintings, and where a point of the figure lies on them. Their greys are dyed by a material.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, vec2, vec3};

use super::curves::ramp;

/// The flat colours of [`swatches`].
#[derive(Clone, Copy)]
pub(super) enum Swatch {
    Lash,
    Brow,
    Lip,
    Mouth,
    Tongue,
    Linen,
    Leather,
    Sole,
}
const SWATCHES: [u32; 8] =
    [0x38202e, 0x6b3f42, 0x8c4446, 0xa83c4c, 0xff9498, 0xfffaf2, 0x7c4c3c, 0x47303a];

impl From<Swatch> for Vec2 {
    fn from(swatch: Swatch) -> Self {
        vec2((swatch as u8 as f32 + 0.5) / SWATCHES.len() as f32, 0.5)
    }
}

/// The encoded colour `0xRRGGBB`, from 0 to 1.
pub(super) fn rgb(hex: u32) -> Vec3 {
    let [_, red, green, blue] = hex.to_be_bytes().map(f32::from);
    vec3(red, green, blue) / 255.0
}

/// How much of a point an oval covers. Its edge fades over the share `blur` of its radii.
fn oval(at: Vec2, centre: [f32; 2], radii: [f32; 2], blur: f32) -> f32 {
    ramp(1.0 + blur, 1.0 - blur, ((at - Vec2::from(centre)) / Vec2::from(radii)).length())
}

pub(super) fn swatches(uv: Vec2) -> Vec3 {
    rgb(SWATCHES[(uv.x * SWATCHES.len() as f32) as usize])
}

/// The skin's texture is a front view of the head: its top left corner, and its extent.
const FACE_VIEW: [Vec2; 2] = [vec2(-0.21, 1.35), vec2(0.42, -0.42)];
pub(super) const PLAIN_SKIN: Vec2 = vec2(0.5, 0.62);
pub(super) const SHADED_SKIN: Vec2 = vec2(0.5, 0.1);

pub(super) fn face_uv(at: Vec3) -> Vec2 {
    (at.truncate() - FACE_VIEW[0]) / FACE_VIEW[1]
}

/// The fringe's shadow, the blush and the nose.
pub(super) fn skin(uv: Vec2) -> Vec3 {
    let at = (FACE_VIEW[0] + uv * FACE_VIEW[1]).abs();
    let stroke = |x| oval(vec2(at.x - 0.45 * (at.y - 1.02), at.y), [x, 1.02], [0.0018, 0.007], 0.6);
    Vec3::ONE
        .lerp(rgb(0xf2cfc8), ramp(1.135, 1.19, at.y))
        .lerp(rgb(0xffb8c4), 0.75 * oval(at, [0.116, 1.02], [0.03, 0.014], 0.7))
        .lerp(rgb(0xfa909c), 0.5 * (stroke(0.105) + stroke(0.116) + stroke(0.127)))
        .lerp(rgb(0xe8a8a0), oval(at, [0.0, 1.042], [0.0042, 0.003], 0.6))
}

/// The eye's texture is this many metres wide, about the middle of the iris.
const EYE_VIEW: f32 = 0.14;
const IRIS: [f32; 2] = [0.0355, 0.045];

pub(super) fn eye_uv(from_iris: Vec2) -> Vec2 {
    0.5 + from_iris * vec2(1.0, -1.0) / EYE_VIEW
}

/// In radii of the iris, with y up.
fn on_iris(uv: Vec2) -> Vec2 {
    (uv - 0.5) * vec2(1.0, -1.0) * EYE_VIEW / Vec2::from(IRIS)
}

/// What takes the eye's colour: an iris that is dark under the lid and glows below the pupil.
pub(super) fn iris(uv: Vec2) -> Vec3 {
    let at = on_iris(uv);
    let glow = Vec3::splat(0.32 + 0.68 * ramp(0.6, -0.6, at.y))
        .lerp(Vec3::splat(0.2), oval(at, [0.0, 0.06], [0.42, 0.46], 0.08));
    let ringed = Vec3::splat(0.24).lerp(glow, oval(at, [0.0; 2], [0.88, 0.9], 0.05));
    ringed * oval(at, [0.0; 2], [1.0; 2], 0.025)
}

/// What is added to the iris in any eye: the white about it, and the highlights on it.
pub(super) fn eye_whites(uv: Vec2) -> Vec3 {
    let at = on_iris(uv);
    let white = Vec3::ONE.lerp(rgb(0xc4bcd8), ramp(0.25, 0.6, at.y + 0.12 * at.x * at.x));
    let crescent = oval(at, [0.0, -0.6], [0.52, 0.24], 0.25);
    (white * (1.0 - oval(at, [0.0; 2], [1.0; 2], 0.025)))
        .lerp(rgb(0x9c9480), crescent)
        .lerp(Vec3::ONE, oval(at, [0.36, 0.33], [0.3, 0.24], 0.08))
        .lerp(Vec3::ONE, oval(at, [-0.44, -0.36], [0.14, 0.11], 0.15))
}

pub(super) const DEEP_HAIR: Vec2 = vec2(0.5, 0.5);
pub(super) const PLAIN_HAIR: Vec2 = vec2(0.0, 0.55);

/// Wraps the outer face of a lock three times about a tail or a bun, which has no underside.
pub(super) fn round_lock_uv(_: Vec3, uv: Vec2) -> Vec2 {
    vec2(0.14 * (uv.x * 3.0 * TAU).cos(), 0.12 + 0.86 * uv.y)
}

/// One lock, with u about it from the middle of its outer face and v from root to tip: a band of
/// gloss, a paler tip and a dark underside.
pub(super) fn hair(uv: Vec2) -> Vec3 {
    let aside = uv.x.min(1.0 - uv.x);
    let half_height =
        0.012 + 0.024 * ramp(0.075, -0.02, aside) + 0.012 * ramp(0.035, 0.0, (aside - 0.115).abs());
    let gloss = ramp(0.004, -0.004, (uv.y - 0.39).abs() - half_height) * ramp(0.18, 0.16, aside);
    let strand = oval(vec2(aside, uv.y), [0.075, 0.76], [0.01, 0.2], 0.5);
    rgb(0xd4c8cc)
        .lerp(rgb(0xe0d8d6), ramp(0.05, 0.35, uv.y))
        .lerp(rgb(0xfcf8f0), ramp(0.42, 0.95, uv.y))
        .lerp(rgb(0xc4b0b8), 0.5 * strand)
        .lerp(Vec3::ONE, gloss)
        .lerp(rgb(0xb09ca4), ramp(0.21, 0.34, aside))
}

pub(super) const PLAIN_CLOTH: Vec2 = vec2(0.0, 0.5);

/// One fold of the skirt, with v from the waist to the hem: the shadow in its valley.
pub(super) fn cloth(uv: Vec2) -> Vec3 {
    let half_width = 0.02 + 0.15 * uv.y;
    let valley = ramp(half_width + 0.03, half_width - 0.03, (uv.x - 0.5).abs());
    Vec3::ONE.lerp(rgb(0xd4ccdc), valley)
}
