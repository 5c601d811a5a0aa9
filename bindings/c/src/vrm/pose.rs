//! Posing a VRM avatar's body.

use throng_core::vrm::{Bone, HumanoidPose, Limb, Reach};

use super::bones::{THRONG_BONE_COUNT, ThrongBone};
use crate::{
    boundary::{pointers::Frozen, prelude::*},
    crowd::{ThrongAvatar, ThrongCrowd, bulk::set_each, control::control_vrm},
};

/// A pose that fits every model: each bone's turn from the T-pose, in the model's axes.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongVrmPose {
    /// By `ThrongBone`.
    pub rotations: [ThrongQuat; THRONG_BONE_COUNT],
    /// How far the hips are from their rest position.
    pub hips_offset: ThrongVec3,
}
impl Frozen for ThrongVrmPose {}

impl From<ThrongVrmPose> for HumanoidPose {
    fn from(given: ThrongVrmPose) -> Self {
        let mut pose = Self::default();
        for (&bone, rotation) in Bone::ALL.iter().zip(given.rotations) {
            pose[bone] = rotation.into();
        }
        pose.hips_offset = given.hips_offset.into();
        pose
    }
}

impl From<HumanoidPose> for ThrongVrmPose {
    fn from(pose: HumanoidPose) -> Self {
        let rotations = std::array::from_fn(|bone| pose[Bone::ALL[bone]].into());
        Self { rotations, hips_offset: pose.hips_offset.into() }
    }
}

/// Sets a bone's turn from the T-pose, in the model's axes. Clips play over it.
/// Threads: changes `crowd`, or runs in its control callback.
#[unsafe(no_mangle)]
pub extern "C" fn throng_vrm_avatar_set_bone(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
    bone: ThrongBone,
    rotation: ThrongQuat,
) -> ThrongStatus {
    control_vrm(crowd, avatar, |avatar, _| Ok(avatar.set_bone(bone.checked()?, rotation.into())?))
}

/// Sets how far the hips are from their rest position, in the model's axes.
/// Threads: changes `crowd`, or runs in its control callback.
#[unsafe(no_mangle)]
pub extern "C" fn throng_vrm_avatar_set_hips_offset(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
    offset: ThrongVec3,
) -> ThrongStatus {
    control_vrm(crowd, avatar, |avatar, _| Ok(avatar.set_hips_offset(offset.into())?))
}

/// Sets every bone and the hips. A bone that the model lacks passes its rotation to those below it.
/// Threads: changes `crowd`, or runs in its control callback.
#[unsafe(no_mangle)]
pub extern "C" fn throng_vrm_avatar_set_pose(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
    pose: In<ThrongVrmPose>,
) -> ThrongStatus {
    control_vrm(crowd, avatar, |avatar, _| Ok(avatar.set_pose(&pose.get("pose")?.into())?))
}

/// `throng_vrm_avatar_set_pose` for `count` avatars, with as many poses.
/// Threads: changes `crowd`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_vrm_crowd_set_poses(
    crowd: ThrongCrowd,
    avatars: *const ThrongAvatar,
    poses: *const ThrongVrmPose,
    count: usize,
) -> ThrongStatus {
    // SAFETY: the header asks for `count` of each.
    unsafe {
        set_each(crowd, avatars, poses, count, |crowd, avatars, poses| {
            Ok(crowd.of.vrm_mut()?.set_poses(avatars, crowd.scratch.convert(poses)?)?)
        })
    }
}

/// Returns what was set for bones and nodes to rest.
/// Threads: changes `crowd`, or runs in its control callback.
#[unsafe(no_mangle)]
pub extern "C" fn throng_vrm_avatar_reset_pose(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
) -> ThrongStatus {
    control_vrm(crowd, avatar, |avatar, _| {
        avatar.reset_pose();
        Ok(())
    })
}

/// Chooses what the bones' nodes follow: the pose and the clips, as at first, or else what is set
/// for the nodes themselves.
/// Threads: changes `crowd`, or runs in its control callback.
#[unsafe(no_mangle)]
pub extern "C" fn throng_vrm_avatar_set_follows_humanoid(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
    follows: bool,
) -> ThrongStatus {
    control_vrm(crowd, avatar, |avatar, _| {
        avatar.set_follows_humanoid(follows);
        Ok(())
    })
}

