//! Node constraints, eight to a row, in terms of normalized rotations.

use glam::{Mat3, Vec3};

use super::{NodeRig, plan::Plan};
use crate::{
    lanes::{LANES, Lanes, Vec3Lanes},
    vrm::format::{Checked, ConstraintKind},
};

/// Rotation and roll constraints. Both keep the `w` of the source's quaternion and map its vector
/// part linearly: a rotation turns it into the node's axes, and a roll also projects it onto one.
#[derive(Default)]
pub(crate) struct CopyRow {
    pub(crate) row: usize,
    pub(crate) sources: [u32; LANES],
    /// The columns of the map. Where it is zero, the node stays at rest.
    pub(crate) map: [Vec3Lanes; 3],
    pub(crate) weights: Lanes,
}

impl CopyRow {
    pub(super) fn new(
        row: usize,
        members: &[usize],
        model: &Checked,
        nodes: &[NodeRig],
        plan: &Plan,
    ) -> Self {
        let mut copies = Self { row, ..Self::default() };
        for (lane, index) in
            members.iter().enumerate().filter(|(_, index)| !plan.cut.contains(index))
        {
            let constraint = model.constraints[*index];
            let numbers = plan.of_node[constraint.source];
            let Some(local) = numbers.captured.or(numbers.local) else { continue };
            let (node, source) = (&nodes[constraint.node], &nodes[constraint.source]);
            let map = match constraint.kind {
                ConstraintKind::Roll(axis) => {
                    let axis = node.frame.rotation * axis;
                    let turn =
                        node.parent_frame.rotation * source.parent_frame.rotation.conjugate();
                    Mat3::from_cols(axis * axis.x, axis * axis.y, axis * axis.z)
                        * Mat3::from_quat(turn)
                }
                _ => Mat3::from_quat(node.frame.rotation * source.frame.rotation.conjugate()),
            };
            copies.sources[lane] = local as u32;
            (0..3).for_each(|column| copies.map[column].set(lane, map.col(column)));
            copies.weights.0[lane] = constraint.weight;
        }
        copies
    }
}

#[derive(Default)]
pub(crate) struct AimRow {
    pub(crate) row: usize,
    pub(crate) parent_slots: [u16; LANES],
    pub(crate) source_slots: [u16; LANES],
    /// The sources' rest positions.
    pub(crate) sources: Vec3Lanes,
    /// The unit vectors that point, at rest.
    pub(crate) axes: Vec3Lanes,
    pub(crate) weights: Lanes,
    /// The lane and the shape of each node that can shift.
    pub(crate) shapes: Vec<(usize, usize)>,
}

impl AimRow {
    pub(super) fn new(
        row: usize,
        members: &[usize],
        model: &Checked,
        nodes: &[NodeRig],
        plan: &Plan,
    ) -> Self {
        let mut aims = Self { row, axes: Vec3Lanes::splat(Vec3::Y), ..Self::default() };
        for (lane, index) in
            members.iter().enumerate().filter(|(_, index)| !plan.cut.contains(index))
        {
            let constraint = model.constraints[*index];
            let ConstraintKind::Aim(axis) = constraint.kind else { continue };
            let (node, source) = (&nodes[constraint.node], &nodes[constraint.source]);
            aims.parent_slots[lane] = node.parent_slot;
            aims.source_slots[lane] = source.slot;
            aims.sources.set(lane, source.frame.origin);
            aims.axes.set(lane, node.frame.rotation * axis);
            aims.weights.0[lane] = constraint.weight;
            aims.shapes.extend(node.shape.map(|shape| (lane, shape)));
        }
        aims
    }
}

/// Reads a spring joint's rotation back from the palette into a local.
pub(crate) struct Capture {
    pub(crate) slot: u16,
    pub(crate) parent_slot: u16,
    pub(crate) local: usize,
}

pub(super) fn capture(node: usize, nodes: &[NodeRig], plan: &Plan) -> Option<Capture> {
    let NodeRig { slot, parent_slot, .. } = nodes[node];
    Some(Capture { slot, parent_slot, local: plan.of_node[node].captured? })
}
