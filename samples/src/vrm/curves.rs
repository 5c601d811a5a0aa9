//! Smooth curves through the rows of a table.

use std::ops::{Add, Mul, Sub};

use glam::FloatExt;

use crate::write::vrm::locate;

/// The Catmull-Rom spline through `points`, for `t` from 0 to 1.
pub(super) fn spline<T>(points: &[T], t: f32) -> T
where
    T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>,
{
    let last = points.len() - 1;
    let slope = |index: usize| {
        let (before, after) = (index.saturating_sub(1), last.min(index + 1));
        (points[after] - points[before]) * (1.0 / (after - before) as f32)
    };
    let (index, s) = locate(t, last);
    let bulge = (slope(index) * (1.0 - s) - slope(index + 1) * s) * (s * (1.0 - s));
    points[index] + (points[index + 1] - points[index]) * (s * s * (3.0 - 2.0 * s)) + bulge
}

/// Rises smoothly from 0 to 1 as `t` goes from `from` to `to`.
pub(super) fn ramp(from: f32, to: f32, t: f32) -> f32 {
    let share = f32::inverse_lerp(from, to, t).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// Eases from each key's value to the next. A key is a time and a value.
pub(super) fn eased(keys: &[(f32, f32)], time: f32) -> f32 {
    let change = |pair: &[(f32, f32)]| (pair[1].1 - pair[0].1) * ramp(pair[0].0, pair[1].0, time);
    keys[0].1 + keys.windows(2).map(change).sum::<f32>()
}
