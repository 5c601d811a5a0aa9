//! A prepared frame, ready to be drawn in the host's passes.

use ash::vk;

use crate::{
    gpu::{Commands, Gpu},
    plan::{Calls, DrawList, Rect},
};

/// One of the two parts of a view. The host draws its own opaque things before the second.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// Opaque and cut-out VRM materials, with their outlines. For a target without colour, all that
    /// casts a shadow.
    Opaque,
    /// Blended VRM materials from far to near, and Live2D.
    Transparent,
}

/// What a frame costs, over all its views and its own passes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct FrameStats {
    /// Avatars that were not culled, counted once for each view.
    pub avatars: usize,
    /// Draw commands. A multi-draw counts once.
    pub draw_calls: usize,
    /// The indexed draws that they hold.
    pub draw_records: usize,
    /// Triangles in those.
    pub triangles: u64,
    /// Passes on the mask atlas, one for each page.
    pub mask_passes: usize,
    /// Texels of the coarsest mask to a pixel: 1, unless the atlas's budget or its side has taken
    /// resolution.
    pub mask_scale: f32,
    /// Passes on the layers of fading avatars, off-screen groups and Cubism 5.3 blend modes.
    pub layer_passes: usize,
    /// As `mask_scale`, for the coarsest layer.
    pub layer_scale: f32,
    /// Bytes of model data that were uploaded.
    pub uploaded_bytes: usize,
    /// Models that could not be drawn yet, since the upload budget or the memory spreads their
    /// upload over frames.
    pub waiting_models: usize,
}

pub(crate) struct PlannedView {
    pub(crate) viewport: Rect,
    pub(crate) opaque: Calls,
    pub(crate) transparent: Calls,
}

/// What [`Renderer::prepare`](crate::Renderer::prepare) left to be drawn. Threads may share it.
#[derive(Clone, Copy)]
pub struct Frame<'a> {
    pub(crate) gpu: &'a Gpu,
    pub(crate) list: &'a DrawList,
    pub(crate) views: &'a [PlannedView],
    pub(crate) stats: FrameStats,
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
