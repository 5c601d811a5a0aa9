//! The glue between meshes, and the box around them.

use fearless_simd::{f32x8, prelude::*};
use fearless_simd_macros::simd;
use glam::Vec2;

use super::{appearance::Status, needs::Bits, tracks::Tracks};
use crate::{
    lanes::Lanes,
    live2d::{
        Bounds,
        rig::{Span, geometry::Geometry},
    },
};

/// A vertex may be in several pairs, so they go one by one and in the file's order.
#[simd]
pub(super) fn glue<S: Simd>(
    _: S,
    geometry: &Geometry,
    tracks: &mut Tracks<S>,
    statuses: &[Status],
    vertices: &mut [Lanes],
) {
    const SHAPED_RANGE: [Lanes; 2] = [Lanes::splat(0.0), Lanes::splat(1.0)];
    let vertices: &mut [Vec2] = bytemuck::cast_slice_mut(vertices);
    for glue in &geometry.glues {
        let placed = glue.meshes.iter().all(|&mesh| statuses[mesh as usize].is_placed());
        if !placed || !tracks.weights.in_range(glue.gate) {
            continue;
        }
        let intensity = tracks.value(glue.intensity);
        let intensity = tracks.shaped(intensity, glue.intensity, &SHAPED_RANGE)[0];
        for pair in glue.pairs.of(&geometry.glue_pairs) {
            let [a, b] = [pair.vertices[0] as usize, pair.vertices[1] as usize];
            let (from, to) = (vertices[a], vertices[b]);
            let gap = (to - from) * intensity;
            (vertices[a], vertices[b]) = (from + gap * pair.weights[0], to - gap * pair.weights[1]);
        }
    }
}

#[simd]
pub(super) fn bounds<S: Simd>(simd: S, visible: Bits, vertices: &[Lanes]) -> Bounds {
    let (mut min, mut max) = (f32x8::splat(simd, f32::MAX), f32x8::splat(simd, f32::MIN));
    for run in visible.runs(Span::new(0, vertices.len())) {
        for quad in &vertices[run] {
            (min, max) = (min.min(quad.load(simd)), max.max(quad.load(simd)));
        }
    }
    let [lows, highs]: [[Vec2; 4]; 2] = bytemuck::cast([min.to_array(), max.to_array()]);
    let (min, max) =
        (lows.into_iter().fold(Vec2::MAX, Vec2::min), highs.into_iter().fold(Vec2::MIN, Vec2::max));
    if min.cmple(max).all() {
        Bounds { min: min.into(), max: max.into() }
    } else {
        Bounds::default()
    }
}
