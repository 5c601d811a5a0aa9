//! One stage of the maths each, from rig tables and input slices to output slices.

pub(super) mod blend;
pub(super) mod bounds;
pub(super) mod colliders;
pub(super) mod constraints;
pub(super) mod expressions;
pub(super) mod gaze;
pub(super) mod hierarchy;
pub(super) mod limbs;
pub(super) mod sampling;
pub(super) mod springs;

use glam::{Quat, Vec3, Vec3A};

use super::{Matrix, format::Transform};
use crate::lanes::{LANES, Lanes, QuatLanes, from_rows};

/// What moves one avatar: its locals, and the values of its rig's layout.
#[derive(Clone, Default)]
pub(super) struct Pose {
    pub(super) rotations: Vec<QuatLanes>,
    pub(super) value_rows: Vec<Lanes>,
}

impl Pose {
    #[inline(always)]
    pub(super) fn rotation(&self, local: usize) -> Quat {
        self.rotations[local / LANES].get(local % LANES)
    }

    #[inline(always)]
    pub(super) fn set_rotation(&mut self, local: usize, rotation: Quat) {
        self.rotations[local / LANES].set(local % LANES, rotation);
    }

    #[inline(always)]
    pub(super) fn values(&self) -> &[f32] {
        bytemuck::cast_slice(&self.value_rows)
    }

    #[inline(always)]
    pub(super) fn values_mut(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(&mut self.value_rows)
    }

    /// Three values from `first` on.
    #[inline(always)]
    pub(super) fn vector(&self, first: usize) -> Vec3A {
        Vec3A::from_slice(&self.values()[first..])
    }

    #[inline(always)]
    pub(super) fn set_vector(&mut self, first: usize, vector: Vec3A) {
        vector.write_to_slice(&mut self.values_mut()[first..]);
    }
}

/// The normalized rotation that leads from a parent's deformation to its child's.
pub(super) fn turn_between(parent: &Matrix, child: &Matrix) -> Quat {
    // The transpose stands in for the inverse: it is right for an even scale, and always exists.
    let linear = from_rows(parent).matrix3.transpose() * from_rows(child).matrix3;
    Transform::from_affine(&glam::Affine3A::from_mat3(linear.into())).quat()
}

#[inline(always)]
fn transform_point(matrix: &Matrix, point: Vec3) -> Vec3 {
    matrix.map(|row| glam::Vec4::from(row).dot(point.extend(1.0))).into()
}
