//! The rest pose that deformations are measured from.

use std::ops::RangeInclusive;

use glam::{Affine3A, Quat, Vec3};

use super::HALF_TURN;
use crate::vrm::format::{Checked, Hierarchy, Node};

/// Exporters' rounding leaves scales this far from even.
const EVEN_SCALE_TOLERANCE: f32 = 5e-5;
const USABLE_SCALES: RangeInclusive<f32> = 1e-6..=1e6;

/// A node's rest transform in model space, with an even, positive scale. So it can always be
/// inverted, and a rotation seen through it is still a rotation.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame {
    pub(crate) rotation: Quat,
    pub(crate) origin: Vec3,
    pub(crate) scale: f32,
}

impl Frame {
    pub(crate) fn vector(&self, local: Vec3) -> Vec3 {
        self.rotation * local * self.scale
    }

    pub(crate) fn point(&self, local: Vec3) -> Vec3 {
        self.origin + self.vector(local)
    }

    pub(crate) fn to_affine(self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(
            Vec3::splat(self.scale),
            self.rotation,
            self.origin,
        )
    }
}

pub(super) struct Frames {
    /// What lies above the file's roots.
    pub(super) base: Frame,
    pub(super) of_node: Vec<Frame>,
    /// The part of each node's rest scale that its frame leaves out.
    pub(super) stretches: Vec<Vec3>,
    /// Each node's true rest matrix in model space.
    pub(super) rest: Vec<Affine3A>,
}

impl Frames {
    pub(super) fn new(model: &Checked) -> Self {
        let facing = if model.document.assets.faces_back { HALF_TURN } else { Quat::IDENTITY };
        Self::of_nodes(&model.document.nodes, &model.hierarchy, facing)
    }

    pub(super) fn of_nodes(nodes: &[Node], hierarchy: &Hierarchy, facing: Quat) -> Self {
        let base = Frame { rotation: facing, origin: Vec3::ZERO, scale: 1.0 };
        let mut frames = Self {
            base,
            of_node: vec![base; nodes.len()],
            stretches: vec![Vec3::ONE; nodes.len()],
            rest: vec![Affine3A::IDENTITY; nodes.len()],
        };
        for &index in hierarchy.parents_first() {
            let Node { parent, rest, .. } = nodes[index];
            let above = frames.above(parent);
            let scale = Vec3::from(rest.scale);
            let mean = scale.element_sum() / 3.0;
            let is_even = (scale - mean).abs().max_element() <= EVEN_SCALE_TOLERANCE * mean
                && USABLE_SCALES.contains(&(above.scale * mean));
            frames.of_node[index] = Frame {
                rotation: (above.rotation * rest.quat()).normalize(),
                origin: above.point(rest.translation.into()),
                scale: if is_even { above.scale * mean } else { above.scale },
            };
            frames.stretches[index] = if is_even { Vec3::ONE } else { scale };
            frames.rest[index] = frames.rest_above(parent) * rest.to_affine();
        }
        frames
    }

    pub(super) fn above(&self, parent: Option<usize>) -> Frame {
        parent.map_or(self.base, |parent| self.of_node[parent])
    }

    pub(super) fn rest_above(&self, parent: Option<usize>) -> Affine3A {
        parent.map_or(self.base.to_affine(), |parent| self.rest[parent])
    }

    pub(super) fn rest_position(&self, node: usize) -> Vec3 {
        self.rest[node].translation.into()
    }
}
