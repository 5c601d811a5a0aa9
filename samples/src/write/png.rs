//! Writes pictures.

use image::{ExtendedColorType, ImageEncoder, codecs::png::PngEncoder};

/// A PNG whose straight RGBA colour at `(u, v)`, from its top left, is given by `paint`.
///
/// # Panics
/// If a side is 0.
pub fn png([width, height]: [u32; 2], paint: impl Fn(f32, f32) -> [u8; 4]) -> Vec<u8> {
    let centre = |index: u32, size: u32| (index as f32 + 0.5) / size as f32;
    let texels = (0..width * height)
        .flat_map(|i| paint(centre(i % width, width), centre(i / width, height)));
    let mut png = Vec::new();
    PngEncoder::new(&mut png)
        .write_image(&texels.collect::<Vec<_>>(), width, height, ExtendedColorType::Rgba8)
        .expect("an image with pixels encodes");
    png
}
