//! The images that a headless host draws into.

use std::sync::Arc;

use ash::vk::{self, Format, ImageUsageFlags as ImageUsage};

use super::settings::{Output, Settings};
use crate::{
    ColorSpace, TargetDesc,
    error::Result,
    gpu::{Attachment, Buffer, Commands, Gpu, Image, ImageDesc, Owned, Rect, Residence, Usage},
    srgb::{linear_to_srgb, srgb_to_linear},
};

struct Plane {
    view: Owned<vk::ImageView>,
    image: Image,
    usage: Usage,
}

impl Plane {
    fn new(gpu: &Arc<Gpu>, desc: ImageDesc, usage: Usage) -> Result<Self> {
        let image = Image::new(gpu, "throng canvas", desc)?;
        Ok(Self { view: image.layer_view(0)?, image, usage })
    }
}

pub(super) struct Canvas {
    depth: Plane,
    color: Option<Plane>,
    resolved: Option<Plane>,
    pub(super) readback: Buffer,
    target: TargetDesc,
}

impl Canvas {
    pub(super) fn target(gpu: &Gpu, settings: &Settings) -> TargetDesc {
        let color = match settings.output {
            Output::Srgb => Format::R8G8B8A8_SRGB,
            Output::Unorm => Format::R8G8B8A8_UNORM,
            Output::Hdr => Format::R16G16B16A16_SFLOAT,
            Output::Depth => Format::UNDEFINED,
        };
        // Every device has one of the two, but only floats can be read back as they are.
        let has_floats =
            gpu.supports(Format::D32_SFLOAT, vk::FormatFeatureFlags::DEPTH_STENCIL_ATTACHMENT);
        let use_floats = has_floats || settings.output == Output::Depth;
        let depth = if use_floats { Format::D32_SFLOAT } else { Format::X8_D24_UNORM_PACK32 };
        let samples = if settings.output == Output::Depth { 1 } else { settings.samples };
        let samples = vk::SampleCountFlags::from_raw(samples);
        TargetDesc { samples, reverse_z: settings.reverse_z, ..TargetDesc::new(color, depth) }
    }

    /// The target has been checked.
    pub(super) fn new(gpu: &Arc<Gpu>, size: [u32; 2], target: TargetDesc) -> Result<Self> {
        let desc =
            |format, usage| ImageDesc::new(size.into(), format, usage | ImageUsage::TRANSFER_SRC);
        let multisampled = |desc| ImageDesc { samples: target.samples, ..desc };
        let color_desc = desc(target.color, ImageUsage::COLOR_ATTACHMENT);
        let depth_desc = desc(target.depth, ImageUsage::DEPTH_STENCIL_ATTACHMENT);
        let color =
            |wanted: bool, desc| wanted.then(|| Plane::new(gpu, desc, Usage::COLOR)).transpose();
        // A size that saturates this fails as an image, before the buffer is made.
        let bytes = (size[0] as usize * size[1] as usize).saturating_mul(color_desc.texel_bytes());
        Ok(Self {
            depth: Plane::new(gpu, multisampled(depth_desc), Usage::DEPTH)?,
            color: color(target.has_color(), multisampled(color_desc))?,
            resolved: color(target.samples != vk::SampleCountFlags::TYPE_1, color_desc)?,
            readback: Buffer::new(
                gpu,
                "throng readback",
                bytes,
                vk::BufferUsageFlags::TRANSFER_DST,
                Residence::Readback,
            )?,
            target,
        })
    }

    pub(super) fn size(&self) -> [u32; 2] {
        self.depth.image.desc.size.into()
    }

    pub(super) fn has_reverse_z(&self) -> bool {
        self.target.reverse_z
    }

    /// Clears the canvas and runs `body` in a pass on it.
    pub(super) fn pass(&self, commands: &Commands<'_>, background: [f32; 4], body: impl FnOnce()) {
        for plane in [&self.depth].into_iter().chain(&self.color).chain(&self.resolved) {
            commands.transition(&plane.image, plane.usage.discarded(), plane.usage);
        }
        let [red, green, blue, alpha] = background;
        let decodes = self.target.color_space != ColorSpace::Encoded;
        let stored = |value| alpha * if decodes { srgb_to_linear(value) } else { value };
        let clear =
            vk::ClearColorValue { float32: [stored(red), stored(green), stored(blue), alpha] };
        let color = self.color.as_ref().map(|color| Attachment {
            view: color.view.raw(),
            clear: Some(vk::ClearValue { color: clear }),
            resolve: self.resolved.as_ref().map(|resolved| resolved.view.raw()),
        });
        let far = vk::ClearDepthStencilValue::default().depth(if self.target.reverse_z {
            0.0
        } else {
            1.0
        });
        let clear = Some(vk::ClearValue { depth_stencil: far });
        let depth = Attachment { view: self.depth.view.raw(), clear, resolve: None };
        commands.pass(Rect::of_size(self.size().into()), color, Some(depth), body);
    }

    /// Divides by alpha, in the space in which blending has multiplied by it.
    pub(super) fn unpremultiply(&self, pixels: &mut [u8]) {
        let divide: fn(f32, f32) -> f32 = match self.target.color {
            Format::R8G8B8A8_SRGB => |value, alpha| linear_to_srgb(srgb_to_linear(value) / alpha),
            Format::R8G8B8A8_UNORM => |value, alpha| value / alpha,
            _ => return,
        };
        let unit = |byte: u8| f32::from(byte) / 255.0;
        for [color @ .., alpha] in pixels.as_chunks_mut::<4>().0 {
            if !matches!(*alpha, 0 | 255) {
                *color =
                    color.map(|value| (255.0 * divide(unit(value), unit(*alpha))).round() as u8);
            }
        }
    }

    /// Copies what the last pass left to `readback`.
    pub(super) fn read_back(&self, commands: &Commands<'_>) {
        let Plane { image, usage, .. } =
            self.resolved.as_ref().or(self.color.as_ref()).unwrap_or(&self.depth);
        commands.transition(image, *usage, Usage::COPY_SOURCE);
        commands.copy_from_image(image, &self.readback);
        commands.transition(image, Usage::COPY_SOURCE, *usage);
        commands.barrier(Usage::COPY_TARGET, Usage::READ_BY_HOST);
    }
}
