//! Cameras.

use throng_vulkan::Camera;

use crate::{
    boundary::{pointers::Frozen, prelude::*},
    crowd::detail::ThrongViewpoint,
};

/// Where a picture is seen from. Both matrices are column-major.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ThrongCamera {
    /// From the world to the eye's space, which looks down -Z. It may mirror.
    pub view: [f32; 16],
    /// From there to clip space, with y up and depth from 0 to 1. Negate the second row of a
    /// projection that was made for Vulkan's y down.
    pub projection: [f32; 16],
}
impl Frozen for ThrongCamera {}

impl From<ThrongCamera> for Camera {
    fn from(ThrongCamera { view, projection }: ThrongCamera) -> Self {
        Self { view, projection }
    }
}

fn checked(camera: Camera) -> Result<ThrongCamera> {
    let Camera { view, projection } = camera;
    let is_finite = camera.clip_from_world().iter().all(|number| number.is_finite());
    is_finite
        .then_some(ThrongCamera { view, projection })
        .ok_or_else(|| Failure::invalid("the camera is not finite"))
}

/// Makes a camera at `position` that looks at `target`, with +Y up. `fov_y` is the full angle in
/// radians, and `aspect` the width over the height.
/// Threads: any.
#[unsafe(no_mangle)]
pub extern "C" fn throng_camera_perspective(
    position: ThrongVec3,
    target: ThrongVec3,
    fov_y: f32,
    aspect: f32,
    near_plane: f32,
    far_plane: f32,
    camera: Out<ThrongCamera>,
) -> ThrongStatus {
    let depths = [near_plane, far_plane];
    camera.answer(|| {
        checked(Camera::perspective(position.into(), target.into(), fov_y, aspect, depths))
    })
}

/// Makes a camera that shows a rectangle of the XY plane, as Live2D's scene needs it.
/// Threads: any.
#[unsafe(no_mangle)]
pub extern "C" fn throng_camera_flat(
    center: ThrongVec2,
    extent: ThrongVec2,
    camera: Out<ThrongCamera>,
) -> ThrongStatus {
    camera.answer(|| checked(Camera::flat(center.into(), extent.into())))
}

/// Gives the same camera with depth 1 at the near plane and 0 at the far one. The two may be one
/// variable.
/// Threads: any.
#[unsafe(no_mangle)]
pub extern "C" fn throng_camera_reverse_z(
    camera: In<ThrongCamera>,
    reversed: Out<ThrongCamera>,
) -> ThrongStatus {
    reversed.answer(|| checked(Camera::from(camera.get("camera")?).reverse_z()))
}

/// Gives the viewpoint of a camera whose picture is `height` pixels high.
/// Threads: any.
#[unsafe(no_mangle)]
pub extern "C" fn throng_camera_get_viewpoint(
    camera: In<ThrongCamera>,
    height: f32,
    viewpoint: Out<ThrongViewpoint>,
) -> ThrongStatus {
    viewpoint.answer(|| {
        let clip_from_world = Camera::from(camera.get("camera")?).clip_from_world();
        Ok(ThrongViewpoint { clip_from_world, height })
    })
}
