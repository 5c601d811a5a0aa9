//! What makes avatars differ. It is the same in every run.

/// The multiples of a prime's root spread evenly modulo 1, and those of two primes are unrelated.
#[derive(Clone, Copy)]
pub(super) enum Trait {
    Animation = 2,
    Phase = 3,
    Heading = 5,
    Mood = 7,
    Aside = 11,
    Ahead = 13,
}

impl Trait {
    /// From 0 to 1, and 0 for the first number.
    pub(super) fn share(self, number: usize) -> f32 {
        (number as f64 * f64::from(self as u8).sqrt()).fract() as f32
    }

    /// From -1 to 1, and 0 for the first number.
    pub(super) fn signed(self, number: usize) -> f32 {
        2.0 * (self.share(number) + 0.5).fract() - 1.0
    }

    /// One of `count` choices, or 0 if there is none.
    pub(super) fn choice(self, number: usize, count: usize) -> usize {
        ((self.share(number) * count as f32) as usize).min(count.saturating_sub(1))
    }
}
