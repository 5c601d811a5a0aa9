//! The outputs of all avatars of one model.

use pyo3::prelude::*;
use throng_core::live2d;

use super::records::{APPEARANCE, INSTANCE};
use crate::{arrays::Dtype, convert::Object, crowd::BaseBatch, error::Result};

/// The avatars that a crowd has of one model, whenever it is asked.
///
/// Each array is a copy, in `out` or in a new array, with a row for each of `avatars()`.
#[pyclass(module = "throng.live2d", frozen, extends = BaseBatch)]
pub(crate) struct Batch(pub(crate) live2d::Model);

#[pymethods]
impl Batch {
    /// An `INSTANCE` for each avatar. They are drawn by rising depth, and then by rising serial.
    #[pyo3(signature = (*, out=None))]
    fn instances<'py>(slf: &Bound<'py, Self>, out: Option<Object<'py>>) -> Result<Object<'py>> {
        let row = (INSTANCE, &[][..]);
        BaseBatch::column(slf.as_super(), row, out, |batch, rows| {
            rows.fill(batch.live2d().instances())
        })
    }

    /// Each avatar's `parameters()`.
    #[pyo3(signature = (*, out=None))]
    fn parameters<'py>(slf: &Bound<'py, Self>, out: Option<Object<'py>>) -> Result<Object<'py>> {
        let row = (Dtype::F32, &[slf.get().0.parameters().len()][..]);
        BaseBatch::column(slf.as_super(), row, out, |batch, rows| {
            rows.fill(&batch.live2d().rows().map(|it| it.parameters()).collect::<Vec<_>>().concat())
        })
    }

    /// Each avatar's `vertices()`.
    #[pyo3(signature = (*, out=None))]
    fn vertices<'py>(slf: &Bound<'py, Self>, out: Option<Object<'py>>) -> Result<Object<'py>> {
        let row = (Dtype::F32, &[slf.get().0.vertex_count(), 2][..]);
        BaseBatch::column(slf.as_super(), row, out, |batch, rows| {
            rows.fill(batch.live2d().vertices())
        })
    }

    /// Each avatar's `drawables()`.
    #[pyo3(signature = (*, out=None))]
    fn drawables<'py>(slf: &Bound<'py, Self>, out: Option<Object<'py>>) -> Result<Object<'py>> {
        let row = (APPEARANCE, &[slf.get().0.drawables().len()][..]);
        BaseBatch::column(slf.as_super(), row, out, |batch, rows| {
            rows.fill(batch.live2d().drawables())
        })
    }

    /// Each avatar's `offscreens()`.
    #[pyo3(signature = (*, out=None))]
    fn offscreens<'py>(slf: &Bound<'py, Self>, out: Option<Object<'py>>) -> Result<Object<'py>> {
        let row = (APPEARANCE, &[slf.get().0.offscreens().len()][..]);
        BaseBatch::column(slf.as_super(), row, out, |batch, rows| {
            rows.fill(batch.live2d().offscreens())
        })
    }

    /// Each avatar's `order()`.
    #[pyo3(signature = (*, out=None))]
    fn orders<'py>(slf: &Bound<'py, Self>, out: Option<Object<'py>>) -> Result<Object<'py>> {
        let row = (Dtype::U32, &[slf.get().0.rest_order().len()][..]);
        BaseBatch::column(slf.as_super(), row, out, |batch, rows| {
            rows.fill(batch.live2d().orders())
        })
    }
}
