//! The most that a loader accepts.

use throng_core::Limits;

use crate::boundary::prelude::*;

/// The most that a file may ask for. The defaults lie well above real avatars.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongLimits {
    /// Set by `throng_limits_init`.
    pub size: usize,
    /// One file, and all that a model reads. Default: 512 MiB.
    pub file_bytes: u64,
    /// All that a zip holds. Default: 2 GiB.
    pub unzipped_bytes: u64,
    /// One JSON or text file while it is parsed. Default: 192 MiB.
    pub parsed_bytes: u64,
    /// Meshes and keys, in each stage of loading. Default: 512 MiB.
    pub decoded_bytes: u64,
    /// All images, decoded. Default: 2 GiB.
    pub texture_bytes: u64,
    /// Of one avatar. Default: 4 million.
    pub triangles: u64,
    /// The steps of one avatar's frame. Default: 16 million.
    pub frame_work: u64,
    /// How many times its size an upload may grow, beyond a first 64 MiB. Default: 32.
    pub expansion: u32,
    /// An image's width or height. Default: 16,384.
    pub image_side: u32,
    /// Things of one kind, such as nodes or files. Default: 65,535.
    pub objects: u32,
    /// Clips, and expressions. Default: 4,096.
    pub animations: u32,
    /// Of JSON, and of Live2D's off-screen groups. Default: 64.
    pub nesting: u32,
    /// Of one Live2D object. Default: 65,536.
    pub keyforms: u32,
}
options!(ThrongLimits);

macro_rules! convert {
    ($($member:ident),*) => {
        impl Default for ThrongLimits {
            fn default() -> Self {
                let limits = Limits::default();
                Self { size: size_of::<Self>(), $($member: limits.$member),* }
            }
        }

        impl From<ThrongLimits> for Limits {
            fn from(given: ThrongLimits) -> Self {
                let mut limits = Self::default();
                $(limits.$member = given.$member;)*
                limits
            }
        }
    };
}
convert! {
    file_bytes, unzipped_bytes, parsed_bytes, decoded_bytes, texture_bytes, triangles, frame_work,
    expansion, image_side, objects, animations, nesting, keyforms
}

/// Fills `limits`, of `size` bytes, with the defaults.
/// Threads: any.
#[unsafe(no_mangle)]
pub extern "C" fn throng_limits_init(limits: Fill<ThrongLimits>, size: Size) -> ThrongStatus {
    limits.init(size)
}
