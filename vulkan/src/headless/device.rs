//! An instance and a device of our own.

use ash::{ext::debug_utils, vk};

use super::validation::{self, Checks, Messages};
use crate::{
    Features,
    error::{Error, Result},
};

pub(super) struct Instance {
    pub(super) raw: ash::Instance,
    messenger: Option<(debug_utils::Instance, vk::DebugUtilsMessengerEXT)>,
    pub(super) messages: Messages,
    _loader: ash::Entry,
}

impl Instance {
    fn new(validate: bool) -> Result<Self> {
        // SAFETY: the system's Vulkan loader is trusted to be one, and stays loaded with `Self`.
        let loader = unsafe { ash::Entry::load() }
            .map_err(|_| Error::NoDriver("the Vulkan loader is missing".into()))?;
        let messages = Messages::default();
        let application =
            vk::ApplicationInfo::default().engine_name(c"throng").api_version(vk::API_VERSION_1_3);
        let mut info = vk::InstanceCreateInfo::default().application_info(&application);

        let layers = [validation::LAYER.as_ptr()];
        let checks = validate.then(|| Checks::of(&loader)).transpose()?.unwrap_or_default();
        let extensions = Vec::from_iter(checks.extensions().iter().map(|name| name.as_ptr()));
        let (switches, mut features) = (Checks::switches(), Checks::features());
        let mut settings = vk::LayerSettingsCreateInfoEXT::default().settings(&switches);
        // This messenger hears the instance's own creation and destruction.
        let mut first_messenger = messages.messenger_info();
        if validate {
            info = info.enabled_layer_names(&layers).enabled_extension_names(&extensions);
            info = match checks {
                Checks::Basic => info.push_next(&mut features),
                Checks::Thorough => info.push_next(&mut settings),
            }
            .push_next(&mut first_messenger);
        }
        // SAFETY: all that `info` points at outlives the call.
        let raw =
            unsafe { loader.create_instance(&info, None) }.map_err(|result| match result {
                vk::Result::ERROR_LAYER_NOT_PRESENT => Error::NoValidationLayer,
                vk::Result::ERROR_INCOMPATIBLE_DRIVER => {
                    Error::NoDriver("none is installed".into())
                }
                other => other.into(),
            })?;
        let utils = validate.then(|| debug_utils::Instance::new(&loader, &raw));
        let mut instance = Self { raw, messenger: None, messages, _loader: loader };
        if let Some(utils) = utils {
            let info = instance.messages.messenger_info();
            // SAFETY: the extension is enabled, and `drop` ends the messenger before the messages.
            let messenger = unsafe { utils.create_debug_utils_messenger(&info, None)? };
            instance.messenger = Some((utils, messenger));
        }
        Ok(instance)
    }

    /// The usable device that is likely to be the fastest.
    fn best_adapter(&self) -> Result<Adapter> {
        use vk::PhysicalDeviceType as Kind;
        // SAFETY: a query on a live instance. A loader whose drivers find no device fails it.
        let devices = unsafe { self.raw.enumerate_physical_devices() }.unwrap_or_default();
        let speed = |adapter: &Adapter| {
            [Kind::VIRTUAL_GPU, Kind::INTEGRATED_GPU, Kind::DISCRETE_GPU]
                .iter()
                .position(|&kind| kind == adapter.kind)
        };
        let best = devices.iter().rev().filter_map(|&raw| self.adapter(raw)).max_by_key(speed);
        let why =
            if devices.is_empty() { "none is installed" } else { "those installed are older" };
        best.ok_or_else(|| Error::NoDriver(why.into()))
    }

    fn adapter(&self, raw: vk::PhysicalDevice) -> Option<Adapter> {
        // SAFETY: queries on a device of this instance.
        let (features, properties, families) = unsafe {
            (
                Features::supported(&self.raw, raw).ok()?,
                self.raw.get_physical_device_properties(raw),
                self.raw.get_physical_device_queue_family_properties(raw),
            )
        };
        let draws = |family: &vk::QueueFamilyProperties| {
            family.queue_flags.contains(vk::QueueFlags::GRAPHICS)
        };
        Some(Adapter {
            raw,
            name: properties.device_name_as_c_str().ok()?.to_string_lossy().into_owned(),
            kind: properties.device_type,
            queue_family: families.iter().position(draws)? as u32,
            features,
        })
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: the device that owns this instance has been destroyed.
        unsafe {
            if let Some((utils, messenger)) = &self.messenger {
                utils.destroy_debug_utils_messenger(*messenger, None);
            }
            self.raw.destroy_instance(None);
        }
    }
}

pub(super) struct Adapter {
    pub(super) raw: vk::PhysicalDevice,
    pub(super) name: String,
    kind: vk::PhysicalDeviceType,
    pub(super) queue_family: u32,
    features: Features,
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
        let adapter = instance.best_adapter()?;
        let (mut core, mut vulkan_1_3) = Default::default();
        adapter.features.intersection(wanted).enable(&mut core, &mut vulkan_1_3);
        let queues = [vk::DeviceQueueCreateInfo::default()
            .queue_family_index(adapter.queue_family)
            .queue_priorities(&[1.0])];
        let info = vk::DeviceCreateInfo::default()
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
