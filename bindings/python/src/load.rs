//! The arguments that all loaders share.

use std::path::PathBuf;

use pyo3::{prelude::*, pybacked::PyBackedBytes, types::PyMemoryView};
use throng_core::{Cost, Family, Limits, LoadError, Root};

use crate::{
    convert::{Keywords, Object, expected, member, record, require_record, word_for},
    error::{Failure, Result, guard},
};

/// Runs a loader while other threads go on.
pub(crate) fn load<T: Send>(
    py: Python<'_>,
    loader: impl FnOnce() -> std::result::Result<T, LoadError> + Send,
) -> Result<T> {
    py.detach(|| guard(|| Ok(loader()?)))
}

/// Bytes that no other thread can change: a `bytes` object itself, or a copy of any other buffer.
pub(crate) struct Bytes(pub(crate) PyBackedBytes);

impl FromPyObject<'_, '_> for Bytes {
    type Error = Failure;

    fn extract(given: Borrowed<'_, '_, PyAny>) -> Result<Self> {
        if let Ok(bytes) = given.extract() {
            return Ok(Self(bytes));
        }
        let view = PyMemoryView::from(&given).map_err(|_| expected("bytes", &given))?;
        Ok(Self(view.call_method0("tobytes")?.extract().map_err(PyErr::from)?))
    }
}

/// A `throng.Limits`.
#[derive(Default)]
pub(crate) struct LimitsArg(Limits);

impl LimitsArg {
    pub(crate) fn or_default(given: Option<Self>) -> Limits {
        given.unwrap_or_default().0
    }
}

impl FromPyObject<'_, '_> for LimitsArg {
    type Error = Failure;

    fn extract(given: Borrowed<'_, '_, PyAny>) -> Result<Self> {
        require_record(&given, "throng", "Limits")?;
        let mut limits = Limits::default();
        macro_rules! read {
            ($($name:ident),*) => { $(limits.$name = member(&given, stringify!($name))?;)* };
        }
        read!(file_bytes, unzipped_bytes, parsed_bytes, decoded_bytes, expansion, image_side);
        read!(texture_bytes, triangles, objects, animations, nesting, keyforms, frame_work);
        Ok(Self(limits))
    }
}

/// `strict`, `limits` and `root`.
pub(crate) fn common_options(keywords: &Keywords<'_>) -> Result<(bool, Limits, Root)> {
    let root = match keywords.take::<PathBuf>("root")? {
        None => Root::ModelFolder,
        Some(top) if top.as_os_str() == "/" => Root::Anywhere,
        Some(folder) => Root::At(folder),
    };
    let strict = keywords.take("strict")?.unwrap_or(false);
    Ok((strict, LimitsArg::or_default(keywords.take("limits")?), root))
}

pub(crate) fn cost(py: Python<'_>, cost: Cost) -> Result<Object<'_>> {
    record!(py, "throng", Cost(cost.triangles, cost.texture_bytes, cost.frame_work))
}

/// Tells which loader a model is for: "vrm" or "live2d". That loader may still refuse it.
///
/// `model` is the path of a file, a folder or a zip, or the bytes of a file or a zip.
#[pyfunction]
#[pyo3(signature = (model, *, limits=None))]
pub(crate) fn family_of(model: Object<'_>, limits: Option<LimitsArg>) -> Result<String> {
    let (py, limits) = (model.py(), LimitsArg::or_default(limits));
    let family = if let Ok(Bytes(bytes)) = model.extract() {
        load(py, || Family::of_bytes("bytes", &bytes, &limits))
    } else {
        let path: PathBuf = model.extract()?;
        load(py, || Family::of(path, &Root::default(), &limits))
    };
    family.map(word_for)
}
