//! The part of a pose that is no rotation, as one flat list that clips blend number by number.

use std::ops::Range;

use super::{Geometry, NodeRig, frames::Frames, nodes::HIPS_SHAPE};
use crate::{
    lanes::{LANES, Lanes},
    vrm::format::Checked,
};

/// Expression weights come first, then raw morph weights, then the ground, then the shapes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ValueLayout {
    pub(crate) expression_count: usize,
    morph_count: usize,
    shape_count: usize,
}

impl ValueLayout {
    const GROUND_VALUES: usize = 2;
    const SHAPE_VALUES: usize = 6;

    pub(super) fn new(expression_count: usize, morph_count: usize, shape_count: usize) -> Self {
        Self { expression_count, morph_count, shape_count }
    }

    /// The rows that the expression weights fill alone.
    #[inline]
    pub(crate) fn expression_rows(&self) -> usize {
        self.expression_count.div_ceil(LANES)
    }

    #[inline]
    pub(crate) fn morphs(&self) -> Range<usize> {
        let start = self.expression_rows() * LANES;
        start..start + self.morph_count
    }

    /// How far the feet are held to the ground, from 0 to 1. The next value is that, times the
    /// height that the lowest sole should have.
    #[inline]
    pub(crate) fn ground(&self) -> usize {
        self.morphs().end
    }

    /// The first of three.
    #[inline]
    pub(crate) fn offset(&self, shape: usize) -> usize {
        self.ground() + Self::GROUND_VALUES + shape * Self::SHAPE_VALUES
    }

    /// The first of three.
    #[inline]
    pub(crate) fn stretch(&self, shape: usize) -> usize {
        self.offset(shape) + 3
    }

    #[inline]
    pub(crate) fn hips_offset(&self) -> usize {
        self.offset(HIPS_SHAPE)
    }

    pub(super) fn at_rest(
        &self,
        model: &Checked,
        frames: &Frames,
        nodes: &[NodeRig],
        geometry: &Geometry,
    ) -> Box<[Lanes]> {
        let mut rows = vec![Lanes::default(); self.offset(self.shape_count).div_ceil(LANES)];
        let values: &mut [f32] = bytemuck::cast_slice_mut(&mut rows);
        for (node, stretch) in nodes.iter().zip(&frames.stretches) {
            if let Some(shape) = node.shape {
                stretch.write_to_slice(&mut values[self.stretch(shape)..]);
            }
        }

        let morphs = &mut values[self.morphs()];
        for mesh_node in geometry.mesh_nodes() {
            let mesh = model.document.mesh_of(mesh_node.node).map(|mesh| &mesh.weights);
            let defaults = model.document.nodes[mesh_node.node]
                .morph_weights
                .as_ref()
                .or(mesh)
                .into_iter()
                .flatten();
            for (weight, default) in morphs[mesh_node.morphs.clone()].iter_mut().zip(defaults) {
                *weight = if default.is_finite() { *default } else { 0.0 };
            }
        }
        // A target that an expression binds starts from 0, whatever its default.
        for &(node, target, _) in model.expressions.iter().flat_map(|expression| &expression.morphs)
        {
            morphs[geometry.morph_index(node, target)] = 0.0;
        }
        rows.into()
    }
}
