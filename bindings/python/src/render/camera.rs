//! Where a picture is seen from.

use pyo3::prelude::*;

use crate::{
    arrays::{Dtype, Numbers, array, transposed},
    convert::Object,
    error::{Failure, Result},
};

/// A view and a projection: 4 by 4 matrices, so that `projection @ view @ point` is in clip space.
///
/// The eye looks down -Z. Clip space has y up, and depth from 0 to 1.
#[pyclass(module = "throng", frozen)]
pub(crate) struct Camera(pub(crate) throng_vulkan::Camera);

impl Camera {
    fn checked(camera: throng_vulkan::Camera) -> Result<Self> {
        let is_finite = camera.clip_from_world().iter().all(|value| value.is_finite());
        is_finite
            .then_some(Self(camera))
            .ok_or_else(|| Failure::invalid("the camera is not finite"))
    }
}

#[pymethods]
impl Camera {
    #[new]
    fn new(view: Object<'_>, projection: Object<'_>) -> Result<Self> {
        let matrix =
            |what, given| Numbers::new(what, given)?.exactly(&[4, 4]).map(|all| transposed(all[0]));
        let (view, projection) = (matrix("view", &view)?, matrix("projection", &projection)?);
        Self::checked(throng_vulkan::Camera { view, projection })
    }

    /// Looks from `position` at `target`, with +Y up.
    ///
    /// `fov_y` is the full angle in radians, and `aspect` the picture's width over its height.
    #[staticmethod]
    #[pyo3(signature = (position, target, *, fov_y=0.5, aspect=1.0, near=0.1, far=1000.0))]
    fn perspective(
        position: [f32; 3],
        target: [f32; 3],
        fov_y: f32,
        aspect: f32,
        near: f32,
        far: f32,
    ) -> Result<Self> {
        Self::checked(throng_vulkan::Camera::perspective(
            position,
            target,
            fov_y,
            aspect,
            [near, far],
        ))
    }

    /// Fills the picture with a rectangle of the plane z = 0, which is Live2D's scene.
    #[staticmethod]
    fn flat(center: [f32; 2], size: [f32; 2]) -> Result<Self> {
        Self::checked(throng_vulkan::Camera::flat(center, size))
    }

    /// From the world to the eye's space.
    #[getter]
    fn view<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        array(py, Dtype::F32, &[4, 4], &transposed(self.0.view))
    }

    /// From the eye's space to clip space.
    #[getter]
    fn projection<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        array(py, Dtype::F32, &[4, 4], &transposed(self.0.projection))
    }

    /// The point of the plane z = 0 that a pixel shows, if any: for clicks on Live2D avatars.
    ///
    /// `pixel` counts from the top left of a picture of that `size`.
    fn scene_point(&self, pixel: [f64; 2], size: [f64; 2]) -> Option<(f64, f64)> {
        let matrix = self.0.clip_from_world();
        let row = |row: usize| [0, 4, 12].map(|column| f64::from(matrix[column + row]));
        let seen = [2.0 * pixel[0] / size[0] - 1.0, 1.0 - 2.0 * pixel[1] / size[1]];
        // On each axis, clip = seen · w: two lines, which cross at the point.
        let [[a, b, c], [d, e, f]] =
            [0, 1].map(|axis| [0, 1, 2].map(|term| row(axis)[term] - seen[axis] * row(3)[term]));
        let [x, y] = [b * f - c * e, c * d - a * f].map(|value| value / (a * e - b * d));
        let w = row(3)[0] * x + row(3)[1] * y + row(3)[2];
        (x.is_finite() && y.is_finite() && w > 0.0).then_some((x, y))
    }

    fn __repr__(&self, py: Python<'_>) -> Result<String> {
        let (view, projection) = (self.view(py)?, self.projection(py)?);
        let (view, projection) = (view.call_method0("tolist")?, projection.call_method0("tolist")?);
        Ok(format!("throng.Camera({view}, {projection})"))
    }
}
