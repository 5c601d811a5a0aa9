//! The `throng` command, run as a user runs it.

mod bench;
mod drawing;
mod errors;
mod live2d;
mod support;
mod uploads;
mod vrm;
