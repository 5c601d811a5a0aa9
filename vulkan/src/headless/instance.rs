//! An instance of our own, with or without validation.

use std::ffi::CStr;

use ash::{ext::debug_utils, khr::portability_enumeration, vk};

use super::validation::{self, Checks, Messages};
use crate::error::{Error, Result};

pub(super) struct Instance {
    pub(super) raw: ash::Instance,
    messenger: Option<(debug_utils::Instance, vk::DebugUtilsMessengerEXT)>,
    pub(super) messages: Messages,
    _loader: ash::Entry,
}

impl Instance {
    pub(super) fn new(validate: bool) -> Result<Self> {
        // SAFETY: the system's Vulkan loader is trusted to be one, and stays loaded with `Self`.
        let loader = unsafe { ash::Entry::load() }
            .map_err(|_| Error::NoDriver("the Vulkan loader is missing".into()))?;
        let messages = Messages::default();
        let application =
            vk::ApplicationInfo::default().engine_name(c"throng").api_version(vk::API_VERSION_1_3);
        let mut info = vk::InstanceCreateInfo::default().application_info(&application);

        let mut extensions = Vec::new();
        // SAFETY: a query with no argument.
        let offered = unsafe { loader.enumerate_instance_extension_properties(None)? };
        // Without it, the loader hides drivers that are layered on another API, such as MoltenVK.
        if lists(&offered, portability_enumeration::NAME) {
            extensions.push(portability_enumeration::NAME.as_ptr());
            info = info.flags(vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR);
        }

        let layers = [validation::LAYER.as_ptr()];
        let checks = validate.then(|| Checks::of(&loader)).transpose()?.unwrap_or_default();
        let (switches, mut features) = (Checks::switches(), Checks::features());
        let mut settings = vk::LayerSettingsCreateInfoEXT::default().settings(&switches);
        // This messenger hears the instance's own creation and destruction.
        let mut first_messenger = messages.messenger_info();
        if validate {
            extensions.extend(checks.extensions().iter().map(|name| name.as_ptr()));
            info = info.enabled_layer_names(&layers);
            info = match checks {
                Checks::Basic => info.push_next(&mut features),
                Checks::Thorough => info.push_next(&mut settings),
            }
            .push_next(&mut first_messenger);
        }
        let info = info.enabled_extension_names(&extensions);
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

pub(super) fn lists(extensions: &[vk::ExtensionProperties], name: &CStr) -> bool {
    extensions.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name))
}
