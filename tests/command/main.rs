//! The `throng` command, run as a user runs it.

mod errors;
mod support;
mod vrm;
