//! The eyes, brows and mouth: a drawing in thin layers over the head, made anew for each expression.
//!
//! An eye keeps its shape, and lids of skin slide over it, so that a blink does not squash the iris.

use std::f32::consts::PI;

use glam::{FloatExt, Vec2, vec2};

use super::{
    curves::ramp,
    expressions::{Brow, Eye, Face, Lid, Mouth},
    head::{self, on_face},
    materials::Material,
    shapes::patch,
    textures::{PLAIN_SKIN, Swatch, eye_uv},
};
use crate::write::vrm::{Binding, SIDES, Surface};

const EYE: Vec2 = vec2(0.089, 1.078);
const EYE_HALF_WIDTH: f32 = 0.046;
const BROW: Vec2 = vec2(0.088, 1.155);
const MOUTH: Vec2 = vec2(0.0, 1.008);
/// The gap between layers.
const LAYER: f32 = 0.0013;

pub(super) fn surfaces(joint: usize, face: &Face) -> Vec<(Material, Surface)> {
    let (mut skin, mut eyes) = (vec![head::skin(joint)], Vec::new());
    let mut ink = vec![mouth(Pen { joint, origin: MOUTH, sign: 1.0 }, face.mouth)];
    for ((_, sign), eye) in SIDES.into_iter().zip(face.eyes) {
        let pen = Pen { joint, origin: EYE, sign };
        eyes.push(eyeball(pen, eye));
        skin.push(lids(pen, eye));
        ink.extend([lashes(pen, eye), brow(Pen { origin: BROW, ..pen }, face.brow)]);
    }
    let layers = [(Material::Skin, skin), (Material::Eyes, eyes), (Material::Ink, ink)];
    layers.map(|(material, pieces)| (material, pieces.into_iter().collect())).into()
}

/// Draws on the face, about an origin on its left half. A `sign` of -1 mirrors the drawing.
#[derive(Clone, Copy)]
struct Pen {
    joint: usize,
    origin: Vec2,
    sign: f32,
}

impl Pen {
    /// `at` gives a point and its layer, for u outwards and v down.
    fn fill(self, cells: [u16; 2], at: impl Fn(f32, f32) -> (Vec2, f32)) -> Surface {
        let mut surface = patch(cells, |u, v| {
            let (flat, layer) = at((0.5 + self.sign * (u - 0.5)).clamp(0.0, 1.0), v);
            let (mut point, normal) = on_face((self.origin + flat) * vec2(self.sign, 1.0));
            point += normal * layer * LAYER;
            (point, Binding::to(self.joint))
        });
        // A shut lid or mouth has no area to take a normal from.
        let normal = |&[x, y, _]: &[f32; 3]| on_face(vec2(x, y)).1.to_array();
        surface.normals = surface.positions.iter().map(normal).collect();
        surface
    }

    /// A line in the top layer. `path` and `width` are functions of 0 to 1.
    fn stroke(self, steps: u16, path: impl Fn(f32) -> Vec2, width: impl Fn(f32) -> f32) -> Surface {
        self.fill([steps, 1], |u, v| {
            let heading = path((u + 0.02).min(1.0)) - path((u - 0.02).max(0.0));
            (path(u) + heading.normalize().perp() * width(u) * (0.5 - v), 4.0)
        })
    }
}

/// 0 at both ends of a stroke, and 1 in its middle.
fn swell(t: f32) -> f32 {
    (t * PI).sin().max(0.0)
}

/// The edge of a lid, from the inner corner to the outer.
fn edge(lid: Lid, size: f32, t: f32) -> Vec2 {
    let (across, swell) = (-(t * PI).cos(), swell(t));
    let height =
        lid.level + lid.round * swell.powf(0.75) + (lid.arch + lid.slant * across) * swell * swell;
    vec2(across * EYE_HALF_WIDTH, height + 0.003 * across) * size
}

