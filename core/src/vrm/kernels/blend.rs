//! The frames between an avatar's keys.
//!
//! Matrices are blended as they are, which is far cheaper than posing a skeleton. Neighbours agree
//! about the joint between them before and after, so they still do; limbs only shorten a little.

use fearless_simd::{f32x4, f32x8, prelude::*};
use fearless_simd_macros::simd;
use glam::Affine3A;

use crate::{
    lanes::{from_rows, to_rows, try_inverse},
    vrm::{Matrix, rig::ROOT_SLOT},
};

/// Carries both palettes to `root`, and takes the shown one `share` of the way to the key's.
#[simd]
pub(crate) fn palettes<S: Simd>(
    simd: S,
    root: &Affine3A,
    key: &[Matrix],
    share: f32,
    shown: &mut [Matrix],
) {
    match (carry(root, key, share), carry(root, shown, 1.0 - share)) {
        (Some(of_key), Some(of_shown)) if share < 1.0 => {
            let (of_key, of_shown) = (Factor::new(simd, &of_key), Factor::new(simd, &of_shown));
            let shift = (of_key.shift.0 + of_shown.shift.0, of_key.shift.1 + of_shown.shift.1);
            for (shown, key) in shown.iter_mut().zip(key) {
                *shown = to_matrix(of_shown.mul_add(shown, of_key.mul_add(key, shift)));
            }
        }
        // What was shown has no part in this, so it cannot pass on an overflow.
        _ => match carry(root, key, 1.0) {
            Some(of_key) => {
                let of_key = Factor::new(simd, &of_key);
                for (shown, key) in shown.iter_mut().zip(key) {
                    *shown = to_matrix(of_key.mul_add(key, of_key.shift));
                }
            }
            None => shown.copy_from_slice(key),
        },
    }
}

/// `weight` times the move from a palette's own root to `root`, unless its own has collapsed.
#[inline(always)]
fn carry(root: &Affine3A, palette: &[Matrix], weight: f32) -> Option<Matrix> {
    let from_own = try_inverse(&from_rows(&palette[usize::from(ROOT_SLOT)]))?;
    let Affine3A { matrix3, translation } = *root * from_own;
    Some(to_rows(&Affine3A { matrix3: matrix3 * weight, translation: translation * weight }))
}

/// The first two rows of a matrix side by side, and the third.
type Rows<S> = (f32x8<S>, f32x4<S>);

#[inline(always)]
fn to_matrix<S: Simd>((first_two, third): Rows<S>) -> Matrix {
    let (first, second) = first_two.split();
    [first.to_array(), second.to_array(), third.to_array()]
}

/// The left factor of many products, with each number spread over the row that it scales.
struct Factor<S: Simd> {
    columns: [Rows<S>; 3],
    shift: Rows<S>,
}

impl<S: Simd> Factor<S> {
    #[inline(always)]
    fn new(simd: S, matrix: &Matrix) -> Self {
        let last = f32x4::load_array(simd, [0.0, 0.0, 0.0, 1.0]);
        let (first_two, third) = Self::column(simd, matrix, 3);
        Self {
            columns: [
                Self::column(simd, matrix, 0),
                Self::column(simd, matrix, 1),
                Self::column(simd, matrix, 2),
            ],
            shift: (first_two * last.combine(last), third * last),
        }
    }

    #[inline(always)]
    fn column(simd: S, [x, y, z]: &Matrix, column: usize) -> Rows<S> {
        let first_two = f32x4::splat(simd, x[column]).combine(f32x4::splat(simd, y[column]));
        (first_two, f32x4::splat(simd, z[column]))
    }

    /// Adds the product, less the shift, to `sum`.
    #[inline(always)]
    fn mul_add(&self, matrix: &Matrix, mut sum: Rows<S>) -> Rows<S> {
        for (column, row) in self.columns.iter().zip(matrix) {
            let row = f32x4::load_array_ref(sum.1.token(), row);
            sum = (column.0.mul_add(row.combine(row), sum.0), column.1.mul_add(row, sum.1));
        }
        sum
    }
}

pub(crate) fn weights(key: &[f32], share: f32, shown: &mut [f32]) {
    if share == 1.0 {
        return shown.copy_from_slice(key);
    }
    shown.iter_mut().zip(key).for_each(|(shown, key)| *shown += (key - *shown) * share);
}
