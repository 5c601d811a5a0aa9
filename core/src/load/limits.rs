//! Bounds on what a file may ask for.

use super::Fault;

/// The most that a loader accepts. The defaults lie well above real avatars.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The size of one file. Default: 1 GiB.
    pub file_bytes: u64,
    /// What one file's numbers may expand to, since their ranges can overlap. Default: 1 GiB.
    pub decoded_bytes: u64,
    /// An image's width or height. Default: 16,384 pixels.
    pub image_side: u32,
    /// How many things of one kind a model has, such as nodes, joints or meshes. Default: 65,535.
    pub objects: u32,
    /// The inner-loop steps of one avatar's frame, such as collision tests or blended points.
    /// Default: 16 million.
    pub frame_work: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            file_bytes: 1 << 30,
            decoded_bytes: 1 << 30,
            image_side: 16_384,
            objects: 65_535,
            frame_work: 16_000_000,
        }
    }
}

impl Limits {
    pub(crate) fn check_file_size(&self, bytes: u64) -> Result<(), Fault> {
        Fault::check_limit("the size in bytes", bytes, self.file_bytes)
    }
}
