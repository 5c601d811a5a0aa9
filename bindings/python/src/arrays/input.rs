//! Arguments of numbers.

use bytemuck::Pod;
use numpy::{
    PyArrayDescrMethods, PyArrayDyn, PyArrayMethods, PyUntypedArray, PyUntypedArrayMethods,
};
use pyo3::{exceptions::PyValueError, prelude::*};

use super::{numpy, shown};
use crate::{
    convert::Object,
    error::{Failure, Result},
};

/// An argument of numbers, of any dtype and layout.
pub(crate) struct Numbers<'py> {
    what: &'static str,
    array: Bound<'py, PyUntypedArray>,
}

impl<'py> Numbers<'py> {
    /// `what` is the argument's name.
    pub(crate) fn new(what: &'static str, given: &Object<'py>) -> Result<Self> {
        let array = match given.cast_exact::<PyUntypedArray>() {
            Ok(array) => array.clone(),
            Err(_) => {
                let array = numpy(given.py())?.call_method1("asarray", (given,));
                let array = array.map_err(|error| no_numbers(given.py(), what, error))?;
                array.cast_into().map_err(PyErr::from)?
            }
        };
        if !b"biufO".contains(&array.dtype().kind()) {
            let message = format!("{what} must be real numbers, not {}", array.dtype());
            return Err(Failure::wrong_type(message));
        }
        Ok(Self { what, array })
    }

    pub(crate) fn shape(&self) -> &[usize] {
        self.array.shape()
    }

    /// All of them, row by row. A `T` is one or several `f32`s.
    pub(crate) fn to_vec<T: Pod>(&self) -> Result<Vec<T>> {
        let copy = |array: &Bound<'_, PyArrayDyn<f32>>| {
            let is_plain = array.is_c_contiguous() && array.is_aligned();
            let floats = array.try_readonly().ok().filter(|_| is_plain)?;
            Some(bytemuck::cast_slice(floats.as_slice().ok()?).to_vec())
        };
        if let Some(values) = self.array.cast().ok().and_then(copy) {
            return Ok(values);
        }
        let plain = self.array.call_method1("astype", ("float32", "C"));
        let plain = plain.map_err(|error| no_numbers(self.array.py(), self.what, error))?;
        plain.cast().ok().and_then(copy).ok_or_else(|| Failure::internal("astype gave no floats"))
    }

    /// The same, if they have that shape.
    pub(crate) fn exactly<T: Pod>(&self, shape: &[usize]) -> Result<Vec<T>> {
        if self.shape() == shape { self.to_vec() } else { Err(self.misshapen(&shown(shape))) }
    }

    /// An `item` for each of `count` avatars, row by row. A single one stands for all.
    pub(crate) fn rows<T: Pod>(&self, count: usize, item: &[usize]) -> Result<Vec<T>> {
        let all = [&[count], item].concat();
        match self.shape() {
            shape if shape == all || count == 0 && shape == [0] => self.to_vec(),
            shape if shape == item => Ok(self.to_vec::<T>()?.repeat(count)),
            _ if item.is_empty() => {
                Err(self.misshapen(&format!("{} or be one number", shown(&all))))
            }
            _ => Err(self.misshapen(&format!("{} or {}", shown(&all), shown(item)))),
        }
    }

    fn misshapen(&self, wanted: &str) -> Failure {
        let (what, found) = (self.what, shown(self.shape()));
        Failure::invalid(format!("{what} must have the shape {wanted}, but has {found}"))
    }
}

fn no_numbers(py: Python<'_>, what: &str, error: PyErr) -> Failure {
    if error.is_instance_of::<PyValueError>(py) {
        return Failure::invalid(format!("{what} is no array of numbers: {}", error.value(py)));
    }
    error.into()
}

/// A number for each of `count` avatars.
pub(crate) fn scalars(what: &'static str, given: &Object<'_>, count: usize) -> Result<Vec<f32>> {
    Numbers::new(what, given)?.rows(count, &[])
}

/// A truth value for each of `count` avatars.
pub(crate) fn flags(what: &'static str, given: &Object<'_>, count: usize) -> Result<Vec<bool>> {
    let values = scalars(what, given, count)?;
    if values.iter().any(|value| value.is_nan()) {
        return Err(Failure::invalid(format!("{what} must be true or false, not None or NaN")));
    }
    Ok(values.into_iter().map(|value| value != 0.0).collect())
}

/// A vector for each of `count` avatars.
pub(crate) fn vectors<const N: usize>(
    what: &'static str,
    given: &Object<'_>,
    count: usize,
) -> Result<Vec<[f32; N]>>
where
    [f32; N]: Pod,
{
    Numbers::new(what, given)?.rows(count, &[N])
}

/// The same, where one number or a column of them also stands for all axes.
pub(crate) fn scales<const N: usize>(given: &Object<'_>, count: usize) -> Result<Vec<[f32; N]>>
where
    [f32; N]: Pod,
{
    let numbers = Numbers::new("scale", given)?;
    let item = match numbers.shape() {
        [] => &[][..],
        [_, 1] => &[1],
        // That may be meant as one for each avatar, or as one for each axis.
        &[len] if len == count => {
            return Err(numbers.misshapen(&format!("({len}, 1) or ({len}, {N})")));
        }
        _ => return vectors("scale", given, count),
    };
    Ok(numbers.rows::<f32>(count, item)?.into_iter().map(|scale| [scale; N]).collect())
}

/// One avatar's value of an argument that may have been left out.
pub(crate) fn at<T: Copy>(rows: &Option<Vec<T>>, row: usize) -> Option<T> {
    rows.as_ref().map(|all| all[row])
}
