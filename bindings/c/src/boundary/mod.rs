//! What every function needs to take arguments from C and to answer it.

pub(crate) mod floats;
pub(crate) mod options;
pub(crate) mod pointers;
pub(crate) mod status;
pub(crate) mod strings;
pub(crate) mod table;

mod errors;

/// The words of nearly every function.
pub(crate) mod prelude {
    pub(crate) use super::{
        options::options,
        pointers::{Context, Fill, In, Out, Size, Text, array},
        status::{Failure, Result, ThrongStatus, guard},
    };
    pub(crate) use crate::{
        family::{Either, both},
        values::*,
    };
}
