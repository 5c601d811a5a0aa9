//! Sample avatars and motions for throng, generated as real file bytes.
//!
//! They go through the ordinary loaders, so demos, benchmarks and tests need no outside file.

pub mod live2d;
pub mod vrm;

mod archive;
mod audio;
mod images;

pub use archive::{zip, zip_with_unicode_paths};
pub use audio::voice;
pub use images::{jpeg, lossy_webp};
