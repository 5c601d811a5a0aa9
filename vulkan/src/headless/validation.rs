//! Sets the validation layer up, and collects what it says.

use std::{
    ffi::{CStr, c_void},
    mem,
    sync::{Arc, Mutex, PoisonError},
};

use ash::vk::{
    self, DebugUtilsMessageSeverityFlagsEXT as Severity, DebugUtilsMessageTypeFlagsEXT as Kind,
};

use crate::error::{Error, Result};

pub(super) const LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";

/// How much of synchronization the installed layer can check.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Checks {
    /// Copies and descriptors, within one command buffer.
    #[default]
    Basic,
    /// Also the attachments of dynamic rendering, and hazards between submissions.
    Thorough,
}

impl Checks {
    pub(super) fn of(loader: &ash::Entry) -> Result<Self> {
        const FIRST_THOROUGH: u32 = vk::make_api_version(0, 1, 3, 290);
        // SAFETY: a query with no argument.
        let layers = unsafe { loader.enumerate_instance_layer_properties()? };
        let layer = layers.iter().find(|layer| layer.layer_name_as_c_str() == Ok(LAYER));
        let version = layer.ok_or(Error::NoValidationLayer)?.spec_version;
        Ok(if version >= FIRST_THOROUGH { Self::Thorough } else { Self::Basic })
    }

    /// The extensions to enable for them. The layer reads its switches without theirs, which older
    /// loaders refuse.
    pub(super) fn extensions(self) -> &'static [&'static CStr] {
        match self {
            Self::Basic => &[ash::ext::debug_utils::NAME, ash::ext::validation_features::NAME],
            Self::Thorough => &[ash::ext::debug_utils::NAME],
        }
    }

    /// The request for the basic checks.
    pub(super) fn features() -> vk::ValidationFeaturesEXT<'static> {
        vk::ValidationFeaturesEXT::default().enabled_validation_features(&[
            vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION,
        ])
    }

    /// The request for the thorough ones.
    pub(super) fn switches() -> [vk::LayerSettingEXT<'static>; 3] {
        static ON: vk::Bool32 = vk::TRUE;
        [c"validate_sync", c"syncval_submit_time_validation", c"syncval_shader_accesses_heuristic"]
            .map(|name| vk::LayerSettingEXT {
                value_count: 1,
                p_values: (&raw const ON).cast(),
                ..vk::LayerSettingEXT::default()
                    .layer_name(LAYER)
                    .setting_name(name)
                    .ty(vk::LayerSettingTypeEXT::BOOL32)
            })
    }
}

#[derive(Clone, Default)]
pub(super) struct Messages(Arc<Mutex<Vec<String>>>);

impl Messages {
    /// The messenger points at these messages, so a clone must outlive its instance.
    pub(super) fn messenger_info(&self) -> vk::DebugUtilsMessengerCreateInfoEXT<'static> {
        vk::DebugUtilsMessengerCreateInfoEXT::default()
            .message_severity(Severity::WARNING | Severity::ERROR)
            .message_type(Kind::VALIDATION | Kind::PERFORMANCE)
            .pfn_user_callback(Some(collect))
            .user_data(Arc::as_ptr(&self.0).cast_mut().cast())
    }

    /// Fails with all that has been said since the last call.
    pub(super) fn check(&self) -> Result<()> {
        let messages = mem::take(&mut *self.0.lock().unwrap_or_else(PoisonError::into_inner));
        if messages.is_empty() { Ok(()) } else { Err(Error::Validation(messages)) }
    }
}

unsafe extern "system" fn collect(
    _: Severity,
    _: Kind,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    messages: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer passes valid data, and the pointer that `messenger_info` gave it.
    let (text, messages) =
        unsafe { ((*data).message_as_c_str(), &*messages.cast::<Mutex<Vec<String>>>()) };
    let text = text.unwrap_or_default().to_string_lossy().into_owned();
    messages.lock().unwrap_or_else(PoisonError::into_inner).push(text);
    vk::FALSE
}
