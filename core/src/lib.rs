//! Loads and simulates crowds of VRM and Live2D avatars, with no GPU and no window.
//!
//! [`vrm`] and [`live2d`] have the same shape: an immutable `Model` that its avatars share, a
//! `Crowd` that owns their state, and one `Batch` of flat output slices per model for a renderer.
//!
//! The host owns time and threads. A crowd runs on the caller's rayon pool, allocates nothing in a
//! steady frame, and gives each avatar the same bits whatever the thread count or its neighbours.

pub mod live2d;
pub mod vrm;

mod audio;
mod crowd;
mod error;
mod id;
mod lanes;
mod load;

pub use audio::Audio;
pub use crowd::{AvatarId, Detail, Thresholds, Viewpoint};
pub use error::Error;
pub use id::ModelId;
pub use lanes::{SimdLevel, UnknownSimdLevel};
#[doc(hidden)]
pub use load::parse_json;
pub use load::{
    Cost, Family, Fault, Folder, Image, Limits, LoadError, MemorySource, Pixels, Printable, Root,
    Source, Warning, Zip,
};
