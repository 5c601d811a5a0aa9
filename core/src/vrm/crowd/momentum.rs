//! How an avatar's springs pass from one detail level to another without a jolt.

use glam::Vec3;

use crate::{crowd::Key, vrm::kernels::springs::Stride};

/// Following the joints once places the tails, and twice gives them their speed.
const FOLLOWS_TO_WARM_UP: u8 = 2;
/// Hair that has drifted into the body comes out over about this many steps.
const STEPS_TO_FIRM_UP: f32 = 30.0;
/// Springs that drop out take this many steps to hang still.
const STEPS_TO_SETTLE: u8 = 30;

#[derive(Clone, Copy)]
pub(super) struct Momentum {
    /// The keys in which the tails must yet follow the held joints before they can swing.
    follows_left: u8,
    /// The steps that the tails' last move stood for.
    last_steps: u8,
    settling_left: u8,
    firmness: f32,
    /// Of the placement, for springs that hang: where it was at the last key or last slept.
    place: Vec3,
    velocity: Vec3,
}

impl Momentum {
    pub(super) fn at(place: Vec3) -> Self {
        let velocity = Vec3::ZERO;
        Self { follows_left: 0, last_steps: 1, settling_left: 0, firmness: 1.0, place, velocity }
    }

    /// Takes note of what a key leaves out.
    #[inline]
    pub(super) fn begin(&mut self, key: &Key) {
        let tails_are_stale = key.follows_gap || !key.has_springs;
        if tails_are_stale {
            self.follows_left = FOLLOWS_TO_WARM_UP;
        }
        if tails_are_stale || !key.has_collisions {
            self.firmness = 0.0;
        }
    }

    /// Whether the tails are where the joints are, at their speed.
    #[inline]
    pub(super) fn is_warm(&self) -> bool {
        self.follows_left == 0
    }

    /// The tails were put at rest.
    pub(super) fn rest(&mut self) {
        (self.follows_left, self.settling_left) = (0, 0);
    }

    /// The tails have followed the joints over that many steps.
    pub(super) fn follow(&mut self, steps: u8) {
        (self.follows_left, self.last_steps) = (self.follows_left - 1, steps);
    }

    /// While no time passes, the velocity stays.
    #[inline]
    pub(super) fn travel_to(&mut self, place: Vec3, seconds: f32) {
        if seconds > 0.0 {
            self.velocity = (place - self.place) / seconds;
        }
        self.place = place;
    }

    /// A move that gives no velocity.
    #[inline]
    pub(super) fn shift_to(&mut self, place: Vec3) {
        self.place = place;
    }

    pub(super) fn velocity(&self) -> Vec3 {
        self.velocity
    }

    /// The share of the way to hanging that that many steps go, or none for all of it.
    #[inline]
    pub(super) fn settle(&mut self, steps: u8) -> Option<f32> {
        self.follows_left = FOLLOWS_TO_WARM_UP;
        let left = self.settling_left;
        self.settling_left = left.saturating_sub(steps);
        (steps < left).then(|| f32::from(steps) / f32::from(left))
    }

    /// One move of the tails that stands for that many steps.
    #[inline]
    pub(super) fn stride(&mut self, seconds: f32, steps: u8, has_collisions: bool) -> Stride {
        if has_collisions {
            self.firmness = (self.firmness + f32::from(steps) / STEPS_TO_FIRM_UP).min(1.0);
        }
        self.settling_left = STEPS_TO_SETTLE;
        let last_steps = std::mem::replace(&mut self.last_steps, steps);
        Stride { seconds, steps, last_steps, firmness: self.firmness }
    }
}
