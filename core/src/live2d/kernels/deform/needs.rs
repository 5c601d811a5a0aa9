//! Which vectors a frame has to compute, as sets of bits.
//!
//! They follow from the statuses of the meshes, which seldom change, so an avatar keeps them.

use std::ops::Range;

use super::{appearance::Status, room};
use crate::live2d::rig::{Span, blends::Source, geometry::Geometry, steps::Quads};

const WORD: usize = u64::BITS as usize;
/// No [run](Bits::runs) is longer.
pub(super) const LONGEST_RUN: usize = WORD;

const ENOUGH_WORDS: &str = "a row has `word_count` words";

#[derive(Clone, Copy)]
pub(super) struct Needs<'a> {
    /// By slot of the blends.
    pub(super) slots: Bits<'a>,
    pub(super) moves: Bits<'a>,
    pub(super) anchored: Bits<'a>,
    pub(super) rotations: Bits<'a>,
    /// By quad of the vertices: whether it is drawn.
    pub(super) visible: Bits<'a>,
}

fn sizes(geometry: &Geometry) -> [usize; 5] {
    let steps = &geometry.steps;
    [
        geometry.blends.slots,
        steps.moves.len(),
        steps.anchored.len(),
        steps.rotations.len(),
        geometry.vertex_quads,
    ]
    .map(|bits| bits.div_ceil(WORD))
}

/// How many words an avatar's needs take.
pub(crate) fn word_count(geometry: &Geometry) -> usize {
    sizes(geometry).iter().sum()
}

impl<'a> Needs<'a> {
    pub(super) fn new(geometry: &Geometry, mut words: &'a [u64]) -> Self {
        let [slots, moves, anchored, rotations, visible] =
            sizes(geometry).map(|size| Bits(words.split_off(..size).expect(ENOUGH_WORDS)));
        Self { slots, moves, anchored, rotations, visible }
    }
}

/// Whether each deformer is needed, by slot.
#[derive(Default)]
pub(super) struct NeedSpace(Vec<bool>);

impl NeedSpace {
    /// Few frames use it, so room is made apart from that: the first to do so must not allocate.
    pub(super) fn fit(&mut self, geometry: &Geometry) -> &mut [bool] {
        room(&mut self.0, geometry.steps.deformers.len() + 1)
    }
}

pub(super) fn find(
    geometry: &Geometry,
    statuses: &[Status],
    mut words: &mut [u64],
    space: &mut NeedSpace,
) {
    let (steps, deformers) = (&geometry.steps, space.fit(geometry));
    words.fill(0);
    deformers.fill(false);
    let [slots, moves, anchored, rotations, visible] =
        sizes(geometry).map(|size| words.split_off_mut(..size).expect(ENOUGH_WORDS));
    let mut need = |quads: Quads| {
        insert(moves, quads.moves);
        insert(anchored, quads.anchored);
    };

    for ((mesh, &quads), status) in geometry.meshes.iter().zip(&steps.meshes).zip(statuses) {
        if status.is_placed() {
            deformers[mesh.parent as usize] = true;
            need(quads);
        }
        if *status == Status::Visible {
            insert(visible, mesh.quads);
        }
    }
    for (index, deformer) in steps.deformers.iter().enumerate().rev() {
        if deformers[index + 1] {
            deformers[deformer.parent as usize] = true;
            need(deformer.quads);
            if let Some(rotation) = deformer.rotation {
                insert(rotations, Span { start: rotation, len: 1 });
            }
        }
    }
    insert_sources(slots, Bits(moves), &steps.moves, |quad| quad.source);
    insert_sources(slots, Bits(anchored), &steps.anchored, |quad| quad.source);
    insert_sources(slots, Bits(rotations), &steps.rotations, |rotation| rotation.source);
}

fn insert_sources<T>(slots: &mut [u64], needed: Bits, rows: &[T], source: impl Fn(&T) -> Source) {
    for run in needed.runs(Span::new(0, rows.len())) {
        for slot in rows[run].iter().map(|row| source(row) as usize) {
            // A constant lies beyond all slots.
            if let Some(word) = slots.get_mut(slot / WORD) {
                *word |= 1 << (slot % WORD);
            }
        }
    }
}

fn insert(words: &mut [u64], span: Span) {
    let Range { mut start, end } = span.range();
    while start < end {
        let count = (end - start).min(WORD - start % WORD);
        words[start / WORD] |= u64::MAX >> (WORD - count) << (start % WORD);
        start += count;
    }
}

#[derive(Clone, Copy)]
pub(super) struct Bits<'a>(&'a [u64]);

impl<'a> Bits<'a> {
    #[inline(always)]
    pub(super) fn contains(self, index: u32) -> bool {
        self.0[index as usize / WORD] >> (index as usize % WORD) & 1 == 1
    }

    /// The members within `span`, as runs of neighbours.
    #[inline(always)]
    pub(super) fn runs(self, span: Span) -> Runs<'a> {
        Runs { words: self.0, rest: span.range() }
    }
}

pub(super) struct Runs<'a> {
    words: &'a [u64],
    rest: Range<usize>,
}

impl Iterator for Runs<'_> {
    type Item = Range<usize>;

    #[inline(always)]
    fn next(&mut self) -> Option<Range<usize>> {
        let Range { start, end } = &mut self.rest;
        while *start < *end {
            let ahead = self.words[*start / WORD] >> (*start % WORD);
            if ahead & 1 == 1 {
                let first = *start;
                *start = (first + ahead.trailing_ones() as usize).min(*end);
                return Some(first..*start);
            }
            *start += (ahead.trailing_zeros() as usize).min(WORD - *start % WORD);
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_hold_what_was_inserted() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let mut span = || Span::new(random.usize(..150), random.usize(..150));
            let (inserted, window, mut words) = ([span(), span(), span()], span(), [0; 5]);
            inserted.iter().for_each(|&span| insert(&mut words, span));
            let is_member =
                |index: &usize| inserted.iter().any(|span| span.range().contains(index));
            assert!(Bits(&words).runs(window).flatten().eq(window.range().filter(is_member)));
            assert!(Bits(&words).runs(window).all(|run| (1..=LONGEST_RUN).contains(&run.len())));
        }
    }
}
