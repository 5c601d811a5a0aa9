//! From expression weights to morph weights and material values.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use glam::Vec4;

use crate::{
    lanes::{LANES, Lanes},
    vrm::{MaterialValues, format::schema::v1::Override, rig::Face},
};

/// The weights that are applied: clamped, snapped if binary, and held back by overrides.
#[simd]
pub(crate) fn settle<S: Simd>(simd: S, face: &Face, wanted: &[Lanes], applied: &mut [Lanes]) {
    for (applied, wanted) in applied.iter_mut().zip(wanted) {
        applied.store(wanted.load(simd).max(0.0).min(1.0));
    }
    let weights: &mut [f32] = bytemuck::cast_slice_mut(applied);
    for &index in &face.binary {
        weights[index] = f32::from(weights[index] > 0.5);
    }
    // Every group is measured before any is changed, since an overrider may be overridden itself.
    let mut factors = [1.0; 3];
    for (factor, group) in factors.iter_mut().zip(&face.groups) {
        for &(index, mode) in &group.overriders {
            *factor -= if mode == Override::Block {
                f32::from(weights[index] > 0.0)
            } else {
                weights[index]
            };
        }
    }
    for (factor, group) in factors.iter().zip(&face.groups) {
        for &index in &group.members {
            weights[index] *= factor.max(0.0);
        }
    }
    for &index in &face.binary {
        weights[index] = weights[index].floor();
    }
}

/// Adds each bind to outputs that hold their base values.
#[simd]
pub(crate) fn bind<S: Simd>(
    simd: S,
    face: &Face,
    applied: &[Lanes],
    base_materials: &[MaterialValues],
    morphs: &mut [f32],
    materials: &mut [MaterialValues],
) {
    for (row, weights) in applied.iter().enumerate() {
        // Most of a face is at rest.
        let mut active = weights.load(simd).simd_gt(0.0).to_bitmask();
        while active != 0 {
            let lane = active.trailing_zeros() as usize;
            active &= active - 1;
            let (binds, weight) = (&face.binds[row * LANES + lane], weights.0[lane]);
            for &(morph, full) in &face.morph_binds[binds.morphs.clone()] {
                morphs[morph as usize] += weight * full;
            }
            for bind in &face.material_binds[binds.materials.clone()] {
                let material = &mut materials[bind.row];
                if let Some(color) = bind.color {
                    let base = Vec4::from(base_materials[bind.row].color(color));
                    add(material.color_mut(color), (bind.target - base) * weight);
                } else {
                    add(&mut material.uv_add, bind.target * weight);
                    add(&mut material.uv_keep, Vec4::splat(-weight));
                }
            }
        }
    }
}

#[inline(always)]
fn add(sum: &mut [f32; 4], term: Vec4) {
    *sum = (Vec4::from(*sum) + term).into();
}
