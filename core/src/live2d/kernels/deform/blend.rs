//! Weighted sums of the keyforms of points and pivots, and the blend shapes on top.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::{
    needs::Bits,
    weights::{Cell, Corner, Weights, corner},
};
use crate::{
    lanes::Lanes,
    live2d::rig::blends::{Blends, Source},
};

/// The vectors of one frame, each in its parent's space.
#[derive(Clone, Copy)]
pub(super) struct Blended<'a> {
    slots: &'a [Lanes],
    constants: &'a [Lanes],
}

impl<'a> Blended<'a> {
    #[inline(always)]
    pub(super) fn get(self, source: Source) -> &'a Lanes {
        match self.slots.get(source as usize) {
            Some(slot) => slot,
            None => &self.constants[!source as usize],
        }
    }
}

/// Fills the `needed` slots.
#[simd]
pub(super) fn blend<'a, S: Simd>(
    simd: S,
    table: &'a Blends,
    weights: Weights,
    needed: Bits,
    slots: &'a mut [Lanes],
) -> Blended<'a> {
    let (mut cell, vectors) = (Cell::default(), &table.vectors[..]);
    for sweep in &table.sweeps {
        weights.find_cell(sweep.binding, &mut cell);
        for run in needed.runs(sweep.slots) {
            let first = sweep.first as usize + run.start - sweep.slots.start as usize;
            let forms = Forms { vectors, first, size: sweep.slots.len as usize };
            forms.blend(simd, &cell, &mut slots[run]);
        }
    }
    add_shapes(simd, table, weights, slots);
    Blended { slots, constants: &table.constants }
}

#[inline(always)]
fn add_shapes<S: Simd>(simd: S, table: &Blends, weights: Weights, slots: &mut [Lanes]) {
    for shape in &table.shapes {
        let Some(terms) = weights.shape_terms(shape.driver) else { continue };
        let targets = shape.slots.of(&table.shape_slots);
        for term in terms.into_iter().filter(|term| term.weight != 0.0) {
            let first = shape.first as usize + term.form as usize * targets.len();
            for (&slot, delta) in targets.iter().zip(&table.vectors[first..]) {
                let slot = &mut slots[slot as usize];
                slot.store(delta.load(simd).mul_add(term.weight, slot.load(simd)));
            }
        }
    }
}

/// Keyforms that start `size` vectors apart.
struct Forms<'a> {
    vectors: &'a [Lanes],
    first: usize,
    size: usize,
}

impl Forms<'_> {
    #[inline(always)]
    fn blend<S: Simd>(&self, simd: S, cell: &Cell, sum: &mut [Lanes]) {
        let lowest = Corner { form: cell.lowest, weight: 1.0 };
        match *cell.slopes() {
            [] => self.sweep::<S, 1, false>(simd, [lowest], sum),
            [a] => self.sweep::<S, 2, false>(simd, split(lowest, a), sum),
            [a, b] => self.sweep::<S, 4, false>(simd, split_twice(lowest, a, b), sum),
            [a, b, ref rest @ ..] => {
                let face = |number| split_twice(corner(cell.lowest, rest, number), a, b);
                self.sweep::<S, 4, false>(simd, face(0), sum);
                for number in 1..1 << rest.len() {
                    self.sweep::<S, 4, true>(simd, face(number), sum);
                }
            }
        }
    }

    /// Sums `N` keyforms in one pass over `sum`, to which it adds them if `ONTO`.
    #[inline(always)]
    fn sweep<S: Simd, const N: usize, const ONTO: bool>(
        &self,
        simd: S,
        corners: [Corner; N],
        sum: &mut [Lanes],
    ) {
        let mut forms = [&self.vectors[..0]; N];
        for term in 0..N {
            let first = self.first + corners[term].form as usize * self.size;
            forms[term] = &self.vectors[first..first + sum.len()];
        }
        // Plain indices: zipped iterators would stay as calls inside this loop.
        for index in 0..sum.len() {
            let mut total = forms[0][index].load(simd) * corners[0].weight;
            for term in 1..N {
                total = forms[term][index].load(simd).mul_add(corners[term].weight, total);
            }
            sum[index].store(if ONTO { total + sum[index].load(simd) } else { total });
        }
    }
}

/// Shares a corner's weight with its neighbour along `slope`.
#[inline(always)]
fn split(Corner { form, weight }: Corner, slope: Corner) -> [Corner; 2] {
    [
        Corner { form, weight: weight * (1.0 - slope.weight) },
        Corner { form: form + slope.form, weight: weight * slope.weight },
    ]
}

#[inline(always)]
fn split_twice(corner: Corner, first: Corner, second: Corner) -> [Corner; 4] {
    let [lower, upper] = split(corner, second);
    let ([a, b], [c, d]) = (split(lower, first), split(upper, first));
    [a, b, c, d]
}
