//! Records into a command buffer.

mod barriers;
mod copies;
mod passes;

use ash::vk;

pub(crate) use self::{
    barriers::Usage,
    passes::{Attachment, DrawState, Geometry, Raster, Record},
};
use super::Gpu;

/// A command buffer that is being recorded.
pub(crate) struct Commands<'a> {
    device: &'a ash::Device,
    raw: vk::CommandBuffer,
}

impl<'a> Commands<'a> {
    /// # Safety
    /// `raw` must be a command buffer of `gpu`'s device, for a graphics queue, in the recording
    /// state, and not in use by another thread. It must be inside a pass for draws, and outside one
    /// for all else.
    pub(crate) unsafe fn new(gpu: &'a Gpu, raw: vk::CommandBuffer) -> Self {
        Self { device: &gpu.device, raw }
    }
}
