//! Node constraints, eight at a time. Each kernel fills one row of locals.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::{Pose, turn_between};
use crate::{
    lanes::{Affine3x8, Mat3x8, QuatLanes, Quatx8},
    vrm::{
        Matrix,
        rig::{AimRow, Capture, CopyRow, Rig},
    },
};

/// Rotation and roll constraints.
#[simd]
pub(crate) fn copy<S: Simd>(simd: S, copies: &CopyRow, pose: &mut Pose) {
    let mut sources = QuatLanes::default();
    for (lane, &source) in copies.sources.iter().enumerate() {
        sources.set(lane, pose.rotation(source as usize));
    }
    let sources = sources.load(simd);
    let [x_axis, y_axis, z_axis] = &copies.map;
    let map =
        Mat3x8 { x_axis: x_axis.load(simd), y_axis: y_axis.load(simd), z_axis: z_axis.load(simd) };
    let goal = Quatx8 { vector: map * sources.vector, w: sources.w };
    pose.rotations[copies.row].store(goal.fraction(copies.weights.load(simd)).normalize());
}

#[simd]
pub(crate) fn aim<S: Simd>(simd: S, aims: &AimRow, rig: &Rig, palette: &[Matrix], pose: &mut Pose) {
    let mut pivots = rig.skeleton.pivots[aims.row];
    for &(lane, shape) in &aims.shapes {
        pivots.set(lane, pivots.get(lane) + pose.vector(rig.values.offset(shape)).to_vec3());
    }
    let parents = Affine3x8::gather(simd, palette, &aims.parent_slots);
    let sources = Affine3x8::gather(simd, palette, &aims.source_slots)
        .transform_point(aims.sources.load(simd));
    let towards = sources - parents.transform_point(pivots.load(simd));

    let axes = aims.axes.load(simd);
    let goal = Quatx8::from_to(axes, parents.linear.solve_direction(towards).normalize_or(axes));
    pose.rotations[aims.row].store(goal.fraction(aims.weights.load(simd)));
}

pub(crate) fn capture(captures: &[Capture], palette: &[Matrix], pose: &mut Pose) {
    for &Capture { slot, parent_slot, local } in captures {
        pose.set_rotation(
            local,
            turn_between(&palette[usize::from(parent_slot)], &palette[usize::from(slot)]),
        );
    }
}
