//! A loaded model: its rig, and all that a host can ask about it.

mod animation;
mod contents;
mod id_or_name;
mod items;
mod listed;
mod load;
mod open;
mod options;
mod rest;

use std::{collections::HashMap, fmt, sync::Arc};

pub use self::{
    animation::{Expression, Motion, MotionGroup},
    id_or_name::IdOrName,
    items::{
        Canvas, Drawable, DrawableId, HitArea, Mask, Offscreen, Parameter, ParameterGroup,
        ParameterId, Part, PartId,
    },
    options::LoadOptions,
};
use self::{contents::Contents, rest::Rest};
use super::{
    Generation, Placement,
    rig::{Rig, keyforms::POINTS_PER_QUAD},
};
use crate::{Cost, Image, Limits, ModelId, Warning};

/// A Live2D model of any generation. It never changes, and is cheap to clone and to share.
#[derive(Clone)]
pub struct Model(Arc<ModelData>);

struct ModelData {
    id: ModelId,
    name: String,
    rig: Rig,
    rest: Rest,
    canvas: Canvas,
    layout: Placement,
    contents: Contents,
    drawable_by_name: HashMap<String, usize>,
    textures: Vec<Image>,
    hit_areas: Vec<HitArea>,
    motion_groups: Vec<MotionGroup>,
    expressions: Vec<Expression>,
    /// The names of motions, and of expressions.
    unlisted: [Vec<String>; 2],
    cost: Cost,
    moc_version: u8,
    warnings: Vec<Warning>,
    /// As it was loaded, for the files that are added later.
    strict: bool,
    root: crate::Root,
    limits: Limits,
}

impl Model {
    /// What tells it from other models.
    #[must_use]
    pub fn id(&self) -> ModelId {
        self.0.id
    }

    /// The repairs that loading made.
    #[must_use]
    pub fn warnings(&self) -> &[Warning] {
        &self.0.warnings
    }

    /// What it asks of the host.
    #[must_use]
    pub fn cost(&self) -> Cost {
        self.0.cost
    }

    /// The limits that it was loaded under, which hold for what is added to it too.
    #[must_use]
    pub fn limits(&self) -> &Limits {
        &self.0.limits
    }

    /// The generation of its moc.
    #[must_use]
    pub fn generation(&self) -> Generation {
        self.rig().parameters.generation
    }

    /// The version of its moc's format, which each generation counts anew.
    #[must_use]
    pub fn moc_version(&self) -> u8 {
        self.0.moc_version
    }

    /// The page on which it was made.
    #[must_use]
    pub fn canvas(&self) -> Canvas {
        self.0.canvas
    }

    /// Where the `Layout` of its settings puts it, in a view that spans -1 to 1.
    #[must_use]
    pub fn layout(&self) -> Placement {
        self.0.layout
    }

    /// The parameters that its moc declares.
    #[must_use]
    pub fn parameters(&self) -> &[Parameter] {
        &self.0.contents.parameters
    }

    /// Finds a parameter. The switches of a pose are found too, though they are not listed: in
    /// Cubism 3 by the name of their part, and in Cubism 2 by that with `VISIBLE:` before it.
    #[must_use]
    pub fn parameter(&self, name: &str) -> Option<ParameterId> {
        Some(ParameterId::new(self.id(), self.rig().parameters.find(name)? as usize))
    }

    /// The parameters that blink. [`LoadOptions::eye_parameters`] can name them if there are none.
    pub fn eye_parameters(&self) -> impl ExactSizeIterator<Item = ParameterId> {
        self.rig().effects.eyes.iter().map(|&index| ParameterId::new(self.id(), index as usize))
    }

    /// The parameters that lip sync moves. [`LoadOptions::mouth_parameters`] can name them if there
    /// are none.
    pub fn mouth_parameters(&self) -> impl ExactSizeIterator<Item = ParameterId> {
        self.rig().effects.mouths.iter().map(|&index| ParameterId::new(self.id(), index as usize))
    }

