//! The outputs of all avatars of one model.

use super::{Avatar, state::Avatars};
use crate::{
    AvatarId,
    crowd::Group,
    live2d::{Appearance, Instance, Model},
};

/// The outputs of all avatars of one model. Each slice has one row per avatar, in the order of
/// [`avatars`](Self::avatars), and uploads as it is.
#[derive(Clone, Copy)]
pub struct Batch<'a> {
    pub(super) group: &'a Group<Model, Avatars>,
}

impl<'a> Batch<'a> {
    /// The model.
    #[must_use]
    pub fn model(&self) -> &'a Model {
        &self.group.model
    }

    /// Whose each row is. There is at least one.
    #[must_use]
    pub fn avatars(&self) -> &'a [AvatarId] {
        self.group.ids()
    }

    /// The avatar of a row.
    #[must_use]
    pub fn avatar(&self, row: usize) -> Option<Avatar<'a>> {
        (row < self.avatars().len()).then_some(Avatar { batch: *self, row })
    }

    /// The avatar of each row.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = Avatar<'a>> + use<'a> {
        let batch = *self;
        (0..self.avatars().len()).map(move |row| Avatar { batch, row })
    }

    /// One per row.
    #[must_use]
    pub fn instances(&self) -> &'a [Instance] {
        self.group.arena.instance.all()
    }

    /// [`Model::vertex_count`] per row, in model units.
    ///
    /// Those of visible drawables, masks and hit areas are up to date. The others keep older values,
    /// unless the model was loaded with [`deform_hidden`](crate::live2d::LoadOptions::deform_hidden).
    /// A mask that is outside its keys is collapsed to a point.
    #[must_use]
    pub fn vertices(&self) -> &'a [[f32; 2]] {
        bytemuck::cast_slice(self.group.arena.vertices.all())
    }

    /// One for each of [`Model::drawables`] per row.
    #[must_use]
    pub fn drawables(&self) -> &'a [Appearance] {
        self.group.arena.drawables.all()
    }

    /// One for each of [`Model::offscreens`] per row.
    #[must_use]
    pub fn offscreens(&self) -> &'a [Appearance] {
        self.group.arena.offscreens.all()
    }

    /// Per row, all drawables and off-screen groups from back to front, visible or not.
    ///
    /// A drawable appears as its index, and a group as its index plus the number of drawables. A
    /// group stands before its content: it opens there, and closes before the next entry that is not
    /// inside it.
    #[must_use]
    pub fn orders(&self) -> &'a [u32] {
        self.group.arena.order.all()
    }
}

impl std::fmt::Debug for Batch<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Batch({} of {:?})", self.avatars().len(), self.model())
    }
}
