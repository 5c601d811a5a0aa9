//! The humanoid's bones, and sets of them.

use throng_core::vrm::{Bone, BoneMask};

use crate::boundary::prelude::*;

/// The number of `ThrongBone`s.
pub const THRONG_BONE_COUNT: usize = 55;
const _: () = assert!(Bone::ALL.len() == THRONG_BONE_COUNT);

/// All that a clip can move. In a mask, bit `n` stands for `ThrongBone` `n`, and bits that stand
/// for nothing are ignored.
pub const THRONG_MASK_ALL: u64 = u64::MAX;
/// The gaze, the expressions and the morphs.
pub const THRONG_MASK_FACE: u64 = 1u64 << 62;
/// The nodes that are no bones.
pub const THRONG_MASK_OTHER_NODES: u64 = 1u64 << 63;

/// A bone of the VRM 1.0 humanoid. Parents come first.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ThrongBone(u32);

impl ThrongBone {
    pub const HIPS: Self = Self(0);
    pub const SPINE: Self = Self(1);
    pub const CHEST: Self = Self(2);
    pub const UPPER_CHEST: Self = Self(3);
    pub const NECK: Self = Self(4);
    pub const HEAD: Self = Self(5);
    pub const LEFT_EYE: Self = Self(6);
    pub const RIGHT_EYE: Self = Self(7);
    pub const JAW: Self = Self(8);
    pub const LEFT_UPPER_LEG: Self = Self(9);
    pub const LEFT_LOWER_LEG: Self = Self(10);
    pub const LEFT_FOOT: Self = Self(11);
    pub const LEFT_TOES: Self = Self(12);
    pub const RIGHT_UPPER_LEG: Self = Self(13);
    pub const RIGHT_LOWER_LEG: Self = Self(14);
    pub const RIGHT_FOOT: Self = Self(15);
    pub const RIGHT_TOES: Self = Self(16);
    pub const LEFT_SHOULDER: Self = Self(17);
    pub const LEFT_UPPER_ARM: Self = Self(18);
    pub const LEFT_LOWER_ARM: Self = Self(19);
    pub const LEFT_HAND: Self = Self(20);
    pub const RIGHT_SHOULDER: Self = Self(21);
    pub const RIGHT_UPPER_ARM: Self = Self(22);
    pub const RIGHT_LOWER_ARM: Self = Self(23);
    pub const RIGHT_HAND: Self = Self(24);
    pub const LEFT_THUMB_METACARPAL: Self = Self(25);
    pub const LEFT_THUMB_PROXIMAL: Self = Self(26);
    pub const LEFT_THUMB_DISTAL: Self = Self(27);
    pub const LEFT_INDEX_PROXIMAL: Self = Self(28);
    pub const LEFT_INDEX_INTERMEDIATE: Self = Self(29);
    pub const LEFT_INDEX_DISTAL: Self = Self(30);
    pub const LEFT_MIDDLE_PROXIMAL: Self = Self(31);
    pub const LEFT_MIDDLE_INTERMEDIATE: Self = Self(32);
    pub const LEFT_MIDDLE_DISTAL: Self = Self(33);
    pub const LEFT_RING_PROXIMAL: Self = Self(34);
    pub const LEFT_RING_INTERMEDIATE: Self = Self(35);
    pub const LEFT_RING_DISTAL: Self = Self(36);
    pub const LEFT_LITTLE_PROXIMAL: Self = Self(37);
    pub const LEFT_LITTLE_INTERMEDIATE: Self = Self(38);
    pub const LEFT_LITTLE_DISTAL: Self = Self(39);
    pub const RIGHT_THUMB_METACARPAL: Self = Self(40);
    pub const RIGHT_THUMB_PROXIMAL: Self = Self(41);
    pub const RIGHT_THUMB_DISTAL: Self = Self(42);
    pub const RIGHT_INDEX_PROXIMAL: Self = Self(43);
    pub const RIGHT_INDEX_INTERMEDIATE: Self = Self(44);
    pub const RIGHT_INDEX_DISTAL: Self = Self(45);
    pub const RIGHT_MIDDLE_PROXIMAL: Self = Self(46);
    pub const RIGHT_MIDDLE_INTERMEDIATE: Self = Self(47);
    pub const RIGHT_MIDDLE_DISTAL: Self = Self(48);
    pub const RIGHT_RING_PROXIMAL: Self = Self(49);
    pub const RIGHT_RING_INTERMEDIATE: Self = Self(50);
    pub const RIGHT_RING_DISTAL: Self = Self(51);
    pub const RIGHT_LITTLE_PROXIMAL: Self = Self(52);
    pub const RIGHT_LITTLE_INTERMEDIATE: Self = Self(53);
    pub const RIGHT_LITTLE_DISTAL: Self = Self(54);
}
same_numbers! {
    ThrongBone, Bone:
    HIPS = Hips, SPINE = Spine, CHEST = Chest, UPPER_CHEST = UpperChest, NECK = Neck, HEAD = Head,
    LEFT_EYE = LeftEye, RIGHT_EYE = RightEye, JAW = Jaw, LEFT_UPPER_LEG = LeftUpperLeg,
    LEFT_LOWER_LEG = LeftLowerLeg, LEFT_FOOT = LeftFoot, LEFT_TOES = LeftToes,
    RIGHT_UPPER_LEG = RightUpperLeg, RIGHT_LOWER_LEG = RightLowerLeg, RIGHT_FOOT = RightFoot,
    RIGHT_TOES = RightToes, LEFT_SHOULDER = LeftShoulder, LEFT_UPPER_ARM = LeftUpperArm,
    LEFT_LOWER_ARM = LeftLowerArm, LEFT_HAND = LeftHand, RIGHT_SHOULDER = RightShoulder,
    RIGHT_UPPER_ARM = RightUpperArm, RIGHT_LOWER_ARM = RightLowerArm, RIGHT_HAND = RightHand,
    LEFT_THUMB_METACARPAL = LeftThumbMetacarpal, LEFT_THUMB_PROXIMAL = LeftThumbProximal,
    LEFT_THUMB_DISTAL = LeftThumbDistal, LEFT_INDEX_PROXIMAL = LeftIndexProximal,
    LEFT_INDEX_INTERMEDIATE = LeftIndexIntermediate, LEFT_INDEX_DISTAL = LeftIndexDistal,
    LEFT_MIDDLE_PROXIMAL = LeftMiddleProximal, LEFT_MIDDLE_INTERMEDIATE = LeftMiddleIntermediate,
    LEFT_MIDDLE_DISTAL = LeftMiddleDistal, LEFT_RING_PROXIMAL = LeftRingProximal,
    LEFT_RING_INTERMEDIATE = LeftRingIntermediate, LEFT_RING_DISTAL = LeftRingDistal,
    LEFT_LITTLE_PROXIMAL = LeftLittleProximal, LEFT_LITTLE_INTERMEDIATE = LeftLittleIntermediate,
    LEFT_LITTLE_DISTAL = LeftLittleDistal, RIGHT_THUMB_METACARPAL = RightThumbMetacarpal,
    RIGHT_THUMB_PROXIMAL = RightThumbProximal, RIGHT_THUMB_DISTAL = RightThumbDistal,
    RIGHT_INDEX_PROXIMAL = RightIndexProximal, RIGHT_INDEX_INTERMEDIATE = RightIndexIntermediate,
    RIGHT_INDEX_DISTAL = RightIndexDistal, RIGHT_MIDDLE_PROXIMAL = RightMiddleProximal,
    RIGHT_MIDDLE_INTERMEDIATE = RightMiddleIntermediate, RIGHT_MIDDLE_DISTAL = RightMiddleDistal,
    RIGHT_RING_PROXIMAL = RightRingProximal, RIGHT_RING_INTERMEDIATE = RightRingIntermediate,
    RIGHT_RING_DISTAL = RightRingDistal, RIGHT_LITTLE_PROXIMAL = RightLittleProximal,
    RIGHT_LITTLE_INTERMEDIATE = RightLittleIntermediate, RIGHT_LITTLE_DISTAL = RightLittleDistal,
}

