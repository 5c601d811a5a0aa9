//! A frame in pieces, for the host's own job system.

use std::num::NonZeroUsize;

use super::{AvatarMut, Crowd, stages::Scratch, state::Avatars, turn::Environment};
use crate::{Error, crowd::Share, live2d::Model};

/// Some avatars' part of a frame. Tasks share nothing: they may run on any threads, in any order.
#[must_use = "its avatars miss the frame unless it runs"]
pub struct Task<'a> {
    share: Share<'a, Model, Avatars>,
    dt: f32,
    environment: &'a Environment,
    scratch: &'a mut Scratch,
}

impl Crowd {
    /// Gives an [`update`](Self::update) as at most `most` tasks, and leaves it to the host to run
    /// each. That never touches rayon, and gives the same bits.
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
        let environment = self.environment.begin_frame();
        let shares = self.workers.tasks(&mut self.roster, most);
        Ok(shares.map(move |(share, scratch)| Task { share, dt, environment, scratch }))
    }
}

impl Task<'_> {
    /// Advances its avatars.
    pub fn run(self) {
        self.run_with(|_| {});
    }

    /// Lets `control` set each avatar's inputs first, as [`Crowd::update_with`] does.
    pub fn run_with(self, mut control: impl FnMut(&mut AvatarMut<'_>)) {
        let Self { share, dt, environment, scratch } = self;
        share.for_each(|model, rows| {
            environment.for_each(model, rows, scratch, &mut |avatar| {
                control(avatar);
                avatar.take_turn(environment.detail.as_ref(), dt);
            });
        });
    }
}

impl std::fmt::Debug for Task<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Task").finish_non_exhaustive()
    }
}
