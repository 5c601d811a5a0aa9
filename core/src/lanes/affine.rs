//! Eight matrices, and their way to and from the row-major 3×4 form that renderers read.

use std::ops::Mul;

use fearless_simd::{f32x4, f32x8, mask32x8, prelude::*};
use glam::Vec3;

use super::{LANES, Matrix, Vec3x8};

const HALF: usize = LANES / 2;

#[derive(Clone, Copy)]
pub(crate) struct Mat3x8<S: Simd> {
    pub(crate) x_axis: Vec3x8<S>,
    pub(crate) y_axis: Vec3x8<S>,
    pub(crate) z_axis: Vec3x8<S>,
}

impl<S: Simd> Mat3x8<S> {
    /// `self · vector + offset`.
    #[inline(always)]
    pub(crate) fn mul_add(self, vector: Vec3x8<S>, offset: Vec3x8<S>) -> Vec3x8<S> {
        let partial = self.y_axis.mul_add(vector.y, self.x_axis.mul_add(vector.x, offset));
        self.z_axis.mul_add(vector.z, partial)
    }

    /// A vector with the direction of `self⁻¹ · vector`. It takes the adjugate, and so never divides.
    #[inline(always)]
    pub(crate) fn solve_direction(self, vector: Vec3x8<S>) -> Vec3x8<S> {
        let Self { x_axis: x, y_axis: y, z_axis: z } = self;
        let (yz, zx, xy) = (y.cross(z), z.cross(x), x.cross(y));
        let sign = f32x8::splat(vector.x.token(), 1.0).copysign(x.dot(yz));
        Vec3x8 { x: yz.dot(vector), y: zx.dot(vector), z: xy.dot(vector) } * sign
    }

    /// No vector grows by more than this. It is Gershgorin's bound, exact for an even scale.
    #[inline(always)]
    pub(crate) fn greatest_scale(self) -> f32x8<S> {
        let Self { x_axis: x, y_axis: y, z_axis: z } = self;
        let shear = x.dot(y).abs() + y.dot(z).abs() + z.dot(x).abs();
        (x.dot(x).max(y.dot(y)).max(z.dot(z)) + shear).sqrt()
    }

    /// A vector halfway between two unit vectors. Between opposite ones, any perpendicular is.
    #[inline(always)]
    pub(super) fn halfway(from: Vec3x8<S>, to: Vec3x8<S>) -> Vec3x8<S> {
        let sum = from + to;
        let opposite = sum.length_squared().simd_lt(1e-7);
        if opposite.any_true() {
            Vec3x8::select(opposite, from.any_perpendicular(), sum)
        } else {
            sum
        }
    }

    /// `self`, followed by the shortest turn from one unit vector to another.
    #[inline(always)]
    pub(crate) fn then_turned(self, from: Vec3x8<S>, to: Vec3x8<S>) -> Self {
        // The turn is two mirrorings, along `from` and along `halfway`, multiplied out.
        let halfway = Self::halfway(from, to);
        let back = halfway * (halfway.length_squared() * -0.5).recip();
        let twice_to = to + to;
        let Self { x_axis: x, y_axis: y, z_axis: z } = self;
        Self {
            x_axis: back.mul_add(halfway.dot(x), twice_to.mul_add(from.dot(x), x)),
            y_axis: back.mul_add(halfway.dot(y), twice_to.mul_add(from.dot(y), y)),
            z_axis: back.mul_add(halfway.dot(z), twice_to.mul_add(from.dot(z), z)),
        }
    }
}

impl<S: Simd> Mul<Vec3x8<S>> for Mat3x8<S> {
    type Output = Vec3x8<S>;

