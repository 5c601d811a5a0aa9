//! Buffers and images with their memory.

use std::{
    mem,
    ops::Range,
    sync::{Arc, MutexGuard, PoisonError, atomic::Ordering::Relaxed},
};

use ash::vk;
use glam::UVec2;
use gpu_allocator::{
    MemoryLocation,
    vulkan::{Allocation, AllocationCreateDesc, AllocationScheme, Allocator},
};

use super::{Gpu, Owned};
use crate::error::{Error, Result};

impl Gpu {
    /// Bytes of all live buffers and images.
    pub(crate) fn allocated(&self) -> u64 {
        self.allocated.load(Relaxed)
    }

    fn allocator(&self) -> MutexGuard<'_, Allocator> {
        self.allocator.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Where memory should lie, by who uses it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Residence {
    Device,
    /// The host writes it, and shaders read it in place if it is also on the device.
    Shared,
    /// The host writes it, and it is copied once. It leaves video memory alone.
    Staging,
    Readback,
}

/// A bit for each memory type that the host can write and that is not the device's own.
pub(super) fn staging_types(properties: &vk::PhysicalDeviceMemoryProperties) -> u32 {
    use vk::MemoryPropertyFlags as Flags;
    let stages = |kind: &vk::MemoryType| {
        kind.property_flags.contains(Flags::HOST_VISIBLE | Flags::HOST_COHERENT)
            && !kind.property_flags.contains(Flags::DEVICE_LOCAL)
    };
    (0..)
        .zip(properties.memory_types_as_slice())
        .map(|(bit, kind)| u32::from(stages(kind)) << bit)
        .sum()
}

impl Residence {
    /// What to ask the allocator for, among the `allowed` memory types. Left to itself, it would put
    /// all that the host writes on the device.
    fn request(self, allowed: u32, staging_types: u32) -> (MemoryLocation, u32) {
        match self {
            Self::Device => (MemoryLocation::GpuOnly, allowed),
            Self::Staging if allowed & staging_types != 0 => {
                (MemoryLocation::CpuToGpu, allowed & staging_types)
            }
            Self::Shared | Self::Staging => (MemoryLocation::CpuToGpu, allowed),
            Self::Readback => (MemoryLocation::GpuToCpu, allowed),
        }
    }
}

struct Memory {
    gpu: Arc<Gpu>,
    allocation: Allocation,
}

impl Memory {
    fn new(
        gpu: &Arc<Gpu>,
        name: &str,
        requirements: vk::MemoryRequirements,
        residence: Residence,
        linear: bool,
    ) -> Result<Self> {
        if gpu.allocated().saturating_add(requirements.size) > gpu.memory_limit {
            return Err(Error::OutOfMemory);
        }
        let (location, types) = residence.request(requirements.memory_type_bits, gpu.staging_types);
        let requirements = requirements.memory_type_bits(types);
        let allocation_scheme = AllocationScheme::GpuAllocatorManaged;
        let desc = AllocationCreateDesc { name, requirements, location, linear, allocation_scheme };
        let allocation = gpu.allocator().allocate(&desc)?;
        gpu.allocated.fetch_add(allocation.size(), Relaxed);
        Ok(Self { gpu: gpu.clone(), allocation })
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        self.gpu.allocated.fetch_sub(self.allocation.size(), Relaxed);
        // It fails only for an allocation of another allocator.
        let _ = self.gpu.allocator().free(mem::take(&mut self.allocation));
    }
}

pub(crate) struct Buffer {
    raw: Owned<vk::Buffer>,
    memory: Memory,
    size: usize,
}

impl Buffer {
    pub(crate) fn new(
        gpu: &Arc<Gpu>,
        name: &str,
        size: usize,
        usage: vk::BufferUsageFlags,
        residence: Residence,
    ) -> Result<Self> {
        let info = vk::BufferCreateInfo::default().size(size.max(1) as u64).usage(usage);
        // SAFETY: the buffer is new and not empty, and is bound once, to memory made for it.
        unsafe {
            let raw = Owned::new(gpu, gpu.device.create_buffer(&info, None)?);
            let requirements = gpu.device.get_buffer_memory_requirements(raw.raw());
            let memory = Memory::new(gpu, name, requirements, residence, true)?;
            let allocation = &memory.allocation;
            gpu.device.bind_buffer_memory(raw.raw(), allocation.memory(), allocation.offset())?;
            Ok(Self { raw, memory, size })
        }
    }

    pub(crate) fn raw(&self) -> vk::Buffer {
        self.raw.raw()
    }

    pub(crate) fn size(&self) -> usize {
        self.size
    }

    pub(crate) fn is_device_local(&self) -> bool {
        self.memory.allocation.memory_properties().contains(vk::MemoryPropertyFlags::DEVICE_LOCAL)
    }

    /// The bytes of a buffer that the host writes or reads. The allocator gives those coherent
    /// memory only, so nothing needs a flush or an invalidation.
    pub(crate) fn mapped(&mut self) -> &mut [u8] {
        let bytes = self.memory.allocation.mapped_slice_mut();
        &mut bytes.expect("host-visible memory is mapped")[..self.size]
    }
}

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

#[cfg(test)]
mod tests {
    use vk::MemoryPropertyFlags as Flags;

    use super::*;

    #[test]
    fn staging_keeps_off_the_device_unless_all_memory_is_there() {
        let (host, device) = (Flags::HOST_VISIBLE | Flags::HOST_COHERENT, Flags::DEVICE_LOCAL);
        let allowed = |residence: Residence, kinds: &[Flags]| {
            let kinds = Vec::from_iter(
                kinds.iter().map(|&flags| vk::MemoryType::default().property_flags(flags)),
            );
            let properties = vk::PhysicalDeviceMemoryProperties::default().memory_types(&kinds);
            residence.request((1 << kinds.len()) - 1, staging_types(&properties)).1
        };
        let discrete = [device, host, Flags::HOST_VISIBLE, device | host];
        assert_eq!(allowed(Residence::Staging, &discrete), 0b0010);
        assert_eq!(allowed(Residence::Shared, &discrete), 0b1111);
        assert_eq!(allowed(Residence::Staging, &[device, device | host]), 0b11);
    }
}
