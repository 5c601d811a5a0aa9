//! The drawings, in pixels from the centre of the canvas unless one names another origin.
//!
//! Of a pair, the one on the right of the picture is drawn. What takes a dye is painted nearly white,
//! with violet shades and lines, which the dye turns into deeper tones of itself.

pub(super) mod clothes;
pub(super) mod face;
pub(super) mod hair;
pub(super) mod limbs;
pub(super) mod ornaments;

use glam::{Affine2, vec2};

use super::looks::Dye;
use crate::paint::{Canvas, Path};

/// One layer of the avatar.
pub(super) struct Picture {
    pub(super) dye: Option<Dye>,
    /// Of its mesh, across and down.
    pub(super) cells: [usize; 2],
    /// Texels for each pixel of the canvas.
    pub(super) density: f32,
    pub(super) paint: fn(&mut Canvas),
}

const BROAD: f32 = 0.75;
const FINE: f32 = 1.0;
const SOFT: f32 = 0.3;

const fn picture(
    dye: Option<Dye>,
    cells: [usize; 2],
    density: f32,
    paint: fn(&mut Canvas),
) -> Picture {
    Picture { dye, cells, density, paint }
}

/// The colours of one material.
struct Tones {
    light: u32,
    shade: u32,
    line: u32,
}

const DYED: Tones = Tones { light: 0xfcfafa, shade: 0xdcc4d8, line: 0x704c68 };
const SKIN: Tones = Tones { light: 0xffeee2, shade: 0xfcc9bc, line: 0xa85c5c };
const LINEN: Tones = Tones { light: 0xffffff, shade: 0xdad8f0, line: 0x685c88 };
const LINE_WIDTH: f32 = 5.0;

impl Tones {
    /// Fills a shape, lets `inside` shade it, and outlines it with a line that swells underneath.
    fn shape(&self, canvas: &mut Canvas, path: impl Into<Path>, inside: impl FnOnce(&mut Canvas)) {
        let path = path.into();
        canvas.stroke(moved(&path, 0.0, 1.8), LINE_WIDTH + 1.0, self.line);
        canvas.fill(&path, self.light);
        canvas.clipped(&path, inside);
        canvas.stroke(&path, LINE_WIDTH - 0.6, self.line);
    }

    /// A shape with a crescent of shade where a copy, moved towards the light, does not reach.
    fn rounded(&self, canvas: &mut Canvas, path: impl Into<Path>, [x, y]: [f32; 2]) {
        let path = path.into();
        self.shape(canvas, &path, |canvas| {
            canvas.fill(&path, self.shade);
            canvas.fill(moved(&path, x, y), self.light);
        });
    }

    /// Folds and strands: lines that are pointed at both ends.
    fn creases(&self, canvas: &mut Canvas, lines: &str) {
        canvas.taper(lines, &[0.3, 3.4, 3.8, 0.3], (self.line, 0.7));
    }
}

fn moved(path: impl Into<Path>, x: f32, y: f32) -> Path {
    path.into().transformed(Affine2::from_translation(vec2(x, y)))
}

/// Draws a half, and its mirror image.
fn both_sides(canvas: &mut Canvas, draw: impl Fn(&mut Canvas)) {
    canvas.framed(Affine2::from_scale(vec2(-1.0, 1.0)), &draw);
    draw(canvas);
}
