//! Sample avatars and motions for throng, generated as real file bytes.
//!
//! They go through the ordinary loaders, so demos and benchmarks need no outside file. A later
//! release may draw them anew, but keeps the names that these pages give.

pub mod live2d;
pub mod vrm;
#[doc(hidden)]
pub mod write;

mod audio;
mod paint;

pub use audio::voice;
