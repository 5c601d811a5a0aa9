//! The engine's device, allocator and frames in flight.

use std::{
    mem::ManuallyDrop,
    sync::{Arc, Mutex},
};

use anyhow::{Context, Result};
use throng_vulkan::{
    Features,
    ash::{self, vk},
    gpu_allocator::vulkan::{Allocator, AllocatorCreateDesc},
};

pub(crate) const FRAMES_IN_FLIGHT: usize = 2;

pub(crate) struct Device {
    pub(crate) instance: ash::Instance,
    pub(crate) physical: vk::PhysicalDevice,
    pub(crate) raw: ash::Device,
    pub(crate) features: Features,
    allocator: ManuallyDrop<Arc<Mutex<Allocator>>>,
    queue: vk::Queue,
    pool: vk::CommandPool,
    frames: Vec<(vk::CommandBuffer, vk::Fence)>,
    _loader: ash::Entry,
}

impl Device {
    pub(crate) fn new() -> Result<Self> {
        // SAFETY: each object is made from live ones before it, and `drop` destroys them in reverse.
        unsafe {
            let loader = ash::Entry::load()?;
            let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
            let instance = loader.create_instance(
                &vk::InstanceCreateInfo::default().application_info(&application),
                None,
            )?;
            let usable = |physical| {
                let families = instance.get_physical_device_queue_family_properties(physical);
                let family = families
                    .iter()
                    .position(|family| family.queue_flags.contains(vk::QueueFlags::GRAPHICS))?;
                Some((physical, family as u32, Features::supported(&instance, physical).ok()?))
            };
            let found = instance.enumerate_physical_devices()?.into_iter().find_map(usable);
            let (physical, family, features) = found.context("there is no Vulkan 1.3 device")?;

            // An engine would set its own features here too.
            let (mut core, mut vulkan_1_3) = Default::default();
            features.enable(&mut core, &mut vulkan_1_3);
            let queues = [vk::DeviceQueueCreateInfo::default()
                .queue_family_index(family)
                .queue_priorities(&[1.0])];
            let info =
                vk::DeviceCreateInfo::default().queue_create_infos(&queues).enabled_features(&core);
            let raw = instance.create_device(physical, &info.push_next(&mut vulkan_1_3), None)?;
            let allocator = Allocator::new(&AllocatorCreateDesc {
                instance: instance.clone(),
                device: raw.clone(),
                physical_device: physical,
                debug_settings: Default::default(),
                buffer_device_address: false,
                allocation_sizes: Default::default(),
            })?;

            let info = vk::CommandPoolCreateInfo::default().queue_family_index(family);
            let pool = raw.create_command_pool(
                &info.flags(vk::CommandPoolCreateFlags::RESET_COMMAND_BUFFER),
                None,
            )?;
            let info = vk::CommandBufferAllocateInfo::default()
                .command_pool(pool)
                .command_buffer_count(FRAMES_IN_FLIGHT as u32);
            let signaled = vk::FenceCreateInfo::default().flags(vk::FenceCreateFlags::SIGNALED);
            let with_fence = |commands| Ok((commands, raw.create_fence(&signaled, None)?));
            let frames = raw
                .allocate_command_buffers(&info)?
                .into_iter()
                .map(with_fence)
                .collect::<Result<_>>()?;
            let (queue, allocator) =
                (raw.get_device_queue(family, 0), ManuallyDrop::new(Arc::new(allocator.into())));
            Ok(Self {
                instance,
                physical,
                raw,
                features,
                allocator,
                queue,
                pool,
                frames,
                _loader: loader,
            })
        }
    }

    pub(crate) fn allocator(&self) -> Arc<Mutex<Allocator>> {
        Arc::clone(&self.allocator)
    }

    /// Waits for the frame that last used this one's command buffer, records it and submits it.
    pub(crate) fn frame(
        &self,
        number: usize,
        record: impl FnOnce(vk::CommandBuffer) -> Result<()>,
    ) -> Result<()> {
        let (commands, fence) = self.frames[number % FRAMES_IN_FLIGHT];
        // SAFETY: the fence says that the buffer is out of use, and there is one thread.
        unsafe {
            self.raw.wait_for_fences(&[fence], true, u64::MAX)?;
            self.raw.begin_command_buffer(commands, &Default::default())?;
            record(commands)?;
            self.raw.end_command_buffer(commands)?;
            self.raw.reset_fences(&[fence])?;
            Ok(self.raw.queue_submit(
                self.queue,
                &[vk::SubmitInfo::default().command_buffers(&[commands])],
                fence,
            )?)
        }
    }

    pub(crate) fn idle_on_drop(&self) -> Idle<'_> {
        Idle(self)
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        // SAFETY: the device is idle, and all that shared its allocator is gone.
        unsafe {
            ManuallyDrop::drop(&mut self.allocator);
            self.frames.iter().for_each(|&(_, fence)| self.raw.destroy_fence(fence, None));
            self.raw.destroy_command_pool(self.pool, None);
            self.raw.destroy_device(None);
            self.instance.destroy_instance(None);
        }
    }
}

/// Waits for all frames when it is dropped, on an early return too.
pub(crate) struct Idle<'a>(&'a Device);

impl Drop for Idle<'_> {
    fn drop(&mut self) {
        // SAFETY: there is one thread. A lost device counts as idle.
        let _ = unsafe { self.0.raw.device_wait_idle() };
    }
}
