//! Detail by importance: which avatars a frame simulates, how fully, and which it only moves on.

mod budget;
mod pace;
mod viewpoint;

use std::time::Duration;

pub use self::viewpoint::Viewpoint;
use self::{budget::Allowance, viewpoint::Lens};
pub(crate) use self::{
    pace::{Key, Pace, Turn},
    viewpoint::Presence,
};
use crate::Error;

/// The importances below which an avatar loses something. With 0 it never does.
///
/// Importance is a height on screen in pixels, or the height that an avatar should count as.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Thresholds {
    /// Below this it is simulated in every second frame, below half of it in every fourth, and below
    /// a quarter in every eighth. The frames between are interpolated. Default: 256.
    pub full_rate: f32,
    /// Below this its outputs change in every second frame, below half of it in every fourth, and so
    /// on to every 64th. Default: 64.
    pub smooth: f32,
    /// Below this its springs pass through colliders. Default: 128.
    pub collisions: f32,
    /// Below this its springs or physics stop swinging. Default: 64.
    pub springs: f32,
    /// Below this its eyes rest, and its expressions show about twice a second. Default: 64.
    pub face: f32,
}

impl Thresholds {
    /// What a VRM crowd starts with.
    pub const VRM: Self =
        Self { full_rate: 256.0, smooth: 64.0, collisions: 128.0, springs: 64.0, face: 64.0 };
    /// What a Live2D crowd starts with. [`smooth`](Self::smooth) is 128, since a frame between two
    /// simulations still has to deform.
    pub const LIVE2D: Self = Self { smooth: 128.0, ..Self::VRM };

    fn all(&self) -> [f32; 5] {
        [self.full_rate, self.smooth, self.collisions, self.springs, self.face]
    }

    /// An importance that loses nothing, but starts to as soon as a budget is short.
    fn ample(&self) -> f32 {
        self.all().into_iter().fold(1.0, f32::max).next_up()
    }
}

/// How a crowd shares its time among its avatars.
///
/// An avatar's importance is the one that the host gave it, or else its greatest height in any
/// viewpoint. One that is hidden, or that no viewpoint sees, *sleeps*: its clocks and events go on,
/// but its outputs stay as they were, and it reports that it is not to be drawn.
#[derive(Clone, Debug)]
pub struct Detail {
    thresholds: Thresholds,
    /// The importance of an avatar while there is no viewpoint.
    ample: f32,
    lenses: Vec<Lens>,
    allowance: Allowance,
    /// Counts frames. Every interval divides its range.
    clock: u8,
    /// Whether the next frame follows a cut, and whether this one does.
    will_cut: bool,
    is_cut: bool,
}

impl Detail {
    pub(crate) fn new(thresholds: Thresholds) -> Self {
        let (ample, allowance) = (thresholds.ample(), Allowance::FULL);
        Self {
            thresholds,
            ample,
            lenses: Vec::new(),
            allowance,
            clock: 0,
            will_cut: false,
            is_cut: false,
        }
    }

    /// Where avatars lose detail.
    #[must_use]
    pub fn thresholds(&self) -> Thresholds {
        self.thresholds
    }

    /// Sets where avatars lose detail.
    ///
    /// # Errors
    /// If one is negative or not finite.
    pub fn set_thresholds(&mut self, thresholds: Thresholds) -> Result<(), Error> {
        let check = |threshold| Error::check_not_negative("threshold", threshold);
        thresholds.all().into_iter().try_for_each(check)?;
        (self.thresholds, self.ample) = (thresholds, thresholds.ample());
        Ok(())
    }

    /// Sets every view that the next frames are drawn in, those of shadows and mirrors too.
    ///
    /// With none, an avatar that has no importance of its own loses detail only to a budget.
    ///
    /// # Errors
    /// If a number is not finite, or a height is negative.
    pub fn set_viewpoints(&mut self, viewpoints: &[Viewpoint]) -> Result<(), Error> {
        viewpoints.iter().try_for_each(Viewpoint::check)?;
        self.lenses.clear();
        self.lenses.extend(viewpoints.iter().map(Lens::new));
        Ok(())
    }

    /// Says that the viewpoints have jumped. Distant avatars otherwise take up to eight updates to
    /// notice that they are near.
    pub fn note_cut(&mut self) {
        self.will_cut = true;
    }

    /// Steers the time of an update towards a little under `budget`. Call it once a frame, with the
    /// time that the last update took.
    ///
    /// It scales all importances alike: down within a few frames, and up over a few seconds.
    pub fn keep_budget(&mut self, budget: Duration, last_update: Duration) {
        self.allowance.adjust(budget, last_update);
    }

    /// Gives back at once all that a budget has taken.
    pub fn drop_budget(&mut self) {
        self.allowance = Allowance::FULL;
    }

    /// The share of their importance that the budget leaves the avatars, up to 1.
    #[must_use]
    pub fn allowance(&self) -> f32 {
        self.allowance.share()
    }

    /// Call it before each frame's turns.
    pub(crate) fn begin_frame(&mut self) {
        self.clock = self.clock.wrapping_add(1);
        self.is_cut = std::mem::take(&mut self.will_cut);
    }

    /// The importance of a visible avatar that the host has not rated.
    #[inline]
    fn importance_of(&self, presence: impl FnOnce() -> Presence) -> f32 {
        if self.lenses.is_empty() {
            return self.ample;
        }
        let presence = presence();
        self.lenses.iter().map(|lens| lens.pixels(&presence)).fold(0.0, f32::max)
    }
}
