//! The Vulkan instance, the window's surface, and what the validation layer says.

use std::{
    ffi::{CStr, c_char, c_void},
    mem,
    sync::{Arc, Mutex, PoisonError},
};

use anyhow::{Context, Result};
use throng_vulkan::{
    Error,
    ash::{
        self,
        ext::{debug_utils, validation_features},
        khr::{portability_enumeration, surface},
        vk::{
            self, DebugUtilsMessageSeverityFlagsEXT as Severity,
            DebugUtilsMessageTypeFlagsEXT as Kind,
        },
    },
};
use winit::{
    raw_window_handle::{HasDisplayHandle, HasWindowHandle},
    window::Window,
};

/// The layer's callback has no other way to reach us, and a process has one viewer.
static MESSAGES: Mutex<Vec<String>> = Mutex::new(Vec::new());

pub(super) struct Instance {
    pub(super) raw: ash::Instance,
    pub(super) surfaces: surface::Instance,
    pub(super) surface: vk::SurfaceKHR,
    messenger: Option<(debug_utils::Instance, vk::DebugUtilsMessengerEXT)>,
    _window: Arc<Window>,
    _loader: ash::Entry,
}

impl Instance {
    pub(super) fn new(window: Arc<Window>, validate: bool) -> Result<Self> {
        // SAFETY: the system's Vulkan loader is trusted to be one, and stays loaded with `Self`.
        let loader = unsafe { ash::Entry::load() }
            .map_err(|_| Error::NoDriver("the Vulkan loader is missing".into()))?;
        let (display, handle) =
            (window.display_handle()?.as_raw(), window.window_handle()?.as_raw());
        let mut extensions = ash_window::enumerate_required_extensions(display)?.to_vec();
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
        let mut info = vk::InstanceCreateInfo::default().application_info(&application);
        // SAFETY: a query with no argument.
        let offered = unsafe { loader.enumerate_instance_extension_properties(None)? };
        // Without it, the loader hides drivers that are layered on another API, such as MoltenVK.
        if let Some(name) = if_offered(&offered, portability_enumeration::NAME) {
            extensions.push(name);
            info = info.flags(vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR);
        }

        let layers = [c"VK_LAYER_KHRONOS_validation".as_ptr()];
        let mut checks = vk::ValidationFeaturesEXT::default().enabled_validation_features(&[
            vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION,
        ]);
        if validate {
            extensions.extend([debug_utils::NAME.as_ptr(), validation_features::NAME.as_ptr()]);
            info = info.enabled_layer_names(&layers).push_next(&mut checks);
        }
        // SAFETY: all that the info points at outlives the call.
        let made =
            unsafe { loader.create_instance(&info.enabled_extension_names(&extensions), None) };
        let raw = made.map_err(|result| match result {
            vk::Result::ERROR_LAYER_NOT_PRESENT => Error::NoValidationLayer,
            vk::Result::ERROR_INCOMPATIBLE_DRIVER | vk::Result::ERROR_EXTENSION_NOT_PRESENT => {
                Error::NoDriver("none that draws in a window is installed".into())
            }
            other => other.into(),
        })?;

        let mut this = Self {
            surfaces: surface::Instance::new(&loader, &raw),
            surface: vk::SurfaceKHR::null(),
            messenger: None,
            raw,
            _window: window,
            _loader: loader.clone(),
        };
        if validate {
            let utils = debug_utils::Instance::new(&loader, &this.raw);
            let info = vk::DebugUtilsMessengerCreateInfoEXT::default()
                .message_severity(Severity::WARNING | Severity::ERROR)
                .message_type(Kind::VALIDATION | Kind::PERFORMANCE)
                .pfn_user_callback(Some(keep_message));
            // SAFETY: the extension is enabled.
            let messenger = unsafe { utils.create_debug_utils_messenger(&info, None)? };
            this.messenger = Some((utils, messenger));
        }
        // SAFETY: the extensions are enabled, and `Self` keeps the window for as long as the surface.
        this.surface =
            unsafe { ash_window::create_surface(&loader, &this.raw, display, handle, None) }
                .context("Vulkan cannot draw in the window")?;
        Ok(this)
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: the device that owns this instance has been destroyed, and its swapchain before it.
        unsafe {
            self.surfaces.destroy_surface(self.surface, None);
            if let Some((utils, messenger)) = &self.messenger {
                utils.destroy_debug_utils_messenger(*messenger, None);
            }
            self.raw.destroy_instance(None);
        }
    }
}

pub(super) fn if_offered(
    offered: &[vk::ExtensionProperties],
    name: &'static CStr,
) -> Option<*const c_char> {
    offered.iter().any(|each| each.extension_name_as_c_str() == Ok(name)).then_some(name.as_ptr())
}

/// Fails with all that the layer has said since the last call.
pub(crate) fn check_validation() -> Result<(), Error> {
    let messages = mem::take(&mut *MESSAGES.lock().unwrap_or_else(PoisonError::into_inner));
    if messages.is_empty() { Ok(()) } else { Err(Error::Validation(messages)) }
}

unsafe extern "system" fn keep_message(
    _: Severity,
    _: Kind,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    _: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer passes valid data.
    let text = unsafe { (*data).message_as_c_str() }.unwrap_or_default().to_string_lossy();
    // A window may change its size at any time between the query and the swapchain that follows it.
    if !text.contains("VUID-VkSwapchainCreateInfoKHR-imageExtent-01274")
        && !text.contains("VUID-VkSwapchainCreateInfoKHR-pNext-07781")
    {
        MESSAGES.lock().unwrap_or_else(PoisonError::into_inner).push(text.into_owned());
    }
    vk::FALSE
}
