//! How a host asks for a motion to be played.

use crate::Error;

/// Decides whether a motion may replace the one that plays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Priority {
    /// Starts only if nothing plays.
    Idle,
    /// Also replaces an idle motion.
    Normal,
    /// Always starts.
    #[default]
    Force,
}

/// How to play a motion. The default plays it once, as Cubism does.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Play {
    /// Whether it may replace the motion that plays.
    pub priority: Priority,
    /// Repeat it until it is stopped or replaced.
    pub looping: bool,
    /// Run a loop straight on. Cubism fades in again at each lap, which shows as a dip.
    pub seamless: bool,
    /// Seconds to fade in, in place of the motion's own.
    pub fade_in: Option<f32>,
    /// Seconds to fade out, in place of the motion's own.
    pub fade_out: Option<f32>,
    /// Let its opacity curves fade the avatar, and the parts that no pose controls. Cubism uses
    /// them only to switch poses and to turn off hit areas.
    pub drive_opacity: bool,
}

impl Play {
    /// Plays it once.
    #[must_use]
    pub fn once() -> Self {
        Self::default()
    }

    /// Repeats it.
    #[must_use]
    pub fn looped() -> Self {
        Self { looping: true, ..Self::default() }
    }

    /// Repeats it with no dip at the seam.
    #[must_use]
    pub fn seamless_loop() -> Self {
        Self { seamless: true, ..Self::looped() }
    }

    /// The same with fades of this many seconds, in and out.
    #[must_use]
    pub fn fading(self, seconds: f32) -> Self {
        Self { fade_in: Some(seconds), fade_out: Some(seconds), ..self }
    }

    /// The same at this priority.
    #[must_use]
    pub fn with_priority(self, priority: Priority) -> Self {
        Self { priority, ..self }
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        let mut fades = self.fade_in.into_iter().chain(self.fade_out);
        fades.try_for_each(|seconds| Error::check_not_negative("fade time", seconds))
    }
}
