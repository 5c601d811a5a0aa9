//! Motions and expressions.

use std::path::Path;

use pyo3::prelude::*;
use throng_core::live2d;

use crate::convert::{Tuple, hash_of, quoted, warnings};

/// A motion of one model.
#[pyclass(module = "throng.live2d", frozen, eq)]
#[derive(PartialEq)]
pub(crate) struct Motion(pub(crate) live2d::Motion);

#[pymethods]
impl Motion {
    /// The name of its file.
    #[getter]
    fn name(&self) -> &str {
        self.0.name()
    }

    /// The group under which the model's settings list it, if they do.
    #[getter]
    fn group(&self) -> Option<&str> {
        Some(self.0.listing()?.0)
    }

    /// Its index in that group.
    #[getter]
    fn index(&self) -> Option<usize> {
        Some(self.0.listing()?.1)
    }

    /// The sound that you should play with it: a path on disk, or in the model's source.
    #[getter]
    fn sound(&self) -> Option<&Path> {
        self.0.sound().map(Path::new)
    }

    /// Its length in seconds.
    #[getter]
    fn duration(&self) -> f32 {
        self.0.duration()
    }

    /// Whether its file asks for it to loop. Only `play(loop=True)` decides that.
    #[getter]
    fn is_marked_as_loop(&self) -> bool {
        self.0.is_marked_as_loop()
    }

    /// The repairs made to a motion that was added. Those of listed ones are the model's.
    #[getter]
    fn warnings(&self) -> Tuple<Vec<String>> {
        warnings(self.0.warnings())
    }

    fn __hash__(&self) -> u64 {
        hash_of(self.0.name())
    }

    fn __repr__(&self) -> String {
        format!("<throng.live2d.Motion {} of {:.2} s>", quoted(self.name()), self.duration())
    }
}

/// An expression of one model.
#[pyclass(module = "throng.live2d", frozen, eq)]
#[derive(PartialEq)]
pub(crate) struct Expression(pub(super) live2d::Expression);

#[pymethods]
impl Expression {
    /// Its name in the model's settings, or that of its file if it was added.
    #[getter]
    fn name(&self) -> &str {
        self.0.name()
    }

    /// The repairs made to an expression that was added. Those of listed ones are the model's.
    #[getter]
    fn warnings(&self) -> Tuple<Vec<String>> {
        warnings(self.0.warnings())
    }

    fn __hash__(&self) -> u64 {
        hash_of(self.0.name())
    }

    fn __repr__(&self) -> String {
        format!("<throng.live2d.Expression {}>", quoted(self.name()))
    }
}
