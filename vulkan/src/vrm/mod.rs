//! Draws VRM crowds.
//!
//! A frame culls the avatars of each view, copies those that any view sees, and sorts each view's
//! into *squads* that one instanced draw can serve. Calls then grow with models and materials.

mod cull;
mod detail;
mod lens;
mod materials;
mod model;
mod pipelines;
mod source;
mod squads;

pub(crate) use self::{cull::Culled, model::Model, pipelines::Pipelines};
use self::{cull::Scratch, pipelines::Layouts};
use crate::{
    Content, Options, TargetDesc, View,
    error::Result,
    shared::{Models, Shared},
};

pub(crate) struct Painter {
    layouts: Layouts,
    specializes: bool,
    simplifies: bool,
    scratch: Scratch,
}

impl Painter {
    pub(crate) fn new(shared: &Shared, options: &Options) -> Result<Self> {
        let specializes = options.specialize_shaders.unwrap_or(shared.gpu.is_software);
        Ok(Self {
            layouts: Layouts::new(shared)?,
            specializes,
            simplifies: options.simplify_meshes,
            scratch: Scratch::default(),
        })
    }

    pub(crate) fn pipelines(&self, target: &TargetDesc) -> Result<Pipelines> {
        Pipelines::new(&self.layouts, target, self.specializes)
    }

    pub(crate) fn load(
        &self,
        model: &throng_core::vrm::Model,
        shared: &mut Shared,
    ) -> Result<Model> {
        Model::new(model, &self.layouts, self.simplifies, shared)
    }

    pub(crate) fn cull<'a>(
        &'a mut self,
        models: &'a Models<Model>,
        contents: &[Content<'a>],
        views: &[View<'_>],
        shared: &Shared,
    ) -> Culled<'a> {
        Culled::new(&mut self.scratch, models, contents, views, &shared.uploads)
    }
}
