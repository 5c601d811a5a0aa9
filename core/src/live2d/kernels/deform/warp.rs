//! The map of a warp deformer, a point at a time: from the unit square and around it, through the
//! grid, to model units.

use glam::Vec2;

use crate::{lanes::Lanes, live2d::rig::steps::Lattice};

/// Within this distance of the unit square, a ring of cells joins the grid to its affine fit.
const RING_WIDTH: f32 = 2.0;

#[derive(Clone, Copy)]
pub(super) struct Warp<'a> {
    /// Resolved to model units, row after row.
    points: &'a [Vec2],
    cells: [usize; 2],
    bilinear: bool,
}

impl<'a> Warp<'a> {
    /// `bank` holds its resolved nodes from `place` on.
    #[inline(always)]
    pub(super) fn new(
        Lattice { cells, bilinear, .. }: Lattice,
        place: u32,
        bank: &'a [Lanes],
    ) -> Self {
        let points = &bytemuck::cast_slice(bank)[place as usize..];
        Self { points, cells: [cells[0] as usize, cells[1] as usize], bilinear }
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
    pub(super) fn map_outside(&self, point: Vec2, fit: &AffineFit) -> Vec2 {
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

    #[inline(always)]
    pub(super) fn affine_fit(&self) -> AffineFit {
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
pub(super) struct AffineFit {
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
