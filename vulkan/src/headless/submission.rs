//! One command buffer, and the fence that says when it is free again.

use std::sync::Arc;

use ash::vk;

use super::device::Device;
use crate::{
    error::Result,
    gpu::{Gpu, Owned},
};

pub(super) struct Submission {
    pool: Owned<vk::CommandPool>,
    commands: vk::CommandBuffer,
    fence: Owned<vk::Fence>,
    in_flight: bool,
}

impl Submission {
    pub(super) fn new(device: &Device, gpu: &Arc<Gpu>) -> Result<Self> {
        let info =
            vk::CommandPoolCreateInfo::default().queue_family_index(device.adapter.queue_family);
        // SAFETY: `gpu` is on `device`, and the objects are new.
        unsafe {
            let pool = Owned::new(gpu, device.raw.create_command_pool(&info, None)?);
            let fence = Owned::new(gpu, device.raw.create_fence(&Default::default(), None)?);
            let info = vk::CommandBufferAllocateInfo::default()
                .command_pool(pool.raw())
                .command_buffer_count(1);
            let commands = device.raw.allocate_command_buffers(&info)?[0];
            Ok(Self { pool, commands, fence, in_flight: false })
        }
    }

    /// Waits for the last run, and records a new one.
    pub(super) fn record<T>(
        &mut self,
        device: &Device,
        record: impl FnOnce(vk::CommandBuffer) -> Result<T>,
    ) -> Result<T> {
        self.wait(device)?;
        let begin = vk::CommandBufferBeginInfo::default()
            .flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        // SAFETY: the buffer is out of use.
        unsafe {
            device.raw.reset_command_pool(self.pool.raw(), Default::default())?;
            device.raw.begin_command_buffer(self.commands, &begin)?;
        }
        let recorded = record(self.commands)?;
        // SAFETY: it was begun above.
        unsafe { device.raw.end_command_buffer(self.commands)? };
        Ok(recorded)
    }

    /// Records, and submits.
    pub(super) fn run<T>(
        &mut self,
        device: &Device,
        record: impl FnOnce(vk::CommandBuffer) -> Result<T>,
    ) -> Result<T> {
        let recorded = self.record(device, record)?;
        self.submit(device)?;
        Ok(recorded)
    }

    /// Submits what has been recorded.
    pub(super) fn submit(&mut self, device: &Device) -> Result<()> {
        let buffers = [self.commands];
        let submit = vk::SubmitInfo::default().command_buffers(&buffers);
        // SAFETY: the fence is out of use, and only `&mut Headless` reaches the queue.
        unsafe {
            device.raw.reset_fences(&[self.fence.raw()])?;
            device.raw.queue_submit(device.queue, &[submit], self.fence.raw())?;
        }
        self.in_flight = true;
        Ok(())
    }

    pub(super) fn wait(&mut self, device: &Device) -> Result<()> {
        if self.in_flight {
            // SAFETY: the fence has been submitted.
            unsafe { device.raw.wait_for_fences(&[self.fence.raw()], true, u64::MAX)? };
            self.in_flight = false;
        }
        Ok(())
    }
}
