//! Weighted sums of keyforms, and the blend shapes on top.

use fearless_simd::{f32x8, prelude::*};

use super::weights::{Corner, Weights};
use crate::{
    lanes::Lanes,
    live2d::rig::{
        keyforms::{Keyforms, Track},
        keys::CONSTANT,
    },
};

/// One table of keyforms under the weights of one frame.
#[derive(Clone, Copy)]
pub(super) struct Blender<'a, S> {
    pub(super) simd: S,
    pub(super) table: &'a Keyforms,
    pub(super) weights: Weights<'a>,
}

impl<'a, S: Simd> Blender<'a, S> {
    /// A track of one vector, before its blend shapes.
    #[inline(always)]
    pub(super) fn value(&self, track: Track) -> f32x8<S> {
        let forms = &self.table.vectors[track.first as usize..];
        if track.binding == CONSTANT {
            return forms[0].load(self.simd);
        }
        let mut sum = f32x8::splat(self.simd, 0.0);
        for corner in self.weights.corners(track.binding) {
            sum = forms[corner.form as usize].load(self.simd).mul_add(corner.weight, sum);
        }
        sum
    }

    /// Adds the blend shapes of a track of one vector. Only a track that has some is clamped.
    #[inline(always)]
    pub(super) fn shaped(&self, mut value: f32x8<S>, track: Track, range: &[Lanes; 2]) -> f32x8<S> {
        if track.shapes.len == 0 {
            return value;
        }
        for shape in track.shapes.of(&self.table.shapes) {
            for term in self.weights.shapes[shape.driver as usize] {
                if term.weight != 0.0 {
                    let delta = self.form(shape.first, term, 1)[0].load(self.simd);
                    value = delta.mul_add(term.weight, value);
                }
            }
        }
        clamp(value, range)
    }

    /// The keyform at the lower key of every axis, for what cannot be blended.
    #[inline(always)]
    pub(super) fn lowest_value(&self, track: Track) -> &'a Lanes {
        let corner = self.weights.corners(track.binding).first().copied().unwrap_or_default();
        &self.form(track.first, corner, 1)[0]
    }

    /// A track of as many vectors as `space`, whose binding is in range. A lone keyform is lent
    /// and not copied.
    #[inline(always)]
    pub(super) fn points(&self, track: Track, space: &'a mut [Lanes]) -> &'a [Lanes] {
        let size = space.len();
        match *self.weights.corners(track.binding) {
            [only] if track.shapes.len == 0 => return self.form(track.first, only, size),
            [only] => self.sweep::<1, false>(track.first, [only], space),
            [a, b] => self.sweep::<2, false>(track.first, [a, b], space),
            [a, b, c, d, ref rest @ ..] => {
                self.sweep::<4, false>(track.first, [a, b, c, d], space);
                for &corners in rest.as_chunks().0 {
                    self.sweep::<4, true>(track.first, corners, space);
                }
            }
            _ => unreachable!("a binding in range has a power of two of corners"),
        }
        for shape in track.shapes.of(&self.table.shapes) {
            for term in self.weights.shapes[shape.driver as usize] {
                if term.weight != 0.0 {
                    self.sweep::<1, true>(shape.first, [term], space);
                }
            }
        }
        space
    }

    #[inline(always)]
    fn form(&self, first: u32, corner: Corner, size: usize) -> &'a [Lanes] {
        &self.table.vectors[first as usize + corner.form as usize * size..][..size]
    }

    /// Sums `N` keyforms in one pass over `sum`, to which it adds them if `ONTO`.
    #[inline(always)]
    fn sweep<const N: usize, const ONTO: bool>(
        &self,
        first: u32,
        corners: [Corner; N],
        sum: &mut [Lanes],
    ) {
        let (simd, size) = (self.simd, sum.len());
        let mut forms = [&self.table.vectors[..0]; N];
        for term in 0..N {
            forms[term] = self.form(first, corners[term], size);
        }
        // Plain indices: zipped iterators would stay as calls inside this loop.
        for index in 0..size {
            let mut total = forms[0][index].load(simd) * corners[0].weight;
            for term in 1..N {
                total = forms[term][index].load(simd).mul_add(corners[term].weight, total);
            }
            sum[index].store(if ONTO { total + sum[index].load(simd) } else { total });
        }
    }
}

#[inline(always)]
pub(super) fn clamp<S: Simd>(value: f32x8<S>, [min, max]: &[Lanes; 2]) -> f32x8<S> {
    value.max(min.load(value.token())).min(max.load(value.token()))
}
