//! Finds the slot of each skin joint.
//!
//! A joint's skin matrix is its deformation times its *binding*: its frame times its inverse bind
//! matrix. A mesh that was bound in the rest pose has the same binding for every joint, so that goes
//! into the vertices. Only a joint that differs needs a slot of its own.

use std::collections::HashMap;

use glam::Affine3A;

use super::{Link, NodeRig, ROOT_SLOT, plan::check_slot_count};
use crate::{
    Fault,
    lanes::{to_rows, try_inverse},
    vrm::{
        Matrix,
        format::{Checked, Skin},
    },
};

/// Bindings this close differ by an exporter's rounding: 0.03 mm at a metre.
const SAME_BINDING: f32 = 3e-5;

/// The joint's skin matrix as glTF defines it is `palette[slot] · binding`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SkinJoint {
    pub(crate) slot: u16,
    pub(crate) binding: Affine3A,
}

struct BoundSkin {
    /// What goes into the vertices.
    common: Affine3A,
    joints: Vec<SkinJoint>,
}

pub(super) struct Skins {
    skins: Vec<BoundSkin>,
    first_rebind: usize,
    rebinds: Vec<(u16, Matrix)>,
    slot_of_rebind: HashMap<(u16, [u32; 12]), u16>,
}

impl Skins {
    pub(super) fn new(model: &Checked, nodes: &[NodeRig], slot_count: usize) -> Self {
        let skins =
            model.document.assets.skins.iter().map(|skin| BoundSkin::new(skin, nodes)).collect();
        Self {
            skins,
            first_rebind: slot_count,
            rebinds: Vec::new(),
            slot_of_rebind: HashMap::new(),
        }
    }

    /// What takes a skin's vertices to the rest pose. It never mirrors.
    pub(super) fn common_binding(&self, skin: usize) -> Affine3A {
        self.skins[skin].common
    }

    /// The slot that skins the vertices of a joint. Only joints that have any should ask.
    pub(super) fn slot(&mut self, skin: usize, joint: usize) -> Result<u16, Fault> {
        let BoundSkin { common, joints } = &mut self.skins[skin];
        let joint = &mut joints[joint];
        if joint.binding != *common {
            let next = self.first_rebind + self.rebinds.len();
            check_slot_count(next as u64 + 1)?;
            let rebind = (joint.slot, to_rows(&(joint.binding * common.inverse())));
            let slot = *self
                .slot_of_rebind
                .entry((rebind.0, bytemuck::cast(rebind.1)))
                .or_insert_with(|| {
                    self.rebinds.push(rebind);
                    next as u16
                });
            *joint = SkinJoint { slot, binding: *common };
        }
        Ok(joint.slot)
    }

    pub(super) fn slot_count(&self) -> usize {
        self.first_rebind + self.rebinds.len()
    }

    pub(super) fn rebinds(&self) -> (Vec<Link>, Vec<Matrix>) {
        let link = |(index, &(parent, matrix))| {
            (Link { slot: (self.first_rebind + index) as u16, parent, local: index as u32 }, matrix)
        };
        self.rebinds.iter().enumerate().map(link).unzip()
    }

    pub(super) fn into_joints(self) -> Box<[Box<[SkinJoint]>]> {
        self.skins.into_iter().map(|skin| skin.joints.into()).collect()
    }
}

impl BoundSkin {
    fn new(skin: &Skin, nodes: &[NodeRig]) -> Self {
        let joints = skin.joints.iter().map(|&(node, inverse_bind)| {
            let node = node.map(|node| &nodes[node])?;
            Some(SkinJoint { slot: node.slot, binding: node.frame.to_affine() * inverse_bind })
        });
        let joints: Vec<_> = joints.collect();
        let common = commonest(joints.iter().flatten().map(|joint| joint.binding));
        let inverse = common.inverse();
        let settle = |joint: Option<SkinJoint>| match joint {
            Some(joint) if !is_same(&joint.binding, &inverse) => joint,
            _ => SkinJoint { slot: joint.map_or(ROOT_SLOT, |joint| joint.slot), binding: common },
        };
        Self { common, joints: joints.into_iter().map(settle).collect() }
    }
}

fn is_same(binding: &Affine3A, inverse_of_other: &Affine3A) -> bool {
    (*binding * *inverse_of_other).abs_diff_eq(Affine3A::IDENTITY, SAME_BINDING)
}

/// The invertible, unmirrored binding that most joints have, by Boyer and Moore's majority vote.
fn commonest(bindings: impl Iterator<Item = Affine3A>) -> Affine3A {
    let (mut leader, mut leader_inverse, mut lead) = (Affine3A::IDENTITY, Affine3A::IDENTITY, 0);
    for binding in bindings.filter(|binding| binding.matrix3.determinant() > 0.0) {
        if lead > 0 {
            lead += if is_same(&binding, &leader_inverse) { 1 } else { -1 };
        } else if let Some(inverse) = try_inverse(&binding) {
            (leader, leader_inverse, lead) = (binding, inverse, 1);
        }
    }
    leader
}
