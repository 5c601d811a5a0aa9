//! A frame's outputs, for a renderer.

use bytemuck::{Pod, Zeroable};

use super::{Avatar, state::Avatars};
use crate::{
    AvatarId, SimdLevel,
    crowd::Group,
    vrm::{MaterialValues, Matrix, Model},
};

/// The avatars of one model. Each slice holds one row per avatar, in the order of
/// [`avatars`](Self::avatars), and can be uploaded as it is.
#[derive(Clone, Copy)]
pub struct Batch<'a> {
    pub(super) group: &'a Group<Model, Avatars>,
    pub(super) simd: SimdLevel,
}

/// What a renderer needs of one avatar, apart from its rows.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Instance {
    /// Multiplies its colour and its alpha; linear.
    pub tint: [f32; 4],
    /// The seconds that it has been updated for, which drive UV animation.
    pub time: f64,
    pub(super) is_shown: u8,
    pub(super) is_asleep: u8,
    has_morphs: u8,
    padding: [u8; 5],
}

impl Default for Instance {
    fn default() -> Self {
        Self { tint: [1.0; 4], is_shown: 1, ..Self::zeroed() }
    }
}

impl Instance {
    /// Whether it should be drawn: the host has not hidden it, and it does not [sleep](crate::Detail).
    #[must_use]
    pub fn is_visible(&self) -> bool {
        self.is_shown != 0 && self.is_asleep == 0
    }

    /// Whether any of its morph weights is not 0.
    #[must_use]
    pub fn has_morphs(&self) -> bool {
        self.has_morphs != 0
    }

    #[inline]
    pub(super) fn note_morphs(&mut self, weights: &[f32]) {
        self.has_morphs = weights.iter().fold(false, |any, &weight| any | (weight != 0.0)).into();
    }
}

/// A box along the world's axes. Around nothing, `min` is the greater.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The least corner.
    pub min: [f32; 3],
    /// The greatest corner.
    pub max: [f32; 3],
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
