//! From normalized rotations to deformations: matrices in lanes, then one parent-first walk.

use fearless_simd::{f32x4, prelude::*};
use fearless_simd_macros::simd;
use glam::{Affine3A, Mat3A, Vec3A};

use super::Pose;
use crate::{
    lanes::{Affine3x8, LANES, from_rows, to_rows},
    vrm::{
        Matrix,
        rig::{Link, Shape, Skeleton, ValueLayout},
    },
};

/// The matrix of each local in `rows`: its rotation about its pivot.
#[simd]
pub(crate) fn turn_about_pivots<S: Simd>(
    simd: S,
    rows: &[usize],
    skeleton: &Skeleton,
    pose: &Pose,
    locals: &mut [[Matrix; LANES]],
) {
    for &row in rows {
        let pivots = skeleton.pivots[row].load(simd);
        Affine3x8::taking(pose.rotations[row].load(simd).to_matrix(), pivots, pivots)
            .store(&mut locals[row]);
    }
}

/// Puts a stretch before each shaped local's rotation, and a shift after it.
pub(crate) fn reshape(shapes: &[Shape], layout: &ValueLayout, pose: &Pose, locals: &mut [Matrix]) {
    for &Shape { axes, pivot, local, shape } in shapes {
        let local = &mut locals[local];
        let stretch = pose.vector(layout.stretch(shape));
        if stretch != Vec3A::ONE {
            let matrix3 = axes * Mat3A::from_diagonal(stretch.into()) * axes.transpose();
            *local = to_rows(
                &(from_rows(local) * Affine3A { matrix3, translation: pivot - matrix3 * pivot }),
            );
        }
        for (row, shift) in local.iter_mut().zip(&pose.values()[layout.offset(shape)..]) {
            row[3] += shift;
        }
    }
}

#[simd]
pub(crate) fn link<S: Simd>(simd: S, links: &[Link], locals: &[Matrix], palette: &mut [Matrix]) {
    let last_row = f32x4::load_array(simd, [0.0, 0.0, 0.0, 1.0]);
    for link in links {
        let [x, y, z] = &locals[link.local as usize];
        let (x, y, z) = (
            f32x4::load_array_ref(simd, x),
            f32x4::load_array_ref(simd, y),
            f32x4::load_array_ref(simd, z),
        );
        let mut product = palette[usize::from(link.parent)];
        for row in &mut product {
            let shift = f32x4::load_array_ref(simd, row) * last_row;
            *row = z.mul_add(row[2], y.mul_add(row[1], x.mul_add(row[0], shift))).to_array();
        }
        palette[usize::from(link.slot)] = product;
    }
}
