//! Where a picture is seen from.

use glam::{
    Mat4, Vec2, Vec3, Vec4,
    camera::rh::{proj::directx, view},
};

/// A view and a projection, as column-major matrices.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// From the world to the eye's space, which looks down −Z. It may mirror.
    pub view: [f32; 16],
    /// From there to clip space, with y up and depth from 0 to 1. Negate the second row of a
    /// projection that was made for Vulkan's y down.
    pub projection: [f32; 16],
}

impl Camera {
    /// Looks from `position` at `target` with +Y up. `fov_y` is the full angle in radians, and
    /// `aspect` the width over the height.
    #[must_use]
    pub fn perspective(
        position: [f32; 3],
        target: [f32; 3],
        fov_y: f32,
        aspect: f32,
        [near, far]: [f32; 2],
    ) -> Self {
        let (position, target) = (Vec3::from(position), Vec3::from(target));
        let is_vertical = (target - position).cross(Vec3::Y).try_normalize().is_none();
        let up = if is_vertical { Vec3::NEG_Z } else { Vec3::Y };
        Self {
            view: view::look_at_mat4(position, target, up).to_cols_array(),
            projection: directx::perspective(fov_y, aspect, near, far).to_cols_array(),
        }
    }

    /// Shows a rectangle of the XY plane, with y up, and all within its larger side in z.
    #[must_use]
    pub fn flat(center: [f32; 2], size: [f32; 2]) -> Self {
        let half = Vec2::from(size) / 2.0;
        let reach = 2.0 * half.abs().max_element();
        let projection = directx::orthographic(-half.x, half.x, -half.y, half.y, -reach, reach);
        Self {
            view: Mat4::from_translation(-Vec2::from(center).extend(0.0)).to_cols_array(),
            projection: projection.to_cols_array(),
        }
    }

    /// The same camera with depth 1 at the near plane and 0 at the far one.
    #[must_use]
    pub fn reverse_z(self) -> Self {
        let flip = Mat4::from_cols(Vec4::X, Vec4::Y, Vec4::NEG_Z, Vec4::Z + Vec4::W);
        let projection = flip * Mat4::from_cols_array(&self.projection);
        Self { projection: projection.to_cols_array(), ..self }
    }

    /// The projection times the view.
    #[must_use]
    pub fn clip_from_world(&self) -> [f32; 16] {
        (Mat4::from_cols_array(&self.projection) * Mat4::from_cols_array(&self.view))
            .to_cols_array()
    }

    /// The plane whose dot product with a world point is how far ahead of the eye that lies.
    #[must_use]
    pub fn depth_plane(&self) -> [f32; 4] {
        (-Mat4::from_cols_array(&self.view).row(2)).to_array()
    }

    /// Whether it shows a mirror image, which reverses the winding of triangles.
    #[must_use]
    pub fn mirrors(&self) -> bool {
        Mat4::from_cols_array(&self.view).determinant() * self.projection[0] * self.projection[5]
            < 0.0
    }

    /// The view's height in metres, at a point whose clip-space w is 1.
    #[doc(hidden)]
    #[must_use]
    pub fn unit_height(&self) -> f32 {
        2.0 / self.projection[5].abs()
    }

    /// The eye as a homogeneous point. Without perspective it is a direction, with a w of 0.
    pub(crate) fn eye(&self) -> [f32; 4] {
        let world_from_view = Mat4::from_cols_array(&self.view).inverse();
        let has_perspective = self.projection[11] != 0.0;
        if has_perspective { world_from_view.w_axis } else { world_from_view.z_axis }.to_array()
    }
}
