//! Reading one avatar.

use super::{
    Batch, Stage, Tint,
    state::{Avatars, State, Voice},
};
use crate::{
    AvatarId, Error,
    live2d::{
        Appearance, DrawableId, Expression, IdOrName, Instance, Model, Motion, ParameterId, PartId,
        Placement,
    },
};

/// One avatar, to read. Its outputs are those of the last time that it was deformed.
///
/// A call that takes an [`IdOrName`] fails if that names nothing in the avatar's model.
#[derive(Clone, Copy, Debug)]
pub struct Avatar<'a> {
    pub(super) batch: Batch<'a>,
    pub(super) row: usize,
}

impl<'a> Avatar<'a> {
    fn arena(&self) -> &'a Avatars {
        &self.batch.group.arena
    }

    pub(super) fn state(&self) -> &'a State {
        &self.arena().state[self.row]
    }

    /// Its handle.
    #[must_use]
    pub fn id(&self) -> AvatarId {
        self.batch.avatars()[self.row]
    }

    /// Its model.
    #[must_use]
    pub fn model(&self) -> &'a Model {
        self.batch.model()
    }

    /// The batch that it is in.
    #[must_use]
    pub fn batch(&self) -> Batch<'a> {
        self.batch
    }

    /// Its row in that batch, until the next despawn.
    #[must_use]
    pub fn row(&self) -> usize {
        self.row
    }

    /// A number of the host's own, 0 at first.
    #[must_use]
    pub fn user_data(&self) -> u64 {
        self.state().user_data
    }

    /// Where it stands.
    #[must_use]
    pub fn placement(&self) -> Placement {
        self.state().placement
    }

    /// Whether it is to be drawn. One that [sleeps](crate::Detail) is not.
    #[must_use]
    pub fn is_visible(&self) -> bool {
        self.instance().visible != 0
    }

    /// The frames from one simulation of it to the next: 1 at full [detail](crate::Detail). There are
    /// none while it sleeps, and before its first update.
    #[must_use]
    pub fn update_interval(&self) -> Option<u32> {
        self.state().pace.interval()
    }

    /// Whether an update runs the stage.
    #[must_use]
    pub fn is_stage_enabled(&self, stage: Stage) -> bool {
        self.state().stages.contains(stage)
    }

    /// The live value of each of [`Model::parameters`].
    #[must_use]
    pub fn parameters(&self) -> &'a [f32] {
        &self.arena().live.row(self.row)[..self.model().parameters().len()]
    }

    /// The live value of one parameter.
    pub fn parameter(&self, parameter: impl IdOrName<ParameterId>) -> Result<f32, Error> {
        Ok(self.arena().live.row(self.row)[parameter.resolve(self.model())?])
    }

    /// The opacity of each of [`Model::parts`], without its ancestors'.
    #[must_use]
    pub fn part_opacities(&self) -> &'a [f32] {
        self.arena().part_opacities.row(self.row)
    }

    /// The opacity of one part, without its ancestors'.
    pub fn part_opacity(&self, part: impl IdOrName<PartId>) -> Result<f32, Error> {
        Ok(self.part_opacities()[part.resolve(self.model())?])
    }

    /// The colour that the host has set on a part, or on one above it.
    pub fn part_color(
        &self,
        part: impl IdOrName<PartId>,
        tint: Tint,
    ) -> Result<Option<[f32; 3]>, Error> {
        Ok(self.state().colors.of_part(self.model(), part.resolve(self.model())?, tint))
    }

    /// The newest motion that plays, and the seconds into it. None once all have finished.
    #[must_use]
    pub fn motion(&self) -> Option<(&'a Motion, f32)> {
        self.state().motions.current()
    }

    /// The expression that is set.
    #[must_use]
    pub fn expression(&self) -> Option<&'a Expression> {
        self.state().expressions.current()
    }

    /// The expressions that are stacked on it, from the bottom.
    pub fn stacked_expressions(&self) -> impl Iterator<Item = &'a Expression> + use<'a> {
        self.state().expressions.stacked()
    }

    /// Whether a recording still moves its mouth.
    #[must_use]
    pub fn is_speaking(&self) -> bool {
        matches!(self.state().voice, Voice::Recording { .. })
    }

    /// Its row of [`Batch::instances`].
    #[must_use]
    pub fn instance(&self) -> &'a Instance {
        &self.batch.instances()[self.row]
    }

    /// Its row of [`Batch::vertices`].
    #[must_use]
    pub fn vertices(&self) -> &'a [[f32; 2]] {
        bytemuck::cast_slice(self.arena().vertices.row(self.row))
    }

    /// One drawable's share of them.
    pub fn drawable_vertices(
        &self,
        drawable: impl IdOrName<DrawableId>,
    ) -> Result<&'a [[f32; 2]], Error> {
        Ok(self.vertices_of(drawable.resolve(self.model())?))
    }

    pub(super) fn vertices_of(&self, drawable: usize) -> &'a [[f32; 2]] {
        &self.vertices()[self.model().drawables()[drawable].vertices.clone()]
    }

    /// Its row of [`Batch::drawables`].
    #[must_use]
    pub fn drawables(&self) -> &'a [Appearance] {
        self.arena().drawables.row(self.row)
    }

    /// Its row of [`Batch::offscreens`].
    #[must_use]
    pub fn offscreens(&self) -> &'a [Appearance] {
        self.arena().offscreens.row(self.row)
    }

    /// Its row of [`Batch::orders`].
    #[must_use]
    pub fn order(&self) -> &'a [u32] {
        self.arena().order.row(self.row)
    }

    /// Its visible drawables, from back to front.
    pub fn visible_drawables(&self) -> impl DoubleEndedIterator<Item = DrawableId> + use<'a> {
        let (rows, drawables) = (self.drawables(), self.model().drawables());
        let entries = self.order().iter().map(|&entry| entry as usize);
        let visible = entries.filter(|&entry| rows.get(entry).is_some_and(Appearance::is_visible));
        visible.map(|index| drawables[index].id)
    }
}
