//! Where a frame finds each deformer's map, and the form in which points enter it.

use bytemuck::{Pod, Zeroable};

use crate::{
    lanes::Lanes,
    live2d::{
        format::moc::{DeformerKind, Point},
        rig::keyforms::POINTS_PER_QUAD,
    },
};

/// The map of a deformer. The default is that of the model itself.
#[derive(Clone, Copy, Default)]
pub(crate) struct Map {
    /// None for a rigid map.
    pub(crate) lattice: Option<Lattice>,
    /// A warp's first node in its bank, or a rotation's index plus 1.
    pub(crate) place: u32,
    /// The place of the nearest rotation, at or above it. A warp passes that one's scale on.
    pub(crate) rotation: u32,
}

/// The kind of a warp's grid.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Lattice {
    pub(crate) cells: [u32; 2],
    pub(crate) bilinear: bool,
    /// Which of two arrays holds its nodes. Depths take turns, so no step writes the one it reads.
    pub(crate) bank: u8,
}

/// The layout of a rotation's keyforms.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct PivotForm {
    pub(crate) origin: Point,
    pub(crate) degrees: f32,
    pub(crate) scale: f32,
    pub(super) unused: [f32; 4],
}

impl Lattice {
    /// `depth` is the number of warps above the deformer.
    pub(super) fn of(kind: &DeformerKind, depth: u32) -> Option<Self> {
        let DeformerKind::Warp { cells, bilinear, .. } = *kind else { return None };
        Some(Self { cells: cells.map(|count| count as u32), bilinear, bank: (depth % 2) as u8 })
    }

    /// Nodes from one row to the next.
    #[inline(always)]
    pub(crate) fn stride(self) -> u32 {
        self.cells[0] + 1
    }

    /// A quad enters a grid as four x and then four y, counted in cells.
    pub(super) fn encode(self, points: [Point; POINTS_PER_QUAD]) -> Lanes {
        bytemuck::cast([0, 1].map(|axis| points.map(|point| point[axis] * self.cells[axis] as f32)))
    }

    /// One point of such a quad, in the unit square's terms.
    #[inline(always)]
    pub(crate) fn decode(self, quad: &Lanes, point: usize) -> Point {
        let [x, y] = [quad.0[point], quad.0[POINTS_PER_QUAD + point]];
        [x / self.cells[0] as f32, y / self.cells[1] as f32]
    }
}
