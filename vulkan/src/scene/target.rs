//! The kinds of pass that a host draws crowds in.

use ash::vk::{self, Format, FormatFeatureFlags as Can};
use throng_shaders::ColorSpace;

use crate::{
    error::{Error, Result},
    gpu::{Formats, Gpu},
};

/// A kind of pass, as [`Renderer::add_target`](crate::Renderer::add_target) returned it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Target(pub(crate) usize);

/// The attachments of a host's dynamic-rendering pass. An absent one is `Format::UNDEFINED`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TargetDesc {
    /// The one colour attachment. It receives premultiplied alpha. Without it, the target is for
    /// shadows: it gets the depth of VRM avatars and nothing else.
    pub color: Format,
    /// The depth attachment. VRM avatars need one to look right.
    pub depth: Format,
    /// The stencil attachment, which is left alone. Default: none.
    pub stencil: Format,
    /// Default: one.
    pub samples: vk::SampleCountFlags,
    /// Whether nearer means greater depth. Default: false.
    pub reverse_z: bool,
    /// The constant and the slope factor of a depth bias, for shadows. Default: none.
    pub depth_bias: [f32; 2],
    /// Default: encoded for the 8- and 10-bit UNORM formats, HDR for floats, and else linear.
    pub color_space: ColorSpace,
}

impl TargetDesc {
    /// A pass with these attachments.
    #[must_use]
    pub fn new(color: Format, depth: Format) -> Self {
        let color_space = match color {
            Format::R8G8B8A8_UNORM
            | Format::B8G8R8A8_UNORM
            | Format::A8B8G8R8_UNORM_PACK32
            | Format::A2R10G10B10_UNORM_PACK32
            | Format::A2B10G10R10_UNORM_PACK32 => ColorSpace::Encoded,
            Format::R16G16B16A16_SFLOAT
            | Format::R16G16B16_SFLOAT
            | Format::R32G32B32A32_SFLOAT
            | Format::R32G32B32_SFLOAT
            | Format::B10G11R11_UFLOAT_PACK32
            | Format::E5B9G9R9_UFLOAT_PACK32 => ColorSpace::Hdr,
            _ => ColorSpace::Linear,
        };
        Self {
            color,
            depth,
            stencil: Format::UNDEFINED,
            samples: vk::SampleCountFlags::TYPE_1,
            reverse_z: false,
            depth_bias: [0.0; 2],
            color_space,
        }
    }

    pub(crate) fn check(&self, gpu: &Gpu) -> Result<()> {
        if self.samples.as_raw().count_ones() != 1 {
            return Err(Error::Invalid("target: its number of samples is no power of two"));
        }
        if !self.has_color() && self.depth == Format::UNDEFINED {
            return Err(Error::Invalid("target: it has neither colour nor depth"));
        }
        if ![Format::UNDEFINED, self.depth].contains(&self.stencil)
            && self.depth != Format::UNDEFINED
        {
            return Err(Error::Invalid("target: its depth and stencil formats differ"));
        }
        let limits = &gpu.limits;
        let attachments = [
            (self.color, Can::COLOR_ATTACHMENT_BLEND, limits.framebuffer_color_sample_counts),
            (self.depth, Can::DEPTH_STENCIL_ATTACHMENT, limits.framebuffer_depth_sample_counts),
            (self.stencil, Can::DEPTH_STENCIL_ATTACHMENT, limits.framebuffer_stencil_sample_counts),
        ];
        for (format, needed, counts) in attachments {
            if format != Format::UNDEFINED
                && !(gpu.supports(format, needed) && counts.contains(self.samples))
            {
                let samples = self.samples.as_raw();
                return Err(Error::Unsupported(format!(
                    "drawing to {format:?} with {samples} sample(s)"
                )));
            }
        }
        Ok(())
    }

    pub(crate) fn has_color(&self) -> bool {
        self.color != Format::UNDEFINED
    }

    pub(crate) fn formats(&self) -> Formats {
        Formats {
            color: self.color,
            depth: self.depth,
            stencil: self.stencil,
            samples: self.samples,
        }
    }

    /// The test that passes what is nearer, and unless `strict` what is as near.
    pub(crate) fn depth_test(&self, strict: bool) -> Option<vk::CompareOp> {
        let test = match (self.reverse_z, strict) {
            (false, false) => vk::CompareOp::LESS_OR_EQUAL,
            (false, true) => vk::CompareOp::LESS,
            (true, false) => vk::CompareOp::GREATER_OR_EQUAL,
            (true, true) => vk::CompareOp::GREATER,
        };
        (self.depth != Format::UNDEFINED).then_some(test)
    }
}
