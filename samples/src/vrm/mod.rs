//! A VRM avatar, a walk for it, and the builder that tests make models of their own with.

mod body;
mod face;
mod figure;
mod glb;
mod materials;
mod optimised;
mod skeleton;
pub mod specimens;
mod springs;
mod surface;
mod walk;

pub use figure::avatar;
pub use glb::{Element, Glb};
pub use skeleton::humanoid;
pub use walk::walk;
