//! numpy arrays in and out. Both ways are copies, so no array ever points into a crowd.

use bytemuck::Pod;
use numpy::{
    PyArray1, PyArrayDescr, PyArrayDescrMethods, PyArrayDyn, PyArrayMethods, PyUntypedArray,
    PyUntypedArrayMethods,
};
use pyo3::{exceptions::PyValueError, prelude::*, sync::PyOnceLock, types::PyModule};

use crate::{
    convert::{Object, Tuple, expected},
    error::{Failure, Result},
};

fn numpy(py: Python<'_>) -> Result<&Bound<'_, PyModule>> {
    static NUMPY: PyOnceLock<Py<PyModule>> = PyOnceLock::new();
    Ok(NUMPY.get_or_try_init(py, || py.import("numpy").map(Bound::unbind))?.bind(py))
}

/// A shape as Python prints it.
fn shown(shape: &[usize]) -> String {
    let sides = shape.iter().map(usize::to_string).collect::<Vec<_>>().join(", ");
    format!("({sides}{})", if shape.len() == 1 { "," } else { "" })
}

/// An argument of numbers, of any dtype and layout.
pub(crate) struct Numbers<'py> {
    what: &'static str,
    array: Bound<'py, PyUntypedArray>,
}

impl<'py> Numbers<'py> {
    /// `what` is the argument's name.
    pub(crate) fn new(what: &'static str, given: &Object<'py>) -> Result<Self> {
        let array = numpy(given.py())?.call_method1("asarray", (given,));
        let array = array.map_err(|error| no_numbers(given.py(), what, error))?;
        let array: Bound<PyUntypedArray> = array.cast_into().map_err(PyErr::from)?;
        if !b"biufO".contains(&array.dtype().kind()) {
            let message = format!("{what} must be real numbers, not {}", array.dtype());
            return Err(Failure::wrong_type(message));
        }
        Ok(Self { what, array })
    }

    pub(crate) fn shape(&self) -> &[usize] {
        self.array.shape()
    }

    /// All of them, row by row.
    pub(crate) fn to_vec(&self) -> Result<Vec<f32>> {
        // `astype` makes an aligned copy that no other thread knows of.
        let copy = self.array.call_method1("astype", ("float32", "C"));
        let copy = copy.map_err(|error| no_numbers(self.array.py(), self.what, error))?;
        let copy: Bound<PyArrayDyn<f32>> = copy.cast_into().map_err(PyErr::from)?;
        copy.to_vec().map_err(Failure::internal)
    }

    /// One value of that shape.
    pub(crate) fn one<T: Pod>(&self, shape: &[usize]) -> Result<T> {
        if self.shape() != shape {
            return Err(self.misshapen(&shown(shape)));
        }
        Ok(bytemuck::pod_read_unaligned(bytemuck::cast_slice(&self.to_vec()?)))
    }

    /// An `item` for each of `count` avatars, row by row. A single one stands for all.
    pub(crate) fn rows(&self, count: usize, item: &[usize]) -> Result<Vec<f32>> {
        let all = [&[count], item].concat();
        match self.shape() {
            shape if shape == all || count == 0 && shape == [0] => self.to_vec(),
            shape if shape == item => Ok(self.to_vec()?.repeat(count)),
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
) -> Result<Vec<[f32; N]>> {
    Ok(Numbers::new(what, given)?.rows(count, &[N])?.as_chunks().0.to_vec())
}

/// The same, where one number or a column of them also stands for all axes.
pub(crate) fn scales<const N: usize>(given: &Object<'_>, count: usize) -> Result<Vec<[f32; N]>> {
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
    Ok(numbers.rows(count, item)?.into_iter().map(|scale| [scale; N]).collect())
}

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

/// Between numpy's rows and a shader's columns.
pub(crate) fn transposed(matrix: [f32; 16]) -> [f32; 16] {
    std::array::from_fn(|index| matrix[index % 4 * 4 + index / 4])
}
