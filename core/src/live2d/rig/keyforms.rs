//! Keyforms as runs of vectors, so that one routine blends points, colours and pivots alike.

use super::{
    Span,
    keys::{CONSTANT, KeysBuilder},
};
use crate::{
    lanes::Lanes,
    live2d::format::moc::{Keyed, Point},
};

/// A vector holds four points, as x, y, x, y and so on.
pub(crate) const POINTS_PER_QUAD: usize = 4;

/// The keyforms of many tracks, in the order in which a frame reads them.
#[derive(Default)]
pub(crate) struct Keyforms {
    pub(crate) vectors: Vec<Lanes>,
    pub(crate) shapes: Vec<ShapeDeltas>,
}

/// One keyed value. Its owner knows how many vectors a keyform has.
#[derive(Clone, Copy)]
pub(crate) struct Track {
    pub(crate) binding: u32,
    pub(crate) first: u32,
    pub(crate) shapes: Span,
}

pub(crate) struct ShapeDeltas {
    pub(crate) driver: u32,
    pub(crate) first: u32,
}

impl Keyforms {
    /// Adds a track. Most values never change, and those keep a single keyform.
    pub(super) fn push<'a, T, V: IntoIterator<Item = Lanes>>(
        &mut self,
        keys: &mut KeysBuilder,
        keyed: &'a Keyed<T>,
        encode: impl Fn(&'a T) -> V,
    ) -> Track {
        let forms = Span::push(&mut self.vectors, keyed.forms.iter().flat_map(&encode));
        let (vectors, size) = (forms.of(&self.vectors), forms.len as usize / keyed.forms.len());
        let binding = if vectors[size..] == vectors[..vectors.len() - size] {
            self.vectors.truncate(forms.start as usize + size);
            CONSTANT
        } else {
            keys.binding(keyed.binding)
        };
        let shapes = keyed.shapes.iter().map(|shape| ShapeDeltas {
            driver: shape.driver as u32,
            first: Span::push(&mut self.vectors, shape.deltas.iter().flat_map(&encode)).start,
        });
        Track { binding, first: forms.start, shapes: Span::push(&mut self.shapes, shapes) }
    }
}

/// Packs points, with each y times `y_sign`. Copies of the last one fill the last vector, so the
/// padding is never outside a grid or a bounding box that the points are inside.
pub(super) fn quads(points: &[Point], y_sign: f32) -> impl Iterator<Item = Lanes> {
    points.chunks(POINTS_PER_QUAD).map(move |quad| {
        Lanes(std::array::from_fn(|lane| {
            let [x, y] = quad[(lane / 2).min(quad.len() - 1)];
            if lane % 2 == 0 { x } else { y * y_sign }
        }))
    })
}
