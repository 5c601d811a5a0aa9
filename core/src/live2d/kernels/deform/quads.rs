//! Takes quads through their parents' maps, a step at a time.
//!
//! A mapped quad is four points, laid out as x, y, x, y and so on, which is already a vertex buffer.

use fearless_simd::{f32x4, f32x8, f64x4, i32x4, mask32x8, prelude::*};
use fearless_simd_macros::simd;
use glam::Vec2;

use super::{
    blend::Blended,
    lookahead::{LINE, Lookahead},
    needs::{LONGEST_RUN, Needs},
    rotations::Rigid,
    warp::Warp,
};
use crate::{
    lanes::{Lanes, prefetch},
    live2d::rig::{
        keyforms::POINTS_PER_QUAD,
        steps::{Lattice, Move, QuadStep, Steps},
    },
};

type Quad = [Vec2; POINTS_PER_QUAD];

/// What a step reads.
#[derive(Clone, Copy)]
pub(super) struct Sources<'a> {
    pub(super) steps: &'a Steps,
    pub(super) needs: Needs<'a>,
    pub(super) blended: Blended<'a>,
    pub(super) rigids: &'a [Rigid],
    /// The one with the step's parents. It has at least [`bank_size`] vectors.
    pub(super) bank: &'a [Lanes],
}

/// A quad in the cells of a grid.
#[derive(Clone, Copy, Default)]
struct Located {
    /// How far each point is across its cell, and then how far down.
    fractions: Lanes,
    /// Each cell's top left node in the bank.
    nodes: [u32; POINTS_PER_QUAD],
}

/// Room for one run.
pub(super) struct QuadSpace([Located; LONGEST_RUN]);

impl Default for QuadSpace {
    fn default() -> Self {
        Self([Located::default(); _])
    }
}

/// It leaves the index of every node as it is.
fn node_mask(steps: &Steps) -> u32 {
    (steps.bank_quads * POINTS_PER_QUAD).next_power_of_two() as u32 - 1
}

/// Enough for a cell at any masked index, so that no read needs a check.
pub(super) fn bank_size(steps: &Steps) -> usize {
    (node_mask(steps) as usize + steps.widest_row + 2).div_ceil(POINTS_PER_QUAD)
}

#[inline(always)]
pub(super) fn map<S: Simd>(
    simd: S,
    step: &QuadStep,
    sources: &Sources,
    targets: &mut [Lanes],
    QuadSpace(located): &mut QuadSpace,
    ahead: &mut Lookahead,
) {
    let targets = bytemuck::cast_slice_mut(targets);
    let Some(lattice) = step.lattice else { return map_rigidly(simd, step, sources, targets) };
    match lattice.bilinear {
        true => map_in_grids::<S, true>(simd, step, lattice, sources, targets, located, ahead),
        false => map_in_grids::<S, false>(simd, step, lattice, sources, targets, located, ahead),
    }
    if step.strays.len > 0 {
        map_strays(simd, step, lattice, sources, targets);
    }
}

#[simd]
fn map_rigidly<S: Simd>(simd: S, step: &QuadStep, sources: &Sources, targets: &mut [Vec2]) {
    let &Sources { steps, needs, blended, rigids, .. } = sources;
    for run in needs.moves.runs(step.quads.moves) {
        for quad in &steps.moves[run] {
            let rigid = &rigids[quad.parent as usize];
            let (x, y) = split_coordinates(blended.get(quad.source).load(simd));
            let row = y.mul_add(repeat(simd, rigid.y_axis), repeat(simd, rigid.origin));
            *quad_at(targets, quad.target) =
                bytemuck::cast(x.mul_add(repeat(simd, rigid.x_axis), row).to_array());
        }
    }
}

/// Finding the cells and reading them are two passes. In one, each read would wait for a long chain
/// of arithmetic. Points outside their grid get no meaningful result.
#[simd]
fn map_in_grids<S: Simd, const BILINEAR: bool>(
    simd: S,
    step: &QuadStep,
    lattice: Lattice,
    &Sources { steps, needs, blended, bank, .. }: &Sources,
    targets: &mut [Vec2],
    located: &mut [Located; LONGEST_RUN],
    ahead: &mut Lookahead,
) {
    let cells = Cells::<BILINEAR>::new(bank, lattice, node_mask(steps));
    for run in needs.anchored.runs(step.quads.anchored) {
        let lines = ahead.take(run.len());
        for (index, quad) in steps.anchored[run].iter().enumerate() {
            prefetch(simd.level(), lines.wrapping_add(index * LINE));
            cells.read(simd, blended.get(quad.source), &quad.nodes, quad_at(targets, quad.target));
        }
    }
    for run in needs.moves.runs(step.quads.moves) {
        let moves = &steps.moves[run];
        let located = &mut located[..moves.len()];
        find_cells(simd, lattice, moves, blended, located);
        let lines = ahead.take(moves.len());
        for index in 0..moves.len() {
            prefetch(simd.level(), lines.wrapping_add(index * LINE));
            let Located { fractions, nodes } = &located[index];
            cells.read(simd, fractions, nodes, quad_at(targets, moves[index].target));
        }
    }
}

#[inline(always)]
fn find_cells<S: Simd>(
    simd: S,
    lattice: Lattice,
    moves: &[Move],
    blended: Blended,
    located: &mut [Located],
) {
    let (last_cell, stride) = (cell_counts(simd, lattice) - 1.0, lattice.stride() as f32);
    for index in 0..moves.len() {
        let quad = blended.get(moves[index].source).load(simd);
        let cell = quad.min(last_cell).trunc();
        let (column, row) = cell.split();
        let nodes = row.mul_add(stride, column).to_int::<i32x4<S>>() + moves[index].parent as i32;
        located[index].fractions.store(quad - cell);
        located[index].nodes = bytemuck::cast(nodes.to_array());
    }
}

