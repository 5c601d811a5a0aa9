//! Allocations: where they lie, and how much they take together.

use std::{
    mem,
    sync::{Arc, MutexGuard, PoisonError, atomic::Ordering::Relaxed},
};

use ash::vk;
use gpu_allocator::{
    MemoryLocation,
    vulkan::{Allocation, AllocationCreateDesc, AllocationScheme, Allocator},
};

use super::Gpu;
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

pub(super) struct Memory {
    gpu: Arc<Gpu>,
    pub(super) allocation: Allocation,
}

impl Memory {
    pub(super) fn new(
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
