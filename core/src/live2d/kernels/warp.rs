//! The map of a warp deformer: from the unit square, through its grid, to model units.

use fearless_simd::{f32x4, f32x8, i32x8, mask32x8, prelude::*};
use glam::Vec2;

use super::quads::{repeat, split_coordinates};
use crate::{lanes::Lanes, live2d::rig::geometry::Grid};

/// Within this distance of the unit square, a ring of cells joins the grid to its affine fit.
const RING_WIDTH: f32 = 2.0;

/// Where the cells of four points start among a grid's coordinates, each twice.
pub(super) type Cells = [i32; 8];

#[derive(Clone, Copy)]
pub(super) struct Warp<'a> {
    /// Resolved to model units, row after row.
    points: &'a [Vec2],
    cells: [usize; 2],
    cell_counts: Vec2,
    bilinear: bool,
}

impl<'a> Warp<'a> {
    /// `grids` holds the resolved points of all warps.
    #[inline(always)]
    pub(super) fn new(grid: &Grid, grids: &'a [Lanes]) -> Self {
        let points = bytemuck::cast_slice(grid.quads.of(grids));
        Self {
            points,
            cell_counts: Vec2::new(grid.cells[0] as f32, grid.cells[1] as f32),
            cells: [grid.cells[0] as usize, grid.cells[1] as usize],
            bilinear: grid.bilinear,
        }
    }

    /// Finding the cells and reading them are two passes. In one, each read would wait for a long
    /// chain of arithmetic, and objects are too small for the processor to hide that.
    #[inline(always)]
    pub(super) fn map_quads<S: Simd>(
        &self,
        simd: S,
        input: &[Lanes],
        output: &mut [Lanes],
        cells: &mut [Cells],
    ) {
        let (output, cells) = (&mut output[..input.len()], &mut cells[..input.len()]);
        let all_inside = self.find_cells(simd, input, output, cells);
        match self.bilinear {
            true => self.read_cells::<S, true>(simd, cells, output),
            false => self.read_cells::<S, false>(simd, cells, output),
        }
        if !all_inside {
            self.map_outsiders(bytemuck::cast_slice(input), bytemuck::cast_slice_mut(output));
        }
    }

    /// Gives each point's nearest cell and its fractions in that, and whether all are inside.
    #[inline(always)]
    fn find_cells<S: Simd>(
        &self,
        simd: S,
        input: &[Lanes],
        fractions: &mut [Lanes],
        cells: &mut [Cells],
    ) -> bool {
        let counts = repeat(simd, self.cell_counts);
        let (last_cell, stride) = (counts - 1.0, 2.0 * (self.cell_counts.x + 1.0));
        let mut inside = mask32x8::splat(simd, true);
        for index in 0..input.len() {
            let scaled = input[index].load(simd) * counts;
            let whole = scaled.floor();
            let cell = whole.max(0.0).min(last_cell);
            inside &= cell.simd_eq(whole);
            fractions[index].store(scaled - cell);
            let (column, row) = split_coordinates(cell);
            cells[index] = row.mul_add(stride, column + column).to_int::<i32x8<S>>().to_array();
        }
        inside.all_true()
    }

    /// Both ways to fill a cell are the plane of its top left corner, plus a share of the twist by
    /// which the opposite corner leaves that plane.
    #[inline(always)]
    fn read_cells<S: Simd, const BILINEAR: bool>(
        &self,
        simd: S,
        cells: &[Cells],
        points: &mut [Lanes],
    ) {
        let coordinates: &[f32] = bytemuck::cast_slice(self.points);
        let bottoms = &coordinates[2 * (self.cells[0] + 1)..];
        let tops = &coordinates[..bottoms.len()];
        let last_start = bottoms.len().checked_sub(4).expect("a grid has a cell");
        for index in 0..cells.len() {
            // The minimum keeps a NaN's offset in range, and spares each read its bounds check.
            let start = |point: usize| (cells[index][2 * point] as u32 as usize).min(last_start);
            let starts = [start(0), start(1), start(2), start(3)];
            let (top_left, top_right) = edge_ends(simd, tops, starts);
            let (bottom_left, bottom_right) = edge_ends(simd, bottoms, starts);

            let (s, t) = split_coordinates(points[index].load(simd));
            let share = if BILINEAR { s * t } else { (s + t - 1.0).max(0.0) };
            let (along, downward) = (top_right - top_left, bottom_left - top_left);
            let twist = bottom_right - bottom_left - along;
            points[index]
                .store(twist.mul_add(share, downward.mul_add(t, along.mul_add(s, top_left))));
        }
    }

    /// Few points lie outside their grid, so they are mapped again one by one.
    #[cold]
    #[inline(never)]
    fn map_outsiders(&self, input: &[Vec2], output: &mut [Vec2]) {
        let fit = self.affine_fit();
        for (&point, output) in input.iter().zip(output) {
            if !is_inside(point) {
                *output = self.map_outside(point, &fit);
            }
        }
    }