impl ThrongBone {
    pub(super) fn checked(self) -> Result<Bone> {
        Bone::ALL.get(self.0 as usize).copied().ok_or_else(|| Failure::unknown(self))
    }
}

pub(crate) fn bone_mask(bits: u64) -> BoneMask {
    let bones = Bone::ALL.iter().map(|&bone| (1 << bone as u32, BoneMask::bone(bone)));
    let named = bones.chain([(THRONG_MASK_FACE, BoneMask::FACE)]);
    let start = if bits & THRONG_MASK_OTHER_NODES == 0 { BoneMask::NONE } else { BoneMask::ALL };
    named.fold(
        start,
        |mask, (bit, part)| if bits & bit == 0 { mask.without(part) } else { mask | part },
    )
}

/// Finds a bone by its name in VRM 1.0, such as `leftUpperArm`.
/// Threads: any.
#[unsafe(no_mangle)]
pub extern "C" fn throng_bone_find(name: Text, bone: Out<ThrongBone>) -> ThrongStatus {
    bone.answer(|| {
        let name = name.get("name")?;
        Ok(ThrongBone(Bone::from_name(name).ok_or_else(|| Failure::missing("bone", name))? as u32))
    })
}

/// Gives the mask of a bone and all below it.
/// Threads: any.
#[unsafe(no_mangle)]
pub extern "C" fn throng_bone_get_subtree(bone: ThrongBone, mask: Out<u64>) -> ThrongStatus {
    mask.answer(|| {
        let subtree = BoneMask::subtree(bone.checked()?);
        let inside = Bone::ALL.iter().filter(|&&bone| subtree | BoneMask::bone(bone) == subtree);
        Ok(inside.map(|&bone| 1 << bone as u32).sum())
    })
}
