//! Picks a device, and opens it.

use ash::{khr::portability_subset, vk};

use super::instance::{Instance, lists};
use crate::{
    Features,
    error::{Error, Result},
};

pub(super) struct Adapter {
    pub(super) raw: vk::PhysicalDevice,
    pub(super) name: String,
    kind: vk::PhysicalDeviceType,
    pub(super) queue_family: u32,
    features: Features,
}

impl Adapter {
    /// The usable device that is likely to be the fastest.
    fn best(instance: &ash::Instance) -> Result<Self> {
        use vk::PhysicalDeviceType as Kind;
        // SAFETY: a query on a live instance. A loader whose drivers find no device fails it.
        let devices = unsafe { instance.enumerate_physical_devices() }.unwrap_or_default();
        let speed = |adapter: &Self| {
            [Kind::VIRTUAL_GPU, Kind::INTEGRATED_GPU, Kind::DISCRETE_GPU]
                .iter()
                .position(|&kind| kind == adapter.kind)
        };
        let best =
            devices.iter().rev().filter_map(|&raw| Self::new(instance, raw)).max_by_key(speed);
        let why =
            if devices.is_empty() { "none is installed" } else { "those installed are older" };
        best.ok_or_else(|| Error::NoDriver(why.into()))
    }

    fn new(instance: &ash::Instance, raw: vk::PhysicalDevice) -> Option<Self> {
        // SAFETY: queries on a device of this instance.
        let (features, properties, families) = unsafe {
            (
                Features::supported(instance, raw).ok()?,
                instance.get_physical_device_properties(raw),
                instance.get_physical_device_queue_family_properties(raw),
            )
        };
        let draws = |family: &vk::QueueFamilyProperties| {
            family.queue_flags.contains(vk::QueueFlags::GRAPHICS)
        };
        Some(Self {
            raw,
            name: properties.device_name_as_c_str().ok()?.to_string_lossy().into_owned(),
            kind: properties.device_type,
            queue_family: families.iter().position(draws)? as u32,
            features,
        })
    }
}

pub(super) struct Device {
    pub(super) raw: ash::Device,
    pub(super) queue: vk::Queue,
    pub(super) adapter: Adapter,
    pub(super) instance: Instance,
}

impl Device {
    /// Enables those of the `wanted` features that the device has.
    pub(super) fn new(validate: bool, wanted: Features) -> Result<Self> {
        let instance = Instance::new(validate)?;
        let adapter = Adapter::best(&instance.raw)?;
        let (mut core, mut vulkan_1_3) = Default::default();
        adapter.features.intersection(wanted).enable(&mut core, &mut vulkan_1_3);
        let queues = [vk::DeviceQueueCreateInfo::default()
            .queue_family_index(adapter.queue_family)
            .queue_priorities(&[1.0])];
        // SAFETY: a query on a device of this instance.
        let offered = unsafe { instance.raw.enumerate_device_extension_properties(adapter.raw)? };
        // A device that has it demands it. The renderer uses nothing that such a device may lack.
        let subset =
            lists(&offered, portability_subset::NAME).then_some(portability_subset::NAME.as_ptr());
        let info = vk::DeviceCreateInfo::default()
            .enabled_extension_names(subset.as_slice())
            .queue_create_infos(&queues)
            .enabled_features(&core)
            .push_next(&mut vulkan_1_3);
        // SAFETY: the device has these features and this queue.
        let (queue, raw) = unsafe {
            let raw = instance.raw.create_device(adapter.raw, &info, None)?;
            (raw.get_device_queue(adapter.queue_family, 0), raw)
        };
        Ok(Self { raw, queue, adapter, instance })
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        // SAFETY: `Headless` has waited for the device, and dropped all that was made on it.
        unsafe { self.raw.destroy_device(None) }
    }
}
