//! Translation, rotation and scale.

use glam::{Affine3A, Mat3, Quat, Vec3, Vec4};

use crate::Error;

/// Scale, then rotation, then translation, in glTF's axes: right-handed, +Y up, metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    /// Where the origin goes.
    pub translation: [f32; 3],
    /// A quaternion `[x, y, z, w]` of any length but 0.
    pub rotation: [f32; 4],
    /// Along each axis.
    pub scale: [f32; 3],
}

/// Where an avatar stands in the world.
pub type Placement = Transform;

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl Transform {
    /// Changes nothing.
    pub const IDENTITY: Self = Self::at([0.0; 3]);

    /// A translation alone.
    #[inline]
    #[must_use]
    pub const fn at(translation: [f32; 3]) -> Self {
        Self { translation, rotation: [0.0, 0.0, 0.0, 1.0], scale: [1.0; 3] }
    }

    #[inline]
    pub(crate) fn check(&self) -> Result<(), Error> {
        Error::check_finite("translation", &self.translation)?;
        Error::check_finite("scale", &self.scale)?;
        check_rotation(self.rotation)
    }

    /// The same transform with a unit quaternion. It must have passed its [check](Self::check).
    #[inline]
    pub(crate) fn normalized(&self) -> Self {
        Self { rotation: unit_rotation(self.rotation).into(), ..*self }
    }

    pub(crate) fn checked(&self) -> Result<Self, Error> {
        self.check().map(|()| self.normalized())
    }

    pub(crate) fn quat(&self) -> Quat {
        Quat::from_array(self.rotation)
    }

    #[inline]
    pub(crate) fn to_affine(self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(
            self.scale.into(),
            self.quat(),
            self.translation.into(),
        )
    }

    /// Drops any shear. A mirroring goes into the scale of x.
    pub(crate) fn from_affine(matrix: &Affine3A) -> Self {
        let linear = Mat3::from(matrix.matrix3);
        let mirror = if linear.determinant() < 0.0 { -1.0 } else { 1.0 };
        let scale = Vec3::new(
            mirror * linear.x_axis.length(),
            linear.y_axis.length(),
            linear.z_axis.length(),
        );
        // An axis of length 0 has no direction of its own, and takes what the others leave.
        let x = (linear.x_axis * mirror)
            .normalize_or(linear.y_axis.cross(linear.z_axis).normalize_or(Vec3::X));
        let y = (linear.y_axis - x * x.dot(linear.y_axis)).try_normalize();
        let y =
            y.unwrap_or_else(|| linear.z_axis.cross(x).normalize_or(x.any_orthonormal_vector()));
        let rotation = Quat::from_mat3(&Mat3::from_cols(x, y, x.cross(y))).normalize();
        Self {
            translation: matrix.translation.into(),
            rotation: rotation.into(),
            scale: scale.into(),
        }
    }
}

/// Whether a caller's or a file's four numbers make a [`unit_rotation`]. That is a step of its own,
/// since a value comes out of a `Result` in pieces at odd offsets, which stalls a setter.
#[inline]
pub(crate) fn check_rotation(rotation: [f32; 4]) -> Result<(), Error> {
    Error::check_finite("rotation", &rotation)?;
    let square = Vec4::from(rotation).length_squared();
    (square > 0.0 && square.is_finite()).then_some(()).ok_or(Error::OutOfRange("rotation"))
}

#[inline]
pub(crate) fn unit_rotation(rotation: [f32; 4]) -> Quat {
    let rotation = Vec4::from(rotation);
    Quat::from_vec4(rotation * rotation.length_recip())
}