/// The far corner of a grid, as a quad enters it.
#[inline(always)]
fn cell_counts<S: Simd>(simd: S, Lattice { cells: [across, down], .. }: Lattice) -> f32x8<S> {
    f32x4::splat(simd, across as f32).combine(f32x4::splat(simd, down as f32))
}

/// The cells of a bank. Both ends of a top or bottom edge come with one load, which beats a gather.
struct Cells<'a, const BILINEAR: bool> {
    tops: &'a [[f32; 2]],
    bottoms: &'a [[f32; 2]],
    mask: u32,
}

impl<'a, const BILINEAR: bool> Cells<'a, BILINEAR> {
    #[inline(always)]
    fn new(bank: &'a [Lanes], lattice: Lattice, mask: u32) -> Self {
        let (nodes, len): (&[[f32; 2]], _) = (bytemuck::cast_slice(bank), mask as usize + 2);
        Self { tops: &nodes[..len], bottoms: &nodes[lattice.stride() as usize..][..len], mask }
    }

    /// Bilinear cells and pairs of triangles differ only in the weight of the bottom right corner.
    #[inline(always)]
    fn read<S: Simd>(
        &self,
        simd: S,
        fractions: &Lanes,
        nodes: &[u32; POINTS_PER_QUAD],
        target: &mut Quad,
    ) {
        let fractions: &[[f32; 4]; 2] = bytemuck::cast_ref(fractions);
        let s = f32x4::load_array_ref(simd, &fractions[0]);
        let t = f32x4::load_array_ref(simd, &fractions[1]);
        let past_diagonal = s + t - 1.0;
        let last = if BILINEAR { s * t } else { past_diagonal.max(0.0) };
        let weights = [last - past_diagonal, s - last, t - last, last];

        let halves: &mut [[f32; 4]; 2] = bytemuck::cast_mut(target);
        let (a, b) = (self.sides::<S, 0>(nodes, &weights), self.sides::<S, 1>(nodes, &weights));
        let (c, d) = (self.sides::<S, 2>(nodes, &weights), self.sides::<S, 3>(nodes, &weights));
        join_sides(a, b).store_array(&mut halves[0]);
        join_sides(c, d).store_array(&mut halves[1]);
    }

    /// What the left and the right corners of its cell add to one point.
    #[inline(always)]
    fn sides<S: Simd, const POINT: usize>(
        &self,
        nodes: &[u32; POINTS_PER_QUAD],
        [top_left, top_right, bottom_left, bottom_right]: &[f32x4<S>; 4],
    ) -> f32x4<S> {
        let (simd, node) = (top_left.token(), (nodes[POINT] & self.mask) as usize);
        let top = f32x4::from_slice(simd, self.tops[node..node + 2].as_flattened());
        let bottom = f32x4::from_slice(simd, self.bottoms[node..node + 2].as_flattened());
        let (a, b) = (top_left[POINT], top_right[POINT]);
        let (c, d) = (bottom_left[POINT], bottom_right[POINT]);
        top.mul_add(
            f32x4::load_array(simd, [a, a, b, b]),
            bottom * f32x4::load_array(simd, [c, c, d, d]),
        )
    }
}

/// Two points from their sides.
#[inline(always)]
fn join_sides<S: Simd>(a: f32x4<S>, b: f32x4<S>) -> f32x4<S> {
    f32x4::load_array(a.token(), [a[0], a[1], b[2], b[3]]) + a.slide::<2>(b)
}

/// Few points can leave their grid and fewer do, so those are mapped again one by one.
#[simd]
fn map_strays<S: Simd>(
    simd: S,
    step: &QuadStep,
    lattice: Lattice,
    &Sources { steps, needs, blended, bank, .. }: &Sources,
    targets: &mut [Vec2],
) {
    let counts = cell_counts(simd, lattice);
    for &index in step.strays.of(&steps.strays) {
        let quad = steps.moves[index as usize];
        let source = blended.get(quad.source);
        let inside = source.load(simd).simd_ge(0.0) & source.load(simd).simd_le(counts);
        if needs.moves.contains(index) && !inside.all_true() {
            let inside = inside.to_bitmask() & inside.to_bitmask() >> POINTS_PER_QUAD;
            let warp = Warp::new(lattice, quad.parent, bank);
            let (mapped, fit) = (quad_at(targets, quad.target), warp.affine_fit());
            for point in (0..POINTS_PER_QUAD).filter(|point| inside >> point & 1 == 0) {
                mapped[point] = warp.map_outside(lattice.decode(source, point).into(), &fit);
            }
        }
    }
}

#[inline(always)]
fn quad_at(points: &mut [Vec2], first: u32) -> &mut Quad {
    let quad = &mut points[first as usize..first as usize + POINTS_PER_QUAD];
    quad.try_into().expect("it has the length of a quad")
}

/// Four copies of a point.
#[inline(always)]
fn repeat<S: Simd>(simd: S, point: Vec2) -> f32x8<S> {
    f64x4::splat(simd, bytemuck::cast(point)).bitcast()
}

/// Each point's x in both of its lanes, and the same for y.
#[inline(always)]
fn split_coordinates<S: Simd>(points: f32x8<S>) -> (f32x8<S>, f32x8<S>) {
    let is_x = mask32x8::from_slice(points.token(), &[-1, 0, -1, 0, -1, 0, -1, 0]);
    let (previous, next) =
        (points.slide_within_blocks::<3>(points), points.slide_within_blocks::<1>(points));
    (is_x.select(points, previous), is_x.select(next, points))
}