    #[inline(always)]
    pub(super) fn map_point(&self, point: Vec2) -> Vec2 {
        if !is_inside(point) {
            return self.map_outside(point, &self.affine_fit());
        }
        let ((column, s), (row, t)) =
            (cell_of(point.x, self.cells[0]), cell_of(point.y, self.cells[1]));
        let share = if self.bilinear { s * t } else { (s + t - 1.0).max(0.0) };
        let node = |right, down| self.node(column + right, row + down);
        interpolate([node(0, 0), node(1, 0), node(0, 1), node(1, 1)], s, t, share)
    }

    /// The ring's cells are always two triangles, even around a bilinear grid.
    fn map_outside(&self, point: Vec2, fit: &AffineFit) -> Vec2 {
        let in_ring =
            point.cmpgt(Vec2::splat(-RING_WIDTH)) & point.cmplt(Vec2::splat(1.0 + RING_WIDTH));
        if !in_ring.all() {
            return fit.at(point.x, point.y);
        }
        let (([left, right], s), ([top, bottom], t)) =
            (ring_cell(point.x, self.cells[0]), ring_cell(point.y, self.cells[1]));
        let node = |column: Line, row: Line| match (column.index, row.index) {
            (Some(column), Some(row)) => self.node(column, row),
            _ => fit.at(column.at, row.at),
        };
        let corners = [node(left, top), node(right, top), node(left, bottom), node(right, bottom)];
        interpolate(corners, s, t, (s + t - 1.0).max(0.0))
    }

    #[inline(always)]
    fn node(&self, column: usize, row: usize) -> Vec2 {
        self.points[row * (self.cells[0] + 1) + column]
    }

    fn affine_fit(&self) -> AffineFit {
        let [across, down] = self.cells;
        let [a, b, c, d] =
            [self.node(0, 0), self.node(across, 0), self.node(0, down), self.node(across, down)];
        let (falling, rising) = (d - a, b - c);
        AffineFit {
            origin: (a + b + c + d) * 0.25 - falling * 0.5,
            u_axis: (falling + rising) * 0.5,
            v_axis: (falling - rising) * 0.5,
        }
    }
}

/// The left and right ends of the horizontal edges that start at four offsets in `coordinates`.
/// Both ends of an edge come with one load, which beats a hardware gather.
#[inline(always)]
fn edge_ends<S: Simd>(simd: S, coordinates: &[f32], starts: [usize; 4]) -> (f32x8<S>, f32x8<S>) {
    let [a, b, c, d] = starts;
    let even = f32x4::from_slice(simd, &coordinates[a..a + 4])
        .combine(f32x4::from_slice(simd, &coordinates[c..c + 4]));
    let odd = f32x4::from_slice(simd, &coordinates[b..b + 4])
        .combine(f32x4::from_slice(simd, &coordinates[d..d + 4]));
    let crossed = even.slide_within_blocks::<2>(odd);
    let first_of_two = mask32x8::from_slice(simd, &[-1, -1, 0, 0, -1, -1, 0, 0]);
    (first_of_two.select(even, crossed), first_of_two.select(crossed, odd))
}

#[inline(always)]
fn is_inside(Vec2 { x, y }: Vec2) -> bool {
    (0.0..1.0).contains(&x) & (0.0..1.0).contains(&y)
}

#[inline(always)]
fn interpolate([a, b, c, d]: [Vec2; 4], s: f32, t: f32, twist_share: f32) -> Vec2 {
    a + (b - a) * s + (c - a) * t + (d - c - (b - a)) * twist_share
}

/// The cell that a coordinate from 0 to 1 lies in, and how far through it.
#[inline(always)]
fn cell_of(coordinate: f32, cells: usize) -> (usize, f32) {
    let scaled = coordinate * cells as i32 as f32;
    let cell = (scaled as i32).min(cells as i32 - 1);
    (cell as usize, scaled - cell as f32)
}

/// The affine map that comes nearest to a grid's four corners.
struct AffineFit {
    origin: Vec2,
    u_axis: Vec2,
    v_axis: Vec2,
}

impl AffineFit {
    fn at(&self, u: f32, v: f32) -> Vec2 {
        self.origin + self.u_axis * u + self.v_axis * v
    }
}

/// A column or row of the grid or of the ring around it.
#[derive(Clone, Copy)]
struct Line {
    at: f32,
    /// None for the ring's outer edge.
    index: Option<usize>,
}

/// The lines on either side of a coordinate, and how far it is from the first to the second.
#[inline(always)]
fn ring_cell(coordinate: f32, cells: usize) -> ([Line; 2], f32) {
    let inner = |index: usize| Line { at: index as f32 / cells as f32, index: Some(index) };
    let outer = |at| Line { at, index: None };
    if coordinate <= 0.0 {
        ([outer(-RING_WIDTH), inner(0)], (coordinate + RING_WIDTH) / RING_WIDTH)
    } else if coordinate >= 1.0 {
        ([inner(cells), outer(1.0 + RING_WIDTH)], (coordinate - 1.0) / RING_WIDTH)
    } else {
        let (cell, fraction) = cell_of(coordinate, cells);
        ([inner(cell), inner(cell + 1)], fraction)
    }
}
