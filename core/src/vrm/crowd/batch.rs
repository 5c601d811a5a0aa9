//! A frame's outputs, for a renderer.

use super::{Avatar, state::Avatars};
use crate::{
    AvatarId, SimdLevel,
    crowd::Group,
    vrm::{Instance, MaterialValues, Matrix, Model},
};

/// The avatars of one model. Each slice holds one row per avatar, in the order of
/// [`avatars`](Self::avatars), and all but the instances upload as they are.
#[derive(Clone, Copy)]
pub struct Batch<'a> {
    pub(super) group: &'a Group<Model, Avatars>,
    pub(super) simd: SimdLevel,
}

impl<'a> Batch<'a> {
    pub(super) fn new(group: &'a Group<Model, Avatars>, simd: SimdLevel) -> Self {
        Self { group, simd }
    }

    /// The model.
    #[must_use]
    pub fn model(&self) -> &'a Model {
        &self.group.model
    }

    /// The handle of each row. There is at least one.
    #[must_use]
    pub fn avatars(&self) -> &'a [AvatarId] {
        self.group.ids()
    }

    /// The avatar of a row.
    #[must_use]
    pub fn avatar(&self, row: usize) -> Option<Avatar<'a>> {
        (row < self.avatars().len()).then(|| self.at(row))
    }

    /// The avatar of each row.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = Avatar<'a>> + use<'a> {
        let batch = *self;
        (0..self.avatars().len()).map(move |row| batch.at(row))
    }

    pub(super) fn at(self, row: usize) -> Avatar<'a> {
        Avatar { batch: self, row }
    }

    /// One per avatar.
    #[must_use]
    pub fn instances(&self) -> &'a [Instance] {
        self.group.arena.instance.all()
    }

    /// [`Model::palette_len`] skin matrices per avatar, from the rest pose to the world.
    #[must_use]
    pub fn palettes(&self) -> &'a [Matrix] {
        self.group.arena.palette.all()
    }

    /// [`Model::morph_count`] weights per avatar.
    #[must_use]
    pub fn morph_weights(&self) -> &'a [f32] {
        self.group.arena.morphs.all()
    }

    /// Per avatar, one for each of [`Model::per_avatar_materials`].
    #[must_use]
    pub fn material_values(&self) -> &'a [MaterialValues] {
        self.group.arena.materials.all()
    }
}

impl std::fmt::Debug for Batch<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Batch({} of {:?})", self.avatars().len(), self.model())
    }
}
