//! When memory is given back.

use std::collections::VecDeque;

/// Resources that are no longer wanted, kept until the frames that may use them have finished.
#[derive(Default)]
pub(crate) struct Retired {
    /// How many frames have been prepared.
    frames: u64,
    /// Each with the number of frames that may have used it.
    queue: VecDeque<(u64, Box<dyn Send + Sync>)>,
}

impl Retired {
    /// Takes what no frame uses that is yet to be [counted](Self::count_frame).
    pub(crate) fn push(&mut self, resource: impl Send + Sync + 'static) {
        self.queue.push_back((self.frames, Box::new(resource)));
    }

    /// Frees what none of the last `unfinished` frames uses.
    pub(crate) fn free(&mut self, unfinished: u64) {
        while self.queue.pop_front_if(|(frames, _)| *frames + unfinished <= self.frames).is_some() {
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.queue.is_empty()
    }

    pub(crate) fn count_frame(&mut self) {
        self.frames += 1;
    }
}

/// For how many frames in a row some memory has been larger than it need be.
#[derive(Default)]
pub(crate) struct Slack(usize);

impl Slack {
    /// Long enough that a camera which looks away and back makes nothing anew.
    const PATIENCE: usize = 240;

    pub(crate) fn note(&mut self, is_slack: bool, frames: usize) {
        self.0 = if is_slack { self.0 + frames } else { 0 };
    }

    /// Whether it is time to let the memory go. The count then starts again.
    pub(crate) fn has_lasted(&mut self) -> bool {
        let has_lasted = self.0 >= Self::PATIENCE;
        self.note(!has_lasted, 0);
        has_lasted
    }
}
