//! Keyed values of one vector, looked up one at a time.

use fearless_simd::{f32x8, prelude::*};

use super::weights::{Cell, Weights, corner};
use crate::{
    lanes::Lanes,
    live2d::rig::keyforms::{Keyforms, Track},
};

/// A table of keyforms under the weights of one frame.
pub(super) struct Tracks<'a, S> {
    pub(super) simd: S,
    pub(super) weights: Weights<'a>,
    table: &'a Keyforms,
    cell: Cell,
}

impl<'a, S: Simd> Tracks<'a, S> {
    pub(super) fn new(simd: S, table: &'a Keyforms, weights: Weights<'a>) -> Self {
        Self { simd, weights, table, cell: Cell::default() }
    }

    /// Before its blend shapes.
    #[inline(always)]
    pub(super) fn value(&mut self, track: Track) -> f32x8<S> {
        let forms = &self.table.vectors[track.first as usize..];
        if track.binding.len == 0 {
            return forms[0].load(self.simd);
        }
        self.weights.find_cell(track.binding, &mut self.cell);
        let mut sum = f32x8::splat(self.simd, 0.0);
        for number in 0..1 << self.cell.slopes().len() {
            let corner = corner(self.cell.lowest, self.cell.slopes(), number);
            sum = forms[corner.form as usize].load(self.simd).mul_add(corner.weight, sum);
        }
        sum
    }

    /// Adds the blend shapes. Only a track that has some is clamped.
    #[inline(always)]
    pub(super) fn shaped(&self, mut value: f32x8<S>, track: Track, range: &[Lanes; 2]) -> f32x8<S> {
        if track.shapes.len == 0 {
            return value;
        }
        for shape in track.shapes.of(&self.table.shapes) {
            for term in self.weights.shape_terms(shape.driver).unwrap_or_default() {
                if term.weight != 0.0 {
                    let delta = self.table.vectors[(shape.first + term.form) as usize];
                    value = delta.load(self.simd).mul_add(term.weight, value);
                }
            }
        }
        clamp(value, range)
    }

    /// The keyform at the lower key of every axis, for what cannot be blended.
    #[inline(always)]
    pub(super) fn lowest_value(&mut self, track: Track) -> &'a Lanes {
        if track.binding.len == 0 {
            return &self.table.vectors[track.first as usize];
        }
        self.weights.find_cell(track.binding, &mut self.cell);
        &self.table.vectors[(track.first + self.cell.lowest) as usize]
    }
}

#[inline(always)]
pub(super) fn clamp<S: Simd>(value: f32x8<S>, [min, max]: &[Lanes; 2]) -> f32x8<S> {
    value.max(min.load(value.token())).min(max.load(value.token()))
}
