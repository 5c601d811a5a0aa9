//! What a face does by itself.

const CLOSING: f64 = 0.06;
const CLOSED: f64 = 0.04;
const OPENING: f64 = 0.14;
const BLINK: f64 = CLOSING + CLOSED + OPENING;
/// Time is cut into windows with one blink in the first half of each, so blinks are 2 to 6 seconds apart.
const WINDOW: f64 = 4.0;

#[derive(Default)]
pub(super) struct Life {
    seed: u64,
    /// The expression that blinks.
    blink: Option<usize>,
}

impl Life {
    pub(super) fn set_seed(&mut self, seed: u64) {
        self.seed = seed;
    }

    pub(super) fn set_blink(&mut self, expression: Option<usize>) {
        self.blink = expression;
    }

    /// Raises the weights of the expressions that it drives.
    pub(super) fn apply(&mut self, time: f64, weights: &mut [f32]) {
        if let Some(blink) = self.blink {
            weights[blink] = weights[blink].max(blink_weight(self.seed, time));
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
