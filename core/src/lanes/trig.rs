//! Trigonometry by series, good to a few units in the last place.

use std::f32::consts::{FRAC_2_PI, FRAC_PI_2, FRAC_PI_4, PI, SQRT_2};

use fearless_simd::{f32x8, i32x8, prelude::*};

/// `coefficients[0] + coefficients[1] · x + …`.
#[inline(always)]
fn polynomial<S: Simd, const N: usize>(x: f32x8<S>, coefficients: [f32; N]) -> f32x8<S> {
    let mut sum = f32x8::splat(x.token(), coefficients[N - 1]);
    for index in (0..N - 1).rev() {
        sum = sum.mul_add(x, coefficients[index]);
    }
    sum
}

/// The angle of `(x, y)` in radians, from −π to π; 0 at the origin.
#[inline(always)]
pub(crate) fn atan2<S: Simd>(y: f32x8<S>, x: f32x8<S>) -> f32x8<S> {
    const TAYLOR: [f32; 8] =
        [1.0, -1.0 / 3.0, 0.2, -1.0 / 7.0, 1.0 / 9.0, -1.0 / 11.0, 1.0 / 13.0, -1.0 / 15.0];
    let (small, large) = (x.abs().min(y.abs()), x.abs().max(y.abs()));
    // Past π/8, measure from the diagonal instead, so that the series stays short.
    let diagonal = small.simd_gt(large * (SQRT_2 - 1.0));
    let tangent = diagonal.select(small - large, small)
        / diagonal.select(small + large, large).max(f32::MIN_POSITIVE);
    let angle = tangent * polynomial(tangent * tangent, TAYLOR);
    let angle = diagonal.select(angle + FRAC_PI_4, angle);
    let angle = y.abs().simd_gt(x.abs()).select(-angle + FRAC_PI_2, angle);
    x.simd_lt(0.0).select(-angle + PI, angle).copysign(y)
}

/// The sine and cosine of angles of up to some thousand radians.
#[inline(always)]
pub(crate) fn sin_cos<S: Simd>(angle: f32x8<S>) -> (f32x8<S>, f32x8<S>) {
    const SIN_TAYLOR: [f32; 5] = [1.0, -1.0 / 6.0, 1.0 / 120.0, -1.0 / 5040.0, 1.0 / 362_880.0];
    const COS_TAYLOR: [f32; 5] = [1.0, -0.5, 1.0 / 24.0, -1.0 / 720.0, 1.0 / 40_320.0];
    // π/2 in two parts. The first has so few bits that its multiples are exact.
    const QUARTER_HIGH: f32 = 201.0 / 128.0;
    const QUARTER_LOW: f32 = (std::f64::consts::FRAC_PI_2 - QUARTER_HIGH as f64) as f32;

    let quarters = (angle * FRAC_2_PI).round_ties_even();
    let rest = quarters.mul_add(-QUARTER_LOW, quarters.mul_add(-QUARTER_HIGH, angle));
    let (sin, cos) =
        (rest * polynomial(rest * rest, SIN_TAYLOR), polynomial(rest * rest, COS_TAYLOR));

    let quarters: i32x8<S> = quarters.to_int();
    let (odd, far_half) = ((quarters & 1).simd_eq(1), (quarters & 2).simd_eq(2));
    let (sin, cos) = (odd.select(cos, sin), odd.select(-sin, cos));
    (far_half.select(-sin, sin), far_half.select(-cos, cos))
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;

    use super::*;
    use crate::SimdLevel;

    #[test]
    fn series_agree_with_the_standard_library() {
        let mut random = fastrand::Rng::with_seed(1);
        for level in SimdLevel::available() {
            for _ in 0..2000 {
                let [x, y] = [(); 2].map(|()| (random.f32() - 0.5) * 10f32.powi(random.i32(-3..4)));
                let (angle, sin, cos) = dispatch!(level.level(), simd => {
                    let (sin, cos) = sin_cos(f32x8::splat(simd, x));
                    (atan2(f32x8::splat(simd, y), f32x8::splat(simd, x))[0], sin[0], cos[0])
                });
                assert!((angle - y.atan2(x)).abs() < 5e-7, "atan2({y}, {x}) = {angle}");
                assert!(
                    (sin - x.sin()).abs() < 3e-7 && (cos - x.cos()).abs() < 3e-7,
                    "sin_cos({x})"
                );
            }
        }
    }
}
