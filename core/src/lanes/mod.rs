//! Maths on eight lanes, written once for every instruction set.
//!
//! A generic helper that is not inlined into its kernel silently loses the CPU's features and runs
//! several times slower. So kernels carry `#[simd]`, and all that they call `#[inline(always)]`.
//!
//! Vectors carry a token of their instruction set, so tables hold the plain `…Lanes` twins.

mod affine;
mod level;
mod matrix;
mod prefetch;
mod quat;
mod trig;
mod vec3;

use bytemuck::{Pod, Zeroable};
use fearless_simd::{f32x8, prelude::*};

pub(crate) use affine::{Affine3x8, Mat3x8};
pub use level::{SimdLevel, UnknownSimdLevel};
pub use matrix::Matrix;
pub(crate) use matrix::{from_rows, to_rows, try_inverse};
pub(crate) use prefetch::{CACHE_LINE, prefetch};
pub(crate) use quat::{QuatLanes, Quatx8};
pub(crate) use trig::{atan2, sin_cos};
pub(crate) use vec3::{Vec3Lanes, Vec3x8};

pub(crate) const LANES: usize = 8;

/// The least squared length that is divided by. It keeps results finite and clear of denormals.
pub(crate) const TINY: f32 = 1e-30;

/// Eight numbers at rest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(32))]
pub(crate) struct Lanes(pub(crate) [f32; LANES]);

impl Lanes {
    pub(crate) const fn splat(value: f32) -> Self {
        Self([value; LANES])
    }

    #[inline(always)]
    pub(crate) fn load<S: Simd>(&self, simd: S) -> f32x8<S> {
        f32x8::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub(crate) fn store<S: Simd>(&mut self, value: f32x8<S>) {
        value.store_array(&mut self.0);
    }
}
