//! Small arguments and results: keys, words, keywords, tuples and records.

use std::{
    fmt::{self, Display},
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash},
};

use pyo3::{
    PyClass,
    prelude::*,
    sync::PyOnceLock,
    types::{PyDict, PyString, PyTuple},
};
use throng_core::{ModelId, Printable, Warning};

use crate::error::{Failure, Result};

pub(crate) type Object<'py> = Bound<'py, PyAny>;

/// The `**options` of a call, as pyo3 passes them.
pub(crate) type Options<'py> = Bound<'py, PyDict>;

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

/// Text from a file, as a `repr` shows it.
pub(crate) fn quoted(text: &str) -> String {
    format!("'{}'", Printable(text))
}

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

/// The error for an argument of the wrong type.
pub(crate) fn expected(wanted: &str, found: &Object<'_>) -> Failure {
    match found.get_type().fully_qualified_name() {
        Ok(name) => Failure::wrong_type(format!("expected {wanted}, not {name}")),
        Err(error) => error.into(),
    }
}

/// Refuses all but an instance of one of the package's Python classes.
pub(crate) fn require_record(object: &Object<'_>, module: &str, class: &str) -> Result<()> {
    let fits = is_record(object, module, class)?;
    fits.then_some(()).ok_or_else(|| expected(&format!("{module}.{class}"), object))
}

pub(crate) fn is_record(object: &Object<'_>, module: &str, class: &str) -> Result<bool> {
    Ok(object.is_instance(&object.py().import(module)?.getattr(class)?)?)
}

pub(crate) fn member<'py, T: FromPyObjectOwned<'py>>(
    object: &Object<'py>,
    name: &str,
) -> Result<T> {
    Ok(object.getattr(name)?.extract().map_err(Into::<PyErr>::into)?)
}

/// One number for all axes, or one for each.
pub(crate) fn scale<const N: usize>(scale: &Object<'_>) -> Result<[f32; N]> {
    Ok(if scale.len().is_ok() { scale.extract()? } else { [scale.extract()?; N] })
}

/// The meaning of a string that stands for an enum.
pub(crate) fn word<T: Copy>(what: &str, given: &str, words: &[(&str, T)]) -> Result<T> {
    let meaning = words.iter().find(|(word, _)| *word == given).map(|&(_, meaning)| meaning);
    meaning.ok_or_else(|| {
        let words = words.iter().map(|(word, _)| quoted(word)).collect::<Vec<_>>().join(", ");
        Failure::invalid(format!("{} is no {what}; choose from {words}", quoted(given)))
    })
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

/// The `**options` of a call, while they are read.
pub(crate) struct Keywords<'py>(Option<Bound<'py, PyDict>>);

impl<'py> Keywords<'py> {
    /// Lets `read` take the options that it knows, and refuses any that it leaves.
    pub(crate) fn read<T>(
        given: Option<Options<'py>>,
        read: impl FnOnce(&Self) -> Result<T>,
    ) -> Result<T> {
        let keywords = Self(given.map(|given| given.copy()).transpose()?);
        let options = read(&keywords)?;
        match keywords.0.and_then(|left| left.iter().next()) {
            Some((name, _)) => {
                Err(Failure::wrong_type(format!("unexpected keyword argument '{name}'")))
            }
            None => Ok(options),
        }
    }

    /// An option, unless it is absent or `None`.
    pub(crate) fn take<T: FromPyObjectOwned<'py>>(&self, name: &str) -> Result<Option<T>> {
        let Some(given) = &self.0 else { return Ok(None) };
        let value = given.call_method1("pop", (name, given.py().None()))?;
        Ok(value.extract().map_err(Into::<PyErr>::into)?)
    }

    /// Replaces a default, if the option is given.
    pub(crate) fn set<T: FromPyObjectOwned<'py>>(&self, name: &str, option: &mut T) -> Result<()> {
        if let Some(value) = self.take(name)? {
            *option = value;
        }
        Ok(())
    }
}