/// Sets the local rotation of a bone's node or a posable one. Whatever else turns the node wins.
/// Threads: changes `crowd`, or runs in its control callback.
#[unsafe(no_mangle)]
pub extern "C" fn throng_vrm_avatar_set_node_rotation(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
    node: u32,
    rotation: ThrongQuat,
) -> ThrongStatus {
    control_vrm(crowd, avatar, |avatar, _| {
        Ok(avatar.set_node_rotation(node as usize, rotation.into())?)
    })
}

/// Sets the local translation of the hips' node or a posable one.
/// Threads: changes `crowd`, or runs in its control callback.
#[unsafe(no_mangle)]
pub extern "C" fn throng_vrm_avatar_set_node_translation(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
    node: u32,
    translation: ThrongVec3,
) -> ThrongStatus {
    control_vrm(crowd, avatar, |avatar, _| {
        Ok(avatar.set_node_translation(node as usize, translation.into())?)
    })
}

/// Sets the local scale of the hips' node or a posable one.
/// Threads: changes `crowd`, or runs in its control callback.
#[unsafe(no_mangle)]
pub extern "C" fn throng_vrm_avatar_set_node_scale(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
    node: u32,
    scale: ThrongVec3,
) -> ThrongStatus {
    control_vrm(crowd, avatar, |avatar, _| Ok(avatar.set_node_scale(node as usize, scale.into())?))
}

/// An arm or a leg.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ThrongLimb(u32);

impl ThrongLimb {
    pub const LEFT_ARM: Self = Self(0);
    pub const RIGHT_ARM: Self = Self(1);
    pub const LEFT_LEG: Self = Self(2);
    pub const RIGHT_LEG: Self = Self(3);
}

impl ThrongLimb {
    fn checked(self) -> Result<Limb> {
        match self {
            Self::LEFT_ARM => Ok(Limb::LeftArm),
            Self::RIGHT_ARM => Ok(Limb::RightArm),
            Self::LEFT_LEG => Ok(Limb::LeftLeg),
            Self::RIGHT_LEG => Ok(Limb::RightLeg),
            _ => Err(Failure::unknown(self)),
        }
    }
}

/// Where a hand or a foot should be, in the world.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongVrmReach {
    /// The wrist or the ankle. If that is too far, the limb points at it.
    pub position: ThrongVec3,
    /// How far the limb leaves its pose for this, from 0 to 1.
    pub weight: f32,
    /// The hand's or the foot's turn from the T-pose, if `has_rotation`.
    pub rotation: ThrongQuat,
    /// A point that the elbow or the knee turns towards, if `has_pole`.
    pub pole: ThrongVec3,
    pub has_rotation: bool,
    pub has_pole: bool,
}
impl Frozen for ThrongVrmReach {}

impl From<ThrongVrmReach> for Reach {
    fn from(given: ThrongVrmReach) -> Self {
        let mut reach = Self::to(given.position.into());
        reach.rotation = given.has_rotation.then(|| given.rotation.into());
        reach.pole = given.has_pole.then(|| given.pole.into());
        reach.weight = given.weight;
        reach
    }
}

/// Bends a limb so that it reaches a goal, after the clips. With a null `reach`, the pose decides
/// again.
/// Threads: changes `crowd`, or runs in its control callback.
#[unsafe(no_mangle)]
pub extern "C" fn throng_vrm_avatar_set_reach(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
    limb: ThrongLimb,
    reach: In<ThrongVrmReach>,
) -> ThrongStatus {
    control_vrm(crowd, avatar, |avatar, _| {
        Ok(avatar.set_reach(limb.checked()?, reach.optional().map(Reach::from))?)
    })
}

/// `throng_vrm_avatar_set_reach` on one limb of `count` avatars, with as many reaches.
/// Threads: changes `crowd`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_vrm_crowd_set_reaches(
    crowd: ThrongCrowd,
    avatars: *const ThrongAvatar,
    limb: ThrongLimb,
    reaches: *const ThrongVrmReach,
    count: usize,
) -> ThrongStatus {
    // SAFETY: the header asks for `count` of each.
    unsafe {
        set_each(crowd, avatars, reaches, count, |crowd, avatars, reaches| {
            let reaches = crowd.scratch.convert(reaches)?;
            Ok(crowd.of.vrm_mut()?.set_reaches(avatars, limb.checked()?, reaches)?)
        })
    }
}
