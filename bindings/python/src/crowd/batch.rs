//! The outputs of all avatars of one model, of either family.

use bytemuck::Pod;
use pyo3::{PyTraverseError, PyVisit, prelude::*};
use throng_core::{AvatarId, live2d, vrm};

use super::{AnyModel, BaseCrowd, Either, either};
use crate::{
    arrays::{Dtype, Sink, export},
    convert::Object,
    error::Result,
};

type AnyBatch<'a> = Either<vrm::Batch<'a>, live2d::Batch<'a>>;

/// What the batches of both families share.
#[pyclass(module = "throng._native", frozen, subclass)]
pub(crate) struct BaseBatch {
    crowd: Py<BaseCrowd>,
    model: AnyModel,
}

impl BaseBatch {
    /// An object of its family's `Batch` class.
    pub(super) fn object<'py>(
        crowd: &Bound<'py, BaseCrowd>,
        model: AnyModel,
    ) -> Result<Object<'py>> {
        let base = Self { crowd: crowd.clone().unbind(), model: model.clone() };
        let (py, base) = (crowd.py(), PyClassInitializer::from(base));
        Ok(match model {
            Either::Vrm(model) => {
                Bound::new(py, base.add_subclass(crate::vrm::Batch(model)))?.into_any()
            }
            Either::Live2d(model) => {
                Bound::new(py, base.add_subclass(crate::live2d::Batch(model)))?.into_any()
            }
        })
    }

    /// There is no batch once the model's last avatar has left.
    fn read<R: Send>(
        &self,
        read: impl FnOnce(Option<AnyBatch<'_>>) -> Result<R> + Send,
    ) -> Result<R> {
        let id = self.model.id();
        self.crowd.get().state.with(|state| {
            read(match &state.crowd {
                Either::Vrm(crowd) => {
                    crowd.batches().find(|it| it.model().id() == id).map(Either::Vrm)
                }
                Either::Live2d(crowd) => {
                    crowd.batches().find(|it| it.model().id() == id).map(Either::Live2d)
                }
            })
        })
    }

    /// An array with a `row` of that shape for each avatar, which `write` gives values to.
    pub(crate) fn column<'py>(
        batch: &Bound<'py, Self>,
        (dtype, row): (Dtype, &[usize]),
        out: Option<Object<'py>>,
        write: impl Fn(AnyBatch<'_>, Rows<'_, '_>) -> Result<()> + Sync,
    ) -> Result<Object<'py>> {
        export(batch.py(), dtype, out, &mut |sink| {
            batch.get().read(|batch| {
                let rows = Rows { shape: [&[ids(&batch).len()], row].concat(), sink };
                match batch {
                    Some(batch) => write(batch, rows),
                    None => rows.fill::<u8>(&[]),
                }
            })
        })
    }
}

/// Where a column goes.
pub(crate) struct Rows<'a, 'b> {
    sink: &'a mut Sink<'b>,
    shape: Vec<usize>,
}

impl Rows<'_, '_> {
    pub(crate) fn fill<T: Pod>(self, values: &[T]) -> Result<()> {
        self.sink.fill(&self.shape, values)
    }
}

fn ids<'a>(batch: &Option<AnyBatch<'a>>) -> &'a [AvatarId] {
    batch.as_ref().map_or(&[], |batch| either!(batch, batch => batch.avatars()))
}

#[pymethods]
impl BaseBatch {
    fn __len__(&self) -> Result<usize> {
        self.read(|batch| Ok(ids(&batch).len()))
    }

    fn __repr__(slf: &Bound<'_, Self>) -> Result<String> {
        let (class, len) = (slf.get_type().fully_qualified_name()?, slf.get().__len__()?);
        Ok(format!("<{class} of {len} avatars>"))
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> std::result::Result<(), PyTraverseError> {
        visit.call(&self.crowd)
    }

    /// The model.
    #[getter]
    fn model<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        self.model.clone().into_object(py)
    }

    /// Whose each row is. A despawn changes that.
    fn avatars<'py>(&self, py: Python<'py>) -> Result<Vec<Object<'py>>> {
        BaseCrowd::avatars(self.crowd.bind(py), &self.read(|batch| Ok(ids(&batch).to_vec()))?)
    }
}
