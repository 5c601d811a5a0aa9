//! Keyed values of one vector that a frame looks up when it needs them: tints, reflections and the
//! intensities of glue.

use super::{
    Span,
    keys::{Binding, KeysBuilder},
};
use crate::{lanes::Lanes, live2d::format::moc::Keyed};

/// A vector holds four points.
pub(crate) const POINTS_PER_QUAD: usize = 4;

#[derive(Default)]
pub(crate) struct Keyforms {
    pub(crate) vectors: Vec<Lanes>,
    pub(crate) shapes: Vec<ShapeDeltas>,
}

/// One keyed value.
#[derive(Clone, Copy)]
pub(crate) struct Track {
    pub(crate) binding: Binding,
    pub(crate) first: u32,
    pub(crate) shapes: Span,
}

pub(crate) struct ShapeDeltas {
    pub(crate) driver: u32,
    pub(crate) first: u32,
}

impl Keyforms {
    pub(super) fn push<T>(
        &mut self,
        keys: &mut KeysBuilder,
        keyed: &Keyed<T>,
        encode: impl Fn(&T) -> Lanes,
    ) -> Track {
        let mut forms = keyed.forms.iter().map(&encode).collect();
        let binding = keys.bind(keyed.binding, &mut forms);
        let first = Span::push(&mut self.vectors, forms).start;
        let shapes = keyed.shapes.iter().map(|shape| ShapeDeltas {
            driver: shape.driver as u32,
            first: Span::push(&mut self.vectors, shape.deltas.iter().map(&encode)).start,
        });
        Track { binding, first, shapes: Span::push(&mut self.shapes, shapes) }
    }
}