fn eyeball(pen: Pen, eye: Eye) -> Surface {
    let [top, bottom] = [Eye::OPEN.upper, Eye::OPEN.lower];
    let ball =
        pen.fill([12, 3], |u, v| (edge(top, eye.size, u).lerp(edge(bottom, eye.size, u), v), 1.0));
    // Both irises lean towards the nose, or the gaze would seem to part.
    let centre = vec2(pen.sign * (EYE.x - 0.003), EYE.y + 0.003);
    ball.mapped(|at, _| eye_uv(at.truncate() - centre))
}

fn lids(pen: Pen, eye: Eye) -> Surface {
    let lid = |open: Lid, now: Lid, u: f32, reach: f32| {
        let root = edge(open, eye.size * 1.1, u);
        (root.lerp(edge(now, eye.size, u), reach), 1.8_f32.lerp(2.6, reach))
    };
    let upper = pen.fill([12, 2], |u, v| lid(Eye::OPEN.upper, eye.upper, u, v));
    let lower = pen.fill([12, 2], |u, v| lid(Eye::OPEN.lower, eye.lower, u, 1.0 - v));
    Surface::from_iter([upper, lower]).painted(PLAIN_SKIN)
}

fn lashes(pen: Pen, eye: Eye) -> Surface {
    let upper = |t| edge(eye.upper, eye.size, t);
    let open = ramp(0.0, Eye::OPEN.upper.round, eye.upper.round);
    let weight = |t: f32| 0.0095_f32.lerp(0.0155, open) * swell(t.powf(1.35)).powf(0.6);
    let line = pen.stroke(12, |t| upper(0.06 + 0.94 * t), weight);
    // Where each lash grows, and where it points when the eye is shut and when it is open.
    let flicks = [
        (0.68, vec2(0.016, -0.008), vec2(0.017, 0.009)),
        (0.81, vec2(0.019, -0.002), vec2(0.018, 0.005)),
    ];
    let flicks = flicks.map(|(root, shut, wide)| {
        let path = |t: f32| upper(root) + shut.lerp(wide, open) * vec2(t, t * t);
        pen.stroke(2, path, |t| 0.011 * (1.0 - t))
    });
    let lower = |t: f32| edge(eye.lower, eye.size, 0.36 + 0.42 * t);
    let lower = pen.stroke(5, lower, |t| 0.003 * open * swell(t)).painted(Swatch::Brow);
    let upper: Surface = flicks.into_iter().chain([line]).collect();
    [upper.painted(Swatch::Lash), lower].into_iter().collect()
}

fn brow(pen: Pen, brow: Brow) -> Surface {
    let path = |t: f32| {
        let across = 2.0 * t - 1.0;
        vec2(0.032 * across, brow.level + brow.slant * across - brow.arch * across * across)
    };
    pen.stroke(6, path, |t| 0.0065 * swell(t.powf(0.7)).powf(0.6)).painted(Swatch::Brow)
}

fn mouth(pen: Pen, mouth: Mouth) -> Surface {
    // `down` goes from the upper lip to the lower.
    let at = |u: f32, down: f32| {
        let across = -(u * PI).cos();
        let gap = mouth.up.lerp(-mouth.down, down) * swell(u);
        vec2(across * mouth.half_width, gap + mouth.smile * (across * across - 0.5))
    };
    let inside = pen.fill([10, 2], |u, v| (at(u, v), 1.5));
    let tongue = pen.fill([10, 1], |u, v| (at(u, 1.0 - (1.0 - v) * 0.55 * swell(u).powi(2)), 2.8));
    let lip = |down: f32, weight: f32| {
        pen.stroke(10, |t| at(t, down), |t| weight * (0.6 + 0.4 * swell(t))).painted(Swatch::Lip)
    };
    let pieces = [
        inside.painted(Swatch::Mouth),
        tongue.painted(Swatch::Tongue),
        lip(0.0, 0.0038),
        lip(1.0, 0.0024),
    ];
    pieces.into_iter().collect()
}
