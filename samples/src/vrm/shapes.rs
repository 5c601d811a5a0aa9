//! The forms that several parts of the figure are made of.

use std::f32::consts::TAU;

use glam::{Affine3A, Vec2, Vec3, Vec4, vec3};

use super::curves::spline;
use crate::write::vrm::{Binding, Ring, SIDES, Surface, locate};

/// See [`Surface::patch`].
pub(super) fn patch(cells: [u16; 2], at: impl Fn(f32, f32) -> (Vec3, Binding)) -> Surface {
    let mut surface = Surface::default();
    surface.patch(cells, at);
    surface
}

pub(super) fn ball(centre: Vec3, radii: Vec3, joint: usize, detail: u16) -> Surface {
    let mut surface = Surface::default();
    surface.ellipsoid(centre, radii, joint, detail);
    surface
}

/// A smooth tube that bends through `rings`. `depth` is a direction that it never runs along.
pub(super) fn sweep(rings: &[Ring], depth: Vec3, cells: [u16; 2]) -> Surface {
    let last = rings.len() - 1;
    let centres: Vec<_> = rings.iter().map(|ring| ring.centre).collect();
    let radii: Vec<_> = rings.iter().map(|ring| Vec2::from(ring.radii)).collect();
    let heading = |index: usize| centres[last.min(index + 1)] - centres[index.saturating_sub(1)];
    patch(cells, |u, v| {
        let (index, share) = locate(v, last);
        let along = heading(index).lerp(heading(index + 1), share).normalize();
        let across = depth.cross(along).normalize();
        let ((sin, cos), radii) = ((u * TAU).sin_cos(), spline(&radii, v));
        let offset = across * sin * radii.x + along.cross(across) * cos * radii.y;
        let binding = Binding::between(rings[index].joint, rings[index + 1].joint, share);
        (spline(&centres, v) + offset, binding)
    })
}

/// A level oval: its height, its half width, and the z of its front and of its back.
pub(super) type Slice = Vec4;

/// The point of a slice at so many turns from the front.
pub(super) fn on_slice(slice: Slice, turn: f32) -> Vec3 {
    let ([y, half_width, front, back], (sin, cos)) = (slice.to_array(), (turn * TAU).sin_cos());
    vec3(half_width * sin, y, 0.5 * (front + back + (front - back) * cos))
}

/// A tied ribbon. Before `place`, it faces +Z and each loop is 1 long.
pub(super) fn bow(place: Affine3A, joint: usize) -> Surface {
    // x, y, half width and half thickness.
    const LOOP: [[f32; 4]; 5] = [
        [0.05, 0.0, 0.1, 0.08],
        [0.42, 0.06, 0.33, 0.18],
        [0.76, 0.115, 0.44, 0.2],
        [0.94, 0.143, 0.33, 0.13],
        [1.0, 0.153, 0.0, 0.0],
    ];
    const END: [[f32; 4]; 4] = [
        [0.03, -0.05, 0.08, 0.05],
        [0.3, -0.55, 0.19, 0.07],
        [0.48, -0.95, 0.23, 0.06],
        [0.62, -1.1, 0.0, 0.0],
    ];
    let (size, facing) = (place.x_axis.length(), place.transform_vector3(Vec3::Z));
    let strip = |stops: &[[f32; 4]], sign: f32, sides: u16| {
        let ring = |&[x, y, width, thickness]: &[f32; 4]| Ring {
            centre: place.transform_point3(vec3(sign * x, y, 0.0)),
            radii: [width * size, thickness * size],
            joint,
        };
        sweep(&Vec::from_iter(stops.iter().map(ring)), facing, [sides, stops.len() as u16 - 1])
    };
    let knot = ball(place.transform_point3(Vec3::Z * 0.08), Vec3::splat(0.23 * size), joint, 3);
    let halves = SIDES.map(|(_, sign)| [strip(&LOOP, sign, 6), strip(&END, sign, 4)]);
    halves.into_iter().flatten().chain([knot]).collect()
}

impl Surface {
    /// Gives each vertex the texture coordinates that `map` makes of its position and its old ones.
    pub(super) fn mapped(mut self, map: impl Fn(Vec3, Vec2) -> Vec2) -> Self {
        for (uv, &position) in self.uvs.iter_mut().zip(&self.positions) {
            *uv = map(position.into(), Vec2::from(*uv)).into();
        }
        self
    }

    /// Gives the whole surface the colour at one point of its texture.
    pub(super) fn painted(self, spot: impl Into<Vec2>) -> Self {
        let spot = spot.into();
        self.mapped(|_, _| spot)
    }
}
