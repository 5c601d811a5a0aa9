//! One affine matrix, between glam's columns and the rows that renderers read.

use glam::{Affine3A, Mat4, Vec4};

/// An affine transform as three rows: row `i`, times `[x, y, z, 1]`, gives coordinate `i`.
///
/// A shader reads it as a `mat3x4` and multiplies the point from the left.
pub type Matrix = [[f32; 4]; 3];

/// A row-major matrix from glam's column-major one.
#[inline]
pub(crate) fn to_rows(matrix: &Affine3A) -> Matrix {
    let rows = Mat4::from(*matrix).transpose();
    [rows.x_axis.into(), rows.y_axis.into(), rows.z_axis.into()]
}

#[inline]
pub(crate) fn from_rows(&[x, y, z]: &Matrix) -> Affine3A {
    Affine3A::from_mat4(Mat4::from_cols(x.into(), y.into(), z.into(), Vec4::W).transpose())
}

/// The inverse, unless the matrix has collapsed.
#[inline]
pub(crate) fn try_inverse(matrix: &Affine3A) -> Option<Affine3A> {
    matrix.matrix3.determinant().is_normal().then(|| matrix.inverse()).filter(Affine3A::is_finite)
}
