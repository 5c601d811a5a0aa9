//! A texture in the one format that no sample model has.

use image::{ExtendedColorType, codecs::jpeg::JpegEncoder};

/// A JPEG of 16 by 8 pixels that grows redder to the right.
///
/// # Panics
/// Never: an image with pixels encodes.
#[must_use]
pub fn jpeg() -> Vec<u8> {
    let pixels: Vec<u8> = (0..128).flat_map(|pixel| [pixel % 16 * 16, 100, 100]).collect();
    let mut bytes = Vec::new();
    let encoded = JpegEncoder::new(&mut bytes).encode(&pixels, 16, 8, ExtendedColorType::Rgb8);
    encoded.expect("an image with pixels encodes");
    bytes
}
