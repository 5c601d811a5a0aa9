//! Resolves each deformer into one map from its children's space straight to model units, so that a
//! point passes through one map however deep it lies.

use bytemuck::cast;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use glam::Vec2;

use super::{
    blend::Blender,
    quads::{repeat, split_coordinates},
    room,
    warp::{Cells, Warp},
};
use crate::{
    lanes::{LANES, Lanes, TINY, sin_cos},
    live2d::rig::geometry::{Geometry, Grid, Map, PivotForm},
};

/// What blend shapes hold a pivot to, in the layout of [`PivotForm`].
const SHAPED_RANGE: [Lanes; 2] = [
    Lanes([f32::MIN, f32::MIN, -3600.0, 0.0001, 0.0, 0.0, 0.0, 0.0]),
    Lanes([f32::MAX, f32::MAX, 3600.0, 100.0, 0.0, 0.0, 0.0, 0.0]),
];

/// The space in which a deformer's children are given.
#[derive(Clone, Copy)]
struct Space {
    map: SpaceMap,
    /// The product of the scales of all rotations down to here. A warp adds nothing to it.
    scale: f32,
}

#[derive(Clone, Copy)]
enum SpaceMap {
    Warp(Grid),
    /// `heading` is the turn that a child rotation inherits, as a cosine and a sine.
    Rigid {
        origin: Vec2,
        x_axis: Vec2,
        y_axis: Vec2,
        heading: Vec2,
    },
}

impl Default for Space {
    /// That of the model itself.
    fn default() -> Self {
        let (origin, x_axis, y_axis) = (Vec2::ZERO, Vec2::X, Vec2::Y);
        Self { map: SpaceMap::Rigid { origin, x_axis, y_axis, heading: Vec2::X }, scale: 1.0 }
    }
}

#[derive(Default)]
pub(super) struct DeformerSpace {
    spaces: Vec<Space>,
    grids: Vec<Lanes>,
    pivots: Vec<PivotForm>,
    /// The cosines and the sines of eight pivots at a time.
    turns: Vec<[Lanes; 2]>,
}

/// Room for the one warp or mesh that is being mapped.
#[derive(Default)]
pub(super) struct ObjectSpace {
    /// Its points in its parent's space.
    pub(super) blended: Vec<Lanes>,
    pub(super) cells: Vec<Cells>,
}

impl ObjectSpace {
    pub(super) fn fit(&mut self, geometry: &Geometry) {
        room(&mut self.blended, geometry.widest_quads);
        room(&mut self.cells, geometry.widest_quads);
    }
}

/// The resolved deformers that this frame needs.
#[derive(Clone, Copy)]
pub(super) struct Spaces<'a> {
    spaces: &'a [Space],
    grids: &'a [Lanes],
}

impl Spaces<'_> {
    /// Takes points from the space of the deformer in `slot` to model units.
    #[inline(always)]
    pub(super) fn map_quads<S: Simd>(
        &self,
        simd: S,
        slot: u32,
        input: &[Lanes],
        output: &mut [Lanes],
        cells: &mut [Cells],
    ) {
        match self.spaces[slot as usize].map {
            SpaceMap::Warp(ref grid) => {
                Warp::new(grid, self.grids).map_quads(simd, input, output, cells)
            }
            SpaceMap::Rigid { origin, x_axis, y_axis, .. } => {
                let (origin, x_axis, y_axis) =
                    (repeat(simd, origin), repeat(simd, x_axis), repeat(simd, y_axis));
                for (input, output) in input.iter().zip(output) {
                    let (x, y) = split_coordinates(input.load(simd));
                    output.store(x.mul_add(x_axis, y.mul_add(y_axis, origin)));
                }
            }
        }
    }

    /// A rotation is moved and turned by its parent, but never stretched, sheared or mirrored.
    #[inline(always)]
    fn rotation(&self, parent: u32, pivot: &PivotForm, turn: Vec2, y_sign: f32) -> Space {
        let (parent, local) = (&self.spaces[parent as usize], Vec2::from(pivot.origin));
        let (origin, heading) = match parent.map {
            SpaceMap::Rigid { origin, x_axis, y_axis, heading } => {
                (origin + x_axis * local.x + y_axis * local.y, heading)
            }
            SpaceMap::Warp(ref grid) => {
                let warp = Warp::new(grid, self.grids);
                let origin = warp.map_point(local);
                let top = direction_to_top(&warp, local, origin);
                (origin, top.map_or(Vec2::X, |top| top.perp() * y_sign))
            }
        };
        let (heading, scale) = (heading.rotate(turn), parent.scale * pivot.scale);
        let [x_scale, y_scale] = [scale * pivot.signs[0], scale * pivot.signs[1]];
        let map = SpaceMap::Rigid {
            origin,
            x_axis: heading * x_scale,
            y_axis: heading.perp() * y_scale,
            heading: if y_scale < 0.0 { -heading } else { heading },
        };
        Space { map, scale }
    }
}

