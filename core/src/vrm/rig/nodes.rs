//! What moves each node, and where its results lie.

use glam::{Quat, Vec3};

use super::{
    BONE_ROWS, ROOT_SLOT,
    frames::{Frame, Frames},
    plan::Plan,
};
use crate::{
    lanes::LANES,
    vrm::format::{Bone, Checked, Property},
};

/// The shape of the hips, which exists even if they do not.
pub(super) const HIPS_SHAPE: usize = 0;
/// A bone shorter than this has no direction, and stays at rest.
const SHORTEST_BONE: f32 = 1e-12;

#[derive(Clone, Copy, Default)]
pub(super) struct Role {
    /// The local through which a host or a clip turns it.
    pub(super) input: Option<usize>,
    pub(super) shape: Option<usize>,
    pub(super) constraint: Option<usize>,
    pub(super) joint: Option<usize>,
    /// The nearest node that moves, among itself and its ancestors.
    pub(super) mover: Option<usize>,
}

impl Role {
    /// Whether it takes a link in the hierarchy. A spring joint's turn comes on top of that.
    pub(super) fn is_linked(&self) -> bool {
        self.input.is_some() || self.constraint.is_some()
    }
}

pub(super) struct Roles {
    pub(super) of_node: Vec<Role>,
    pub(super) input_rows: usize,
    pub(super) shape_count: usize,
}

impl Roles {
    pub(super) fn new(model: &Checked, frames: &Frames) -> Self {
        let nodes = &model.document.nodes;
        let mut roles = vec![Role::default(); nodes.len()];
        for (bone, node) in model.bones.iter() {
            roles[node].input = Some(bone as usize);
            roles[node].shape = (bone == Bone::Hips).then_some(HIPS_SHAPE);
        }
        for (index, constraint) in model.constraints.iter().enumerate() {
            roles[constraint.node].constraint = Some(index);
        }
        for (index, joint) in model.joints.iter().enumerate() {
            let length = frames.of_node[joint.node].vector(joint.tail.into()).length();
            roles[joint.node].joint =
                (length > SHORTEST_BONE && length.is_finite()).then_some(index);
        }

        let tracks =
            model.document.assets.animations.iter().flat_map(|animation| &animation.tracks);
        let tracks = tracks.filter(|track| !track.stays_at(&nodes[track.node].rest));
        let animated = tracks.filter_map(|track| match track.property {
            Property::Rotation => Some((track.node, false)),
            Property::Translation | Property::Scale => Some((track.node, true)),
            Property::Weight(_) => None,
        });
        let free = (0..nodes.len())
            .filter(|&node| nodes[node].posable || frames.stretches[node] != Vec3::ONE);
        let (mut inputs, mut shapes) = (BONE_ROWS * LANES.., HIPS_SHAPE + 1..);
        for (node, is_shaped) in animated.chain(free.map(|node| (node, true))) {
            let role = &mut roles[node];
            role.input = role.input.or_else(|| inputs.next());
            role.shape = role.shape.or_else(|| if is_shaped { shapes.next() } else { None });
        }

        for &node in model.hierarchy.parents_first() {
            let moves = roles[node].is_linked() || roles[node].joint.is_some();
            roles[node].mover = if moves {
                Some(node)
            } else {
                nodes[node].parent.and_then(|parent| roles[parent].mover)
            };
        }
        Self { of_node: roles, input_rows: inputs.start.div_ceil(LANES), shape_count: shapes.start }
    }

    pub(super) fn mover(&self, node: Option<usize>) -> Option<usize> {
        self.of_node[node?].mover
    }
}

/// All that is needed to set or read one node.
#[derive(Clone, Copy, Debug)]
pub(crate) struct NodeRig {
    pub(crate) frame: Frame,
    pub(crate) parent_frame: Frame,
    pub(crate) slot: u16,
    pub(crate) parent_slot: u16,
    pub(crate) input: Option<usize>,
    pub(crate) shape: Option<usize>,
}

impl NodeRig {
    /// The normalized form of a local rotation.
    pub(crate) fn normalized(&self, rotation: Quat) -> Quat {
        self.parent_frame.rotation * rotation * self.frame.rotation.conjugate()
    }

    /// A local translation as a shape's offset.
    pub(crate) fn offset(&self, translation: Vec3) -> Vec3 {
        self.parent_frame.point(translation) - self.frame.origin
    }

    /// A local scale as a shape's stretch.
    pub(crate) fn stretch(&self, scale: Vec3) -> Vec3 {
        scale * (self.parent_frame.scale / self.frame.scale)
    }
}

pub(super) fn compile(
    model: &Checked,
    frames: &Frames,
    roles: &Roles,
    plan: &Plan,
) -> Box<[NodeRig]> {
    let slot_of = |node| roles.mover(node).map_or(ROOT_SLOT, |mover| plan.final_slot(mover));
    let nodes = model.document.nodes.iter().zip(&roles.of_node).enumerate();
    nodes
        .map(|(index, (node, role))| NodeRig {
            frame: frames.of_node[index],
            parent_frame: frames.above(node.parent),
            slot: slot_of(Some(index)),
            parent_slot: slot_of(node.parent),
            input: role.input,
            shape: role.shape,
        })
        .collect()
}
