//! One avatar's schedule.
//!
//! An avatar is simulated in its *key* frames, which lie a power of two apart. From a key until the
//! next, its outputs move from what they showed towards what the key gave. So they run a little late,
//! but stay smooth, whatever the rate does. Each avatar has a phase, so that every frame holds an equal
//! share of the crowd's keys.

use super::{Detail, Presence, Thresholds};
use crate::Error;

/// Poses that lie more frames apart than this have too little in common to be interpolated.
const LONGEST_BLEND: u8 = 8;
const LONGEST_INTERVAL: u8 = 64;
/// A face that has dropped out still shows a change of costume after this many frames.
const SLOW_FACE_INTERVAL: u8 = 32;
/// A fall of importance that leaves more than this is ignored, so that no level flickers.
const STEADY_SHARE: f32 = 0.875;

/// What an avatar does in a frame. Its clocks run in any case.
pub(crate) enum Turn {
    /// Nothing; and its outputs are out of date, so it must not be drawn.
    Sleep,
    /// Nothing.
    Wait,
    /// Its outputs go that share of the way to its last key's.
    Blend(f32),
    Simulate(Key),
}

/// A frame in which an avatar is simulated.
#[derive(Clone, Copy)]
pub(crate) struct Key {
    /// The time since the last key.
    pub(crate) seconds: f32,
    /// The frames since then in which time has passed.
    pub(crate) steps: u8,
    /// Whether it slept in the frame before, or has just joined.
    pub(crate) wakes: bool,
    /// Whether the last key is so long ago that its speeds and world positions mean nothing now.
    pub(crate) follows_gap: bool,
    /// The result is kept aside for the frames to come, and the outputs go that share of the way
    /// to it. With none, the result is the output.
    pub(crate) blend: Option<f32>,
    /// Whether the last key's result was kept aside.
    pub(crate) follows_blend: bool,
    pub(crate) has_collisions: bool,
    pub(crate) has_springs: bool,
    /// Whether the eyes and the expressions are live.
    pub(crate) has_face: bool,
    /// Whether the expressions are brought up to date. Now and then they are, even without a face.
    pub(crate) has_expressions: bool,
}

#[derive(Clone)]
pub(crate) struct Pace {
    /// What the host has set.
    importance: Option<f32>,
    /// The importance that its level follows.
    rating: f32,
    seconds: f32,
    phase: u8,
    luck: u8,
    /// The frames from key to key; none before the first key, and while it sleeps.
    interval: Option<u8>,
    /// The frames from one change of the outputs to the next.
    stride: u8,
    /// The frames since the last key, and those of them in which time passed. Both saturate.
    age: u8,
    steps: u8,
    /// The changes of the outputs until they show the last key, if that was kept aside.
    blends_left: Option<u8>,
}

impl Pace {
    /// `serial` counts the crowd's spawns.
    pub(crate) fn new(serial: u32) -> Self {
        // Multiples of an irrational number are spread evenly over any regular choice of avatars.
        // Their leading bits are, that is; and an interval looks at the phase's last bits.
        let fraction = |irrational: u32| (serial.wrapping_mul(irrational) >> 24) as u8;
        const GOLDEN_RATIO: u32 = 0x9e37_79b9;
        const ROOT_OF_TWO: u32 = 0x6a09_e667;
        Self {
            importance: None,
            rating: 0.0,
            seconds: 0.0,
            phase: fraction(GOLDEN_RATIO).reverse_bits(),
            luck: fraction(ROOT_OF_TWO),
            interval: None,
            stride: 1,
            age: 0,
            steps: 0,
            blends_left: None,
        }
    }

    pub(crate) fn check_importance(importance: Option<f32>) -> Result<(), Error> {
        let is_usable = importance.is_none_or(|importance| importance >= 0.0);
        is_usable.then_some(()).ok_or(Error::OutOfRange("importance"))
    }

    #[inline]
    pub(crate) fn set_importance(&mut self, importance: Option<f32>) -> Result<(), Error> {
        Self::check_importance(importance)?;
        self.importance = importance;
        Ok(())
    }

    pub(crate) fn interval(&self) -> Option<u32> {
        self.interval.map(u32::from)
    }

    /// Whether it will be simulated or blended in this frame, if its importance stays.
    #[inline]
    pub(crate) fn is_likely_to_work(&self, detail: &Detail) -> bool {
        let blends =
            matches!(self.blends_left, Some(1..)) && is_due(self.age.wrapping_add(1), self.stride);
        let clock = detail.clock.wrapping_add(self.phase);
        self.interval.is_some_and(|interval| blends | is_due(clock, interval))
    }

    #[inline]
    pub(crate) fn has_key_aside(&self) -> bool {
        self.blends_left.is_some()
    }

    /// Forgets a key that was kept aside, because its storage has gone.
    pub(crate) fn end_blend(&mut self) {
        self.blends_left = None;
    }

