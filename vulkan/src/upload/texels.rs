//! Turns a model's image into the texels of a texture.

use glam::UVec2;
use throng_core::{Image, LoadError};

use crate::srgb::{linear_to_srgb, srgb_to_linear};

/// What the bytes of a texture mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Encoding {
    /// Data, used as it stands.
    Linear,
    /// Colour that is decoded before it is filtered.
    Srgb,
    /// Colour that is filtered as it stands, and multiplied by its alpha so that no fringe shows.
    Premultiplied,
}

/// The size that halving brings within `max_side`.
pub(super) fn capped(mut size: UVec2, max_side: u32) -> UVec2 {
    while size.max_element() > max_side.max(1) {
        size = halved(size);
    }
    size
}

fn halved(size: UVec2) -> UVec2 {
    (size / 2).max(UVec2::ONE)
}

/// RGBA rows at `size`, which is one that [`capped`] gave for the image.
pub(super) fn decode(image: &Image, encoding: Encoding, size: UVec2) -> Result<Vec<u8>, LoadError> {
    let pixels = image.decode()?;
    let (mut rgba, mut current) = (pixels.rgba, UVec2::from(pixels.size));
    if encoding == Encoding::Premultiplied {
        premultiply(&mut rgba);
    }
    while current.cmpgt(size).any() {
        rgba = halve(rgba.as_chunks().0, current, encoding);
        current = halved(current);
    }
    Ok(rgba)
}

fn premultiply(rgba: &mut [u8]) {
    for [color @ .., alpha] in rgba.as_chunks_mut::<4>().0 {
        *color = color.map(|value| ((u16::from(value) * u16::from(*alpha) + 127) / 255) as u8);
    }
}

fn halve(texels: &[[u8; 4]], size: UVec2, encoding: Encoding) -> Vec<u8> {
    let light: [f32; 256] = std::array::from_fn(|byte| srgb_to_linear(byte as f32 / 255.0));
    let half = halved(size);
    let mut rgba = Vec::with_capacity(half.x as usize * half.y as usize * 4);
    for (y, x) in (0..half.y).flat_map(|y| (0..half.x).map(move |x| (y, x))) {
        let four = [[0, 0], [1, 0], [0, 1], [1, 1]].map(|corner| {
            let at = (2 * UVec2::new(x, y) + UVec2::from(corner)).min(size - 1);
            texels[at.y as usize * size.x as usize + at.x as usize]
        });
        rgba.extend((0..4).map(|channel| {
            let bytes = four.iter().map(|texel| usize::from(texel[channel]));
            if encoding == Encoding::Srgb && channel < 3 {
                let mean = bytes.map(|byte| light[byte]).sum::<f32>() / 4.0;
                (linear_to_srgb(mean) * 255.0).round() as u8
            } else {
                ((bytes.sum::<usize>() + 2) / 4) as u8
            }
        }));
    }
    rgba
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colour_is_averaged_in_linear_light_and_data_as_it_stands() {
        let (texels, size) = ([[0; 4], [255; 4]], UVec2::new(2, 1));
        assert_eq!(halve(&texels, size, Encoding::Srgb), [188, 188, 188, 128]);
        assert_eq!(halve(&texels, size, Encoding::Linear), [128; 4]);
    }

    #[test]
    fn a_cap_keeps_the_shape_and_at_least_one_texel() {
        assert_eq!(capped(UVec2::new(8192, 4096), 3000), UVec2::new(2048, 1024));
        assert_eq!(capped(UVec2::new(100, 1), 0), UVec2::ONE);
    }
}
