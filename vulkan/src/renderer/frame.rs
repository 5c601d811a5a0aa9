//! A prepared frame, ready to be drawn in the host's passes.

use ash::vk;

use crate::{
    FrameStats,
    gpu::{Commands, Gpu, Rect},
    plan::{Calls, DrawList},
};

/// One of the two parts of a view. The host draws its own opaque things before the second.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Phase {
    /// Opaque and cut-out VRM materials, with their outlines. For a target without colour, all that
    /// casts a shadow.
    Opaque,
    /// Blended VRM materials from far to near, and Live2D.
    Transparent,
}

pub(super) struct PlannedView {
    pub(super) viewport: Rect,
    pub(super) opaque: Calls,
    pub(super) transparent: Calls,
}

/// What [`Renderer::prepare`](crate::Renderer::prepare) left to be drawn. Threads may share it.
#[derive(Clone, Copy)]
pub struct Frame<'a> {
    pub(super) gpu: &'a Gpu,
    pub(super) list: &'a DrawList,
    pub(super) views: &'a [PlannedView],
    pub(super) stats: FrameStats,
}

impl Frame<'_> {
    /// Records one phase of the view at that position in `prepare`'s list. It allocates nothing.
    ///
    /// It leaves its own pipeline, descriptor sets, buffers and dynamic state bound, so the host
    /// binds its own again afterwards.
    ///
    /// # Panics
    /// If there is no such view.
    ///
    /// # Safety
    /// `commands` must be recording inside a dynamic-rendering pass that matches the view's target,
    /// and whose area holds the view. It must run after the commands of `prepare`, on the same queue,
    /// and before those of the next `prepare`. It counts as part of this frame for frames in flight.
    #[expect(unsafe_code)]
    pub unsafe fn draw(&self, commands: vk::CommandBuffer, view: usize, phase: Phase) {
        let view = &self.views[view];
        let calls = match phase {
            Phase::Opaque => view.opaque.clone(),
            Phase::Transparent => view.transparent.clone(),
        };
        if !calls.is_empty() {
            // SAFETY: passed on to the caller.
            let commands = unsafe { Commands::new(self.gpu, commands) };
            commands.set_viewport(view.viewport, view.viewport);
            self.list.record(&commands, calls);
        }
    }

    /// What the frame costs.
    #[must_use]
    pub fn stats(&self) -> FrameStats {
        self.stats
    }
}
