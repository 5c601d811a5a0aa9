//! Render passes, and the state and draws inside them.

use std::ops::Range;

use ash::vk;
use bytemuck::{Pod, Zeroable};

use super::{Commands, Usage};
use crate::gpu::Rect;

/// One attachment of a pass.
#[derive(Clone, Copy)]
pub(crate) struct Attachment {
    pub(crate) view: vk::ImageView,
    /// `None` keeps what is there.
    pub(crate) clear: Option<vk::ClearValue>,
    /// Where a multisampled colour attachment is averaged to.
    pub(crate) resolve: Option<vk::ImageView>,
}

impl Attachment {
    fn info(self, usage: Usage) -> vk::RenderingAttachmentInfo<'static> {
        let load = self.clear.map_or(vk::AttachmentLoadOp::LOAD, |_| vk::AttachmentLoadOp::CLEAR);
        let info = vk::RenderingAttachmentInfo::default()
            .image_view(self.view)
            .image_layout(usage.layout())
            .load_op(load)
            .store_op(vk::AttachmentStoreOp::STORE)
            .clear_value(self.clear.unwrap_or_default());
        self.resolve.map_or(info, |resolve| {
            info.resolve_mode(vk::ResolveModeFlags::AVERAGE)
                .resolve_image_view(resolve)
                .resolve_image_layout(usage.layout())
        })
    }
}

/// `VkDrawIndexedIndirectCommand`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Record {
    pub(crate) index_count: u32,
    pub(crate) instance_count: u32,
    pub(crate) first_index: u32,
    pub(crate) vertex_offset: i32,
    pub(crate) first_instance: u32,
}

impl Record {
    pub(crate) fn new(indices: &Range<u32>, instances: Range<u32>) -> Self {
        Self {
            index_count: indices.end - indices.start,
            instance_count: instances.end - instances.start,
            first_index: indices.start,
            vertex_offset: 0,
            first_instance: instances.start,
        }
    }
}

/// A model's buffer: 32-bit indices, and then vertices. The indices come first because lavapipe 22
/// ignores their offset in an indirect draw.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Geometry {
    pub(crate) buffer: vk::Buffer,
    pub(crate) vertex_offset: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Raster {
    pub(crate) cull: vk::CullModeFlags,
    pub(crate) front: vk::FrontFace,
    pub(crate) depth_test: Option<vk::CompareOp>,
    pub(crate) depth_write: bool,
}

/// All that a draw binds. Records with equal states can share a call.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct DrawState {
    pub(crate) pipeline: vk::Pipeline,
    pub(crate) layout: vk::PipelineLayout,
    /// Null where the pipeline reads none.
    pub(crate) sets: [vk::DescriptorSet; 4],
    /// The dynamic offset of the first set, if it takes one.
    pub(crate) uniform_offset: Option<u32>,
    pub(crate) geometry: Geometry,
    pub(crate) instances: vk::Buffer,
    pub(crate) raster: Raster,
}

