//! The VRM extensions of glTF as types that read and write with serde.
//!
//! A member has its name in the specification, in snake case, and its default there. Members that a
//! type does not know, such as `extras`, are kept in its `other`. A negative index reads as absent.

#[macro_use]
mod declare;

pub mod animation;
pub mod constraint;
pub mod mtoon;
pub mod spring;
pub mod v0;
pub mod v1;

pub(crate) use declare::read;
