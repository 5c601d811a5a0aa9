//! Draws throng's crowds with Vulkan 1.3, inside a host's frame or [`headless`].
//!
//! The host owns the device, the queue and the passes. Each frame it calls [`Renderer::prepare`]
//! outside any pass, and then [`Frame::draw`] inside its own. The renderer never submits or waits.
//!
//! ```no_run
//! use throng_vulkan::{Camera, Content, Options, Phase, Renderer, TargetDesc, View, ash::{self, vk}};
//!
//! # unsafe fn example(
//! #     instance: &ash::Instance, adapter: vk::PhysicalDevice, device: &ash::Device,
//! #     commands: vk::CommandBuffer, crowd: &throng_core::vrm::Crowd, camera: Camera,
//! # ) -> Result<(), throng_vulkan::Error> { unsafe {
//! let mut renderer = Renderer::new(instance, adapter, device, &Options::default())?;
//! let target = renderer.add_target(&TargetDesc::new(vk::Format::B8G8R8A8_SRGB, vk::Format::D32_SFLOAT))?;
//!
//! // Each frame:
//! let view = View::new(target, [1280, 720], camera);
//! let frame = renderer.prepare(commands, &[Content::Vrm(crowd)], &[view])?;
//! // ... begin the pass, and draw the host's opaque things ...
//! frame.draw(commands, 0, Phase::Opaque);
//! frame.draw(commands, 0, Phase::Transparent);
//! # Ok(())
//! # } }
//! ```

pub mod headless;

mod error;
mod features;
mod frame;
mod gpu;
mod live2d;
mod mtoon;
mod options;
mod plan;
mod renderer;
mod ring;
mod target;
mod upload;
mod view;

pub use ash;
pub use error::Error;
pub use features::Features;
pub use frame::{Frame, FrameStats, Phase};
pub use gpu_allocator;
pub use options::Options;
pub use renderer::Renderer;
pub use target::{Target, TargetDesc};
pub use throng_shaders::{Camera, ColorSpace, DebugView, Fog, Light, Lighting};
pub use view::{Card, Content, View};

// Hosts record on worker threads.
const _: () = {
    const fn crosses_threads<T: Send + Sync>() {}
    crosses_threads::<Renderer>();
    crosses_threads::<Frame<'_>>();
};
