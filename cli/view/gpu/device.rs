//! A device that can present to the window.

use std::{
    mem::ManuallyDrop,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use anyhow::{Context, Result};
use throng_vulkan::{
    Error, Features,
    ash::{
        self,
        khr::{portability_subset, swapchain},
        vk,
    },
    gpu_allocator::vulkan::{Allocator, AllocatorCreateDesc},
};

use super::instance::{Instance, if_offered};

/// Every device has one of these.
const DEPTH_FORMATS: [vk::Format; 2] = [vk::Format::D32_SFLOAT, vk::Format::X8_D24_UNORM_PACK32];
const COLOR_FORMATS: [vk::Format; 2] = [vk::Format::B8G8R8A8_SRGB, vk::Format::R8G8B8A8_SRGB];

/// A physical device, and how we would use it.
pub(super) struct Adapter {
    pub(super) raw: vk::PhysicalDevice,
    kind: vk::PhysicalDeviceType,
    pub(super) features: Features,
    pub(super) queue_family: u32,
    pub(super) color: vk::SurfaceFormatKHR,
    pub(super) depth: vk::Format,
}

impl Adapter {
    pub(super) fn is_software(&self) -> bool {
        self.kind == vk::PhysicalDeviceType::CPU
    }

    fn best(instance: &Instance) -> Result<Self, Error> {
        use vk::PhysicalDeviceType as Kind;
        // SAFETY: a query on a live instance. A loader whose drivers find no device fails it.
        let all = unsafe { instance.raw.enumerate_physical_devices() }.unwrap_or_default();
        let slow_to_fast = [Kind::VIRTUAL_GPU, Kind::INTEGRATED_GPU, Kind::DISCRETE_GPU];
        let usable = all.into_iter().rev().filter_map(|raw| Self::if_usable(instance, raw));
        usable
            .max_by_key(|adapter| slow_to_fast.iter().position(|&kind| kind == adapter.kind))
            .ok_or_else(|| Error::NoDriver("none can draw on this display".into()))
    }

    fn if_usable(
        Instance { raw: instance, surfaces, surface, .. }: &Instance,
        raw: vk::PhysicalDevice,
    ) -> Option<Self> {
        // SAFETY: queries on a device and a surface of this instance.
        unsafe {
            let features = Features::supported(instance, raw).ok()?;
            let families = instance.get_physical_device_queue_family_properties(raw);
            let (queue_family, _) = (0..).zip(families).find(|(index, family)| {
                family.queue_flags.contains(vk::QueueFlags::GRAPHICS)
                    && surfaces.get_physical_device_surface_support(raw, *index, *surface)
                        == Ok(true)
            })?;
            let colors = surfaces.get_physical_device_surface_formats(raw, *surface).ok()?;
            let color = colors.into_iter().find(|color| {
                COLOR_FORMATS.contains(&color.format)
                    && color.color_space == vk::ColorSpaceKHR::SRGB_NONLINEAR
            })?;
            let depth = DEPTH_FORMATS.into_iter().find(|&format| {
                let uses = instance.get_physical_device_format_properties(raw, format);
                uses.optimal_tiling_features
                    .contains(vk::FormatFeatureFlags::DEPTH_STENCIL_ATTACHMENT)
            })?;
            let kind = instance.get_physical_device_properties(raw).device_type;
            Some(Self { raw, kind, features, queue_family, color, depth })
        }
    }
}

/// All that is made on it holds it in an `Arc`, and so goes before it.
pub(super) struct Device {
    pub(super) raw: ash::Device,
    pub(super) swapchains: swapchain::Device,
    queue: Mutex<vk::Queue>,
    pub(super) allocator: ManuallyDrop<Arc<Mutex<Allocator>>>,
    pub(super) adapter: Adapter,
    pub(super) instance: Instance,
}

impl Device {
    pub(super) fn new(instance: Instance) -> Result<Self> {
        let adapter = Adapter::best(&instance)?;
        let (mut core, mut vulkan_1_3) = Default::default();
        adapter.features.enable(&mut core, &mut vulkan_1_3);
        let queue = vk::DeviceQueueCreateInfo::default().queue_family_index(adapter.queue_family);
        let (queues, mut extensions) =
            ([queue.queue_priorities(&[1.0])], vec![swapchain::NAME.as_ptr()]);
        // SAFETY: a query on a device of this instance.
        let offered = unsafe { instance.raw.enumerate_device_extension_properties(adapter.raw)? };
        // A device that has it demands it.
        extensions.extend(if_offered(&offered, portability_subset::NAME));
        let info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(&extensions)
            .enabled_features(&core)
            .push_next(&mut vulkan_1_3);
        // SAFETY: the device has these features and this queue.
        let raw = unsafe { instance.raw.create_device(adapter.raw, &info, None) }
            .context("the Vulkan device cannot be opened")?;
        let allocator = Allocator::new(&AllocatorCreateDesc {
            instance: instance.raw.clone(),
            device: raw.clone(),
            physical_device: adapter.raw,
            debug_settings: Default::default(),
            buffer_device_address: false,
            allocation_sizes: Default::default(),
        });
        // SAFETY: nothing has been made on the device.
        let allocator = allocator.inspect_err(|_| unsafe { raw.destroy_device(None) })?;
        Ok(Self {
            swapchains: swapchain::Device::new(&instance.raw, &raw),
            // SAFETY: it was made with this queue.
            queue: unsafe { raw.get_device_queue(adapter.queue_family, 0) }.into(),
            allocator: ManuallyDrop::new(Arc::new(allocator.into())),
            raw,
            adapter,
            instance,
        })
    }

    pub(super) fn queue(&self) -> MutexGuard<'_, vk::Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A lost device counts as idle, and the next frame reports it.
    pub(super) fn wait_until_idle(&self) {
        // SAFETY: the queue is locked.
        let _ = unsafe { self.raw.queue_wait_idle(*self.queue()) };
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        // SAFETY: all that was made on the device, or shared its allocator, is gone.
        unsafe {
            ManuallyDrop::drop(&mut self.allocator);
            self.raw.destroy_device(None);
        }
    }
}
