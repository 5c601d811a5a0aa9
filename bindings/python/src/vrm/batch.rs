//! The outputs of all avatars of one model.

use bytemuck::{Pod, Zeroable};
use pyo3::{PyTraverseError, PyVisit, prelude::*};
use throng_core::vrm;

use super::{Model, records::MATERIAL_VALUES};
use crate::{
    arrays::{Dtype, export},
    convert::Object,
    crowd::BaseCrowd,
    error::Result,
};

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
#[pyclass(module = "throng.vrm", frozen)]
pub(crate) struct Batch {
    pub(super) crowd: Py<BaseCrowd>,
    pub(super) model: vrm::Model,
}

impl Batch {
    /// There is no batch once the model's last avatar has left.
    fn read<R: Send>(
        &self,
        read: impl FnOnce(Option<vrm::Batch<'_>>) -> Result<R> + Send,
    ) -> Result<R> {
        let is_own = |batch: &vrm::Batch| batch.model().id() == self.model.id();
        self.crowd.get().state.with(|state| read(state.vrm().batches().find(is_own)))
    }

    fn column<'py, T: Pod>(
        &self,
        py: Python<'py>,
        (dtype, row): (Dtype, &[usize]),
        out: Option<Object<'py>>,
        column: for<'a> fn(vrm::Batch<'a>) -> &'a [T],
    ) -> Result<Object<'py>> {
        export(py, dtype, out, &mut |sink| {
            self.read(|batch| sink.fill(&[&[len(batch)], row].concat(), batch.map_or(&[], column)))
        })
    }
}

fn len(batch: Option<vrm::Batch<'_>>) -> usize {
    batch.map_or(0, |batch| batch.avatars().len())
}

#[pymethods]
impl Batch {
    fn __len__(&self) -> Result<usize> {
        self.read(|batch| Ok(len(batch)))
    }

    fn __repr__(&self) -> Result<String> {
        Ok(format!("<throng.vrm.Batch of {} avatars>", self.__len__()?))
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> std::result::Result<(), PyTraverseError> {
        visit.call(&self.crowd)
    }

    /// The model.
    #[getter]
    fn model<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        Model::object(py, self.model.clone())
    }

    /// Whose each row is. A despawn changes that.
    fn avatars<'py>(&self, py: Python<'py>) -> Result<Vec<Object<'py>>> {
        let ids =
            self.read(|batch| Ok(batch.map_or(Vec::new(), |batch| batch.avatars().into())))?;
        BaseCrowd::avatars(self.crowd.bind(py), &ids)
    }

    /// An `INSTANCE` for each avatar.
    #[pyo3(signature = (*, out=None))]
    fn instances<'py>(&self, py: Python<'py>, out: Option<Object<'py>>) -> Result<Object<'py>> {
        export(py, Dtype::Record("throng.vrm", "INSTANCE"), out, &mut |sink| {
            self.read(|batch| {
                let rows: Vec<_> =
                    batch.iter().flat_map(|b| b.instances()).map(Instance::of).collect();
                sink.fill(&[rows.len()], &rows)
            })
        })
    }

    /// Each avatar's `palette()`.
    #[pyo3(signature = (*, out=None))]
    fn palettes<'py>(&self, py: Python<'py>, out: Option<Object<'py>>) -> Result<Object<'py>> {
        self.column(py, (Dtype::F32, &[self.model.palette_len(), 3, 4]), out, |batch| {
            batch.palettes()
        })
    }

    /// Each avatar's `morph_weights()`.
    #[pyo3(signature = (*, out=None))]
    fn morph_weights<'py>(&self, py: Python<'py>, out: Option<Object<'py>>) -> Result<Object<'py>> {
        self.column(py, (Dtype::F32, &[self.model.morph_count()]), out, |batch| {
            batch.morph_weights()
        })
    }

    /// Each avatar's `material_values()`.
    #[pyo3(signature = (*, out=None))]
    fn material_values<'py>(
        &self,
        py: Python<'py>,
        out: Option<Object<'py>>,
    ) -> Result<Object<'py>> {
        let count = self.model.per_avatar_materials().len();
        self.column(py, (MATERIAL_VALUES, &[count]), out, |batch| batch.material_values())
    }
}