impl Commands<'_> {
    /// Runs `body` inside a pass. The attachments must be in use as `COLOR` and `DEPTH`.
    pub(crate) fn pass(
        &self,
        area: Rect,
        color: Option<Attachment>,
        depth: Option<Attachment>,
        body: impl FnOnce(),
    ) {
        let color = color.map(|color| color.info(Usage::COLOR));
        let depth = depth.map(|depth| depth.info(Usage::DEPTH));
        let mut info = vk::RenderingInfo::default()
            .render_area(area.into())
            .layer_count(1)
            .color_attachments(color.as_slice());
        if let Some(depth) = &depth {
            info = info.depth_attachment(depth);
        }
        // SAFETY: see `Commands::new`.
        unsafe { self.device.cmd_begin_rendering(self.raw, &info) };
        body();
        // SAFETY: the pass began above.
        unsafe { self.device.cmd_end_rendering(self.raw) };
    }

    /// Makes a rectangle inside the pass's area transparent.
    pub(crate) fn clear_rect(&self, rect: Rect) {
        let attachment = vk::ClearAttachment::default().aspect_mask(vk::ImageAspectFlags::COLOR);
        let rect = vk::ClearRect { rect: rect.into(), base_array_layer: 0, layer_count: 1 };
        // SAFETY: see `Commands::new`.
        unsafe { self.device.cmd_clear_attachments(self.raw, &[attachment], &[rect]) }
    }

    /// The height is negative, so that clip space has y up as in WebGPU, which the shaders follow.
    pub(crate) fn set_viewport(&self, viewport: Rect, scissor: Rect) {
        let (min, size) = (viewport.min.as_vec2(), viewport.size().as_vec2());
        let flipped =
            vk::Viewport::default().x(min.x).y(min.y + size.y).width(size.x).height(-size.y);
        // SAFETY: see `Commands::new`; viewports are checked against the device's limits.
        unsafe {
            self.device.cmd_set_viewport(self.raw, 0, &[flipped.max_depth(1.0)]);
            self.device.cmd_set_scissor(self.raw, 0, &[scissor.into()]);
        }
    }

    /// Binds what differs from the state that is `bound`.
    pub(crate) fn bind(&self, state: &DrawState, bound: Option<&DrawState>) {
        let (device, raw, graphics) = (self.device, self.raw, vk::PipelineBindPoint::GRAPHICS);
        let bound = bound.filter(|bound| bound.layout == state.layout);
        let DrawState { pipeline, layout, geometry, instances, raster, .. } = *state;
        // SAFETY: see `Commands::new`; a state names live objects that were made for each other.
        unsafe {
            if bound.is_none_or(|bound| bound.pipeline != pipeline) {
                device.cmd_bind_pipeline(raw, graphics, pipeline);
            }
            for (number, &set) in state.sets.iter().enumerate() {
                let offset = |state: &DrawState| state.uniform_offset.filter(|_| number == 0);
                let same =
                    |bound: &DrawState| (bound.sets[number], offset(bound)) == (set, offset(state));
                if set != vk::DescriptorSet::null() && !bound.is_some_and(same) {
                    let (first, offset) = (number as u32, offset(state));
                    device.cmd_bind_descriptor_sets(
                        raw,
                        graphics,
                        layout,
                        first,
                        &[set],
                        offset.as_slice(),
                    );
                }
            }
            if bound.is_none_or(|bound| (bound.geometry, bound.instances) != (geometry, instances))
            {
                let Geometry { buffer, vertex_offset } = geometry;
                device.cmd_bind_vertex_buffers(raw, 0, &[buffer, instances], &[vertex_offset, 0]);
                device.cmd_bind_index_buffer(raw, buffer, 0, vk::IndexType::UINT32);
            }
            if bound.is_none_or(|bound| bound.raster != raster) {
                device.cmd_set_cull_mode(raw, raster.cull);
                device.cmd_set_front_face(raw, raster.front);
                device.cmd_set_depth_test_enable(raw, raster.depth_test.is_some());
                device.cmd_set_depth_compare_op(raw, raster.depth_test.unwrap_or_default());
                device.cmd_set_depth_write_enable(raw, raster.depth_write);
            }
        }
    }

    pub(crate) fn draw(&self, record: &Record) {
        let &Record { index_count, instance_count, first_index, vertex_offset, first_instance } =
            record;
        // SAFETY: see `Commands::new`; the core has checked every index of a loaded model.
        unsafe {
            self.device.cmd_draw_indexed(
                self.raw,
                index_count,
                instance_count,
                first_index,
                vertex_offset,
                first_instance,
            );
        }
    }

    /// Draws `count` records of a buffer of them. It needs [`Features::multi_draw`](crate::Features).
    pub(crate) fn draw_many(&self, records: vk::Buffer, first: usize, count: usize) {
        const STRIDE: usize = size_of::<Record>();
        let offset = (first * STRIDE) as u64;
        // SAFETY: as for `draw`.
        unsafe {
            self.device.cmd_draw_indexed_indirect(
                self.raw,
                records,
                offset,
                count as u32,
                STRIDE as u32,
            );
        }
    }
}
