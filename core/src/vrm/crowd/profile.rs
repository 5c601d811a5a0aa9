//! Where a frame's time goes.

use std::time::{Duration, Instant};

/// A kernel of the frame.
#[derive(Clone, Copy)]
pub(super) enum Kernel {
    /// The host's own closure in [`update_with`](super::Crowd::update_with).
    Control,
    /// Importance, the choice of a detail level, and the clocks of avatars that are not simulated.
    Schedule,
    /// Clocks, and clips to a pose.
    Sampling,
    /// Feet on the ground, and IK.
    Limbs,
    /// Rotations to skin matrices.
    Hierarchy,
    /// The look-at.
    Gaze,
    /// Node constraints.
    Constraints,
    /// Colliders to world space.
    Colliders,
    /// Spring joints, with their collisions and their skin matrices.
    Springs,
    /// Weights to morphs and materials.
    Expressions,
    /// Outputs between two simulated frames.
    Blending,
}

const NAMES: [&str; Kernel::Blending as usize + 1] = [
    "control",
    "schedule",
    "sampling",
    "limbs",
    "hierarchy",
    "gaze",
    "constraints",
    "colliders",
    "springs",
    "expressions",
    "blending",
];

/// The time that each kernel has used.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Profile([Duration; NAMES.len()]);

impl Profile {
    /// Each kernel's name, such as `springs`, and its time, with one reading of the clock for each time
    /// that it ran. The names follow the implementation, and may change.
    pub fn iter(&self) -> impl Iterator<Item = (&'static str, Duration)> + use<> {
        NAMES.into_iter().zip(self.0)
    }

    pub(super) fn plus(self, other: &Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] + other.0[index]))
    }
}

/// Costs one predictable branch per lap while it is stopped.
#[derive(Default)]
pub(super) struct Stopwatch {
    last: Option<Instant>,
    profile: Profile,
}

impl Stopwatch {
    pub(super) fn set_running(&mut self, on: bool) {
        self.last = on.then(Instant::now);
    }

    /// Puts the time since the last lap down to `kernel`.
    #[inline(always)]
    pub(super) fn lap(&mut self, kernel: Kernel) {
        if let Some(last) = &mut self.last {
            let now = Instant::now();
            self.profile.0[kernel as usize] += now - std::mem::replace(last, now);
        }
    }

    pub(super) fn take(&mut self) -> Profile {
        std::mem::take(&mut self.profile)
    }
}
