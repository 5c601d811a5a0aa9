//! The window's images at one size, and the pass that draws into them.

use std::sync::Arc;

use anyhow::{Context, Result};
use throng_vulkan::{
    TargetDesc,
    ash::vk::{self, AccessFlags2 as Access, ImageLayout as Layout, PipelineStageFlags2 as Stage},
};

use super::{
    device::Device,
    resources::{Attachment, Owned, semaphore},
};

/// A window that nobody sees may never free an image, and the viewer must still hear its events.
const PATIENCE_NS: u64 = 100_000_000;

pub(super) struct Swapchain {
    pub(super) extent: vk::Extent2D,
    /// Whether it no longer fits the window, and must be made anew.
    pub(super) is_stale: bool,
    /// Each with the semaphore that says it is drawn. Only acquiring the same image again shows that
    /// its presentation is done with that, so a semaphore per frame in flight would not do.
    images: Vec<(Attachment, Owned<vk::Semaphore>)>,
    depth: Attachment,
    multisampled: Option<Attachment>,
    raw: vk::SwapchainKHR,
    device: Arc<Device>,
}

impl Swapchain {
    /// None while the window has no area. The device must be done with the old one.
    pub(super) fn new(
        device: &Arc<Device>,
        target: &TargetDesc,
        size: [u32; 2],
        old: Option<Self>,
    ) -> Result<Option<Self>> {
        let Device { instance, adapter, swapchains, .. } = &**device;
        // SAFETY: a query on a device and a surface of this instance.
        let can = unsafe {
            instance
                .surfaces
                .get_physical_device_surface_capabilities(adapter.raw, instance.surface)
        }
        .context("the window is gone")?;
        let (least, most) = (can.min_image_extent, can.max_image_extent);
        let extent = match can.current_extent.width {
            // Not `clamp`: while the window is minimised, the most may be less than the least.
            u32::MAX => vk::Extent2D {
                width: size[0].max(least.width).min(most.width),
                height: size[1].max(least.height).min(most.height),
            },
            _ => can.current_extent,
        };
        if extent.width == 0 || extent.height == 0 {
            return Ok(None);
        }

        let attachment = |format| Attachment::new(device, format, extent, target.samples);
        let depth = attachment(target.depth)?;
        let is_multisampled = target.samples != vk::SampleCountFlags::TYPE_1;
        let multisampled = is_multisampled.then(|| attachment(target.color)).transpose()?;
        let most_images = if can.max_image_count == 0 { u32::MAX } else { can.max_image_count };
        // The lowest bit is opaque where there is that. Our pictures are opaque in any mode.
        let alpha = 1 << can.supported_composite_alpha.as_raw().trailing_zeros();
        let info = vk::SwapchainCreateInfoKHR::default()
            .surface(instance.surface)
            .min_image_count(most_images.min(can.min_image_count + 1))
            .image_format(adapter.color.format)
            .image_color_space(adapter.color.color_space)
            .image_extent(extent)
            .image_array_layers(1)
            .image_usage(vk::ImageUsageFlags::COLOR_ATTACHMENT)
            .pre_transform(can.current_transform)
            .composite_alpha(vk::CompositeAlphaFlagsKHR::from_raw(alpha))
            .present_mode(vk::PresentModeKHR::FIFO)
            .clipped(true)
            .old_swapchain(old.as_ref().map_or_else(Default::default, |old| old.raw));
        // SAFETY: the surface allows all this, and `drop` destroys the views before their images.
        unsafe {
            let raw = match swapchains.create_swapchain(&info, None) {
                Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => return Ok(None),
                made => made.context("the window gets no swapchain")?,
            };
            let (images, device) = (Vec::new(), device.clone());
            let mut this =
                Self { extent, is_stale: false, images, depth, multisampled, raw, device };
            for image in swapchains.get_swapchain_images(raw)? {
                let image = Attachment::of_image(&this.device, image, target.color)?;
                this.images.push((image, semaphore(&this.device)?));
            }
            Ok(Some(this))
        }
    }

    /// The next image, which must then be presented. With none, the semaphore is left alone.
    ///
    /// # Safety
    /// Nothing is still to signal `acquired` or to wait for it.
    pub(super) unsafe fn acquire(&mut self, acquired: vk::Semaphore) -> Result<Option<u32>> {
        let swapchains = &self.device.swapchains;
        // SAFETY: passed on to the caller.
        match unsafe {
            swapchains.acquire_next_image(self.raw, PATIENCE_NS, acquired, vk::Fence::null())
        } {
            Ok((image, is_suboptimal)) => {
                self.is_stale |= is_suboptimal;
                return Ok(Some(image));
            }
            Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => self.is_stale = true,
            Err(vk::Result::TIMEOUT | vk::Result::NOT_READY) => {}
            Err(error) => return Err(error).context("the window gives no image"),
        }
        Ok(None)
    }

