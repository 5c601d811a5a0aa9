//! Vectors of four points, laid out as x, y, x, y and so on, which is already a vertex buffer.

use fearless_simd::{f32x8, mask32x8, prelude::*};
use glam::Vec2;

/// Four copies of a point.
#[inline(always)]
pub(super) fn repeat<S: Simd>(simd: S, Vec2 { x, y }: Vec2) -> f32x8<S> {
    f32x8::load_array(simd, [x, y, x, y, x, y, x, y])
}

/// Each point's x in both of its lanes, and the same for y.
#[inline(always)]
pub(super) fn split_coordinates<S: Simd>(points: f32x8<S>) -> (f32x8<S>, f32x8<S>) {
    let is_x = mask32x8::from_slice(points.token(), &[-1, 0, -1, 0, -1, 0, -1, 0]);
    let (previous, next) =
        (points.slide_within_blocks::<3>(points), points.slide_within_blocks::<1>(points));
    (is_x.select(points, previous), is_x.select(next, points))
}