    /// Decides a frame of `dt` seconds. Without `detail`, that is a key with everything.
    #[inline]
    pub(crate) fn next(
        &mut self,
        detail: Option<&Detail>,
        dt: f32,
        is_visible: bool,
        presence: impl FnOnce() -> Presence,
    ) -> Turn {
        self.seconds = (self.seconds + dt).min(f32::MAX);
        self.age = self.age.saturating_add(1);
        self.steps = self.steps.saturating_add((dt > 0.0).into());
        let Some(detail) = detail else { return Turn::Simulate(self.start_key(1, None)) };

        let clock = detail.clock.wrapping_add(self.phase);
        let is_dismissed = self.importance.map_or(!is_visible, |importance| importance == 0.0);
        // A short interval runs to its end, so most frames need not even look at the viewpoints.
        // But one that only waits can end early, where a reason is cheap to see.
        let runs_on = |interval| interval <= LONGEST_BLEND && !is_due(clock, interval);
        let only_waits = self.stride > 1 && self.blends_left.is_none();
        let may_hurry = only_waits && (detail.is_cut || self.importance.is_some());
        if !is_dismissed && !may_hurry && self.interval.is_some_and(runs_on) {
            return self.between_keys();
        }

        let seen = || if is_visible { detail.importance_of(presence) } else { 0.0 };
        let importance = self.importance.unwrap_or_else(seen);
        if importance == 0.0 {
            self.interval = None;
            return Turn::Sleep;
        }
        let importance = detail.allowance.apply(importance, f32::from(self.luck) / 256.0);
        if !(STEADY_SHARE * self.rating..self.rating).contains(&importance) {
            self.rating = importance;
        }
        self.choose_level(&detail.thresholds, clock, self.rating)
    }

    #[inline]
    fn choose_level(&mut self, thresholds: &Thresholds, clock: u8, importance: f32) -> Turn {
        let stride = interval_for(importance, thresholds.smooth);
        let wanted = interval_for(importance, thresholds.full_rate).min(LONGEST_BLEND).max(stride);
        if let Some(interval) = self.interval {
            let interval = if interval > LONGEST_BLEND { wanted } else { interval };
            let has_ended = is_due(clock, interval) || is_due(clock, wanted);
            if !has_ended {
                self.interval = Some(interval.min(wanted));
                return Turn::Wait;
            }
        }

        let snaps = self.interval.is_none() || self.age > LONGEST_BLEND;
        // Outputs that run late catch up at no more than twice their speed.
        let is_late = !snaps && self.blends_left.is_some();
        let interval = if is_late { wanted.max(self.age.next_power_of_two() / 2) } else { wanted };
        let blends = (interval - (clock & (interval - 1))).div_ceil(stride);
        self.stride = stride;

        let key = self.start_key(interval, (blends > 1).then_some(blends - 1));
        let has_face = importance >= thresholds.face;
        Turn::Simulate(Key {
            blend: (blends > 1).then(|| if snaps { 1.0 } else { f32::from(blends).recip() }),
            has_collisions: importance >= thresholds.collisions,
            has_springs: importance >= thresholds.springs && interval <= LONGEST_BLEND,
            has_face,
            has_expressions: has_face || snaps || is_due(clock, SLOW_FACE_INTERVAL),
            ..key
        })
    }

    #[inline]
    fn between_keys(&mut self) -> Turn {
        match &mut self.blends_left {
            Some(left @ 1..) if is_due(self.age, self.stride) => {
                *left -= 1;
                Turn::Blend(f32::from(*left + 1).recip())
            }
            _ => Turn::Wait,
        }
    }

    /// Gives a key that has everything, and no blend.
    #[inline]
    fn start_key(&mut self, interval: u8, blends_left: Option<u8>) -> Key {
        Key {
            wakes: self.interval.replace(interval).is_none(),
            seconds: std::mem::take(&mut self.seconds),
            steps: std::mem::take(&mut self.steps),
            follows_gap: std::mem::take(&mut self.age) > LONGEST_BLEND,
            blend: None,
            follows_blend: std::mem::replace(&mut self.blends_left, blends_left).is_some(),
            has_collisions: true,
            has_springs: true,
            has_face: true,
            has_expressions: true,
        }
    }
}

#[inline]
fn is_due(clock: u8, interval: u8) -> bool {
    clock & (interval - 1) == 0
}

/// The least interval that, times the importance, reaches the threshold.
#[inline]
fn interval_for(importance: f32, threshold: f32) -> u8 {
    // Doubling a float adds one to its exponent, so the bits give this without a division.
    const DOUBLING: u32 = 1 << (f32::MANTISSA_DIGITS - 1);
    let doublings =
        threshold.abs().to_bits().saturating_sub(importance.to_bits()).div_ceil(DOUBLING);
    1 << doublings.min(LONGEST_INTERVAL.ilog2())
}
