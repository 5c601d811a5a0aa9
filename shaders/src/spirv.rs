//! The compiled form of a shader.

use std::ffi::CStr;

/// One entry point, compiled for Vulkan.
#[derive(Clone, Copy, Debug)]
pub struct Spirv {
    /// The name of the module's only entry point, which is also its name in the WGSL.
    pub entry_point: &'static CStr,
    /// The module.
    pub words: &'static [u32],
}
