//! The order in which deformers and meshes are taken to model units.
//!
//! Each deformer is resolved into one map from its children's space straight to model units, so a
//! point passes through one map however deep it lies. All quads of one depth whose maps are of one
//! kind form a single *step*: a long loop with no branch, whichever objects they belong to.

mod build;
mod maps;
mod reach;

pub(crate) use self::{
    maps::{Lattice, Map, PivotForm},
    reach::PROBE_STEP,
};
use super::{
    Span,
    blends::Source,
    keyforms::{POINTS_PER_QUAD, Track},
    looks::Slot,
};

#[derive(Default)]
pub(crate) struct Steps {
    pub(crate) of_deformers: Vec<Step>,
    pub(crate) of_meshes: Vec<QuadStep>,
    pub(crate) moves: Vec<Move>,
    /// The moves whose points can leave their grid.
    pub(crate) strays: Vec<u32>,
    pub(crate) anchored: Vec<Anchored>,
    pub(crate) rotations: Vec<Rotation>,
    /// Both in the file's order.
    pub(crate) deformers: Vec<Deformer>,
    pub(crate) meshes: Vec<Quads>,
    /// The vectors that hold all nodes of either [bank](Lattice::bank).
    pub(crate) bank_quads: usize,
    /// The greatest [stride](Lattice::stride).
    pub(crate) widest_row: usize,
    /// -1 if the file's y was turned up, else 1.
    pub(crate) y_sign: f32,
}

pub(crate) enum Step {
    Rotations(Span),
    Grids { step: QuadStep, bank: u8 },
}

pub(crate) struct QuadStep {
    /// That of the parents. With none, they are rigid.
    pub(crate) lattice: Option<Lattice>,
    pub(crate) quads: Quads,
    pub(crate) strays: Span,
}

/// Rows of [`Steps::moves`] and of [`Steps::anchored`].
#[derive(Clone, Copy, Default)]
pub(crate) struct Quads {
    pub(crate) moves: Span,
    pub(crate) anchored: Span,
}

/// Takes one quad through its parent's map.
#[derive(Clone, Copy)]
pub(crate) struct Move {
    pub(crate) source: Source,
    /// The first of four points, of a bank or of an avatar's vertices.
    pub(crate) target: u32,
    /// See [`Map::place`].
    pub(crate) parent: u32,
}

/// The same for a quad whose points never leave their cells of a grid, so that no frame has to look
/// for those. Its source counts from their top left corners.
pub(crate) struct Anchored {
    pub(crate) source: Source,
    pub(crate) target: u32,
    /// Those corners, in the bank.
    pub(crate) nodes: [u32; POINTS_PER_QUAD],
}

pub(crate) struct Rotation {
    /// In the layout of [`PivotForm`].
    pub(crate) source: Source,
    pub(crate) base_degrees: f32,
    pub(crate) has_shapes: bool,
    pub(crate) parent: Map,
    /// In its first two lanes, -1 along an axis that is reflected, else 1.
    pub(crate) signs: Track,
}

/// What has to be done for a deformer when a mesh below it is needed.
#[derive(Clone, Default)]
pub(crate) struct Deformer {
    pub(crate) parent: Slot,
    pub(crate) quads: Quads,
    pub(crate) rotation: Option<u32>,
}
