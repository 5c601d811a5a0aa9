//! Eight vectors.

use std::ops::{Add, Mul, Neg, Sub};

use bytemuck::{Pod, Zeroable};
use fearless_simd::{f32x8, mask32x8, prelude::*};
use glam::Vec3;

use super::{Lanes, TINY};

#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Vec3Lanes([Lanes; 3]);

impl Vec3Lanes {
    pub(crate) fn splat(value: Vec3) -> Self {
        Self(value.to_array().map(Lanes::splat))
    }

    #[inline(always)]
    pub(crate) fn get(&self, lane: usize) -> Vec3 {
        Vec3::new(self.0[0].0[lane], self.0[1].0[lane], self.0[2].0[lane])
    }

    #[inline(always)]
    pub(crate) fn set(&mut self, lane: usize, value: Vec3) {
        [self.0[0].0[lane], self.0[1].0[lane], self.0[2].0[lane]] = value.to_array();
    }

    #[inline(always)]
    pub(crate) fn load<S: Simd>(&self, simd: S) -> Vec3x8<S> {
        Vec3x8 { x: self.0[0].load(simd), y: self.0[1].load(simd), z: self.0[2].load(simd) }
    }

    #[inline(always)]
    pub(crate) fn store<S: Simd>(&mut self, value: Vec3x8<S>) {
        self.0[0].store(value.x);
        self.0[1].store(value.y);
        self.0[2].store(value.z);
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Vec3x8<S: Simd> {
    pub(crate) x: f32x8<S>,
    pub(crate) y: f32x8<S>,
    pub(crate) z: f32x8<S>,
}

impl<S: Simd> Vec3x8<S> {
    #[inline(always)]
    pub(crate) fn splat(simd: S, value: Vec3) -> Self {
        Self {
            x: f32x8::splat(simd, value.x),
            y: f32x8::splat(simd, value.y),
            z: f32x8::splat(simd, value.z),
        }
    }

    #[inline(always)]
    pub(crate) fn select(mask: mask32x8<S>, yes: Self, no: Self) -> Self {
        Self {
            x: mask.select(yes.x, no.x),
            y: mask.select(yes.y, no.y),
            z: mask.select(yes.z, no.z),
        }
    }

    /// `self · factor + offset`.
    #[inline(always)]
    pub(crate) fn mul_add(self, factor: f32x8<S>, offset: Self) -> Self {
        Self {
            x: self.x.mul_add(factor, offset.x),
            y: self.y.mul_add(factor, offset.y),
            z: self.z.mul_add(factor, offset.z),
        }
    }

    #[inline(always)]
    pub(crate) fn dot(self, other: Self) -> f32x8<S> {
        self.x.mul_add(other.x, self.y.mul_add(other.y, self.z * other.z))
    }

    #[inline(always)]
    pub(crate) fn cross(self, other: Self) -> Self {
        Self {
            x: self.y.mul_sub(other.z, self.z * other.y),
            y: self.z.mul_sub(other.x, self.x * other.z),
            z: self.x.mul_sub(other.y, self.y * other.x),
        }
    }

    #[inline(always)]
    pub(crate) fn abs(self) -> Self {
        Self { x: self.x.abs(), y: self.y.abs(), z: self.z.abs() }
    }

    #[inline(always)]
    pub(crate) fn length_squared(self) -> f32x8<S> {
        self.dot(self)
    }

    /// Never 0, so it can be divided by.
    #[inline(always)]
    pub(crate) fn length(self) -> f32x8<S> {
        self.length_squared().max(TINY).sqrt()
    }

    /// The unit vector, or `fallback` where there is none: for zero, an overflow or a NaN.
    #[inline(always)]
    pub(crate) fn normalize_or(self, fallback: Self) -> Self {
        let squared = self.length_squared();
        let usable = squared.simd_gt(TINY) & squared.simd_lt(f32::INFINITY);
        Self::select(usable, self * squared.sqrt().recip(), fallback)
    }

    /// A vector at right angles to a unit vector, at least 0.7 long.
    #[inline(always)]
    pub(crate) fn any_perpendicular(self) -> Self {
        let zero = f32x8::splat(self.x.token(), 0.0);
        let about_z = Self { x: -self.y, y: self.x, z: zero };
        let about_x = Self { x: zero, y: -self.z, z: self.y };
        Self::select(self.x.abs().simd_gt(self.z.abs()), about_z, about_x)
    }
}

impl<S: Simd> Add for Vec3x8<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y, z: self.z + other.z }
    }
}

impl<S: Simd> Sub for Vec3x8<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y, z: self.z - other.z }
    }
}

impl<S: Simd> Neg for Vec3x8<S> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self { x: -self.x, y: -self.y, z: -self.z }
    }
}

impl<S: Simd> Mul<f32x8<S>> for Vec3x8<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f32x8<S>) -> Self {
        Self { x: self.x * factor, y: self.y * factor, z: self.z * factor }
    }
}
