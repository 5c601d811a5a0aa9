//! The host's Vulkan handles.
#![expect(non_camel_case_types, reason = "the handles have the names that vulkan.h gives them")]

use std::{
    ffi::{CStr, c_char, c_void},
    ptr,
};

use throng_vulkan::{
    Features,
    ash::{self, vk, vk::Handle},
};

use crate::boundary::prelude::*;

/// What a `VkInstance` points to. So the host passes its handles as they are, and this header needs
/// no `vulkan.h`.
pub struct VkInstance_T;
/// What a `VkPhysicalDevice` points to.
pub struct VkPhysicalDevice_T;
/// What a `VkDevice` points to.
pub struct VkDevice_T;
/// What a `VkCommandBuffer` points to.
pub struct VkCommandBuffer_T;

/// A `PFN_vkVoidFunction`.
pub type ThrongVulkanFunction = Option<unsafe extern "system" fn()>;

/// The host's `vkGetInstanceProcAddr`, through which the renderer finds every Vulkan function.
pub type ThrongVulkanLoader = Option<
    unsafe extern "system" fn(
        instance: *mut VkInstance_T,
        name: *const c_char,
    ) -> ThrongVulkanFunction,
>;

/// A set of optional device features. They save draw calls, and change no picture.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default)]
pub struct ThrongFeatures(u32);

impl ThrongFeatures {
    /// `dualSrcBlend`.
    pub const DUAL_SOURCE_BLEND: Self = Self(1);
    /// `multiDrawIndirect` and `drawIndirectFirstInstance`.
    pub const MULTI_DRAW: Self = Self(2);
}

impl ThrongFeatures {
    pub(super) fn checked(self) -> Result<Features> {
        if self.0 & !(Self::DUAL_SOURCE_BLEND.0 | Self::MULTI_DRAW.0) != 0 {
            return Err(Failure::unknown(self));
        }
        let mut features = Features::default();
        features.dual_source_blend = self.0 & Self::DUAL_SOURCE_BLEND.0 != 0;
        features.multi_draw = self.0 & Self::MULTI_DRAW.0 != 0;
        Ok(features)
    }
}

pub(super) fn handle<T, H: Handle>(pointer: *mut T, what: &str) -> Result<H> {
    if pointer.is_null() {
        return Err(Failure::new(ThrongStatus::INVALID_HANDLE, format_args!("the {what} is null")));
    }
    Ok(H::from_raw(pointer.expose_provenance() as u64))
}

/// ash ends the process when a function that it did not find is called, so ask first.
fn require(function: ThrongVulkanFunction, name: &CStr) -> Result {
    let lacking = format_args!("there is no {name:?}: the renderer needs Vulkan 1.3");
    function.map(drop).ok_or_else(|| Failure::new(ThrongStatus::UNSUPPORTED, lacking))
}

/// # Safety
/// Unless one is null, `loader` is a `vkGetInstanceProcAddr` that knows `instance`.
pub(super) unsafe fn load_instance(
    loader: ThrongVulkanLoader,
    instance: *mut VkInstance_T,
) -> Result<ash::Instance> {
    let loader = loader.ok_or_else(|| Failure::invalid("the loader is null"))?;
    let raw = handle(instance, "VkInstance")?;
    // SAFETY: passed on to the caller.
    unsafe {
        let find = |name: &CStr| loader(instance, name.as_ptr());
        require(find(c"vkGetDeviceProcAddr"), c"vkGetDeviceProcAddr")?;
        Ok(ash::Instance::load_with(
            |name| find(name).map_or(ptr::null(), |it| it as *const c_void),
            raw,
        ))
    }
}

/// # Safety
/// Unless it is null, `device` comes from `instance`.
pub(super) unsafe fn load_device(
    instance: &ash::Instance,
    device: *mut VkDevice_T,
) -> Result<ash::Device> {
    let (raw, newest): (vk::Device, _) = (handle(device, "VkDevice")?, c"vkCmdBeginRendering");
    // SAFETY: passed on to the caller.
    unsafe {
        require(instance.get_device_proc_addr(raw, newest.as_ptr()), newest)?;
        Ok(ash::Device::load(instance.fp_v1_0(), raw))
    }
}

/// Gives the optional features that a physical device of `instance` has, or
/// `THRONG_STATUS_UNSUPPORTED` if it cannot run the renderer. The host makes its device with those
/// that it wants, and with `dynamicRendering` and `synchronization2`.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_vulkan_get_features(
    loader: ThrongVulkanLoader,
    instance: *mut VkInstance_T,
    physical_device: *mut VkPhysicalDevice_T,
    features: Out<ThrongFeatures>,
) -> ThrongStatus {
    features.answer(|| {
        let physical_device = handle(physical_device, "VkPhysicalDevice")?;
        // SAFETY: the header asks for handles that belong together.
        let has =
            unsafe { Features::supported(&load_instance(loader, instance)?, physical_device)? };
        let bit = |has: bool, feature: ThrongFeatures| u32::from(has) * feature.0;
        Ok(ThrongFeatures(
            bit(has.dual_source_blend, ThrongFeatures::DUAL_SOURCE_BLEND)
                | bit(has.multi_draw, ThrongFeatures::MULTI_DRAW),
        ))
    })
}
