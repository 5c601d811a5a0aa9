//! Writers of the file formats. They are public for throng's own tests, and may change in any release.

pub mod live2d;
pub mod moc;
pub mod vrm;

mod glb;
mod png;

pub use glb::{Element, Glb, append};
pub use png::png;
