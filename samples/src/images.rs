//! Textures in the formats that no sample model has.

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

/// A lossy WebP of 16 by 16 pixels: (200, 60, 40) on the left and (40, 90, 200) on the right. Its
/// lower half has an alpha of 128.
#[must_use]
pub fn lossy_webp() -> Vec<u8> {
    // The `image` crate has no such encoder. libwebp made this of those pixels, at quality 80.
    let pieces: [&[u8]; 7] = [
        b"RIFF\x6c\0\0\0WEBP",
        b"VP8X\x0a\x00\x00\x00\x10\x00\x00\x00\x0f\x00\x00\x0f\x00\x00",
        b"ALPH\x13\0\0\0",
        b"\x01\x0f\xf0\xc0\xff\x88\x88\x20\x16\x4c\xf2\x97\xee\x9c\x42\x44\xff\x33\x4e\x00",
        b"VP8 \x32\0\0\0",
        b"\xf0\x01\x00\x9d\x01\x2a\x10\x00\x10\x00\x01\x40\x26\x25\xa0\x02\x74\xba\x01\xf8\
          \x00\x04\x83\x00\x00\xfe\xef\xa7\xfe\x01\x8f\xfc\x83\x1f\x38\x01\x67\xf3\xc8\xff",
        b"\xed\x2c\x54\xde\xa5\x9e\x44\x00\x00\x00",
    ];
    pieces.concat()
}
