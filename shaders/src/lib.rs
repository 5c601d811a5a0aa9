//! The shaders of throng, as WGSL and as SPIR-V, and the data that they read.
//!
//! [`mtoon`] is plain WebGPU WGSL, so a wgpu or browser host can draw a VRM crowd with it as it is.
//! `throng-vulkan` uses the SPIR-V.
//!
//! Clip space is that of WebGPU and Direct3D: y points up, and depth runs from 0 to 1. A Vulkan
//! host of these shaders sets a viewport of negative height.

mod camera;
mod lighting;
pub mod live2d;
pub mod mtoon;

use std::ffi::CStr;

pub use camera::Camera;
pub use lighting::{DebugView, Fog, Light, Lighting};

/// One entry point, compiled for Vulkan.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Spirv {
    /// The name of the module's only entry point, which is also its name in the WGSL.
    pub entry_point: &'static CStr,
    /// The module.
    pub words: &'static [u32],
}

/// How a colour target holds its values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ColorSpace {
    /// It takes and blends linear light up to 1: an sRGB format. MToon is exact on it.
    Linear,
    /// It takes and blends sRGB-encoded values: a UNORM format. Live2D is exact on it.
    Encoded,
    /// It takes and blends linear light of any brightness: a float format.
    Hdr,
}