/// The unit vector in which a warp's top lies, as seen from `local`, which it maps to `origin`.
#[inline(always)]
fn direction_to_top(warp: &Warp, local: Vec2, origin: Vec2) -> Option<Vec2> {
    const FIRST_STEP: f32 = -0.1;
    const ROUNDS: usize = 10;
    let mut step = FIRST_STEP;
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

#[simd]
pub(super) fn resolve<'a, S: Simd>(
    simd: S,
    geometry: &Geometry,
    [values, points]: [Blender<S>; 2],
    needed: &[bool],
    ObjectSpace { blended, cells }: &mut ObjectSpace,
    space: &'a mut DeformerSpace,
) -> Spaces<'a> {
    let pivots = room(&mut space.pivots, geometry.pivots.len());
    let turns = room(&mut space.turns, pivots.len().div_ceil(LANES));
    blend_pivots(geometry, values, pivots, turns);

    let spaces = room(&mut space.spaces, geometry.deformers.len() + 1);
    let grids = room(&mut space.grids, geometry.grid_quads);
    for (slot, deformer) in (1..).zip(&geometry.deformers) {
        if !needed[slot] {
            continue;
        }
        let parent = deformer.parent;
        spaces[slot] = match deformer.map {
            Map::Warp { grid, points: track } => {
                let local = points.points(track, &mut blended[..grid.quads.len as usize]);
                let (grids, own) = grids.split_at_mut(grid.quads.start as usize);
                Spaces { spaces, grids }.map_quads(simd, parent, local, own, cells);
                Space { map: SpaceMap::Warp(grid), scale: spaces[parent as usize].scale }
            }
            Map::Rotation { pivot } => {
                let (index, [cosines, sines]) = (pivot as usize, &turns[pivot as usize / LANES]);
                let turn = Vec2::new(cosines.0[index % LANES], sines.0[index % LANES]);
                Spaces { spaces, grids }.rotation(parent, &pivots[index], turn, geometry.y_sign)
            }
        };
    }
    Spaces { spaces, grids }
}

/// No pivot depends on its parent, so all their angles go through the lanes together.
#[inline(always)]
fn blend_pivots<S: Simd>(
    geometry: &Geometry,
    values: Blender<S>,
    forms: &mut [PivotForm],
    turns: &mut [[Lanes; 2]],
) {
    for (index, (pivot, form)) in geometry.pivots.iter().zip(forms).enumerate() {
        *form =
            cast(values.shaped(values.value(pivot.track), pivot.track, &SHAPED_RANGE).to_array());
        form.signs = cast::<_, PivotForm>(*values.lowest_value(pivot.track)).signs;
        turns[index / LANES][0].0[index % LANES] = form.degrees + pivot.base_degrees;
    }
    for [cosines, sines] in turns {
        let (sin, cos) = sin_cos(cosines.load(values.simd).to_radians());
        cosines.store(cos);
        sines.store(sin);
    }
}
