//! An image with its memory, and its views.

use std::{ops::Range, sync::Arc};

use ash::vk;
use glam::UVec2;

use super::{Gpu, Owned, Residence, memory::Memory};
use crate::error::{Error, Result};

#[derive(Clone, Copy)]
pub(crate) struct ImageDesc {
    pub(crate) size: UVec2,
    pub(crate) format: vk::Format,
    pub(crate) usage: vk::ImageUsageFlags,
    pub(crate) levels: u32,
    pub(crate) layers: u32,
    pub(crate) samples: vk::SampleCountFlags,
}

impl ImageDesc {
    /// One level, one layer and one sample.
    pub(crate) fn new(size: UVec2, format: vk::Format, usage: vk::ImageUsageFlags) -> Self {
        Self { size, format, usage, levels: 1, layers: 1, samples: vk::SampleCountFlags::TYPE_1 }
    }

    /// For the formats that this crate makes images of.
    pub(crate) fn texel_bytes(&self) -> usize {
        if self.format == vk::Format::R16G16B16A16_SFLOAT { 8 } else { 4 }
    }
}

pub(crate) struct Image {
    raw: Owned<vk::Image>,
    _memory: Memory,
    pub(crate) desc: ImageDesc,
}

impl Image {
    pub(crate) fn new(gpu: &Arc<Gpu>, name: &str, desc: ImageDesc) -> Result<Self> {
        let ImageDesc { size, layers, .. } = desc;
        if size.min_element() == 0
            || size.max_element() > gpu.limits.max_image_dimension2_d
            || layers > gpu.limits.max_image_array_layers
        {
            return Err(Error::Unsupported(format!("{}×{}×{layers} images", size.x, size.y)));
        }
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(desc.format)
            .extent(vk::Extent3D { width: size.x, height: size.y, depth: 1 })
            .mip_levels(desc.levels)
            .array_layers(layers)
            .samples(desc.samples)
            .usage(desc.usage);
        // SAFETY: the image is new and within the limits, and is bound once, to memory made for it.
        unsafe {
            let raw = Owned::new(gpu, gpu.device.create_image(&info, None)?);
            let requirements = gpu.device.get_image_memory_requirements(raw.raw());
            let memory = Memory::new(gpu, name, requirements, Residence::Device, false)?;
            let allocation = &memory.allocation;
            gpu.device.bind_image_memory(raw.raw(), allocation.memory(), allocation.offset())?;
            Ok(Self { raw, _memory: memory, desc })
        }
    }

    pub(crate) fn raw(&self) -> vk::Image {
        self.raw.raw()
    }

    /// A plain 2D view of one layer.
    pub(crate) fn layer_view(&self, layer: u32) -> Result<Owned<vk::ImageView>> {
        self.view(vk::ImageViewType::TYPE_2D, layer..layer + 1)
    }

    pub(crate) fn array_view(&self) -> Result<Owned<vk::ImageView>> {
        self.view(vk::ImageViewType::TYPE_2D_ARRAY, 0..self.desc.layers)
    }

    fn view(&self, kind: vk::ImageViewType, layers: Range<u32>) -> Result<Owned<vk::ImageView>> {
        let info = vk::ImageViewCreateInfo::default()
            .image(self.raw())
            .view_type(kind)
            .format(self.desc.format)
            .subresource_range(self.range(0..self.desc.levels, layers));
        let gpu = &self.raw.gpu;
        // SAFETY: the image is bound, and the view has its format.
        Ok(unsafe { Owned::new(gpu, gpu.device.create_image_view(&info, None)?) })
    }

    pub(super) fn range(
        &self,
        levels: Range<u32>,
        layers: Range<u32>,
    ) -> vk::ImageSubresourceRange {
        vk::ImageSubresourceRange {
            aspect_mask: self.aspect(),
            base_mip_level: levels.start,
            level_count: levels.end - levels.start,
            base_array_layer: layers.start,
            layer_count: layers.end - layers.start,
        }
    }

    pub(super) fn slice(&self, mip_level: u32, layer: u32) -> vk::ImageSubresourceLayers {
        let aspect_mask = self.aspect();
        vk::ImageSubresourceLayers {
            aspect_mask,
            mip_level,
            base_array_layer: layer,
            layer_count: 1,
        }
    }

    fn aspect(&self) -> vk::ImageAspectFlags {
        if self.desc.usage.contains(vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT) {
            vk::ImageAspectFlags::DEPTH
        } else {
            vk::ImageAspectFlags::COLOR
        }
    }
}
