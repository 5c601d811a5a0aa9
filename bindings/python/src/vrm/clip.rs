//! Animations.

use std::path::PathBuf;

use pyo3::prelude::*;
use throng_core::vrm;

use super::arguments::load_options;
use crate::{
    convert::{Object, Options, Tuple, hash_of, quoted, warnings},
    error::Result,
    load::{Bytes, load},
    source::load_from,
};

/// An animation. One from a .vrma file or a Mixamo skeleton fits any model, and a model's own only that.
#[pyclass(module = "throng.vrm", frozen, eq)]
#[derive(PartialEq)]
pub(crate) struct Clip(pub(super) vrm::Clip);

#[pymethods]
impl Clip {
    /// Loads a file's first animation. See `Model.open` for the options.
    #[staticmethod]
    #[pyo3(signature = (path, **options))]
    fn open(py: Python<'_>, path: PathBuf, options: Option<Options<'_>>) -> Result<Self> {
        let options = load_options(options)?;
        load(py, || vrm::Clip::open_with(path, &options)).map(Self)
    }

    /// Loads every animation of a file. There is at least one.
    #[staticmethod]
    #[pyo3(signature = (path, **options))]
    fn open_all(py: Python<'_>, path: PathBuf, options: Option<Options<'_>>) -> Result<Vec<Self>> {
        let options = load_options(options)?;
        Ok(load(py, || vrm::Clip::open_all(path, &options))?.into_iter().map(Self).collect())
    }

    /// Loads the first animation in a file's bytes. `name` is what errors call them.
    #[staticmethod]
    #[pyo3(signature = (data, *, name="bytes", **options))]
    fn from_bytes(
        py: Python<'_>,
        data: Bytes,
        name: &str,
        options: Option<Options<'_>>,
    ) -> Result<Self> {
        let options = load_options(options)?;
        load(py, || vrm::Clip::from_bytes(name, &data.0, &options)).map(Self)
    }

    /// Loads every animation in a file's bytes. There is at least one.
    #[staticmethod]
    #[pyo3(signature = (data, *, name="bytes", **options))]
    fn all_from_bytes(
        py: Python<'_>,
        data: Bytes,
        name: &str,
        options: Option<Options<'_>>,
    ) -> Result<Vec<Self>> {
        let options = load_options(options)?;
        let clips = load(py, || vrm::Clip::all_from_bytes(name, &data.0, &options))?;
        Ok(clips.into_iter().map(Self).collect())
    }

    /// Loads the first animation of the file at `path` in a source, as `Model.from_source` does.
    #[staticmethod]
    #[pyo3(signature = (source, path, **options))]
    fn from_source(source: Object<'_>, path: &str, options: Option<Options<'_>>) -> Result<Self> {
        let options = load_options(options)?;
        let clip = load_from(&source, (&options.root, &options.limits), |source| {
            vrm::Clip::from_source(source, path, &options)
        });
        clip.map(Self)
    }

    /// Loads every animation of the file at `path` in a source. There is at least one.
    #[staticmethod]
    #[pyo3(signature = (source, path, **options))]
    fn all_from_source(
        source: Object<'_>,
        path: &str,
        options: Option<Options<'_>>,
    ) -> Result<Vec<Self>> {
        let options = load_options(options)?;
        let clips = load_from(&source, (&options.root, &options.limits), |source| {
            vrm::Clip::all_from_source(source, path, &options)
        })?;
        Ok(clips.into_iter().map(Self).collect())
    }

    /// Its name in the file, which may be empty.
    #[getter]
    fn name(&self) -> &str {
        self.0.name()
    }

    /// Its length in seconds.
    #[getter]
    fn duration(&self) -> f32 {
        self.0.duration()
    }

    /// The repairs that loading made, one line each.
    #[getter]
    fn warnings(&self) -> Tuple<Vec<String>> {
        warnings(self.0.warnings())
    }

    fn __hash__(&self) -> u64 {
        hash_of((self.name(), self.duration().to_bits()))
    }

    fn __repr__(&self) -> String {
        format!("<throng.vrm.Clip {} of {:.2} s>", quoted(self.name()), self.duration())
    }
}
