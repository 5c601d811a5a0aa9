//! A Live2D avatar in both generations.

mod companions;
mod figure;
mod sketch;
mod texture;

pub use companions::{SETTINGS, avatar, avatar_cubism2};

use crate::write::{moc::*, png};

/// The paths and bytes of a model's files.
pub type Files = Vec<(String, Vec<u8>)>;

/// The colours of a crowd's avatar of that number, as the names and values of parameters.
#[must_use]
pub fn look(_number: usize) -> Vec<(&'static str, f32)> {
    Vec::new()
}
