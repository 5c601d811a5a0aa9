//! Results as arrays, new ones or the caller's.

use bytemuck::Pod;
use numpy::{
    PyArray1, PyArrayDescr, PyArrayDescrMethods, PyArrayMethods, PyUntypedArray,
    PyUntypedArrayMethods,
};
use pyo3::prelude::*;

use super::{numpy, shown};
use crate::{
    convert::{Object, Tuple, expected},
    error::{Failure, Result},
};

/// The type of an array's elements.
#[derive(Clone, Copy)]
pub(crate) enum Dtype {
    /// By its name in numpy.
    Plain(&'static str),
    /// A constant in a module of the package.
    Record(&'static str, &'static str),
}

impl Dtype {
    pub(crate) const F32: Self = Self::Plain("float32");
    pub(crate) const U8: Self = Self::Plain("uint8");
    pub(crate) const U32: Self = Self::Plain("uint32");

    fn resolve(self, py: Python<'_>) -> PyResult<Bound<'_, PyArrayDescr>> {
        match self {
            Self::Plain(name) => PyArrayDescr::new(py, name),
            Self::Record(module, name) => PyArrayDescr::new(py, py.import(module)?.getattr(name)?),
        }
    }
}

/// Where a result goes. It needs no GIL, so it can be filled under a crowd's lock.
pub(crate) struct Sink<'a> {
    shape: Vec<usize>,
    /// The memory of the caller's `out`, which has that shape.
    given: Option<&'a mut [u8]>,
    fresh: Vec<u8>,
}

impl Sink<'_> {
    pub(crate) fn fill<T: Pod>(&mut self, shape: &[usize], values: &[T]) -> Result<()> {
        let bytes = bytemuck::cast_slice(values);
        match &mut self.given {
            None => (self.shape, self.fresh) = (shape.into(), bytes.into()),
            Some(given) if self.shape == shape => given.copy_from_slice(bytes),
            Some(_) => {
                let (wanted, found) = (shown(shape), shown(&self.shape));
                let message = format!("out must have the shape {wanted}, but has {found}");
                return Err(Failure::invalid(message));
            }
        }
        Ok(())
    }
}

/// The array that `write` fills: `out`, or else a new one.
pub(crate) fn export<'py>(
    py: Python<'py>,
    dtype: Dtype,
    out: Option<Object<'py>>,
    write: &mut dyn FnMut(&mut Sink<'_>) -> Result<()>,
) -> Result<Object<'py>> {
    let dtype = dtype.resolve(py)?;
    let Some(out) = out else {
        let mut sink = Sink { shape: Vec::new(), given: None, fresh: Vec::new() };
        write(&mut sink)?;
        let memory = PyArray1::from_vec(py, sink.fresh);
        return Ok(numpy(py)?.call_method1("ndarray", (Tuple(sink.shape), dtype, memory))?);
    };
    let array = out.cast::<PyUntypedArray>().map_err(|_| expected("an array as out", &out))?;
    if !array.dtype().is_equiv_to(&dtype) {
        let found = array.dtype();
        return Err(Failure::invalid(format!("out must have the dtype {dtype}, but has {found}")));
    }
    if !array.is_c_contiguous() {
        return Err(Failure::invalid("out must be C-contiguous"));
    }
    // The view keeps the memory alive, and numpy refuses to resize an array that has one.
    let bytes = numpy(py)?.call_method1("frombuffer", (array, "uint8"))?;
    let bytes: Bound<PyArray1<u8>> = bytes.cast_into().map_err(PyErr::from)?;
    let unwritable = |_| Failure::invalid("out is read-only, or another call is filling it");
    let mut bytes = bytes.try_readwrite().map_err(unwritable)?;
    let given = Some(bytes.as_slice_mut().map_err(Failure::internal)?);
    write(&mut Sink { shape: array.shape().into(), given, fresh: Vec::new() })?;
    Ok(out)
}

/// A new array with a copy of `values`.
pub(crate) fn array<'py, T: Pod>(
    py: Python<'py>,
    dtype: Dtype,
    shape: &[usize],
    values: &[T],
) -> Result<Object<'py>> {
    export(py, dtype, None, &mut |sink| sink.fill(shape, values))
}

/// Protects an array that all users of a model share.
pub(crate) fn read_only(array: Object<'_>) -> Result<Object<'_>> {
    array.getattr("flags")?.setattr("writeable", false)?;
    Ok(array)
}
