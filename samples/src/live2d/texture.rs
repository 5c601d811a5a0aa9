//! The sample avatar's texture: one cell of a square atlas for each picture, drawn from distances.

use glam::{Vec2, Vec3, Vec4, vec2};

use super::{Point, png};

#[derive(Clone, Copy)]
pub(super) enum Picture {
    Face,
    BackHair,
    Fringe,
    Tail,
    EyeWhite,
    Iris,
    Lash,
    Mouth,
    Cheek,
    Dress,
    Arm,
    Leg,
    Bow,
    Flower,
}

const PICTURES: [Picture; 14] = {
    use Picture::*;
    [Face, BackHair, Fringe, Tail, EyeWhite, Iris, Lash, Mouth, Cheek, Dress, Arm, Leg, Bow, Flower]
};
const CELLS_ACROSS: usize = 4;
const CELL_TEXELS: usize = 128;

const SKIN: u32 = 0xffe3d0;
const HAIR: u32 = 0x6f8fe0;
const DARK_HAIR: u32 = 0x536fc2;
const CLOTH: u32 = 0xf27f8f;
const WHITE: u32 = 0xffffff;
const GOLD: u32 = 0xffcf56;
const INK: u32 = 0x33284a;

pub(super) fn atlas() -> Vec<u8> {
    png([(CELLS_ACROSS * CELL_TEXELS) as u32; 2], |u, v| {
        let place = vec2(u, v) * CELLS_ACROSS as f32;
        let mut brush = Brush { at: place.fract() * 2.0 - 1.0, color: rgb(INK).extend(0.0) };
        if let Some(picture) = PICTURES.get(place.y as usize * CELLS_ACROSS + place.x as usize) {
            picture.paint(&mut brush);
        }
        (brush.color * 255.0).round().to_array().map(|channel| channel as u8)
    })
}

impl Picture {
    /// Where a point of the picture's unit square is in the atlas.
    pub(super) fn uv(self, [u, v]: Point) -> Point {
        let (column, row) = (self as usize % CELLS_ACROSS, self as usize / CELLS_ACROSS);
        [column as f32 + u, row as f32 + v].map(|cells| cells / CELLS_ACROSS as f32)
    }

    /// Paints the square from -1 to 1, and leaves a clear margin.
    fn paint(self, brush: &mut Brush) {
        let Vec2 { x, y } = brush.at;
        let disc = |center: Vec2, radii: Vec2| {
            (((vec2(x, y) - center) / radii).length() - 1.0) * radii.min_element()
        };
        let round = |x, y, radius| disc(vec2(x, y), Vec2::splat(radius));
        let limb = |width: f32| vec2(x * 0.3, (y.abs() - 0.65).max(0.0)).length() - width * 0.3;
        let whole = round(0.0, 0.0, 0.9);
        match self {
            Self::Face => brush.outlined(whole, SKIN),
            Self::BackHair => brush.outlined(whole, DARK_HAIR),
            Self::Fringe => {
                let tips = 0.05 + 0.55 * x * x - 0.22 * (x * 7.0).sin().abs();
                brush.outlined(whole.max((y - tips) * 0.6), HAIR);
            }
            Self::Tail => brush.outlined(disc(Vec2::ZERO, vec2(0.62 - 0.3 * y, 0.9)), HAIR),
            Self::EyeWhite => brush.fill(whole, WHITE),
            Self::Iris => {
                brush.fill(whole, 0x3fae9f);
                brush.fill(round(0.0, -0.05, 0.48), INK);
                brush.fill(round(-0.35, -0.4, 0.25), WHITE);
            }
            Self::Lash => brush.fill(whole.max(-round(0.0, 0.42, 1.02)), INK),
            Self::Mouth => {
                brush.fill(whole, 0x8c2f45);
                brush.fill(whole.max(round(0.0, 0.75, 0.6)), CLOTH);
            }
            Self::Cheek => brush.color = rgb(CLOTH).extend((-whole).clamp(0.0, 0.6)),
            Self::Dress => {
                let outline = (x.abs() - 0.6 - 0.3 * y)
                    .max(y - 0.9 + 0.15 * x * x)
                    .max(0.3 * x * x - 0.9 - y);
                brush.outlined(outline, CLOTH);
                brush.fill((outline + 0.04).max(0.62 - 0.15 * x * x - y), WHITE);
                brush.fill(round(0.0, -0.35, 0.06).min(round(0.0, -0.05, 0.06)), GOLD);
            }
            Self::Arm => {
                brush.outlined(limb(0.85), SKIN);
                brush.outlined(limb(0.9).max(y - 0.3), CLOTH);
            }
            Self::Leg => {
                brush.outlined(limb(0.8), WHITE);
                brush.outlined(limb(0.9).max(0.45 - y), DARK_HAIR);
            }
            Self::Bow => {
                brush.outlined(whole.max((y.abs() - 0.1 - 0.7 * x.abs()) * 0.8), GOLD);
                brush.outlined(round(0.0, 0.0, 0.25), GOLD);
            }
            Self::Flower => {
                brush.outlined(whole + 0.3 * (y.atan2(x) * 2.5).sin().abs().powi(3), WHITE);
                brush.outlined(round(0.0, 0.0, 0.28), GOLD);
            }
        }
    }
}

/// The colour of one texel, as shapes are laid over it.
struct Brush {
    at: Vec2,
    color: Vec4,
}

impl Brush {
    /// `distance` is negative inside the shape.
    fn fill(&mut self, distance: f32, color: u32) {
        let coverage = (0.5 - distance * CELL_TEXELS as f32 / 2.0).clamp(0.0, 1.0);
        let alpha = coverage + self.color.w * (1.0 - coverage);
        // A clear texel takes the colour too, so that filtering pulls no dark fringe in.
        let share = if alpha > 0.0 { coverage / alpha } else { 1.0 };
        self.color = self.color.truncate().lerp(rgb(color), share).extend(alpha);
    }

    fn outlined(&mut self, distance: f32, color: u32) {
        const LINE_WIDTH: f32 = 0.03;
        self.fill(distance, INK);
        if self.color.w > 0.0 {
            self.fill(distance + LINE_WIDTH, color);
        }
    }
}

fn rgb(color: u32) -> Vec3 {
    let [_, r, g, b] = color.to_be_bytes().map(|channel| f32::from(channel) / 255.0);
    Vec3::new(r, g, b)
}
