//! What the renderer asks of a device.

use ash::vk;

use crate::error::{Error, Result};

/// The optional device features that the renderer may use. They save draw calls, and change no
/// picture. The default is none.
///
/// Vulkan 1.3's `dynamicRendering` and `synchronization2` are always needed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Features {
    /// `dualSrcBlend`: Live2D's three ordinary blend modes share one pipeline.
    pub dual_source_blend: bool,
    /// `multiDrawIndirect` and `drawIndirectFirstInstance`: many draw records take one call.
    pub multi_draw: bool,
}

impl Features {
    /// Every optional feature, of which a later version may have more.
    pub const ALL: Self = Self { dual_source_blend: true, multi_draw: true };

    /// Those that a device has.
    ///
    /// # Errors
    /// If the device cannot run the renderer at all.
    ///
    /// # Safety
    /// `physical_device` must come from `instance`.
    #[expect(unsafe_code)]
    pub unsafe fn supported(
        instance: &ash::Instance,
        physical_device: vk::PhysicalDevice,
    ) -> Result<Self> {
        // SAFETY: the caller vouches for the handle.
        let (properties, features) = unsafe {
            (
                instance.get_physical_device_properties(physical_device),
                instance.get_physical_device_features(physical_device),
            )
        };
        // Every 1.3 device has the required features.
        if properties.api_version < vk::API_VERSION_1_3 {
            return Err(Error::Unsupported("Vulkan 1.3".into()));
        }
        Ok(Self {
            dual_source_blend: features.dual_src_blend == vk::TRUE,
            multi_draw: features.multi_draw_indirect == vk::TRUE
                && features.draw_indirect_first_instance == vk::TRUE,
        })
    }

    /// Those in both sets.
    pub(crate) fn intersection(self, other: Self) -> Self {
        Self {
            dual_source_blend: self.dual_source_blend && other.dual_source_blend,
            multi_draw: self.multi_draw && other.multi_draw,
        }
    }

    /// Switches these and the required features on, in the structures that the host creates its
    /// device with. Nothing is switched off.
    pub fn enable(
        self,
        core: &mut vk::PhysicalDeviceFeatures,
        vulkan_1_3: &mut vk::PhysicalDeviceVulkan13Features<'_>,
    ) {
        vulkan_1_3.dynamic_rendering = vk::TRUE;
        vulkan_1_3.synchronization2 = vk::TRUE;
        core.dual_src_blend |= vk::Bool32::from(self.dual_source_blend);
        core.multi_draw_indirect |= vk::Bool32::from(self.multi_draw);
        core.draw_indirect_first_instance |= vk::Bool32::from(self.multi_draw);
    }
}
