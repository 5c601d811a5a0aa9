//! Draws in a window: an ordinary host of the renderer. Only this file and `workshop` call that.
#![expect(unsafe_code)]

mod device;
mod instance;
mod overlay;
mod resources;
mod slot;
mod swapchain;
mod workshop;

use std::sync::Arc;

use anyhow::Result;
use throng_core::LoadError;
use throng_vulkan::{Content, Error, Phase, Target, TargetDesc, View, ash::vk};
use winit::window::Window;

use self::{
    device::Device, instance::Instance, overlay::Overlay, slot::Slot, swapchain::Swapchain,
};
pub(super) use self::{
    instance::check_validation,
    workshop::{Painter, Workshop},
};
use super::sketch::{self, Shape};

const FRAMES_IN_FLIGHT: usize = 2;

pub(super) struct Screen {
    pub(super) workshop: Workshop,
    painter: Painter,
    overlay: Overlay,
    /// The next to be used comes first.
    slots: Vec<Slot>,
    swapchain: Option<Swapchain>,
}

impl Screen {
    pub(super) fn new(window: Arc<Window>, samples: Option<u32>) -> Result<Self> {
        let device = Arc::new(Device::new(Instance::new(window, crate::draw::validates())?)?);
        let adapter = &device.adapter;
        // Four samples cost a GPU little, and a software rasteriser much.
        let usual = if adapter.is_software() { 1 } else { 4 };
        let mut desc = TargetDesc::new(adapter.color.format, adapter.depth);
        desc.samples = vk::SampleCountFlags::from_raw(samples.unwrap_or(usual));
        let workshop = Workshop { device: device.clone(), desc };
        Ok(Self {
            painter: workshop.painter()?,
            overlay: Overlay::new(&device, &desc)?,
            slots: (0..FRAMES_IN_FLIGHT).map(|_| Slot::new(&device)).collect::<Result<_>>()?,
            swapchain: None,
            workshop,
        })
    }

    pub(super) fn is_software(&self) -> bool {
        self.workshop.device.adapter.is_software()
    }

    pub(super) fn target(&self) -> Target {
        self.painter.target
    }

    /// Frees the old painter, with all its models.
    pub(super) fn set_painter(&mut self, painter: Painter) {
        self.workshop.device.wait_until_idle();
        self.painter = painter;
    }

    /// The images that were found damaged since the last call. They are drawn white.
    pub(super) fn drain_damaged(&mut self) -> impl Iterator<Item = LoadError> {
        self.painter.damaged.drain(..)
    }

    /// Says that the window's size has changed, which not every driver notices.
    pub(super) fn note_resize(&mut self) {
        self.swapchain.iter_mut().for_each(|swapchain| swapchain.is_stale = true);
    }

    /// Fits the swapchain to the window, and gives the size to draw at. None while there is no area.
    pub(super) fn fit(&mut self, window_size: [u32; 2]) -> Result<Option<[u32; 2]>> {
        if self.swapchain.as_ref().is_none_or(|swapchain| swapchain.is_stale) {
            self.workshop.device.wait_until_idle();
            let old = self.swapchain.take();
            self.swapchain =
                Swapchain::new(&self.workshop.device, &self.workshop.desc, window_size, old)?;
        }
        Ok(self.swapchain.as_ref().map(|Swapchain { extent, .. }| [extent.width, extent.height]))
    }

    /// Shows the views, which lie within the size that [`fit`](Self::fit) gave, and the shapes over
    /// them. The frame is left out if the window has no image for it.
    pub(super) fn draw(
        &mut self,
        background: [f32; 4],
        contents: &[Content<'_>],
        views: &[View<'_>],
        shapes: &[Shape],
    ) -> Result<()> {
        let Self { painter, overlay, slots, swapchain: Some(swapchain), .. } = self else {
            return Ok(());
        };
        let slot = &mut slots[0];
        let (buffer, commands) = (slot.begin(bytemuck::cast_slice(shapes))?, slot.commands);
        // SAFETY: `begin` has waited for the oldest frame in flight, which was the last to use this
        // slot, and is recording. What `prepare` records is submitted, or else the viewer ends.
        // `prepare` is outside the pass, and each `draw` inside one that matches its target.
        unsafe {
            let Some(image) = swapchain.acquire(*slot.acquired)? else { return Ok(()) };
            let frame = loop {
                match painter.renderer.prepare(commands, contents, views) {
                    // Nothing has been recorded, and each image is reported once.
                    Err(Error::Image(error)) => painter.damaged.push(error),
                    prepared => break prepared?,
                }
            };
            swapchain.pass(commands, image, sketch::linear(background), || {
                for view in 0..views.len() {
                    frame.draw(commands, view, Phase::Opaque);
                    frame.draw(commands, view, Phase::Transparent);
                }
                overlay.draw(commands, swapchain.extent, buffer, shapes.len());
            });
            slot.submit(Some(swapchain.drawn(image)))?;
            swapchain.present(image)?;
        }
        slots.rotate_left(1);
        Ok(check_validation()?)
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        self.workshop.device.wait_until_idle();
    }
}
