//! From the time that frames take to the share of importance that avatars keep.

use std::time::Duration;

/// Leaves room for the frames that take longer than the mean.
const AIM: f32 = 0.85;
/// The powers of the miss by which the share moves. A late frame is worse than a plain one, and a
/// gain in detail takes up to eight frames to show in the time, so a fast rise would overshoot.
const FALL: f32 = 0.5;
const RISE: f32 = 0.06;
/// Enough to bring the largest avatar to the lowest rate. Any less would only delay the recovery.
const LEAST: f32 = 1.0 / 8192.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Allowance(f32);

impl Allowance {
    pub(super) const FULL: Self = Self(1.0);

    pub(super) fn share(self) -> f32 {
        self.0
    }

    pub(super) fn adjust(&mut self, budget: Duration, last: Duration) {
        if last.is_zero() {
            return;
        }
        // One stall of the host says little about the crowd, so a single frame counts only so far.
        let room = (AIM * budget.div_duration_f32(last)).clamp(0.25, 8.0);
        let gain = if room < 1.0 { FALL } else { RISE };
        self.0 = (self.0 * room.powf(gain)).clamp(LEAST, 1.0);
    }

    /// What is left of an importance. `luck`, from 0 to 1, spreads equal avatars over two levels,
    /// so that a crowd's cost follows the share smoothly rather than in halves.
    #[inline]
    pub(super) fn apply(self, importance: f32, luck: f32) -> f32 {
        importance * (self.0 + self.0 * luck).min(1.0)
    }
}
