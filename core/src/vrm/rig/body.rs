//! The humanoid's proportions: what fits a clip to it, and what IK bends.

use glam::{Affine3A, Mat3A, Vec3, Vec3A};

use super::{NodeRig, frames::Frames};
use crate::{
    Error,
    lanes::try_inverse,
    vrm::format::{Bone, BoneMap, Checked},
};

/// An arm or a leg.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Limb {
    /// From the left upper arm to the hand.
    LeftArm,
    /// From the right upper arm to the hand.
    RightArm,
    /// From the left upper leg to the foot.
    LeftLeg,
    /// From the right upper leg to the foot.
    RightLeg,
}

impl Limb {
    pub(crate) const ALL: [Self; 4] =
        [Self::LeftArm, Self::RightArm, Self::LeftLeg, Self::RightLeg];

    pub(super) fn bones(self) -> [Bone; 3] {
        match self {
            Self::LeftArm => [Bone::LeftUpperArm, Bone::LeftLowerArm, Bone::LeftHand],
            Self::RightArm => [Bone::RightUpperArm, Bone::RightLowerArm, Bone::RightHand],
            Self::LeftLeg => [Bone::LeftUpperLeg, Bone::LeftLowerLeg, Bone::LeftFoot],
            Self::RightLeg => [Bone::RightUpperLeg, Bone::RightLowerLeg, Bone::RightFoot],
        }
    }
}

pub(crate) struct LimbRig {
    pub(crate) bones: [Bone; 3],
    pub(crate) nodes: [NodeRig; 3],
    /// Where the hand or the foot goes when the middle joint bends, at rest.
    pub(crate) fold: Vec3,
}

pub(crate) struct Body {
    /// From a shift in model space to the hips' offset. It is the identity unless something above
    /// the hips is stretched.
    pub(crate) to_hips_offset: Mat3A,
    /// At rest, in model space.
    pub(crate) hips: Vec3A,
    /// For each bone below one that the model lacks, the locals of both, parents first.
    pub(crate) heirs: Box<[(usize, usize)]>,
    /// Points that touch the floor at rest, each with the slot that carries it.
    pub(crate) soles: Box<[(u16, Vec3)]>,
    pub(crate) limbs: Box<[Option<LimbRig>; 4]>,
}

impl Body {
    pub(crate) fn limb(&self, limb: Limb) -> Result<&LimbRig, Error> {
        self.limbs[limb as usize].as_ref().ok_or(Error::Missing("limb"))
    }

    pub(super) fn new(model: &Checked, frames: &Frames, nodes: &[NodeRig]) -> Self {
        let bones = &model.bones;
        // From model space to where a node's frame puts the same point.
        let to_frame = |node: Option<usize>| {
            try_inverse(&frames.rest_above(node))
                .map_or(Affine3A::IDENTITY, |inverse| frames.above(node).to_affine() * inverse)
        };
        let hips_node = bones.node(Bone::Hips);
        let hips = hips_node.map_or(Vec3::ZERO, |node| frames.rest_position(node));

        let has_descendant =
            |bone: Bone| bones.iter().any(|(found, _)| found.lineage().any(|above| above == bone));
        let heirs = Bone::ALL.iter().filter(|&&bone| has_descendant(bone)).filter_map(|&bone| {
            let missing = bone.parent().filter(|&parent| bones.node(parent).is_none())?;
            Some((missing as usize, bone as usize))
        });
        let soles = soles(bones, frames, 0.0).filter_map(|(leg, point)| {
            let foot = bones.node(leg.bones()[2])?;
            Some((nodes[foot].slot, to_frame(Some(foot)).transform_point3(point)))
        });
        let limbs = Limb::ALL.map(|limb| {
            let [upper, lower, end] =
                limb.bones().map(|bone| bones.node(bone).map(|node| nodes[node]));
            let fold =
                if matches!(limb, Limb::LeftArm | Limb::RightArm) { Vec3::Z } else { Vec3::NEG_Z };
            Some(LimbRig { bones: limb.bones(), nodes: [upper?, lower?, end?], fold })
        });
        Self {
            to_hips_offset: to_frame(hips_node.and_then(|node| model.document.nodes[node].parent))
                .matrix3,
            hips: hips.into(),
            heirs: heirs.collect(),
            soles: soles.collect(),
            limbs: Box::new(limbs),
        }
    }
}

/// The points of the floor under each ankle and under the ball of each foot, at rest.
pub(super) fn soles(
    bones: &BoneMap,
    frames: &Frames,
    floor: f32,
) -> impl Iterator<Item = (Limb, Vec3)> {
    /// From the ankle to the ball of a foot that has no toes, as a share of the hips' height.
    const FOOT_LENGTH: f32 = 0.12;
    let position = |bone| bones.node(bone).map(|node| frames.rest_position(node));
    let height = position(Bone::Hips).map_or(0.0, |hips| hips.y - floor);
    let feet = [(Limb::LeftLeg, Bone::LeftToes), (Limb::RightLeg, Bone::RightToes)].into_iter();
    feet.filter_map(move |(leg, toes)| {
        let ankle = position(leg.bones()[2])?;
        let ball = position(toes).unwrap_or(ankle + Vec3::Z * FOOT_LENGTH * height);
        Some([(leg, ankle.with_y(floor)), (leg, ball.with_y(floor))])
    })
    .flatten()
}