    /// The editor's folders of parameters.
    #[must_use]
    pub fn parameter_groups(&self) -> &[ParameterGroup] {
        &self.0.contents.parameter_groups
    }

    /// The parameters that the editor joins as the x and y of one control.
    #[must_use]
    pub fn paired_parameters(&self) -> &[[ParameterId; 2]] {
        &self.0.contents.paired_parameters
    }

    /// Its parts, parents first.
    #[must_use]
    pub fn parts(&self) -> &[Part] {
        &self.0.contents.parts
    }

    /// Finds a part.
    #[must_use]
    pub fn part(&self, name: &str) -> Option<PartId> {
        Some(PartId::new(self.id(), self.rig().parameters.find_part(name)? as usize))
    }

    /// Its drawables.
    #[must_use]
    pub fn drawables(&self) -> &[Drawable] {
        &self.0.contents.drawables
    }

    /// Finds a drawable.
    #[must_use]
    pub fn drawable(&self, name: &str) -> Option<DrawableId> {
        Some(DrawableId::new(self.id(), *self.0.drawable_by_name.get(name)?))
    }

    /// Its off-screen groups. Only Cubism 5.3 has any.
    #[must_use]
    pub fn offscreens(&self) -> &[Offscreen] {
        &self.0.contents.offscreens
    }

    /// Each distinct set of drawables that serves as a mask, by their indices.
    #[must_use]
    pub fn mask_sets(&self) -> &[Box<[usize]>] {
        &self.0.contents.mask_sets
    }

    /// Its textures, with straight alpha. Cubism blends their values as they are, not as sRGB.
    #[must_use]
    pub fn textures(&self) -> &[Image] {
        &self.0.textures
    }

    /// The length of an avatar's row of vertices, with the padding between drawables.
    #[must_use]
    pub fn vertex_count(&self) -> usize {
        self.rig().geometry.vertex_quads * POINTS_PER_QUAD
    }

    /// The [order](super::Batch::orders) of an avatar at rest, from which most frames differ little.
    #[must_use]
    pub fn rest_order(&self) -> &[u32] {
        &self.rest().order
    }

    /// Its named regions for clicks.
    #[must_use]
    pub fn hit_areas(&self) -> &[HitArea] {
        &self.0.hit_areas
    }

    /// The motions that its settings list, by the name of their group.
    #[must_use]
    pub fn motion_groups(&self) -> &[MotionGroup] {
        &self.0.motion_groups
    }

    /// Finds a listed motion.
    #[must_use]
    pub fn motion(&self, group: &str, index: usize) -> Option<&Motion> {
        let group = self.motion_groups().iter().find(|other| other.name == group)?;
        group.motions.get(index)?.as_ref()
    }

    /// The expressions that its settings list.
    #[must_use]
    pub fn expressions(&self) -> &[Expression] {
        &self.0.expressions
    }

    /// Finds a listed expression; of several with one name, the last.
    #[must_use]
    pub fn expression(&self, name: &str) -> Option<&Expression> {
        self.expressions().iter().rfind(|expression| expression.name() == name)
    }

    /// The motion files beside it that its settings do not list, as models for streaming apps have
    /// them. For a model that was opened by its path, these are paths for
    /// [`open_motion`](Self::open_motion), and otherwise for [`motion_from_source`](Self::motion_from_source).
    /// [`LoadOptions::load_unlisted`] loads them all.
    #[must_use]
    pub fn unlisted_motions(&self) -> &[String] {
        &self.0.unlisted[0]
    }

    /// The same for expressions.
    #[must_use]
    pub fn unlisted_expressions(&self) -> &[String] {
        &self.0.unlisted[1]
    }

    pub(super) fn rig(&self) -> &Rig {
        &self.0.rig
    }

    pub(super) fn rest(&self) -> &Rest {
        &self.0.rest
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Model").field(&self.0.name).finish()
    }
}
