//! A VRM avatar and its clips.

mod body;
mod face;
mod figure;
mod materials;
mod skeleton;
mod springs;
mod surface;
mod walk;

pub use figure::avatar;
use skeleton::humanoid;
pub use walk::{walk, walk as idle, walk as wave};

use crate::write::{Element, Glb};

/// The pace of [`walk`], in metres per second.
pub const WALK_SPEED: f32 = 1.0;

/// The colours of a crowd's avatar of that number, as the names and weights of expressions.
#[must_use]
pub fn look(_number: usize) -> Vec<(&'static str, f32)> {
    Vec::new()
}
