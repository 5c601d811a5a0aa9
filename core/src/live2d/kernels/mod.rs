//! The maths of a frame, one stage to a module: functions from rig tables and one avatar's slices to
//! more of its slices.

pub(super) mod chains;
pub(super) mod deform;
pub(super) mod effects;
pub(super) mod expression;
pub(super) mod hit;
pub(super) mod motion;
pub(super) mod pendulum;
pub(super) mod pose;

use super::rig::parameters::Range;

/// An avatar's parameter values, which every write keeps within their ranges.
pub(super) struct Values<'a> {
    pub(super) values: &'a mut [f32],
    pub(super) ranges: &'a [Range],
}

impl Values<'_> {
    #[inline(always)]
    pub(super) fn get(&self, parameter: u32) -> f32 {
        self.values[parameter as usize]
    }

    #[inline(always)]
    pub(super) fn set(&mut self, parameter: u32, value: f32) {
        self.values[parameter as usize] = self.ranges[parameter as usize].clamp(value);
    }

    #[inline(always)]
    pub(super) fn add(&mut self, parameter: u32, value: f32) {
        self.set(parameter, self.get(parameter) + value);
    }

    /// Goes `weight` of the way to `target`.
    #[inline(always)]
    pub(super) fn blend(&mut self, parameter: u32, target: f32, weight: f32) {
        self.set(parameter, lerp(self.get(parameter), target, weight));
    }

    /// Goes `weight` of the way to the value in range that is nearest to `target`.
    #[inline(always)]
    pub(super) fn blend_in_range(&mut self, parameter: u32, target: f32, weight: f32) {
        self.blend(parameter, self.ranges[parameter as usize].clamp(target), weight);
    }
}

/// Exact at both ends, and when `from` equals `to`.
#[inline(always)]
pub(super) fn lerp(from: f32, to: f32, weight: f32) -> f32 {
    if weight == 1.0 { to } else { from + (to - from) * weight }
}

/// The first `len` items of scratch space that models of all sizes share. It only ever grows.
#[inline(always)]
pub(super) fn room<T: Clone + Default>(scratch: &mut Vec<T>, len: usize) -> &mut [T] {
    if scratch.len() < len {
        scratch.resize(len, T::default());
    }
    &mut scratch[..len]
}
