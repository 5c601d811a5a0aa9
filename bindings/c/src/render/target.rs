//! The kinds of pass that a host draws in.

use throng_vulkan::{ColorSpace, TargetDesc, ash::vk};

use crate::boundary::prelude::*;

/// A kind of pass. Its renderer owns it, and no other accepts it.
#[repr(C)]
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct ThrongTarget {
    pub id: u64,
}

/// How a colour attachment holds its values.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ThrongColorSpace(u32);

impl ThrongColorSpace {
    /// As its format suggests.
    pub const AUTO: Self = Self(0);
    /// It takes and blends linear light up to 1: an sRGB format. MToon is exact on it.
    pub const LINEAR: Self = Self(1);
    /// It takes and blends sRGB-encoded values: a UNORM format. Live2D is exact on it.
    pub const ENCODED: Self = Self(2);
    /// It takes and blends linear light of any brightness: a float format.
    pub const HDR: Self = Self(3);
}

/// The attachments of a host's dynamic-rendering pass. Each format is a `VkFormat` of Vulkan 1.3
/// itself, and by default 0, for none.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongTargetOptions {
    /// Set by `throng_target_options_init`.
    pub size: usize,
    /// It receives premultiplied alpha. With none, the target is for shadows, and gets the depth of
    /// VRM avatars alone.
    pub color_format: i32,
    /// VRM avatars need one to look right.
    pub depth_format: i32,
    /// It is left alone.
    pub stencil_format: i32,
    /// Per pixel. Default: 1.
    pub samples: u32,
    pub color_space: ThrongColorSpace,
    /// The constant and the slope factor, for shadows. Default: none.
    pub depth_bias: [f32; 2],
    /// Whether nearer means greater depth. Default: false.
    pub reverse_z: bool,
}
options!(ThrongTargetOptions);

impl Default for ThrongTargetOptions {
    fn default() -> Self {
        Self {
            size: size_of::<Self>(),
            color_format: 0,
            depth_format: 0,
            stencil_format: 0,
            samples: 1,
            color_space: ThrongColorSpace::AUTO,
            depth_bias: [0.0; 2],
            reverse_z: false,
        }
    }
}

/// Drivers index tables by a format, so only those that every driver knows may reach one.
fn format(raw: i32) -> Result<vk::Format> {
    let format = vk::Format::from_raw(raw);
    let is_known = (vk::Format::UNDEFINED..=vk::Format::ASTC_12X12_SRGB_BLOCK).contains(&format)
        || [vk::Format::A4R4G4B4_UNORM_PACK16, vk::Format::A4B4G4R4_UNORM_PACK16].contains(&format);
    is_known
        .then_some(format)
        .ok_or_else(|| Failure::invalid(format_args!("{raw} is no format to draw to")))
}

impl ThrongTargetOptions {
    pub(super) fn checked(self) -> Result<TargetDesc> {
        if !self.depth_bias.iter().all(|factor| factor.is_finite()) {
            return Err(Failure::invalid("the depth bias is not finite"));
        }
        let mut desc = TargetDesc::new(format(self.color_format)?, format(self.depth_format)?);
        desc.stencil = format(self.stencil_format)?;
        desc.samples = vk::SampleCountFlags::from_raw(self.samples);
        (desc.depth_bias, desc.reverse_z) = (self.depth_bias, self.reverse_z);
        desc.color_space = match self.color_space {
            ThrongColorSpace::AUTO => desc.color_space,
            ThrongColorSpace::LINEAR => ColorSpace::Linear,
            ThrongColorSpace::ENCODED => ColorSpace::Encoded,
            ThrongColorSpace::HDR => ColorSpace::Hdr,
            other => return Err(Failure::unknown(other)),
        };
        Ok(desc)
    }
}

/// Fills `options`, of `size` bytes, with the defaults.
/// Threads: any.
#[unsafe(no_mangle)]
pub extern "C" fn throng_target_options_init(
    options: Fill<ThrongTargetOptions>,
    size: Size,
) -> ThrongStatus {
    options.init(size)
}
