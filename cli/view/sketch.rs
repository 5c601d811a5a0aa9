//! What the viewer draws over the scene: strokes, boxes and text, in pixels from the top left.

use std::{f32::consts::TAU, sync::LazyLock};

use bytemuck::{Pod, Zeroable};
use embedded_graphics::{
    image::GetPixel,
    mono_font::{MonoFont, iso_8859_1::FONT_7X14},
    prelude::{OriginDimensions, Point},
};
use glam::Vec2;

/// Its letters have the size of the shader's bitmaps.
const FONT: MonoFont<'_> = FONT_7X14;
pub(super) const LETTER: Vec2 =
    Vec2::new(FONT.character_size.width as f32, FONT.character_size.height as f32);

/// sRGB-encoded, with straight alpha.
pub(super) type Color = [f32; 4];

/// As `overlay.wgsl` reads it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Shape {
    pub(super) ends: [Vec2; 2],
    pub(super) color: [f32; 4],
    pub(super) bitmap: [u32; 4],
    pub(super) radius: f32,
}

pub(super) struct Sketch {
    pub(super) shapes: Vec<Shape>,
    /// Pixels to one of the font's, for dense screens.
    pub(super) scale: f32,
}

impl Sketch {
    pub(super) fn line(&mut self, ends: [Vec2; 2], color: Color) {
        self.stroke(ends, 0.8, color);
    }

    pub(super) fn dot(&mut self, center: Vec2, color: Color) {
        self.stroke([center; 2], 2.2, color);
    }

    pub(super) fn circle(&mut self, center: Vec2, radius: f32, color: Color) {
        let sides = (4.0 * radius.sqrt()).clamp(8.0, 64.0) as u32;
        let corner = |side| center + radius * Vec2::from_angle(TAU * side as f32 / sides as f32);
        (0..sides).for_each(|side| self.line([side, side + 1].map(corner), color));
    }

    pub(super) fn fill(&mut self, corners: [Vec2; 2], color: Color) {
        self.bitmap(corners, [u32::MAX; 4], color);
    }

    /// A letter that the font lacks shows as a question mark.
    pub(super) fn text(&mut self, corner: Vec2, text: &str, color: Color) {
        static GLYPHS: LazyLock<Vec<[u32; 4]>> =
            LazyLock::new(|| ('\0'..='ÿ').map(glyph).collect());
        let size = LETTER * self.scale;
        for (column, letter) in text.chars().enumerate().filter(|&(_, letter)| letter != ' ') {
            let corner = corner + Vec2::X * size.x * column as f32;
            let bitmap = GLYPHS.get(letter as usize).unwrap_or(&GLYPHS[usize::from(b'?')]);
            self.bitmap([corner, corner + size], *bitmap, color);
        }
    }

    fn stroke(&mut self, ends: [Vec2; 2], radius: f32, color: Color) {
        let radius = radius * self.scale;
        self.shapes.push(Shape { ends, color: linear(color), bitmap: [0; 4], radius });
    }

    fn bitmap(&mut self, ends: [Vec2; 2], bitmap: [u32; 4], color: Color) {
        self.shapes.push(Shape { ends, color: linear(color), bitmap, radius: 0.0 });
    }
}

/// A letter's pixels, row by row from the lowest bit.
fn glyph(letter: char) -> [u32; 4] {
    let [width, height] = LETTER.as_ivec2().to_array();
    let (index, per_row) =
        (FONT.glyph_mapping.index(letter) as i32, FONT.image.size().width as i32 / width);
    let corner = Point::new(index % per_row * width, index / per_row * height);
    let mut words = [0; 4];
    for bit in 0..width * height {
        let pixel = FONT.image.pixel(corner + Point::new(bit % width, bit / width));
        words[bit as usize / 32] |=
            u32::from(pixel.is_some_and(|pixel| pixel.is_on())) << (bit % 32);
    }
    words
}

pub(super) fn linear([red, green, blue, alpha]: Color) -> [f32; 4] {
    let decode = |value: f32| match value {
        ..=0.04045 => value / 12.92,
        _ => ((value + 0.055) / 1.055).powf(2.4),
    };
    [decode(red), decode(green), decode(blue), alpha]
}
