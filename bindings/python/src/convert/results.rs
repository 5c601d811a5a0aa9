//! Results as Python objects: records, tuples and words.

use std::{
    fmt,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash},
};

use pyo3::{PyClass, prelude::*, sync::PyOnceLock, types::PyTuple};
use throng_core::{ModelId, Warning};

use super::Object;
use crate::error::Result;

/// Makes an instance of one of the package's Python classes, from positional arguments.
macro_rules! record {
    ($py:expr, $module:literal, $class:ident($($argument:expr),* $(,)?) $(, $keywords:expr)?) => {{
        use pyo3::{Py, sync::PyOnceLock, types::{PyAnyMethods, PyType}};
        static CLASS: PyOnceLock<Py<PyType>> = PyOnceLock::new();
        let class = CLASS.import($py, $module, stringify!($class))?;
        let made = class.call(($($argument,)*), None$(.or(Some($keywords)))?);
        made.map_err($crate::error::Failure::from)
    }};
}
pub(crate) use record;

/// Reaches Python as a tuple, where a Rust sequence would become a list.
pub(crate) struct Tuple<T>(pub(crate) T);

impl<'py, T: IntoIterator<Item: IntoPyObject<'py>>> IntoPyObject<'py> for Tuple<T> {
    type Target = PyTuple;
    type Output = Bound<'py, PyTuple>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        PyTuple::new(py, self.0.into_iter().collect::<Vec<_>>())
    }
}

pub(crate) fn warnings(warnings: &[Warning]) -> Tuple<Vec<String>> {
    Tuple(warnings.iter().map(Warning::to_string).collect())
}

/// A tuple of records that is made when it is first read, so that indexing a property is cheap.
pub(crate) struct Listing(PyOnceLock<Py<PyTuple>>);

impl Default for Listing {
    fn default() -> Self {
        Self(PyOnceLock::new())
    }
}

impl Listing {
    pub(crate) fn get<'py>(
        &self,
        py: Python<'py>,
        items: impl Iterator<Item = Result<Object<'py>>>,
    ) -> Result<Bound<'py, PyTuple>> {
        if self.0.get(py).is_none() {
            // Not inside the cell's own initialiser: Python code runs here, and may come back.
            let made = PyTuple::new(py, items.collect::<Result<Vec<_>>>()?)?;
            let _ = self.0.set(py, made.unbind());
        }
        Ok(self.0.get(py).expect("it has just been set").bind(py).clone())
    }
}

/// The one Python object of a model, so that `avatar.model is model`. `make` is for when there is none.
pub(crate) fn model_object<'py, T: PyClass>(
    py: Python<'py>,
    id: ModelId,
    make: impl FnOnce() -> PyResult<Bound<'py, T>>,
) -> Result<Object<'py>> {
    static LIVING: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let start = || py.import("weakref")?.call_method0("WeakValueDictionary").map(Bound::unbind);
    let living = LIVING.get_or_try_init(py, start)?.bind(py);
    Ok(living.call_method1("setdefault", (hash_of(id), make()?.into_any()))?)
}

pub(crate) fn hash_of(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(value)
}

/// The word for a variant of an enum: its name in snake case.
pub(crate) fn word_for(variant: impl fmt::Debug) -> String {
    let mut word = String::new();
    for letter in format!("{variant:?}").chars() {
        if letter.is_uppercase() && !word.is_empty() {
            word.push('_');
        }
        word.push(letter.to_ascii_lowercase());
    }
    word
}
