//! The outputs of all avatars of one model.

use bytemuck::Pod;
use pyo3::{PyTraverseError, PyVisit, prelude::*};
use throng_core::live2d;

use super::{
    Model,
    records::{APPEARANCE, INSTANCE},
};
use crate::{
    arrays::{Dtype, export},
    convert::Object,
    crowd::BaseCrowd,
    error::Result,
};

/// The avatars that a crowd has of one model, whenever it is asked.
///
/// Each array is a copy, in `out` or in a new array, with a row for each of `avatars()`.
#[pyclass(module = "throng.live2d", frozen)]
pub(crate) struct Batch {
    pub(super) crowd: Py<BaseCrowd>,
    pub(super) model: live2d::Model,
}

impl Batch {
    /// There is no batch once the model's last avatar has left.
    fn read<R: Send>(
        &self,
        read: impl FnOnce(Option<live2d::Batch<'_>>) -> Result<R> + Send,
    ) -> Result<R> {
        let is_own = |batch: &live2d::Batch| batch.model().id() == self.model.id();
        self.crowd.get().state.with(|state| read(state.live2d().batches().find(is_own)))
    }

    fn column<'py, T: Pod>(
        &self,
        py: Python<'py>,
        (dtype, row): (Dtype, &[usize]),
        out: Option<Object<'py>>,
        column: for<'a> fn(live2d::Batch<'a>) -> &'a [T],
    ) -> Result<Object<'py>> {
        export(py, dtype, out, &mut |sink| {
            self.read(|batch| sink.fill(&[&[len(batch)], row].concat(), batch.map_or(&[], column)))
        })
    }
}

fn len(batch: Option<live2d::Batch<'_>>) -> usize {
    batch.map_or(0, |batch| batch.avatars().len())
}

#[pymethods]
impl Batch {
    fn __len__(&self) -> Result<usize> {
        self.read(|batch| Ok(len(batch)))
    }

    fn __repr__(&self) -> Result<String> {
        Ok(format!("<throng.live2d.Batch of {} avatars>", self.__len__()?))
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

    /// An `INSTANCE` for each avatar. They are drawn by rising depth, and then by rising serial.
    #[pyo3(signature = (*, out=None))]
    fn instances<'py>(&self, py: Python<'py>, out: Option<Object<'py>>) -> Result<Object<'py>> {
        self.column(py, (INSTANCE, &[]), out, |batch| batch.instances())
    }

    /// Each avatar's `parameters()`.
    #[pyo3(signature = (*, out=None))]
    fn parameters<'py>(&self, py: Python<'py>, out: Option<Object<'py>>) -> Result<Object<'py>> {
        export(py, Dtype::F32, out, &mut |sink| {
            self.read(|batch| {
                let rows = batch.iter().flat_map(live2d::Batch::rows).map(|row| row.parameters());
                let values = rows.collect::<Vec<_>>().concat();
                sink.fill(&[len(batch), self.model.parameters().len()], &values)
            })
        })
    }

    /// Each avatar's `vertices()`.
    #[pyo3(signature = (*, out=None))]
    fn vertices<'py>(&self, py: Python<'py>, out: Option<Object<'py>>) -> Result<Object<'py>> {
        self.column(py, (Dtype::F32, &[self.model.vertex_count(), 2]), out, |batch| {
            batch.vertices()
        })
    }

    /// Each avatar's `drawables()`.
    #[pyo3(signature = (*, out=None))]
    fn drawables<'py>(&self, py: Python<'py>, out: Option<Object<'py>>) -> Result<Object<'py>> {
        self.column(py, (APPEARANCE, &[self.model.drawables().len()]), out, |batch| {
            batch.drawables()
        })
    }

    /// Each avatar's `offscreens()`.
    #[pyo3(signature = (*, out=None))]
    fn offscreens<'py>(&self, py: Python<'py>, out: Option<Object<'py>>) -> Result<Object<'py>> {
        let count = self.model.offscreens().len();
        self.column(py, (APPEARANCE, &[count]), out, |batch| batch.offscreens())
    }

    /// Each avatar's `order()`.
    #[pyo3(signature = (*, out=None))]
    fn orders<'py>(&self, py: Python<'py>, out: Option<Object<'py>>) -> Result<Object<'py>> {
        self.column(py, (Dtype::U32, &[self.model.rest_order().len()]), out, |batch| batch.orders())
    }
}
