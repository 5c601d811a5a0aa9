//! Points that ride on a mesh.

use pyo3::prelude::*;
use throng_core::live2d;

/// A point that stays on a drawable as that deforms. It fits every avatar of the model.
#[pyclass(module = "throng.live2d", frozen)]
pub(crate) struct Pin(pub(super) live2d::Pin);

#[pymethods]
impl Pin {
    /// The index of the drawable that it is on.
    #[getter]
    fn drawable(&self) -> usize {
        self.0.drawable().index()
    }

    fn __repr__(&self) -> String {
        format!("<throng.live2d.Pin on drawable {}>", self.drawable())
    }
}
