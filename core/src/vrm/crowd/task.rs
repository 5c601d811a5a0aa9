//! A frame in pieces, for the host's own job system.

use std::num::NonZeroUsize;

use super::{
    AvatarMut, Crowd,
    state::Avatars,
    step::{self, Control, Job, Scratch, Times},
};
use crate::{Error, crowd::Share, vrm::Model};

/// Some avatars' part of a frame. Tasks share nothing: they may run on any threads, in any order.
#[must_use = "its avatars miss the frame unless it runs"]
pub struct Task<'a> {
    share: Share<'a, Model, Avatars>,
    job: Job<'a>,
    scratch: &'a mut Scratch,
}

impl Crowd {
    /// Gives an [`update`](Self::update) as at most `most` tasks, and leaves it
    /// to the host to run each. That never touches rayon, and gives the same bits.
    ///
    /// They cost about the same at full detail. Ask for several per thread, and more with detail on,
    /// so that no thread waits long for the last.
    ///
    /// # Errors
    /// If `dt` is negative or not finite.
    pub fn tasks(
        &mut self,
        dt: f32,
        most: NonZeroUsize,
    ) -> Result<impl ExactSizeIterator<Item = Task<'_>> + Send, Error> {
        Error::check_dt(dt)?;
        let job = self.environment.begin_frame(Times::both(dt));
        let shares = self.workers.tasks(&mut self.roster, most);
        Ok(shares.map(move |(share, scratch)| Task { share, job, scratch }))
    }
}

impl Task<'_> {
    /// Advances its avatars.
    pub fn run(self) {
        self.advance(None);
    }

    /// Lets `control` set each avatar's inputs first, as [`Crowd::update_with`] does.
    pub fn run_with(self, mut control: impl FnMut(&mut AvatarMut<'_>)) {
        self.advance(Some(&mut control));
    }

    fn advance(self, mut control: Option<Control<'_>>) {
        self.share.for_each(|model, run| {
            let control = control.as_mut().map(|control| &mut **control as Control<'_>);
            step::advance(model, run, self.job, control, self.scratch);
        });
    }
}

impl std::fmt::Debug for Task<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Task").finish_non_exhaustive()
    }
}
