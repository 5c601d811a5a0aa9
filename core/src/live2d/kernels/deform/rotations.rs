//! Resolves rotation deformers into rigid maps.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use glam::Vec2;

use super::{
    blend::Blended,
    needs::Bits,
    room,
    tracks::{Tracks, clamp},
    warp::Warp,
};
use crate::{
    lanes::{LANES, Lanes, TINY, sin_cos},
    live2d::rig::{
        Span,
        steps::{PROBE_STEP, PivotForm, Steps},
    },
};

/// What blend shapes hold a pivot to, in the layout of [`PivotForm`].
const SHAPED_RANGE: [Lanes; 2] = [
    Lanes([f32::MIN, f32::MIN, -3600.0, 0.0001, 0.0, 0.0, 0.0, 0.0]),
    Lanes([f32::MAX, f32::MAX, 3600.0, 100.0, 0.0, 0.0, 0.0, 0.0]),
];

/// The map from a rotation's space to model units.
#[derive(Clone, Copy)]
pub(super) struct Rigid {
    pub(super) origin: Vec2,
    pub(super) x_axis: Vec2,
    pub(super) y_axis: Vec2,
    /// The turn that a child rotation inherits, as a cosine and a sine.
    heading: Vec2,
    /// The product of the scales of all rotations down to here.
    scale: f32,
}

impl Default for Rigid {
    /// That of the model itself.
    fn default() -> Self {
        Self { origin: Vec2::ZERO, x_axis: Vec2::X, y_axis: Vec2::Y, heading: Vec2::X, scale: 1.0 }
    }
}

#[derive(Default)]
pub(super) struct RotationSpace {
    /// By place.
    pub(super) rigids: Vec<Rigid>,
    pivots: Vec<PivotForm>,
    /// The cosines and the sines of eight pivots at a time.
    turns: Vec<[Lanes; 2]>,
}

impl RotationSpace {
    pub(super) fn fit(&mut self, steps: &Steps) {
        room(&mut self.rigids, steps.rotations.len() + 1);
        room(&mut self.pivots, steps.rotations.len());
        room(&mut self.turns, steps.rotations.len().div_ceil(LANES));
    }
}

/// No angle depends on a parent, so all go through the lanes together, needed or not.
#[simd]
pub(super) fn prepare<S: Simd>(
    simd: S,
    steps: &Steps,
    blended: Blended,
    space: &mut RotationSpace,
) {
    let turns = &mut space.turns[..steps.rotations.len().div_ceil(LANES)];
    for (index, (rotation, pivot)) in steps.rotations.iter().zip(&mut space.pivots).enumerate() {
        let mut form = blended.get(rotation.source).load(simd);
        if rotation.has_shapes {
            form = clamp(form, &SHAPED_RANGE);
        }
        *pivot = bytemuck::cast(form.to_array());
        turns[index / LANES][0].0[index % LANES] = pivot.degrees + rotation.base_degrees;
    }
    for [cosines, sines] in turns {
        let (sin, cos) = sin_cos(cosines.load(simd).to_radians());
        cosines.store(cos);
        sines.store(sin);
    }
}

/// A rotation is moved and turned by its parent, but never stretched, sheared or mirrored.
#[simd]
pub(super) fn resolve<S: Simd>(
    _: S,
    steps: &Steps,
    members: Span,
    tracks: &mut Tracks<S>,
    needed: Bits,
    banks: &[Vec<Lanes>; 2],
    space: &mut RotationSpace,
) {
    let (rigids, pivots, turns) = (&mut space.rigids[..], &space.pivots[..], &space.turns[..]);
    for (index, rotation) in members.range().zip(members.of(&steps.rotations)) {
        if !needed.contains(index as u32) {
            continue;
        }
        let pivot = &pivots[index];
        let (above, local) = (&rigids[rotation.parent.rotation as usize], Vec2::from(pivot.origin));
        let (origin, heading) = match rotation.parent.lattice {
            None => (above.origin + above.x_axis * local.x + above.y_axis * local.y, above.heading),
            Some(lattice) => {
                let warp =
                    Warp::new(lattice, rotation.parent.place, &banks[usize::from(lattice.bank)]);
                let origin = warp.map_point(local);
                let top = direction_to_top(&warp, local, origin);
                (origin, top.map_or(Vec2::X, |top| top.perp() * steps.y_sign))
            }
        };
        let [cosines, sines] = &turns[index / LANES];
        let heading = heading.rotate(Vec2::new(cosines.0[index % LANES], sines.0[index % LANES]));
        let (scale, signs) = (above.scale * pivot.scale, &tracks.lowest_value(rotation.signs).0);
        let [x_scale, y_scale] = [scale * signs[0], scale * signs[1]];
        rigids[index + 1] = Rigid {
            origin,
            x_axis: heading * x_scale,
            y_axis: heading.perp() * y_scale,
            heading: if y_scale < 0.0 { -heading } else { heading },
            scale,
        };
    }
}

/// The unit vector in which a warp's top lies, as seen from `local`, which it maps to `origin`.
#[inline(always)]
fn direction_to_top(warp: &Warp, local: Vec2, origin: Vec2) -> Option<Vec2> {
    const ROUNDS: usize = 10;
    let mut step = -PROBE_STEP;
    // Where the grid has collapsed, look the other way, and then nearer.
    for attempt in 0..2 * ROUNDS {
        let sign = if attempt % 2 == 0 { 1.0 } else { -1.0 };
        let direction = (warp.map_point(local + Vec2::new(0.0, sign * step)) - origin) * sign;
        if direction.length_squared() > TINY {
            return Some(direction * direction.length_recip());
        }
        step *= if attempt % 2 == 0 { 1.0 } else { 0.1 };
    }
    None
}
