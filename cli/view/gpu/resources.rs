//! Vulkan objects that destroy themselves. Their owners see to it that the device is done with them.

use std::{
    mem,
    ops::Deref,
    sync::{Arc, PoisonError},
};

use anyhow::{Context, Result};
use throng_vulkan::{
    ash::{self, vk},
    gpu_allocator::{
        MemoryLocation,
        vulkan::{Allocation, AllocationCreateDesc, AllocationScheme},
    },
};

use super::device::Device;

type Destroy<T> = unsafe fn(&ash::Device, T, Option<&vk::AllocationCallbacks<'_>>);

pub(super) struct Owned<T: Copy> {
    handle: T,
    destroy: Destroy<T>,
    device: Arc<Device>,
}

impl<T: Copy> Owned<T> {
    /// # Safety
    /// The handle is of this device, and nothing else destroys it.
    pub(super) unsafe fn new(device: &Arc<Device>, handle: T, destroy: Destroy<T>) -> Self {
        Self { handle, destroy, device: device.clone() }
    }
}

impl<T: Copy> Deref for Owned<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.handle
    }
}

impl<T: Copy> Drop for Owned<T> {
    fn drop(&mut self) {
        // SAFETY: it is ours, and out of use.
        unsafe { (self.destroy)(&self.device.raw, self.handle, None) }
    }
}

pub(super) fn semaphore(device: &Arc<Device>) -> Result<Owned<vk::Semaphore>> {
    // SAFETY: it is new.
    unsafe {
        let semaphore = device.raw.create_semaphore(&Default::default(), None)?;
        Ok(Owned::new(device, semaphore, ash::Device::destroy_semaphore))
    }
}

struct Memory {
    allocation: Allocation,
    device: Arc<Device>,
}

impl Memory {
    fn new(
        device: &Arc<Device>,
        requirements: vk::MemoryRequirements,
        location: MemoryLocation,
    ) -> Result<Self> {
        let mut allocator = device.allocator.lock().unwrap_or_else(PoisonError::into_inner);
        let allocation = allocator.allocate(&AllocationCreateDesc {
            name: "throng view",
            requirements,
            location,
            // Only buffers are mapped.
            linear: location != MemoryLocation::GpuOnly,
            allocation_scheme: AllocationScheme::GpuAllocatorManaged,
        })?;
        Ok(Self { allocation, device: device.clone() })
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        let mut allocator = self.device.allocator.lock().unwrap_or_else(PoisonError::into_inner);
        allocator.free(mem::take(&mut self.allocation)).expect("it is this allocator's");
    }
}

/// A vertex buffer that the host writes.
pub(super) struct Buffer {
    pub(super) raw: Owned<vk::Buffer>,
    pub(super) len: usize,
    memory: Memory,
}

impl Buffer {
    pub(super) fn new(device: &Arc<Device>, len: usize) -> Result<Self> {
        let usage = vk::BufferUsageFlags::VERTEX_BUFFER;
        let info = vk::BufferCreateInfo::default().size(len as u64).usage(usage);
        // SAFETY: the buffer is new, and gets memory that was made for it.
        unsafe {
            let raw = Owned::new(
                device,
                device.raw.create_buffer(&info, None)?,
                ash::Device::destroy_buffer,
            );
            let needs = device.raw.get_buffer_memory_requirements(*raw);
            let memory = Memory::new(device, needs, MemoryLocation::CpuToGpu)?;
            device.raw.bind_buffer_memory(
                *raw,
                memory.allocation.memory(),
                memory.allocation.offset(),
            )?;
            Ok(Self { raw, len, memory })
        }
    }

    pub(super) fn write(&mut self, bytes: &[u8]) -> Result<()> {
        let mapped = self.memory.allocation.mapped_slice_mut().context("a buffer is not mapped")?;
        mapped[..bytes.len()].copy_from_slice(bytes);
        Ok(())
    }
}

/// An image to draw into.
pub(super) struct Attachment {
    pub(super) view: Owned<vk::ImageView>,
    pub(super) image: vk::Image,
    pub(super) range: vk::ImageSubresourceRange,
    /// None for a swapchain's.
    _storage: Option<(Owned<vk::Image>, Memory)>,
}

impl Attachment {
    /// One whose contents last for a pass: the device's colour or depth.
    pub(super) fn new(
        device: &Arc<Device>,
        format: vk::Format,
        extent: vk::Extent2D,
        samples: vk::SampleCountFlags,
    ) -> Result<Self> {
        use vk::ImageUsageFlags as Usage;
        let is_depth = format == device.adapter.depth;
        let usage =
            if is_depth { Usage::DEPTH_STENCIL_ATTACHMENT } else { Usage::COLOR_ATTACHMENT };
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(format)
            .extent(extent.into())
            .samples(samples)
            .usage(usage | Usage::TRANSIENT_ATTACHMENT)
            .mip_levels(1)
            .array_layers(1);
        // SAFETY: the image is new, gets memory that was made for it, and is kept with its view.
        unsafe {
            let image = Owned::new(
                device,
                device.raw.create_image(&info, None)?,
                ash::Device::destroy_image,
            );
            let needs = device.raw.get_image_memory_requirements(*image);
            let memory = Memory::new(device, needs, MemoryLocation::GpuOnly)?;
            device.raw.bind_image_memory(
                *image,
                memory.allocation.memory(),
                memory.allocation.offset(),
            )?;
            let borrowed = Self::of_image(device, *image, format)?;
            Ok(Self { _storage: Some((image, memory)), ..borrowed })
        }
    }

    /// # Safety
    /// The image is of this device and format, and outlives the attachment.
    pub(super) unsafe fn of_image(
        device: &Arc<Device>,
        image: vk::Image,
        format: vk::Format,
    ) -> Result<Self> {
        use vk::ImageAspectFlags as Aspect;
        let aspect = if format == device.adapter.depth { Aspect::DEPTH } else { Aspect::COLOR };
        let range =
            vk::ImageSubresourceRange::default().aspect_mask(aspect).level_count(1).layer_count(1);
        let info = vk::ImageViewCreateInfo::default()
            .image(image)
            .view_type(vk::ImageViewType::TYPE_2D)
            .format(format)
            .subresource_range(range);
        // SAFETY: the view is new, and the caller vouches for the image.
        let view = unsafe {
            Owned::new(
                device,
                device.raw.create_image_view(&info, None)?,
                ash::Device::destroy_image_view,
            )
        };
        Ok(Self { view, image, range, _storage: None })
    }
}
