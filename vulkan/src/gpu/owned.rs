//! A Vulkan object that is destroyed on drop.

use std::sync::Arc;

use ash::vk;

use super::Gpu;

pub(crate) trait Destroy: Copy {
    /// # Safety
    /// The object must be of this device, and out of use.
    unsafe fn destroy(self, device: &ash::Device);
}

macro_rules! destroyed_by {
    ($($kind:ident: $method:ident,)*) => {$(
        impl Destroy for vk::$kind {
            unsafe fn destroy(self, device: &ash::Device) {
                // SAFETY: passed on to the caller.
                unsafe { device.$method(self, None) }
            }
        }
    )*};
}

destroyed_by! {
    Buffer: destroy_buffer,
    CommandPool: destroy_command_pool,
    DescriptorPool: destroy_descriptor_pool,
    DescriptorSetLayout: destroy_descriptor_set_layout,
    Fence: destroy_fence,
    Image: destroy_image,
    ImageView: destroy_image_view,
    Pipeline: destroy_pipeline,
    PipelineLayout: destroy_pipeline_layout,
    Sampler: destroy_sampler,
    ShaderModule: destroy_shader_module,
}

pub(crate) struct Owned<T: Destroy> {
    pub(super) gpu: Arc<Gpu>,
    raw: T,
}

impl<T: Destroy> Owned<T> {
    /// # Safety
    /// `raw` must be of `gpu`'s device, and have no other owner.
    pub(crate) unsafe fn new(gpu: &Arc<Gpu>, raw: T) -> Self {
        Self { gpu: gpu.clone(), raw }
    }

    pub(crate) fn raw(&self) -> T {
        self.raw
    }
}

impl<T: Destroy> Drop for Owned<T> {
    fn drop(&mut self) {
        // SAFETY: we are its only owner, and owners outlive the commands that use them.
        unsafe { self.raw.destroy(&self.gpu.device) }
    }
}
