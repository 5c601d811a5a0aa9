//! What a face does by itself.

use crate::{Audio, audio::AudioCursor};

const CLOSING: f64 = 0.06;
const CLOSED: f64 = 0.04;
const OPENING: f64 = 0.14;
const BLINK: f64 = CLOSING + CLOSED + OPENING;
/// Time is cut into windows with one blink in the first half of each, so blinks are 2 to 6 seconds apart.
const WINDOW: f64 = 4.0;

#[derive(Clone, Default)]
pub(super) struct Life {
    seed: u64,
    /// The expression that blinks.
    blink: Option<usize>,
    speech: Option<Speech>,
}

#[derive(Clone)]
struct Speech {
    cursor: AudioCursor,
    gain: f32,
    /// The expression that opens the mouth.
    mouth: usize,
    /// Its weight, which stays while no time passes.
    weight: f32,
}

impl Life {
    pub(super) fn set_seed(&mut self, seed: u64) {
        self.seed = seed;
    }

    pub(super) fn set_blink(&mut self, expression: Option<usize>) {
        self.blink = expression;
    }

    pub(super) fn speak(&mut self, audio: &Audio, gain: f32, mouth: usize) {
        self.speech = Some(Speech { cursor: AudioCursor::new(audio), gain, mouth, weight: 0.0 });
    }

    pub(super) fn stop_speaking(&mut self) {
        self.speech = None;
    }

    pub(super) fn is_speaking(&self) -> bool {
        self.speech.as_ref().is_some_and(|speech| !speech.cursor.is_used_up())
    }

    /// A recording that is used up stays, silent: freeing one is no work for a frame.
    pub(super) fn advance(&mut self, dt: f32) {
        if let Some(speech) = self.speech.as_mut().filter(|_| dt > 0.0) {
            speech.weight = speech.cursor.advance(dt).map_or(0.0, |level| level * speech.gain);
        }
    }

    /// Raises the weights of the expressions that it drives.
    pub(super) fn apply(&self, time: f64, weights: &mut [f32]) {
        if let Some(blink) = self.blink {
            weights[blink] = weights[blink].max(blink_weight(self.seed, time));
        }
        if let Some(Speech { mouth, weight, .. }) = self.speech {
            weights[mouth] = weights[mouth].max(weight);
        }
    }
}

/// A function of the time alone, so that blinks fall alike at any frame rate and after any pause.
fn blink_weight(seed: u64, time: f64) -> f32 {
    let mut random = fastrand::Rng::with_seed(seed);
    // Without a phase of its own, a whole crowd would keep its eyes open at the same time.
    let time = time + random.f64() * WINDOW;
    let window = (time / WINDOW).floor();
    let start = fastrand::Rng::with_seed(random.u64(..) ^ window.to_bits()).f64() * WINDOW / 2.0;
    let since = time - window * WINDOW - start;
    (since / CLOSING).min((BLINK - since) / OPENING).clamp(0.0, 1.0) as f32
}
