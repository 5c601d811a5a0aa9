//! A buffer with its memory.

use std::sync::Arc;

use ash::vk;

use super::{Gpu, Owned, Residence, memory::Memory};
use crate::error::Result;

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
