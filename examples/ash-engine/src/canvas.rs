//! The engine's attachments. A buffer that each frame is copied to stands in for a swapchain.

use anyhow::{Context, Result};
use throng_vulkan::{
    ash::vk::{self, AccessFlags2 as Access, ImageAspectFlags as Aspect, ImageLayout as Layout},
    gpu_allocator::{
        MemoryLocation,
        vulkan::{Allocation, AllocationCreateDesc, AllocationScheme},
    },
};

use crate::{device::Device, scene::SIZE};

pub(crate) const COLOR: vk::Format = vk::Format::R8G8B8A8_SRGB;
pub(crate) const DEPTH: vk::Format = vk::Format::D32_SFLOAT;
pub(crate) const EXTENT: vk::Extent2D = vk::Extent2D { width: SIZE[0], height: SIZE[1] };
const BYTES: usize = 4 * (SIZE[0] * SIZE[1]) as usize;

pub(crate) struct Canvas<'a> {
    device: &'a Device,
    /// Colour, then depth.
    images: Vec<(vk::Image, vk::ImageView, Aspect)>,
    buffer: vk::Buffer,
    /// The buffer's comes last.
    memory: Vec<Allocation>,
}

impl<'a> Canvas<'a> {
    pub(crate) fn new(device: &'a Device) -> Result<Self> {
        use vk::ImageUsageFlags as Usage;
        let mut canvas =
            Self { device, images: Vec::new(), buffer: vk::Buffer::null(), memory: Vec::new() };
        canvas.add_image(COLOR, Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC, Aspect::COLOR)?;
        canvas.add_image(DEPTH, Usage::DEPTH_STENCIL_ATTACHMENT, Aspect::DEPTH)?;
        let info = vk::BufferCreateInfo::default()
            .size(BYTES as u64)
            .usage(vk::BufferUsageFlags::TRANSFER_DST);
        // SAFETY: the buffer is new, and gets memory that was made for it.
        unsafe {
            canvas.buffer = device.raw.create_buffer(&info, None)?;
            let requirements = device.raw.get_buffer_memory_requirements(canvas.buffer);
            let (memory, offset) = canvas.allocate(requirements, MemoryLocation::GpuToCpu)?;
            device.raw.bind_buffer_memory(canvas.buffer, memory, offset)?;
        }
        Ok(canvas)
    }

