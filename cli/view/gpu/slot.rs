//! All that one frame in flight has to itself.

use std::sync::Arc;

use anyhow::Result;
use throng_vulkan::ash::{self, vk};

use super::{
    device::Device,
    resources::{Buffer, Owned, semaphore},
};

pub(super) struct Slot {
    pub(super) commands: vk::CommandBuffer,
    /// Says that the swapchain's image may be drawn into.
    pub(super) acquired: Owned<vk::Semaphore>,
    shapes: Buffer,
    finished: Owned<vk::Fence>,
    pool: Owned<vk::CommandPool>,
    device: Arc<Device>,
}

impl Slot {
    pub(super) fn new(device: &Arc<Device>) -> Result<Self> {
        let pool =
            vk::CommandPoolCreateInfo::default().queue_family_index(device.adapter.queue_family);
        let signaled = vk::FenceCreateInfo::default().flags(vk::FenceCreateFlags::SIGNALED);
        // SAFETY: each object is new. The command buffer goes with its pool.
        unsafe {
            let pool = device.raw.create_command_pool(&pool, None)?;
            let pool = Owned::new(device, pool, ash::Device::destroy_command_pool);
            let one = vk::CommandBufferAllocateInfo::default()
                .command_pool(*pool)
                .command_buffer_count(1);
            let fence = device.raw.create_fence(&signaled, None)?;
            Ok(Self {
                finished: Owned::new(device, fence, ash::Device::destroy_fence),
                commands: device.raw.allocate_command_buffers(&one)?[0],
                acquired: semaphore(device)?,
                shapes: Buffer::new(device, 1 << 16)?,
                pool,
                device: device.clone(),
            })
        }
    }

    /// Waits for its last frame, and starts to record. Gives a buffer that holds `shapes`.
    pub(super) fn begin(&mut self, shapes: &[u8]) -> Result<vk::Buffer> {
        let device = &self.device.raw;
        let once = vk::CommandBufferBeginInfo::default()
            .flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        // SAFETY: the fence says that all of the slot is out of use.
        unsafe {
            device.wait_for_fences(&[*self.finished], true, u64::MAX)?;
            device.reset_command_pool(*self.pool, Default::default())?;
            device.begin_command_buffer(self.commands, &once)?;
        }
        if shapes.len() > self.shapes.len {
            self.shapes = Buffer::new(&self.device, shapes.len().next_power_of_two())?;
        }
        self.shapes.write(shapes)?;
        Ok(*self.shapes.raw)
    }

    /// # Safety
    /// It is recording, outside a pass. If `drawn` is given, it is that of an image which has been
    /// acquired with `acquired`.
    pub(super) unsafe fn submit(&self, drawn: Option<vk::Semaphore>) -> Result<()> {
        // Uploads and masks need not wait for the image.
        let output = vk::SemaphoreSubmitInfo::default()
            .stage_mask(vk::PipelineStageFlags2::COLOR_ATTACHMENT_OUTPUT);
        let waits = drawn.map(|_| output.semaphore(*self.acquired));
        let signals = drawn.map(|drawn| output.semaphore(drawn));
        let commands = [vk::CommandBufferSubmitInfo::default().command_buffer(self.commands)];
        let info = vk::SubmitInfo2::default()
            .wait_semaphore_infos(waits.as_slice())
            .command_buffer_infos(&commands)
            .signal_semaphore_infos(signals.as_slice());
        let device = &self.device.raw;
        // SAFETY: passed on to the caller. The fence is reset only now, so that a frame which is given
        // up leaves it signalled.
        unsafe {
            device.end_command_buffer(self.commands)?;
            device.reset_fences(&[*self.finished])?;
            Ok(device.queue_submit2(*self.device.queue(), &[info], *self.finished)?)
        }
    }
}
