//! The Vulkan boundary: owners that free what they hold, and a recorder for commands.
//!
//! Every `unsafe` block here stands on the contract of [`Gpu::new`], and on one rule of this crate:
//! what a recorded command names is dropped only through [`Retired`], or with the renderer.
#![expect(unsafe_code)]

mod buffer;
mod commands;
mod descriptors;
mod image;
mod memory;
mod owned;
mod pipeline;
mod rect;
mod release;
mod stream;

use std::sync::{Arc, Mutex, atomic::AtomicU64};

use ash::vk;
use gpu_allocator::{
    AllocationSizes,
    vulkan::{Allocator, AllocatorCreateDesc},
};

pub(crate) use self::{
    buffer::Buffer,
    commands::{Attachment, Commands, DrawState, Geometry, Raster, Record, Usage},
    descriptors::{DescriptorPool, Resource, SamplerDesc, Samplers, SetLayout},
    image::{Image, ImageDesc},
    memory::Residence,
    owned::Owned,
    pipeline::{Blend, Formats, PipelineDesc, PipelineLayout, VertexLayout},
    rect::Rect,
    release::{Retired, Slack},
    stream::Stream,
};
use crate::{Features, Options, error::Result};

/// The host's device, and what is known about it.
pub(crate) struct Gpu {
    instance: ash::Instance,
    physical_device: vk::PhysicalDevice,
    device: ash::Device,
    pub(crate) features: Features,
    pub(crate) limits: vk::PhysicalDeviceLimits,
    pub(crate) is_software: bool,
    allocator: Arc<Mutex<Allocator>>,
    staging_types: u32,
    allocated: AtomicU64,
    memory_limit: u64,
}

impl Gpu {
    /// # Safety
    /// As for [`Renderer::new`](crate::Renderer::new).
    pub(crate) unsafe fn new(
        instance: &ash::Instance,
        physical_device: vk::PhysicalDevice,
        device: &ash::Device,
        options: &Options,
    ) -> Result<Arc<Self>> {
        // SAFETY: the caller vouches for the handles.
        let (supported, properties, memory) = unsafe {
            (
                Features::supported(instance, physical_device)?,
                instance.get_physical_device_properties(physical_device),
                instance.get_physical_device_memory_properties(physical_device),
            )
        };
        let allocator = match &options.allocator {
            Some(shared) => shared.clone(),
            None => Arc::new(Mutex::new(Allocator::new(&AllocatorCreateDesc {
                instance: instance.clone(),
                device: device.clone(),
                physical_device,
                debug_settings: Default::default(),
                buffer_device_address: false,
                // Smaller blocks than the default: we are a guest on the host's heaps.
                allocation_sizes: AllocationSizes::new(64 << 20, 32 << 20),
            })?)),
        };
        Ok(Arc::new(Self {
            instance: instance.clone(),
            physical_device,
            device: device.clone(),
            features: options.features.intersection(supported),
            limits: properties.limits,
            is_software: properties.device_type == vk::PhysicalDeviceType::CPU,
            allocator,
            staging_types: memory::staging_types(&memory),
            allocated: AtomicU64::new(0),
            memory_limit: options.memory_limit,
        }))
    }

    /// Whether optimally tiled images of a format have all these features.
    pub(crate) fn supports(&self, format: vk::Format, features: vk::FormatFeatureFlags) -> bool {
        // SAFETY: a query on a live device.
        let properties = unsafe {
            self.instance.get_physical_device_format_properties(self.physical_device, format)
        };
        properties.optimal_tiling_features.contains(features)
    }
}
