//! The `throng` command, run as a user runs it.

mod bench;
mod drawing;
mod errors;
mod live2d;
mod manual;
mod movies;
mod support;
mod uploads;
#[cfg(target_os = "linux")]
mod view;
mod vrm;
