//! A model compiled into immutable tables in evaluation order, which all its avatars share.

pub(super) mod blends;
pub(super) mod clip;
pub(super) mod effects;
pub(super) mod expression;
pub(super) mod geometry;
pub(super) mod keyforms;
pub(super) mod keys;
pub(super) mod looks;
pub(super) mod order;
pub(super) mod parameters;
pub(super) mod physics;
pub(super) mod pose;
pub(super) mod steps;

use self::{
    effects::Effects, geometry::Geometry, parameters::Parameters, physics::Physics, pose::Pose,
};

pub(super) struct Rig {
    pub(super) parameters: Parameters,
    pub(super) geometry: Geometry,
    pub(super) effects: Effects,
    pub(super) physics: Physics,
    pub(super) pose: Pose,
}

/// Neighbouring rows of a table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Span {
    pub(super) start: u32,
    pub(super) len: u32,
}

impl Span {
    pub(super) fn new(start: usize, len: usize) -> Self {
        Self { start: start as u32, len: len as u32 }
    }

    /// The rows of `table` from `start` on.
    fn since<T>(start: usize, table: &[T]) -> Self {
        Self::new(start, table.len() - start)
    }

    /// Appends `rows` to `table`, and says where they went.
    fn push<T>(table: &mut Vec<T>, rows: impl IntoIterator<Item = T>) -> Self {
        let start = table.len();
        table.extend(rows);
        Self::since(start, table)
    }

    #[inline(always)]
    pub(super) fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.start as usize + self.len as usize
    }

    #[inline(always)]
    pub(super) fn of<T>(self, table: &[T]) -> &[T] {
        &table[self.range()]
    }

    #[inline(always)]
    pub(super) fn of_mut<T>(self, table: &mut [T]) -> &mut [T] {
        &mut table[self.range()]
    }
}
