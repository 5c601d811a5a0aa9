//! The outputs of all avatars of one model.

use bytemuck::{Pod, Zeroable};
use pyo3::prelude::*;
use throng_core::vrm;

use super::records::MATERIAL_VALUES;
use crate::{arrays::Dtype, convert::Object, crowd::BaseBatch, error::Result};

/// A row of `throng.vrm.INSTANCE`. The core keeps the layout of its flags to itself.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Instance {
    tint: [f32; 4],
    time: f64,
    visible: u32,
    has_morphs: u32,
}

impl Instance {
    fn of(own: &vrm::Instance) -> Self {
        let (visible, has_morphs) = (own.is_visible().into(), own.has_morphs().into());
        Self { tint: own.tint, time: own.time, visible, has_morphs }
    }
}

/// The avatars that a crowd has of one model, whenever it is asked.
///
/// Each array is a copy, in `out` or in a new array, with a row for each of `avatars()`.
#[pyclass(module = "throng.vrm", frozen, extends = BaseBatch)]
pub(crate) struct Batch(pub(crate) vrm::Model);

#[pymethods]
impl Batch {
    /// An `INSTANCE` for each avatar.
    #[pyo3(signature = (*, out=None))]
    fn instances<'py>(slf: &Bound<'py, Self>, out: Option<Object<'py>>) -> Result<Object<'py>> {
        let row = (Dtype::Record("throng.vrm", "INSTANCE"), &[][..]);
        BaseBatch::column(slf.as_super(), row, out, |batch, rows| {
            rows.fill(&batch.vrm().instances().iter().map(Instance::of).collect::<Vec<_>>())
        })
    }

    /// Each avatar's `palette()`.
    #[pyo3(signature = (*, out=None))]
    fn palettes<'py>(slf: &Bound<'py, Self>, out: Option<Object<'py>>) -> Result<Object<'py>> {
        let row = (Dtype::F32, &[slf.get().0.palette_len(), 3, 4][..]);
        BaseBatch::column(slf.as_super(), row, out, |batch, rows| rows.fill(batch.vrm().palettes()))
    }

    /// Each avatar's `morph_weights()`.
    #[pyo3(signature = (*, out=None))]
    fn morph_weights<'py>(slf: &Bound<'py, Self>, out: Option<Object<'py>>) -> Result<Object<'py>> {
        let row = (Dtype::F32, &[slf.get().0.morph_count()][..]);
        BaseBatch::column(slf.as_super(), row, out, |batch, rows| {
            rows.fill(batch.vrm().morph_weights())
        })
    }

    /// Each avatar's `material_values()`.
    #[pyo3(signature = (*, out=None))]
    fn material_values<'py>(
        slf: &Bound<'py, Self>,
        out: Option<Object<'py>>,
    ) -> Result<Object<'py>> {
        let row = (MATERIAL_VALUES, &[slf.get().0.per_avatar_materials().len()][..]);
        BaseBatch::column(slf.as_super(), row, out, |batch, rows| {
            rows.fill(batch.vrm().material_values())
        })
    }
}
