//! How a headless host is made.

use crate::{Features, Options};

/// What a headless host draws into.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Output {
    /// 8-bit RGBA, blended in linear light, as MToon expects.
    #[default]
    Srgb,
    /// 8-bit RGBA, blended as it is stored, as Live2D expects.
    Unorm,
    /// RGBA of native-endian half floats, in linear light of any brightness.
    Hdr,
    /// Depth alone, one native-endian `f32` to a pixel, with one sample.
    Depth,
}

/// How to make a [`Headless`](super::Headless).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// The picture's width and height.
    pub size: [u32; 2],
    /// Default: sRGB.
    pub output: Output,
    /// Samples per pixel. Every device has 1 and 4. Default: 1.
    pub samples: u32,
    /// Whether the cameras have [`reverse_z`](crate::Camera::reverse_z). Default: false.
    pub reverse_z: bool,
    /// Runs under the validation layer, synchronization validation included, and turns each of its
    /// messages into an [`Error::Validation`](crate::Error::Validation). Default: false.
    pub validate: bool,
    /// Records each frame's draws and throws them away, to time the CPU's share of a frame that the
    /// device would take long over. The picture is then only the background. It serves
    /// `throng bench`, and is not part of the API.
    #[doc(hidden)]
    pub dry_run: bool,
    /// The renderer's options. Its features are enabled where the device has them; default: all.
    /// It takes no allocator.
    pub renderer: Options,
}

impl Settings {
    /// The defaults, for a picture of this size.
    #[must_use]
    pub fn new(size: [u32; 2]) -> Self {
        let renderer = Options { features: Features::ALL, ..Options::default() };
        Self {
            size,
            output: Output::Srgb,
            samples: 1,
            reverse_z: false,
            validate: false,
            dry_run: false,
            renderer,
        }
    }
}