    pub(super) fn drawn(&self, image: u32) -> vk::Semaphore {
        *self.images[image as usize].1
    }

    /// # Safety
    /// The image's pass has been submitted, to signal [`drawn`](Self::drawn).
    pub(super) unsafe fn present(&mut self, image: u32) -> Result<()> {
        let (drawn, swapchains, images) = ([self.drawn(image)], [self.raw], [image]);
        let info = vk::PresentInfoKHR::default().wait_semaphores(&drawn);
        let info = info.swapchains(&swapchains).image_indices(&images);
        // SAFETY: passed on to the caller.
        self.is_stale |=
            match unsafe { self.device.swapchains.queue_present(*self.device.queue(), &info) } {
                Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => true,
                is_suboptimal => is_suboptimal.context("the window takes no image")?,
            };
        Ok(())
    }

    /// Clears an image to a linear colour, runs `body` in a pass on it, and readies it to be presented.
    ///
    /// # Safety
    /// `commands` is recording, outside a pass. Its colour output will wait for the image's acquisition.
    pub(super) unsafe fn pass(
        &self,
        commands: vk::CommandBuffer,
        image: u32,
        background: [f32; 4],
        body: impl FnOnce(),
    ) {
        let shown = &self.images[image as usize].0;
        let cleared = |attachment: &Attachment, clear| {
            vk::RenderingAttachmentInfo::default()
                .image_view(*attachment.view)
                .image_layout(Layout::ATTACHMENT_OPTIMAL)
                .load_op(vk::AttachmentLoadOp::CLEAR)
                .store_op(vk::AttachmentStoreOp::DONT_CARE)
                .clear_value(clear)
        };
        let background = vk::ClearValue { color: vk::ClearColorValue { float32: background } };
        let color = [match &self.multisampled {
            Some(multisampled) => cleared(multisampled, background)
                .resolve_mode(vk::ResolveModeFlags::AVERAGE)
                .resolve_image_view(*shown.view)
                .resolve_image_layout(Layout::ATTACHMENT_OPTIMAL),
            None => cleared(shown, background).store_op(vk::AttachmentStoreOp::STORE),
        }];
        let far = vk::ClearDepthStencilValue::default().depth(1.0);
        let depth = cleared(&self.depth, vk::ClearValue { depth_stencil: far });
        let info = vk::RenderingInfo::default().render_area(self.extent.into()).layer_count(1);

        // Frames in flight share all but the shown image, so each waits for the writes of the last.
        let attachments = [shown, &self.depth].into_iter().chain(&self.multisampled);
        let before: Vec<_> = attachments
            .map(|each| after_pass(each).new_layout(Layout::ATTACHMENT_OPTIMAL))
            .collect();
        let after = after_pass(shown)
            .old_layout(Layout::ATTACHMENT_OPTIMAL)
            .new_layout(Layout::PRESENT_SRC_KHR)
            .dst_access_mask(Access::NONE);
        let (device, barriers) = (&self.device.raw, vk::DependencyInfo::default());
        // SAFETY: passed on to the caller.
        unsafe {
            device.cmd_pipeline_barrier2(commands, &barriers.image_memory_barriers(&before));
            device.cmd_begin_rendering(
                commands,
                &info.color_attachments(&color).depth_attachment(&depth),
            );
            body();
            device.cmd_end_rendering(commands);
            device.cmd_pipeline_barrier2(commands, &barriers.image_memory_barriers(&[after]));
        }
    }
}

/// From one pass's use of an attachment to the next one's.
fn after_pass(attachment: &Attachment) -> vk::ImageMemoryBarrier2<'static> {
    let (stages, writes, reads) = match attachment.range.aspect_mask {
        vk::ImageAspectFlags::DEPTH => (
            Stage::EARLY_FRAGMENT_TESTS | Stage::LATE_FRAGMENT_TESTS,
            Access::DEPTH_STENCIL_ATTACHMENT_WRITE,
            Access::DEPTH_STENCIL_ATTACHMENT_READ,
        ),
        _ => (
            Stage::COLOR_ATTACHMENT_OUTPUT,
            Access::COLOR_ATTACHMENT_WRITE,
            Access::COLOR_ATTACHMENT_READ,
        ),
    };
    vk::ImageMemoryBarrier2::default()
        .image(attachment.image)
        .subresource_range(attachment.range)
        .src_stage_mask(stages)
        .src_access_mask(writes)
        .dst_stage_mask(stages)
        .dst_access_mask(writes | reads)
}

impl Drop for Swapchain {
    fn drop(&mut self) {
        self.images.clear();
        // SAFETY: the device is idle.
        unsafe { self.device.swapchains.destroy_swapchain(self.raw, None) }
    }
}
