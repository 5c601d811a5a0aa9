//! Small arguments and results.

mod key;
mod keywords;
mod results;

use pyo3::prelude::*;
use throng_core::Printable;

pub(crate) use self::{
    key::Key,
    keywords::{Keywords, Options},
    results::{Listing, Tuple, hash_of, model_object, record, warnings, word_for},
};
use crate::error::{Failure, Result};

pub(crate) type Object<'py> = Bound<'py, PyAny>;

/// Text from a file, as a `repr` shows it.
pub(crate) fn quoted(text: &str) -> String {
    format!("'{}'", Printable(text))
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