    #[inline(always)]
    fn mul(self, vector: Vec3x8<S>) -> Vec3x8<S> {
        self.z_axis.mul_add(vector.z, self.y_axis.mul_add(vector.y, self.x_axis * vector.x))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Affine3x8<S: Simd> {
    pub(crate) linear: Mat3x8<S>,
    pub(crate) translation: Vec3x8<S>,
}

impl<S: Simd> Affine3x8<S> {
    #[inline(always)]
    pub(crate) fn splat(simd: S, [x, y, z]: &Matrix) -> Self {
        let linear = Mat3x8 {
            x_axis: Vec3x8::splat(simd, Vec3::new(x[0], y[0], z[0])),
            y_axis: Vec3x8::splat(simd, Vec3::new(x[1], y[1], z[1])),
            z_axis: Vec3x8::splat(simd, Vec3::new(x[2], y[2], z[2])),
        };
        Self { linear, translation: Vec3x8::splat(simd, Vec3::new(x[3], y[3], z[3])) }
    }

    /// The map with that linear part which takes the point `from` to `to`.
    #[inline(always)]
    pub(crate) fn taking(linear: Mat3x8<S>, from: Vec3x8<S>, to: Vec3x8<S>) -> Self {
        Self { linear, translation: to - linear * from }
    }

    #[inline(always)]
    pub(crate) fn transform_point(self, point: Vec3x8<S>) -> Vec3x8<S> {
        self.linear.mul_add(point, self.translation)
    }

    #[inline(always)]
    pub(crate) fn gather(simd: S, matrices: &[Matrix], indices: &[u16; LANES]) -> Self {
        let mut picked = [&[[0.0; 4]; 3]; LANES];
        for (matrix, &index) in picked.iter_mut().zip(indices) {
            *matrix = &matrices[usize::from(index)];
        }
        let (x, y, z) =
            (gather_row(simd, picked, 0), gather_row(simd, picked, 1), gather_row(simd, picked, 2));
        let linear = Mat3x8 {
            x_axis: Vec3x8 { x: x[0], y: y[0], z: z[0] },
            y_axis: Vec3x8 { x: x[1], y: y[1], z: z[1] },
            z_axis: Vec3x8 { x: x[2], y: y[2], z: z[2] },
        };
        Self { linear, translation: Vec3x8 { x: x[3], y: y[3], z: z[3] } }
    }

    /// Stores as many lanes as `out` has room for.
    #[inline(always)]
    pub(crate) fn store(self, out: &mut [Matrix]) {
        let Self { linear: Mat3x8 { x_axis, y_axis, z_axis }, translation } = self;
        let x = transpose([x_axis.x, y_axis.x, z_axis.x, translation.x]);
        let y = transpose([x_axis.y, y_axis.y, z_axis.y, translation.y]);
        let z = transpose([x_axis.z, y_axis.z, z_axis.z, translation.z]);
        for lane in 0..HALF {
            let (x, y, z) = (x[lane].split(), y[lane].split(), z[lane].split());
            if let Some(matrix) = out.get_mut(lane) {
                *matrix = [x.0.to_array(), y.0.to_array(), z.0.to_array()];
            }
            if let Some(matrix) = out.get_mut(HALF + lane) {
                *matrix = [x.1.to_array(), y.1.to_array(), z.1.to_array()];
            }
        }
    }
}

/// Transposes the 4×4 matrices in the low and in the high halves. No number leaves its half, since
/// shuffles across the halves are the slow ones.
#[inline(always)]
fn transpose<S: Simd>([a, b, c, d]: [f32x8<S>; 4]) -> [f32x8<S>; 4] {
    let (front, even) = (
        mask32x8::from_bitmask(a.token(), 0b0011_0011),
        mask32x8::from_bitmask(a.token(), 0b0101_0101),
    );
    // Swap the 2×2 blocks off the diagonal, then the numbers off the diagonal within each block.
    let (ac, bd) = (a.slide_within_blocks::<2>(c), b.slide_within_blocks::<2>(d));
    let (a, b, c, d) =
        (front.select(a, ac), front.select(b, bd), front.select(ac, c), front.select(bd, d));
    [
        even.select(a, b.slide_within_blocks::<3>(b)),
        even.select(a.slide_within_blocks::<1>(a), b),
        even.select(c, d.slide_within_blocks::<3>(d)),
        even.select(c.slide_within_blocks::<1>(c), d),
    ]
}

/// The four columns of one row of eight matrices.
#[inline(always)]
fn gather_row<S: Simd>(simd: S, matrices: [&Matrix; LANES], row: usize) -> [f32x8<S>; 4] {
    let mut pairs = [f32x8::splat(simd, 0.0); HALF];
    for (lane, pair) in pairs.iter_mut().enumerate() {
        *pair = f32x4::load_array_ref(simd, &matrices[lane][row])
            .combine(f32x4::load_array_ref(simd, &matrices[HALF + lane][row]));
    }
    transpose(pairs)
}
