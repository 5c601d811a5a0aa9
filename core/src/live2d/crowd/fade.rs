//! The clock of a motion or an expression that is playing.

use crate::live2d::{Generation, kernels::motion::Progress};

/// A host that starts something every frame must not make a queue grow for ever. The oldest entry
/// is by then buried under so many others that dropping it shows nothing.
const MOST_QUEUED: usize = 64;

pub(super) fn enqueue<T>(queue: &mut Vec<T>, entry: T) {
    if queue.len() == MOST_QUEUED {
        queue.remove(0);
    }
    queue.push(entry);
}

#[derive(Clone, Copy)]
pub(super) struct Fade {
    pub(super) progress: Progress,
    started: bool,
    interrupted: bool,
}

impl Fade {
    pub(super) const NEW: Self = Self {
        progress: Progress { since_start: 0.0, until_end: f64::INFINITY },
        started: false,
        interrupted: false,
    };

    /// The first update is at time 0 whatever `dt` is, and this returns true for it.
    pub(super) fn advance(&mut self, dt: f32) -> bool {
        let is_first = !std::mem::replace(&mut self.started, true);
        self.progress.since_start += if is_first { 0.0 } else { f64::from(dt) };
        self.progress.until_end -= f64::from(dt);
        is_first
    }

    /// Cubism 2 fades out from the last update on, and Cubism 3 from the next.
    pub(super) fn interrupt(&mut self, generation: Generation, fade_out: f32) {
        self.interrupted = true;
        if generation == Generation::Cubism2 {
            self.finish_update(fade_out);
        }
    }

    pub(super) fn finish_update(&mut self, fade_out: f32) {
        if self.interrupted {
            self.progress.until_end = self.progress.until_end.min(fade_out.into());
        }
    }

    pub(super) fn is_interrupted(&self) -> bool {
        self.interrupted
    }

    pub(super) fn is_over(&self) -> bool {
        self.progress.until_end < 0.0
    }
}
