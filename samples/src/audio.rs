//! A sound to move a mouth to.

use std::f32::consts::PI;

/// A mono WAV file of 16 bits: one syllable of a fifth of a second.
#[must_use]
pub fn voice() -> Vec<u8> {
    const RATE: u32 = 2000;
    const FRAMES: u32 = RATE / 5;
    let samples = (0..FRAMES).flat_map(|frame| {
        let loudness = (PI * frame as f32 / FRAMES as f32).sin();
        ((20_000.0 * loudness * (0.7 * frame as f32).sin()) as i16).to_le_bytes()
    });
    let chunk =
        |kind: &[u8], body: &[u8]| [kind, &(body.len() as u32).to_le_bytes(), body].concat();
    let format = [[1, 0, 1, 0], RATE.to_le_bytes(), (2 * RATE).to_le_bytes(), [2, 0, 16, 0]];
    let chunks = [chunk(b"fmt ", format.as_flattened()), chunk(b"data", &Vec::from_iter(samples))];
    chunk(b"RIFF", &[b"WAVE", &*chunks.concat()].concat())
}
