//! numpy arrays in and out. Both ways are copies, so no array ever points into a crowd.

mod input;
mod output;

use pyo3::{prelude::*, sync::PyOnceLock, types::PyModule};

pub(crate) use self::{
    input::{Numbers, at, flags, scalars, scales, vectors},
    output::{Dtype, Sink, array, export, read_only},
};
use crate::error::Result;

fn numpy(py: Python<'_>) -> Result<&Bound<'_, PyModule>> {
    static NUMPY: PyOnceLock<Py<PyModule>> = PyOnceLock::new();
    Ok(NUMPY.get_or_try_init(py, || py.import("numpy").map(Bound::unbind))?.bind(py))
}

/// A shape as Python prints it.
fn shown(shape: &[usize]) -> String {
    let sides = shape.iter().map(usize::to_string).collect::<Vec<_>>().join(", ");
    format!("({sides}{})", if shape.len() == 1 { "," } else { "" })
}

/// Between numpy's rows and a shader's columns.
pub(crate) fn transposed(matrix: [f32; 16]) -> [f32; 16] {
    std::array::from_fn(|index| matrix[index % 4 * 4 + index / 4])
}
