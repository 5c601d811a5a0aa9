//! A model of either family, as an argument and as a result.

use pyo3::prelude::*;
use throng_core::{ModelId, live2d, vrm};

use super::{Either, either};
use crate::{
    convert::{Object, expected},
    error::{Failure, Result},
};

pub(crate) type AnyModel = Either<vrm::Model, live2d::Model>;

impl AnyModel {
    pub(crate) fn id(&self) -> ModelId {
        either!(self, model => model.id())
    }

    pub(super) fn into_object(self, py: Python<'_>) -> Result<Object<'_>> {
        match self {
            Self::Vrm(model) => crate::vrm::Model::object(py, model),
            Self::Live2d(model) => crate::live2d::Model::object(py, model),
        }
    }
}

impl From<&vrm::Model> for AnyModel {
    fn from(model: &vrm::Model) -> Self {
        Self::Vrm(model.clone())
    }
}

impl From<&live2d::Model> for AnyModel {
    fn from(model: &live2d::Model) -> Self {
        Self::Live2d(model.clone())
    }
}

impl FromPyObject<'_, '_> for AnyModel {
    type Error = Failure;

    fn extract(given: Borrowed<'_, '_, PyAny>) -> Result<Self> {
        match (given.cast::<crate::vrm::Model>(), given.cast::<crate::live2d::Model>()) {
            (Ok(model), _) => Ok((&model.get().model).into()),
            (_, Ok(model)) => Ok((&model.get().model).into()),
            _ => Err(expected("a Model", &given)),
        }
    }
}
