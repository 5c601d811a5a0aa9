//! Slow, plain twins of the kernels. They work on what the files were written from, in double
//! precision, with y down, and skip nothing.

pub(crate) mod chains;
pub(crate) mod geometry;
mod keyforms;
