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
//!
//! # Versions
//!
//! The types of [`ash`] 0.38 and [`gpu_allocator`] 0.28 are part of this API, so only a breaking
//! release moves to other versions of them. Name them through the re-exports. A host with other
//! bindings wraps its raw handles, with [`ash::Instance::load`], [`ash::Device::load`] and
//! [`from_raw`](ash::vk::Handle::from_raw), and lets the renderer make its own allocator.

// Each of these groups imports only from those before it.
mod error;
mod features;
mod options;
mod srgb;
mod stats;

mod gpu;

mod ring;
mod scene;
mod upload;

mod plan;

mod shared;

mod live2d;
mod vrm;

mod renderer;

pub mod headless;

pub use ash;
pub use error::Error;
pub use features::Features;
pub use gpu_allocator;
pub use options::Options;
pub use renderer::{Frame, Phase, Renderer};
pub use scene::{Card, Content, Target, TargetDesc, View};
pub use stats::FrameStats;
pub use throng_shaders::{Camera, ColorSpace, DebugView, Fog, Light, Lighting};
