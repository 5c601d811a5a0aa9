//! An argument that is a name or an index.

use std::fmt::{self, Display};

use pyo3::{prelude::*, types::PyString};

use super::{expected, quoted};
use crate::error::{Failure, Result};

/// Names something in a model.
pub(crate) enum Key {
    Name(String),
    Index(i64),
}

impl Key {
    /// `what` is the kind of thing, for the error.
    pub(crate) fn resolve<T>(
        &self,
        what: &str,
        by_name: impl FnOnce(&str) -> Option<T>,
        by_index: impl FnOnce(usize) -> Option<T>,
    ) -> Result<T> {
        let found = match self {
            Self::Name(name) => by_name(name),
            Self::Index(index) => usize::try_from(*index).ok().and_then(by_index),
        };
        found.ok_or_else(|| Failure::not_found(format!("the model has no {what} {self}")))
    }
}

impl Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name(name) => quoted(name).fmt(f),
            Self::Index(index) => index.fmt(f),
        }
    }
}

impl FromPyObject<'_, '_> for Key {
    type Error = Failure;

    fn extract(key: Borrowed<'_, '_, PyAny>) -> Result<Self> {
        if key.is_instance_of::<PyString>() {
            return Ok(Self::Name(key.extract()?));
        }
        key.extract().map(Self::Index).map_err(|_| expected("a name or an index", &key))
    }
}
