//! Maths on eight lanes, written once for every instruction set.
//!
//! A generic helper that is not inlined into its kernel silently loses the CPU's features and runs
//! several times slower. So kernels carry `#[simd]`, and all that they call `#[inline(always)]`.

mod level;

pub use level::{SimdLevel, UnknownSimdLevel};
