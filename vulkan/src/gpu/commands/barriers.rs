//! Barriers, named by what a resource is used for before and after.

use std::ops::Range;

use ash::vk::{self, AccessFlags2 as Access, ImageLayout as Layout, PipelineStageFlags2 as Stage};

use super::Commands;
use crate::gpu::Image;

#[derive(Clone, Copy)]
pub(crate) struct Usage {
    stage: Stage,
    access: Access,
    layout: Layout,
}

macro_rules! usages {
    ($($(#[$doc:meta])* $name:ident: $($stage:ident)|+, $($access:ident)|+, $layout:ident;)*) => {$(
        $(#[$doc])*
        pub(crate) const $name: Self = Self {
            stage: Stage::from_raw($(Stage::$stage.as_raw())|+),
            access: Access::from_raw($(Access::$access.as_raw())|+),
            layout: Layout::$layout,
        };
    )*};
}

impl Usage {
    usages! {
        NEW: NONE, NONE, UNDEFINED;
        COPY_SOURCE: ALL_TRANSFER, TRANSFER_READ, TRANSFER_SRC_OPTIMAL;
        COPY_TARGET: ALL_TRANSFER, TRANSFER_WRITE, TRANSFER_DST_OPTIMAL;
        SAMPLED: VERTEX_SHADER | FRAGMENT_SHADER, SHADER_READ, SHADER_READ_ONLY_OPTIMAL;
        COLOR: COLOR_ATTACHMENT_OUTPUT, COLOR_ATTACHMENT_READ | COLOR_ATTACHMENT_WRITE,
            COLOR_ATTACHMENT_OPTIMAL;
        DEPTH: EARLY_FRAGMENT_TESTS | LATE_FRAGMENT_TESTS,
            DEPTH_STENCIL_ATTACHMENT_READ | DEPTH_STENCIL_ATTACHMENT_WRITE,
            DEPTH_STENCIL_ATTACHMENT_OPTIMAL;
        /// Every way in which a draw reads a buffer.
        DRAWN: DRAW_INDIRECT | VERTEX_INPUT | VERTEX_SHADER | FRAGMENT_SHADER,
            INDIRECT_COMMAND_READ | INDEX_READ | VERTEX_ATTRIBUTE_READ | UNIFORM_READ | SHADER_READ,
            UNDEFINED;
        READ_BY_HOST: HOST, HOST_READ, UNDEFINED;
    }

    /// The same earlier use, of contents that need not survive.
    pub(crate) fn discarded(self) -> Self {
        Self { layout: Layout::UNDEFINED, ..self }
    }

    pub(super) fn layout(self) -> Layout {
        self.layout
    }
}

impl Commands<'_> {
    /// Orders two uses of all buffers.
    pub(crate) fn barrier(&self, from: Usage, to: Usage) {
        let barriers = [vk::MemoryBarrier2::default()
            .src_stage_mask(from.stage)
            .src_access_mask(from.access)
            .dst_stage_mask(to.stage)
            .dst_access_mask(to.access)];
        self.depend(&vk::DependencyInfo::default().memory_barriers(&barriers));
    }

    /// Orders two uses of a whole image.
    pub(crate) fn transition(&self, image: &Image, from: Usage, to: Usage) {
        self.transition_part(image, 0..image.desc.levels, 0..image.desc.layers, from, to);
    }

    pub(crate) fn transition_layer(&self, image: &Image, layer: u32, from: Usage, to: Usage) {
        self.transition_part(image, 0..image.desc.levels, layer..layer + 1, from, to);
    }

    pub(super) fn transition_part(
        &self,
        image: &Image,
        levels: Range<u32>,
        layers: Range<u32>,
        from: Usage,
        to: Usage,
    ) {
        let barriers = [vk::ImageMemoryBarrier2::default()
            .src_stage_mask(from.stage)
            .src_access_mask(from.access)
            .old_layout(from.layout)
            .dst_stage_mask(to.stage)
            .dst_access_mask(to.access)
            .new_layout(to.layout)
            .src_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
            .dst_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
            .image(image.raw())
            .subresource_range(image.range(levels, layers))];
        self.depend(&vk::DependencyInfo::default().image_memory_barriers(&barriers));
    }

    fn depend(&self, dependency: &vk::DependencyInfo<'_>) {
        // SAFETY: see `Commands::new`.
        unsafe { self.device.cmd_pipeline_barrier2(self.raw, dependency) }
    }
}
