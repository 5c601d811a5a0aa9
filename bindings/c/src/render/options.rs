//! How a renderer uses its device.

use throng_vulkan::Options;

use super::device::ThrongFeatures;
use crate::{boundary::prelude::*, crowd::play::ThrongChoice};

/// How a renderer uses its device.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongRendererOptions {
    /// Set by `throng_renderer_options_init`.
    pub size: usize,
    /// Bytes of model data that one frame uploads. A model appears once all of it has arrived.
    /// Default: no limit.
    pub upload_budget: u64,
    /// Bytes of Live2D's masks, and again of its layers, past which they lose resolution. Default:
    /// 64 MiB.
    pub atlas_budget: u64,
    /// Bytes of buffers and images, past which calls fail. Default: no limit.
    pub memory_limit: u64,
    /// Those that the device was made with. Default: none. A headless renderer takes all that its
    /// device has.
    pub features: ThrongFeatures,
    /// How many prepared frames may be unfinished at once, from 1 to 64. Default: 2.
    pub frames_in_flight: u32,
    /// Larger textures are halved until they fit. Default: the device's limit.
    pub max_texture_side: u32,
    /// Bytes of the largest buffer of per-frame data. Default: 128 MiB.
    pub max_frame_buffer: u32,
    /// Whether each kind of VRM material gets pipelines of its own. By default, only on a software
    /// rasteriser.
    pub specialize_shaders: ThrongChoice,
    /// Whether loading a VRM model builds coarser meshes, for small avatars. Default: true.
    pub simplify_meshes: bool,
}
options!(ThrongRendererOptions);

impl Default for ThrongRendererOptions {
    fn default() -> Self {
        let options = Options::default();
        Self {
            size: size_of::<Self>(),
            upload_budget: options.upload_budget,
            atlas_budget: options.atlas_budget,
            memory_limit: options.memory_limit,
            features: ThrongFeatures::default(),
            frames_in_flight: options.frames_in_flight as u32,
            max_texture_side: options.max_texture_side,
            max_frame_buffer: options.max_frame_buffer,
            specialize_shaders: ThrongChoice::AUTO,
            simplify_meshes: options.simplify_meshes,
        }
    }
}

impl ThrongRendererOptions {
    pub(super) fn checked(self) -> Result<Options> {
        if !(1..=64).contains(&self.frames_in_flight) {
            return Err(Failure::invalid("frames_in_flight is not from 1 to 64"));
        }
        let mut options = Options::default();
        options.upload_budget = self.upload_budget;
        options.atlas_budget = self.atlas_budget;
        options.memory_limit = self.memory_limit;
        options.features = self.features.checked()?;
        options.frames_in_flight = self.frames_in_flight as usize;
        options.max_texture_side = self.max_texture_side;
        options.max_frame_buffer = self.max_frame_buffer;
        options.specialize_shaders = self.specialize_shaders.checked()?;
        options.simplify_meshes = self.simplify_meshes;
        Ok(options)
    }
}

/// Fills `options`, of `size` bytes, with the defaults.
/// Threads: any.
#[unsafe(no_mangle)]
pub extern "C" fn throng_renderer_options_init(
    options: Fill<ThrongRendererOptions>,
    size: Size,
) -> ThrongStatus {
    options.init(size)
}
