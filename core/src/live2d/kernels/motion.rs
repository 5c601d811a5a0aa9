//! Samples a motion's curves and fades them into the parameters.

use std::f32::consts::PI;

use super::Values;
use crate::live2d::rig::{
    clip::{Clip, Curve, Curves, GroupChannel, Piece},
    parameters::Range,
};

/// Where a fade stands, in seconds.
#[derive(Clone, Copy)]
pub(crate) struct Progress {
    pub(crate) since_start: f64,
    /// Infinite while no end is set.
    pub(crate) until_end: f64,
}

impl Progress {
    pub(crate) fn weight(self, [fade_in, fade_out]: [f32; 2]) -> f32 {
        ease(self.since_start, fade_in) * ease(self.until_end, fade_out)
    }
}

/// Rises smoothly from 0 to 1 over `length` seconds.
pub(crate) fn ease(seconds: f64, length: f32) -> f32 {
    if length == 0.0 || seconds >= f64::from(length) {
        return 1.0;
    }
    0.5 - 0.5 * (PI * (seconds as f32 / length).max(0.0)).cos()
}

/// A clip at one moment.
#[derive(Clone, Copy)]
pub(crate) struct Moment<'a> {
    pub(crate) clip: &'a Clip,
    pub(crate) time: f32,
    pub(crate) looping: bool,
}

impl Moment<'_> {
    #[inline]
    pub(crate) fn sample(&self, curve: Curve) -> f32 {
        let Curves { ends, pieces } = &self.clip.curves;
        let ends = curve.pieces.of(ends);
        let index = ends.partition_point(|&end| end <= self.time);
        if index + 1 >= ends.len() && !self.looping {
            return curve.last_value;
        }
        pieces[curve.pieces.start as usize + index].at(self.time)
    }

    /// A fade blends once in every step, so this goes as far as that many `steps` would have.
    pub(crate) fn apply(
        &self,
        progress: Progress,
        fades: [f32; 2],
        steps: u8,
        parameters: &mut Values,
    ) {
        let weight_of = |fades| match progress.weight(fades) {
            weight if steps <= 1 => weight,
            weight => 1.0 - (1.0 - weight).powi(steps.into()),
        };
        let (clip, weight) = (self.clip, weight_of(fades));
        let sample =
            |group: &Option<GroupChannel>| group.as_ref().map(|group| self.sample(group.curve));
        let (blink, lip_sync) = (sample(&clip.blink), sample(&clip.lip_sync));
        for channel in &clip.channels {
            let openness = blink.filter(|_| channel.is_eye).unwrap_or(1.0);
            let speech = lip_sync.filter(|_| channel.is_mouth).unwrap_or(0.0);
            let weight = channel.fades.map_or(weight, weight_of);
            parameters.blend(
                channel.parameter,
                self.sample(channel.curve) * openness + speech,
                weight,
            );
        }
        for (group, value) in [clip.blink.as_ref().zip(blink), clip.lip_sync.as_ref().zip(lip_sync)]
            .into_iter()
            .flatten()
        {
            group.others.iter().for_each(|&parameter| parameters.blend(parameter, value, weight));
        }
        for channel in &clip.part_channels {
            if let Some(switch) = channel.switch {
                parameters.set(switch, self.sample(channel.curve));
            }
        }
    }

    /// Sets the opacity of each part that has a curve, and no switch through which a pose does so.
    pub(crate) fn apply_to_parts(&self, opacities: &mut [f32]) {
        for channel in &self.clip.part_channels {
            if let (Some(part), None) = (channel.part, channel.switch) {
                opacities[part as usize] = Range::UNIT.clamp(self.sample(channel.curve));
            }
        }
    }
}

impl Piece {
    #[inline]
    fn at(&self, time: f32) -> f32 {
        let share = ((time - self.start) * self.inverse_duration).max(0.0);
        let s = if self.easing == [0.0; 2] { share } else { invert_easing(self.easing, share) };
        let [a, b, c, d] = self.value;
        ((d * s + c) * s + b) * s + a
    }
}

/// Where the cubic through (0, 0) and (1, 1) with these upper coefficients reaches `share`.
///
/// Newton's method takes two or three steps on ordinary handles. Where the cubic is flat or turns
/// back, halving the bracket takes over.
fn invert_easing([square, cube]: [f32; 2], share: f32) -> f32 {
    const MOST_STEPS: usize = 24;
    const TOLERANCE: f32 = 2e-7;
    let linear = 1.0 - square - cube;
    let (mut s, mut low, mut high) = (share, 0.0, 1.0);
    for _ in 0..MOST_STEPS {
        let error = ((cube * s + square) * s + linear) * s - share;
        if error.abs() <= TOLERANCE {
            break;
        }
        (low, high) = if error < 0.0 { (s, high) } else { (low, s) };
        let next = s - error / ((3.0 * cube * s + 2.0 * square) * s + linear);
        s = if next > low && next < high { next } else { 0.5 * (low + high) };
    }
    s
}