    fn add_image(
        &mut self,
        format: vk::Format,
        usage: vk::ImageUsageFlags,
        aspect: Aspect,
    ) -> Result<()> {
        let info =
            vk::ImageCreateInfo::default().image_type(vk::ImageType::TYPE_2D).extent(EXTENT.into());
        let info = info
            .format(format)
            .usage(usage)
            .mip_levels(1)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1);
        let device = &self.device.raw;
        // SAFETY: the image is new, and gets memory that was made for it.
        unsafe {
            let image = device.create_image(&info, None)?;
            let (memory, offset) = self
                .allocate(device.get_image_memory_requirements(image), MemoryLocation::GpuOnly)?;
            device.bind_image_memory(image, memory, offset)?;
            let info = vk::ImageViewCreateInfo::default()
                .image(image)
                .view_type(vk::ImageViewType::TYPE_2D);
            let view = device
                .create_image_view(&info.format(format).subresource_range(whole(aspect)), None)?;
            self.images.push((image, view, aspect));
        }
        Ok(())
    }

    fn allocate(
        &mut self,
        requirements: vk::MemoryRequirements,
        location: MemoryLocation,
    ) -> Result<(vk::DeviceMemory, u64)> {
        let (linear, allocation_scheme) =
            (location != MemoryLocation::GpuOnly, AllocationScheme::GpuAllocatorManaged);
        let desc = AllocationCreateDesc {
            name: "canvas",
            requirements,
            location,
            linear,
            allocation_scheme,
        };
        let allocation = self.device.allocator().lock().expect("one thread").allocate(&desc)?;
        // SAFETY: the handle is used only to bind, while the allocation lives.
        let place = (unsafe { allocation.memory() }, allocation.offset());
        self.memory.push(allocation);
        Ok(place)
    }

    /// Clears to `sky`, and to the far depth of a reversed Z.
    ///
    /// # Safety
    /// `commands` must be recording, outside a pass.
    pub(crate) unsafe fn begin_pass(
        &self,
        commands: vk::CommandBuffer,
        [red, green, blue]: [f32; 3],
    ) {
        let attachment = |index: usize, clear| {
            let info = vk::RenderingAttachmentInfo::default().image_view(self.images[index].1);
            info.image_layout(Layout::ATTACHMENT_OPTIMAL)
                .load_op(vk::AttachmentLoadOp::CLEAR)
                .clear_value(clear)
        };
        let color = [attachment(
            0,
            vk::ClearValue { color: vk::ClearColorValue { float32: [red, green, blue, 1.0] } },
        )];
        let depth = attachment(1, vk::ClearValue::default());
        let info = vk::RenderingInfo::default().render_area(EXTENT.into()).layer_count(1);
        // SAFETY: passed on to the caller.
        unsafe {
            self.barrier(commands, &self.images, Layout::UNDEFINED, Layout::ATTACHMENT_OPTIMAL);
            self.device.raw.cmd_begin_rendering(
                commands,
                &info.color_attachments(&color).depth_attachment(&depth),
            );
        }
    }

    /// # Safety
    /// `commands` must be inside the pass of [`begin_pass`](Self::begin_pass).
    pub(crate) unsafe fn end_pass_and_copy(&self, commands: vk::CommandBuffer) {
        let layers =
            vk::ImageSubresourceLayers::default().aspect_mask(Aspect::COLOR).layer_count(1);
        let region =
            vk::BufferImageCopy::default().image_subresource(layers).image_extent(EXTENT.into());
        let (device, source) = (&self.device.raw, Layout::TRANSFER_SRC_OPTIMAL);
        // SAFETY: passed on to the caller.
        unsafe {
            device.cmd_end_rendering(commands);
            self.barrier(commands, &self.images[..1], Layout::ATTACHMENT_OPTIMAL, source);
            device.cmd_copy_image_to_buffer(
                commands,
                self.images[0].0,
                source,
                self.buffer,
                &[region],
            );
            self.barrier(commands, &[], source, source);
        }
    }

    /// Waits for everything, which keeps the example short.
    unsafe fn barrier(
        &self,
        commands: vk::CommandBuffer,
        images: &[(vk::Image, vk::ImageView, Aspect)],
        from: Layout,
        to: Layout,
    ) {
        let (all, any) =
            (vk::PipelineStageFlags2::ALL_COMMANDS, Access::MEMORY_READ | Access::MEMORY_WRITE);
        let memory = vk::MemoryBarrier2::default().src_stage_mask(all).src_access_mask(any);
        let memory = [memory
            .dst_stage_mask(all | vk::PipelineStageFlags2::HOST)
            .dst_access_mask(any | Access::HOST_READ)];
        let transition = |&(image, _, aspect)| {
            let barrier =
                vk::ImageMemoryBarrier2::default().image(image).subresource_range(whole(aspect));
            barrier
                .old_layout(from)
                .new_layout(to)
                .src_stage_mask(all)
                .src_access_mask(any)
                .dst_stage_mask(all)
                .dst_access_mask(any)
        };
        let images: Vec<_> = images.iter().map(transition).collect();
        let info =
            vk::DependencyInfo::default().memory_barriers(&memory).image_memory_barriers(&images);
        // SAFETY: the callers are recording, outside a pass.
        unsafe { self.device.raw.cmd_pipeline_barrier2(commands, &info) }
    }

    /// The last frame, once the device is idle.
    pub(crate) fn pixels(&self) -> Result<&[u8]> {
        Ok(&self
            .memory
            .last()
            .and_then(Allocation::mapped_slice)
            .context("the buffer is not mapped")?[..BYTES])
    }
}

impl Drop for Canvas<'_> {
    fn drop(&mut self) {
        // SAFETY: the device is idle.
        unsafe {
            for &(image, view, _) in &self.images {
                self.device.raw.destroy_image_view(view, None);
                self.device.raw.destroy_image(image, None);
            }
            self.device.raw.destroy_buffer(self.buffer, None);
        }
        for allocation in self.memory.drain(..) {
            self.device
                .allocator()
                .lock()
                .expect("one thread")
                .free(allocation)
                .expect("it is ours");
        }
    }
}

fn whole(aspect: Aspect) -> vk::ImageSubresourceRange {
    vk::ImageSubresourceRange::default().aspect_mask(aspect).level_count(1).layer_count(1)
}
