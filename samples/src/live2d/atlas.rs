//! Paints pictures, fits a mesh around each, and packs them into one texture.

use std::cmp::Reverse;

use glam::{Affine2, UVec2, Vec2, vec2};

use super::{art::Picture, looks::Dyeing};
use crate::paint::Canvas;

const SIDE: u32 = 1024;
/// Clear texels between the paint and the edge of its mesh, for the blur of small mipmaps.
const MARGIN: f32 = 4.0;
/// Pictures are packed on a grid of this many texels.
const GRID: u32 = 4;

/// A painted picture.
pub(super) struct Cutout {
    pub(super) picture: &'static Picture,
    /// A grid of the picture's cells that hugs its paint, in the picture's own frame.
    pub(super) vertices: Vec<Vec2>,
    to_texels: Affine2,
    canvas: Canvas,
}

impl Cutout {
    pub(super) fn new(picture: &'static Picture, dyeing: Dyeing) -> Self {
        let [min, max] = bounds(picture).map(|corner| corner * picture.density);
        let to_texels = frame(picture.density, MARGIN - min);
        let mut canvas = Canvas::new((max - min + 2.0 * MARGIN).ceil().as_uvec2().into());
        canvas.framed(to_texels, picture.paint);
        if let (Some(dye), Dyeing::Baked) = (picture.dye, dyeing) {
            canvas.multiply(dye.color(0));
        }
        let to_picture = to_texels.inverse();
        let vertices = hug(&canvas, picture.cells).map(|at| to_picture.transform_point2(at));
        Self { picture, vertices: vertices.collect(), to_texels, canvas }
    }

    /// The texture coordinates of its vertices, when its top left texel is at `corner`.
    pub(super) fn uvs(&self, corner: UVec2) -> Vec<[f32; 2]> {
        let texels = self.vertices.iter().map(|&at| self.to_texels.transform_point2(at));
        texels.map(|texel| ((texel + corner.as_vec2()) / SIDE as f32).into()).collect()
    }
}

fn frame(scale: f32, origin: Vec2) -> Affine2 {
    Affine2::from_scale_angle_translation(Vec2::splat(scale), 0.0, origin)
}

/// The corners of a box around the paint, measured on a thumbnail.
fn bounds(picture: &Picture) -> [Vec2; 2] {
    let (to_texels, mut thumbnail) = (frame(0.2, Vec2::splat(120.0)), Canvas::new([240; 2]));
    thumbnail.framed(to_texels, picture.paint);
    let corners =
        thumbnail.spans().flat_map(|(y, [left, right])| [vec2(left, y), vec2(right, y + 1.0)]);
    let extremes =
        corners.fold([Vec2::MAX, Vec2::MIN], |[min, max], at| [min.min(at), max.max(at)]);
    extremes.map(|corner| to_texels.inverse().transform_point2(corner))
}

/// A grid whose level rows are each just wide enough that no paint is cut off. A single strip
/// of cells stays a rectangle, so that its upright edges can slide past one another without folding.
fn hug(canvas: &Canvas, [across, down]: [usize; 2]) -> impl Iterator<Item = Vec2> + use<> {
    let spans: Vec<_> = canvas.spans().collect();
    let (top, bottom) = (spans[0].0 - MARGIN, spans[spans.len() - 1].0 + 1.0 + MARGIN);
    let step = (bottom - top) / down as f32;
    let nearest = |row: usize| {
        let below = spans.partition_point(|span| span.0 < top + step * row as f32);
        spans[below.min(spans.len() - 1)].1
    };
    let strip = [0.0, canvas.size()[0] as f32];
    let mut rows = if down == 1 { vec![strip; 2] } else { (0..=down).map(nearest).collect() };
    // Further out lie other pictures.
    let limit = canvas.size()[0] as f32 + MARGIN;
    for &(y, span) in &spans {
        let place = (y + 0.5 - top) / step;
        let (pair, share) = (&mut rows[place as usize..][..2], place.fract().clamp(0.01, 0.99));
        // Both rows move out together. If one meets the limit, the other makes up for it.
        for gains in [[1.0, 1.0], [1.0 / (1.0 - share), 0.0], [0.0, 1.0 / share]] {
            for (end, outwards) in [(0, -1.0), (1, 1.0)] {
                let edge = pair[0][end] * (1.0 - share) + pair[1][end] * share;
                let push = outwards * ((span[end] - edge) * outwards + MARGIN).max(0.0);
                for (row, gain) in pair.iter_mut().zip(gains) {
                    row[end] = (row[end] + gain * push).clamp(-MARGIN, limit);
                }
            }
        }
    }
    rows.into_iter().enumerate().flat_map(move |(row, [left, right])| {
        let x = move |column| left + (right - left) * column as f32 / across as f32;
        (0..=across).map(move |column| vec2(x(column), top + step * row as f32))
    })
}

/// The texture, and the corner of each cutout in it. The tallest go first, each as high up as it fits.
pub(super) fn pack(cutouts: &[Cutout]) -> (Vec<u8>, Vec<UVec2>) {
    let (mut atlas, mut corners) = (Canvas::new([SIDE; 2]), vec![UVec2::ZERO; cutouts.len()]);
    let mut skyline = [0; (SIDE / GRID) as usize - 1];
    let mut order: Vec<_> = cutouts.iter().zip(&mut corners).collect();
    order.sort_by_key(|(cutout, _)| Reverse(cutout.canvas.size()[1]));
    for (Cutout { canvas, .. }, corner) in order {
        let [width, height] = canvas.size().map(|side| side.div_ceil(GRID) + 1);
        let places = skyline.windows(width as usize).zip(0..);
        let places = places.filter_map(|(below, x)| Some((*below.iter().max()?, x)));
        let free = places.min().filter(|(y, _)| (y + height) * GRID <= SIDE);
        let (y, x) = free.expect("the pictures fit into the texture");
        skyline[x as usize..][..width as usize].fill(y + height);
        *corner = (UVec2::new(x, y) + 1) * GRID;
        atlas.paste(canvas, (*corner).into());
    }
    (atlas.png(), corners)
}
