//! Draws Live2D crowds.
//!
//! A frame gathers *sprites*, each one avatar in one view. Their masks go into a shared atlas, and
//! those that need it are drawn into a *layer* first. In the host's pass a sprite is then a few runs
//! of meshes, or one quad that shows its layer.

mod layers;
mod masks;
mod model;
mod overlay;
mod pages;
mod pipelines;
mod place;
mod sprites;

use ash::vk;
use throng_shaders::live2d::Instance;

use self::{
    layers::Layers,
    masks::Masks,
    model::Piece,
    pipelines::{Layouts, OwnPipelines},
};
pub(crate) use self::{
    model::Model,
    pipelines::Pipelines,
    sprites::{Sprite, gather, of_view},
};
use crate::{
    FrameStats, Options, TargetDesc, View,
    error::Result,
    gpu::{Commands, DrawState, Raster, Record, Retired},
    plan::{DrawList, Steps},
    ring::{Pending, Ring},
    shared::Shared,
};

pub(crate) struct Painter {
    layouts: Layouts,
    /// Built with the first model, so that a host of VRM alone never waits for them.
    own_pipelines: Option<OwnPipelines>,
    masks: Masks,
    layers: Layers,
}

impl Painter {
    pub(crate) fn new(shared: &mut Shared, options: &Options) -> Result<Self> {
        Ok(Self {
            layouts: Layouts::new(shared)?,
            own_pipelines: None,
            masks: Masks::new(options.atlas_budget),
            layers: Layers::new(options.atlas_budget),
        })
    }

    pub(crate) fn pipelines(&self, target: &TargetDesc) -> Result<Pipelines> {
        Pipelines::new(&self.layouts, target.formats(), target.color_space)
    }

    pub(crate) fn load(
        &mut self,
        model: &throng_core::live2d::Model,
        shared: &mut Shared,
    ) -> Result<Model> {
        if self.own_pipelines.is_none() {
            self.own_pipelines = Some(OwnPipelines::new(&self.layouts)?);
        }
        Model::new(model, &self.layouts, shared)
    }

    pub(crate) fn release_pages(&mut self, retired: &mut Retired) {
        self.masks.release(retired);
        self.layers.release(retired);
    }

    /// Finds each sprite its tiles and its place in the ring, and plans the mask and layer passes.
    pub(crate) fn place<'a>(
        &mut self,
        sprites: &mut [Sprite<'a>],
        views: &[View<'_>],
        shared: &mut Shared,
        pending: &mut Vec<Pending<'a>>,
    ) -> Result<()> {
        let Self { layouts, masks, layers, .. } = self;
        masks.pack(sprites, views, layouts, shared)?;
        layers.pack(sprites, layouts, shared)?;
        for sprite in sprites.iter_mut() {
            sprite.place(&views[sprite.view], masks, layers, &mut shared.ring, pending)?;
        }
        if let Some(pipelines) = &self.own_pipelines {
            let brush = Brush::new(layouts, masks);
            masks.plan(sprites, brush, pipelines.mask.raw(), &mut shared.list);
            layers.plan(sprites, brush, pipelines, &mut shared.list);
        }
        Ok(())
    }

    /// Adds a sprite's draws in the host's pass.
    pub(crate) fn draw(
        &self,
        sprite: &Sprite<'_>,
        target: &TargetDesc,
        pipelines: &Pipelines,
        steps: &mut Steps<u32>,
    ) {
        let depth_test = target.depth_test(false).filter(|_| sprite.is_card);
        let brush = Brush { depth_test, ..Brush::new(&self.layouts, &self.masks) };
        if sprite.layer.is_some() {
            let (quad, source) = (&sprite.model.whole, self.layers.finished());
            let state = brush.state(sprite, pipelines.quad(quad.mode), source);
            return steps.push(&state, quad.record(sprite.whole_instance()));
        }
        for mesh in sprite.order.iter().filter_map(|&item| sprite.visible_mesh(item as usize)) {
            let state = brush.state(sprite, pipelines.mesh(mesh.mode), mesh.texture);
            steps.push(&state, mesh.record(sprite.mesh_instance()));
        }
    }

    /// Adds the draw of the mask atlas over a view. Any of the frame's sprites lends its quad.
    pub(crate) fn draw_overlay(
        &self,
        sprites: &[Sprite<'_>],
        view: &View<'_>,
        pipelines: &Pipelines,
        Shared { ring, list, .. }: &mut Shared,
    ) -> Result<()> {
        let cells = overlay::cells(self.masks.packer.areas(), view.viewport());
        if let Some(sprite) =
            sprites.first().filter(|_| !cells.is_empty() && !view.size.contains(&0))
        {
            let chunk = ring.open(Ring::bytes::<Instance>(cells.len()))?;
            let first = ring.push(&cells);
            let brush = Brush::new(&self.layouts, &self.masks);
            let state = brush.state(sprite, pipelines.overlay.raw(), brush.masks);
            let quads = Record::new(&sprite.model.whole.indices, first..first + cells.len() as u32);
            list.push(&DrawState { instances: chunk.buffer, ..state }, &[quads]);
        }
        Ok(())
    }

    pub(crate) fn record(&self, commands: &Commands<'_>, list: &DrawList) {
        self.masks.record(commands, list);
        self.layers.record(commands, list);
    }

    pub(crate) fn stats(&self) -> FrameStats {
        FrameStats {
            mask_passes: self.masks.packer.areas().len(),
            mask_scale: self.masks.packer.scale(),
            layer_scale: self.layers.packer.scale(),
            layer_passes: self.layers.pass_count(),
            ..FrameStats::default()
        }
    }
}

/// What the draws of one pass have in common.
#[derive(Clone, Copy)]
struct Brush {
    layout: vk::PipelineLayout,
    masks: vk::DescriptorSet,
    backdrop: vk::DescriptorSet,
    depth_test: Option<vk::CompareOp>,
}

impl Brush {
    fn new(layouts: &Layouts, masks: &Masks) -> Self {
        let backdrop = vk::DescriptorSet::null();
        Self { layout: layouts.pipeline.raw(), masks: masks.set(), backdrop, depth_test: None }
    }

    fn state(
        self,
        sprite: &Sprite<'_>,
        pipeline: vk::Pipeline,
        source: vk::DescriptorSet,
    ) -> DrawState {
        DrawState {
            pipeline,
            layout: self.layout,
            sets: [sprite.chunk.storage, source, self.masks, self.backdrop],
            uniform_offset: None,
            geometry: sprite.model.geometry,
            instances: sprite.chunk.buffer,
            raster: Raster { depth_test: self.depth_test, ..Raster::default() },
        }
    }
}

impl Piece {
    fn record(&self, instance: u32) -> Record {
        Record::new(&self.indices, instance..instance + 1)
    }
}
