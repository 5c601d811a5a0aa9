//! The renderer's settings.

use std::sync::{Arc, Mutex};

use gpu_allocator::vulkan::Allocator;

use crate::Features;

/// How a [`Renderer`](crate::Renderer) uses its device. Start from `Options::default()`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The optional features that the device was created with. Default: none.
    pub features: Features,
    /// How many prepared frames may be unfinished at once, at least 1. Default: 2.
    pub frames_in_flight: usize,
    /// The host's allocator on the same device. By default the renderer makes its own.
    pub allocator: Option<Arc<Mutex<Allocator>>>,
    /// Bytes of model data that one frame uploads, though never less than one row of a texture. A
    /// model is drawn once all of it has arrived. Default: no limit.
    pub upload_budget: u64,
    /// Larger textures are halved until they fit. Default: the device's limit.
    pub max_texture_side: u32,
    /// Whether loading a VRM model builds coarser meshes, for avatars that are small on the screen.
    /// Default: true.
    pub simplify_meshes: bool,
    /// Whether each kind of VRM material gets pipelines of its own, built by the frame that first
    /// draws it. By default only a software rasteriser does, which draws faster with them.
    pub specialize_shaders: Option<bool>,
    /// Bytes of the Live2D mask atlas beyond which masks lose resolution. It has at least one page of
    /// 16 MiB. Off-screen layers, of all depths together, have a budget of the same size. Default: 64 MiB, four pages.
    pub atlas_budget: u64,
    /// Bytes of buffers and images beyond which calls fail with
    /// [`Error::OutOfMemory`](crate::Error::OutOfMemory). Default: no limit.
    pub memory_limit: u64,
    /// The largest buffer of per-frame data; a bigger crowd takes several, and more draw calls.
    /// Only what cannot be split gets a larger one. Default: 128 MiB, which every device can bind.
    pub max_frame_buffer: u32,
    /// Copies per-frame data to device-local memory even where shaders could read it in place. It
    /// lets a test take the path of a discrete card, and is not part of the API.
    #[doc(hidden)]
    pub force_staging: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            features: Features::default(),
            frames_in_flight: 2,
            allocator: None,
            upload_budget: u64::MAX,
            max_texture_side: u32::MAX,
            simplify_meshes: true,
            specialize_shaders: None,
            atlas_budget: 64 << 20,
            memory_limit: u64::MAX,
            max_frame_buffer: 128 << 20,
            force_staging: false,
        }
    }
}
