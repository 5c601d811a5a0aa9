//! Boxes in world space around a posed avatar.

use fearless_simd::{f32x8, prelude::*};
use fearless_simd_macros::simd;
use glam::{Vec3, Vec3A};

use crate::{
    lanes::{Affine3x8, Mat3x8, Vec3x8, from_rows},
    vrm::{Matrix, rig::Extents},
};

/// The most that the morph targets move a vertex, at rest.
#[inline]
pub(crate) fn morph_reach(extents: &Extents, morphs: &[f32]) -> f32 {
    morphs.iter().zip(&extents.morph_reach).map(|(weight, reach)| weight.abs() * reach).sum()
}

/// As [`measure`], but around the spheres, which takes few matrices.
#[inline]
pub(crate) fn estimate(extents: &Extents, palette: &[Matrix], morph_reach: f32) -> [[f32; 3]; 2] {
    let (mut min, mut max) = (Vec3A::INFINITY, Vec3A::NEG_INFINITY);
    for sphere in &extents.spheres {
        let posed = from_rows(&palette[usize::from(sphere.slot)]);
        // No vector grows by more than this, by Gershgorin's bound on the singular values.
        let gram = (posed.matrix3.transpose() * posed.matrix3).abs();
        let scale = (gram.x_axis + gram.y_axis + gram.z_axis).max_element().sqrt();
        let center = posed.transform_point3a(sphere.center.into());
        let radius = scale * (sphere.radius + morph_reach);
        (min, max) = (min.min(center - radius), max.max(center + radius));
    }
    [min.into(), max.into()]
}

/// The least and the greatest corner. With no vertices, the first is the greater.
#[simd]
pub(crate) fn measure<S: Simd>(
    simd: S,
    extents: &Extents,
    palette: &[Matrix],
    morphs: &[f32],
) -> [[f32; 3]; 2] {
    let morph_reach = morph_reach(extents, morphs);
    let (mut min, mut max) =
        ([f32x8::splat(simd, f32::INFINITY); 3], [f32x8::splat(simd, f32::NEG_INFINITY); 3]);
    for row in &extents.rows {
        let posed = Affine3x8::gather(simd, palette, &row.slots);
        let Mat3x8 { x_axis, y_axis, z_axis } = posed.linear;
        let half_sizes = Vec3x8::splat(simd, Vec3::splat(morph_reach))
            .mul_add(row.morphed.load(simd), row.half_sizes.load(simd));
        let half_sizes =
            Mat3x8 { x_axis: x_axis.abs(), y_axis: y_axis.abs(), z_axis: z_axis.abs() }
                * half_sizes;
        let centers = posed.transform_point(row.centers.load(simd));
        let (low, high) = (centers - half_sizes, centers + half_sizes);
        min = [min[0].min(low.x), min[1].min(low.y), min[2].min(low.z)];
        max = [max[0].max(high.x), max[1].max(high.y), max[2].max(high.z)];
    }
    [
        [min[0].reduce_min(), min[1].reduce_min(), min[2].reduce_min()],
        [max[0].reduce_max(), max[1].reduce_max(), max[2].reduce_max()],
    ]
}
