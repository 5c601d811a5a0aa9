//! The shaders of throng, and the data that they read.
//!
//! [`mtoon`] is plain WebGPU WGSL, so a wgpu or browser host can draw a VRM crowd with it as it is.
//! Clip space is that of WebGPU and Direct3D: y points up, and depth runs from 0 to 1. A Vulkan
//! host of these shaders sets a viewport of negative height.
//!
//! What this documentation leaves out serves `throng-vulkan` alone, and may change in any release.

mod camera;
mod color_space;
mod debug;
mod lighting;
#[doc(hidden)]
pub mod live2d;
pub mod mtoon;
mod spirv;

pub use camera::Camera;
pub use color_space::ColorSpace;
pub use debug::DebugView;
pub use lighting::{Fog, Light, Lighting};
#[doc(hidden)]
pub use spirv::Spirv;
