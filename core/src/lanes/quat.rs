//! Eight quaternions.

use std::ops::{Add, Mul};

use bytemuck::{Pod, Zeroable};
use fearless_simd::{f32x8, prelude::*};
use glam::Quat;

use super::{Lanes, Mat3x8, TINY, Vec3Lanes, Vec3x8, atan2, sin_cos};

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct QuatLanes {
    vector: Vec3Lanes,
    w: Lanes,
}

impl Default for QuatLanes {
    /// Eight identities.
    fn default() -> Self {
        Self { vector: Vec3Lanes::default(), w: Lanes::splat(1.0) }
    }
}

impl QuatLanes {
    #[inline(always)]
    pub(crate) fn get(&self, lane: usize) -> Quat {
        Quat::from_vec4(self.vector.get(lane).extend(self.w.0[lane]))
    }

    #[inline(always)]
    pub(crate) fn set(&mut self, lane: usize, value: Quat) {
        self.vector.set(lane, value.xyz());
        self.w.0[lane] = value.w;
    }

    #[inline(always)]
    pub(crate) fn load<S: Simd>(&self, simd: S) -> Quatx8<S> {
        Quatx8 { vector: self.vector.load(simd), w: self.w.load(simd) }
    }

    #[inline(always)]
    pub(crate) fn store<S: Simd>(&mut self, value: Quatx8<S>) {
        self.vector.store(value.vector);
        self.w.store(value.w);
    }
}

/// Rotations. They need not have unit length unless a method says so.
#[derive(Clone, Copy)]
pub(crate) struct Quatx8<S: Simd> {
    pub(crate) vector: Vec3x8<S>,
    pub(crate) w: f32x8<S>,
}

impl<S: Simd> Quatx8<S> {
    /// The shortest turn from one unit vector to another.
    #[inline(always)]
    pub(crate) fn from_to(from: Vec3x8<S>, to: Vec3x8<S>) -> Self {
        let halfway = Mat3x8::halfway(from, to);
        Self { vector: from.cross(halfway), w: from.dot(halfway) }
    }

    #[inline(always)]
    pub(crate) fn dot(self, other: Self) -> f32x8<S> {
        self.w.mul_add(other.w, self.vector.dot(other.vector))
    }

    #[inline(always)]
    pub(crate) fn conjugate(self) -> Self {
        Self { vector: -self.vector, w: self.w }
    }

    #[inline(always)]
    pub(crate) fn normalize(self) -> Self {
        self * self.dot(self).max(TINY).sqrt().recip()
    }

    /// The plain lerp, which takes the long way unless the two are on the same side.
    #[inline(always)]
    pub(crate) fn lerp(self, other: Self, share: f32x8<S>) -> Self {
        Self {
            vector: (other.vector - self.vector).mul_add(share, self.vector),
            w: (other.w - self.w).mul_add(share, self.w),
        }
    }

    /// `self + other · weight`, with `other` taken on the side of `self`.
    #[inline(always)]
    pub(crate) fn accumulate(self, other: Self, weight: f32x8<S>) -> Self {
        self + other * weight.copysign(self.dot(other))
    }

    /// The unit quaternion that goes `share` (0 to 1) of the shorter way from the identity to `self`.
    #[inline(always)]
    pub(crate) fn fraction(self, share: f32x8<S>) -> Self {
        let length = self.vector.length();
        let (sin, cos) = sin_cos(atan2(length, self.w.abs()) * share);
        Self { vector: self.vector * (sin / length).copysign(self.w), w: cos }
    }

    #[inline(always)]
    pub(crate) fn to_matrix(self) -> Mat3x8<S> {
        let Self { vector: Vec3x8 { x, y, z }, w } = self;
        let twice = self.vector * (self.dot(self).max(TINY) * 0.5).recip();
        let (xx, yy, zz) = (x * twice.x, y * twice.y, z * twice.z);
        let (xy, xz, yz) = (x * twice.y, x * twice.z, y * twice.z);
        let (wx, wy, wz) = (w * twice.x, w * twice.y, w * twice.z);
        let one = f32x8::splat(w.token(), 1.0);
        Mat3x8 {
            x_axis: Vec3x8 { x: one - (yy + zz), y: xy + wz, z: xz - wy },
            y_axis: Vec3x8 { x: xy - wz, y: one - (xx + zz), z: yz + wx },
            z_axis: Vec3x8 { x: xz + wy, y: yz - wx, z: one - (xx + yy) },
        }
    }
}

impl<S: Simd> Add for Quatx8<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { vector: self.vector + other.vector, w: self.w + other.w }
    }
}

impl<S: Simd> Mul<f32x8<S>> for Quatx8<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f32x8<S>) -> Self {
        Self { vector: self.vector * factor, w: self.w * factor }
    }
}

impl<S: Simd> Mul for Quatx8<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        let cross = self.vector.cross(other.vector);
        Self {
            vector: other.vector.mul_add(self.w, self.vector.mul_add(other.w, cross)),
            w: self.w.mul_sub(other.w, self.vector.dot(other.vector)),
        }
    }
}
