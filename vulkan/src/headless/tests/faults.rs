//! Draws on a device whose calls start to fail, from each one on in turn.

use std::{
    cell::{Cell, RefCell},
    ffi::{CStr, c_void},
};

use ash::vk;
use throng_core::{live2d, vrm};

use crate::{
    Camera, Content, Error,
    headless::{Headless, Settings, device::Device},
};

thread_local! {
    static REAL: RefCell<Option<ash::Device>> = const { RefCell::new(None) };
    /// How many more calls succeed, and what all later ones return.
    static FAULT: Cell<(usize, vk::Result)> = const { Cell::new((usize::MAX, vk::Result::SUCCESS)) };
}

/// Declares the calls that may fail. Each passes on to the real device until the fault is due.
macro_rules! fallible {
    ($($symbol:literal $name:ident($($argument:ident: $kind:ty),*);)*) => {
        $(unsafe extern "system" fn $name($($argument: $kind),*) -> vk::Result {
            let (left, fault) = FAULT.get();
            let Some(left) = left.checked_sub(1) else { return fault };
            FAULT.set((left, fault));
            let real = REAL.with_borrow(|real| real.as_ref().unwrap().fp_v1_0().$name);
            // SAFETY: these are the caller's own arguments, with their pointer types back.
            unsafe { real($(std::mem::transmute_copy(&$argument)),*) }
        })*

        fn stand_in(symbol: &CStr) -> Option<*const c_void> {
            [$(($symbol, $name as *const c_void)),*].into_iter().find(|&(name, _)| name == symbol).map(|(_, call)| call)
        }
    };
}

type Pointer = *const c_void;

fallible! {
    c"vkAllocateMemory" allocate_memory(a: vk::Device, b: Pointer, c: Pointer, d: Pointer);
    c"vkAllocateDescriptorSets" allocate_descriptor_sets(a: vk::Device, b: Pointer, c: Pointer);
    c"vkBindBufferMemory" bind_buffer_memory(a: vk::Device, b: vk::Buffer, c: vk::DeviceMemory, d: u64);
    c"vkBindImageMemory" bind_image_memory(a: vk::Device, b: vk::Image, c: vk::DeviceMemory, d: u64);
    c"vkCreateBuffer" create_buffer(a: vk::Device, b: Pointer, c: Pointer, d: Pointer);
    c"vkCreateDescriptorPool" create_descriptor_pool(a: vk::Device, b: Pointer, c: Pointer, d: Pointer);
    c"vkCreateImage" create_image(a: vk::Device, b: Pointer, c: Pointer, d: Pointer);
    c"vkCreateImageView" create_image_view(a: vk::Device, b: Pointer, c: Pointer, d: Pointer);
    c"vkCreateSampler" create_sampler(a: vk::Device, b: Pointer, c: Pointer, d: Pointer);
    c"vkCreateShaderModule" create_shader_module(a: vk::Device, b: Pointer, c: Pointer, d: Pointer);
    c"vkQueueSubmit" queue_submit(a: vk::Queue, b: u32, c: Pointer, d: vk::Fence);
}

fn fallible_host() -> Headless {
    let mut settings = Settings::new([32, 32]);
    (settings.renderer.simplify_meshes, settings.renderer.max_texture_side) = (false, 16);
    let mut device = Device::new(true, settings.renderer.features).unwrap();
    let (instance, handle) = (&device.instance.raw, device.raw.handle());
    // SAFETY: each function is the device's own, or has the same signature.
    let fallible = unsafe {
        let real = |symbol: &CStr| instance.get_device_proc_addr(handle, symbol.as_ptr());
        let pointer = |symbol: &CStr| real(symbol).map_or(std::ptr::null(), |call| call as Pointer);
        ash::Device::load_with(|symbol| stand_in(symbol).unwrap_or_else(|| pointer(symbol)), handle)
    };
    REAL.set(Some(std::mem::replace(&mut device.raw, fallible)));
    Headless::on(device, &settings).unwrap()
}

#[test]
fn a_failure_of_any_call_is_an_error_of_its_kind_and_leaks_nothing() {
    let (solid, flat) = super::models();
    let mut crowds = (vrm::Crowd::new(), live2d::Crowd::new());
    crowds.0.spawn(&solid, vrm::Placement::IDENTITY).unwrap();
    let fading = crowds.1.spawn(&flat, live2d::Placement::IDENTITY).unwrap();
    crowds.1.avatar_mut(fading).unwrap().set_opacity(0.5).unwrap();
    let contents = [Content::Vrm(&crowds.0), Content::Live2d(&crowds.1)];

    let mut host = fallible_host();
    let (empty, view) =
        (host.renderer.allocated_bytes(), host.view(Camera::flat([0.0, 0.5], [2.5; 2])));
    let mut pictures = Vec::new();
    for fault in [vk::Result::ERROR_OUT_OF_HOST_MEMORY, vk::Result::ERROR_DEVICE_LOST] {
        for successes in 0.. {
            FAULT.set((successes, fault));
            let drawn = host.draw([0.0; 4], &contents, &[view]);
            FAULT.set((usize::MAX, fault));
            // The device is sound in truth, and the models whose upload it lost are about to go.
            host.is_lost = false;
            [solid.id(), flat.id()].into_iter().for_each(|id| host.unload(id));
            match drawn {
                Ok(stats) if stats.avatars == 2 => {
                    assert!(successes > 50);
                    pictures.push(host.pixels().unwrap().to_vec());
                }
                Err(Error::OutOfMemory) => assert_eq!(fault, vk::Result::ERROR_OUT_OF_HOST_MEMORY),
                Err(Error::DeviceLost) => assert_eq!(fault, vk::Result::ERROR_DEVICE_LOST),
                ref other => panic!("after {successes} calls: {other:?}"),
            }
            host.trim().unwrap();
            assert_eq!(host.renderer.allocated_bytes(), empty);
            if drawn.is_ok() {
                break;
            }
        }
    }
    assert!(pictures[0] == pictures[1] && pictures[0].iter().any(|&byte| byte != 0));
    host.close().unwrap();
}
