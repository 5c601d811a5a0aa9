//! A VRM avatar's expressions, morphs, colours and gaze.

use throng_core::{
    AvatarId,
    vrm::{Gaze, MaterialColor},
};

use super::model::VrmModel;
use crate::{
    boundary::prelude::*,
    crowd::{Crowd, ThrongAvatar, ThrongCrowd, control::control_vrm, pairs},
};

/// Sets an expression's weight, which is clamped to 0 to 1.
/// Threads: changes `crowd`, or runs in its control callback.
#[unsafe(no_mangle)]
pub extern "C" fn throng_vrm_avatar_set_expression(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
    expression: u32,
    weight: f32,
) -> ThrongStatus {
    control_vrm(crowd, avatar, |avatar, model| {
        Ok(avatar.set_expression(model.expression(expression)?, weight)?)
    })
}

/// Sets a morph's weight, as a face tracker does. Expressions add to it.
/// Threads: changes `crowd`, or runs in its control callback.
#[unsafe(no_mangle)]
pub extern "C" fn throng_vrm_avatar_set_morph(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
    morph: u32,
    weight: f32,
) -> ThrongStatus {
    control_vrm(crowd, avatar, |avatar, model| Ok(avatar.set_morph(model.morph(morph)?, weight)?))
}

/// The weight of an expression or a morph.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongWeight {
    /// In the list of the avatar's own model.
    pub index: u32,
    pub weight: f32,
}

fn resolve<Id>(
    crowd: &Crowd,
    avatars: &[AvatarId],
    weights: &[ThrongWeight],
    find: fn(&VrmModel, u32) -> Result<Id>,
) -> Result<Vec<(Id, f32)>> {
    let resolve = |(&avatar, given): (_, &ThrongWeight)| {
        Ok((find(crowd.model_of(avatar)?.model.of.vrm()?, given.index)?, given.weight))
    };
    avatars.iter().zip(weights).map(resolve).collect()
}

/// `throng_vrm_avatar_set_expression` for `count` avatars, which may repeat, with as many weights.
/// Threads: changes `crowd`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_vrm_crowd_set_expressions(
    crowd: ThrongCrowd,
    avatars: *const ThrongAvatar,
    weights: *const ThrongWeight,
    count: usize,
) -> ThrongStatus {
    guard(|| {
        // SAFETY: the header asks for `count` of each.
        let (avatars, weights) = unsafe { pairs(avatars, weights, count)? };
        let mut crowd = crowd.write()?;
        let weights = resolve(&crowd, avatars, weights, VrmModel::expression)?;
        Ok(crowd.of.vrm_mut()?.set_expressions(avatars, &weights)?)
    })
}

/// `throng_vrm_avatar_set_morph` for `count` avatars, which may repeat, with as many weights.
/// Threads: changes `crowd`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_vrm_crowd_set_morphs(
    crowd: ThrongCrowd,
    avatars: *const ThrongAvatar,
    weights: *const ThrongWeight,
    count: usize,
) -> ThrongStatus {
    guard(|| {
        // SAFETY: the header asks for `count` of each.
        let (avatars, weights) = unsafe { pairs(avatars, weights, count)? };
        let mut crowd = crowd.write()?;
        let weights = resolve(&crowd, avatars, weights, VrmModel::morph)?;
        Ok(crowd.of.vrm_mut()?.set_morphs(avatars, &weights)?)
    })
}

/// A colour of a material.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ThrongMaterialColor(u32);

impl ThrongMaterialColor {
    /// Only this one uses the alpha.
    pub const BASE: Self = Self(0);
    pub const EMISSION: Self = Self(1);
    pub const SHADE: Self = Self(2);
    pub const MATCAP: Self = Self(3);
    pub const RIM: Self = Self(4);
    pub const OUTLINE: Self = Self(5);
}

impl ThrongMaterialColor {
    fn checked(self) -> Result<MaterialColor> {
        match self {
            Self::BASE => Ok(MaterialColor::Base),
            Self::EMISSION => Ok(MaterialColor::Emission),
            Self::SHADE => Ok(MaterialColor::Shade),
            Self::MATCAP => Ok(MaterialColor::Matcap),
            Self::RIM => Ok(MaterialColor::Rim),
            Self::OUTLINE => Ok(MaterialColor::Outline),
            _ => Err(Failure::unknown(self)),
        }
    }
}

/// Sets a linear colour of a material that has a `values_index`; see `throng_vrm_model_derive`.
/// Expressions start from it.
/// Threads: changes `crowd`, or runs in its control callback.
#[unsafe(no_mangle)]
pub extern "C" fn throng_vrm_avatar_set_material_color(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
    material: u32,
    which: ThrongMaterialColor,
    color: ThrongRgba,
) -> ThrongStatus {
    control_vrm(crowd, avatar, |avatar, _| {
        Ok(avatar.set_material_color(material as usize, which.checked()?, color.into())?)
    })
}

/// How a VRM avatar is told where to look.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ThrongGazeKind(u32);

impl ThrongGazeKind {
    /// Degrees from the head's direction: x to its left, and y down. A clip's gaze replaces them.
    pub const ANGLES: Self = Self(0);
    /// A point in the world, whatever a clip says.
    pub const TARGET: Self = Self(1);
    /// The eyes are left to the host and to clips.
    pub const OFF: Self = Self(2);
}

/// Where a VRM avatar looks. All zeros are straight ahead.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongVrmGaze {
    pub kind: ThrongGazeKind,
    pub value: ThrongVec3,
}

impl ThrongVrmGaze {
    fn checked(&self) -> Result<Gaze> {
        match self.kind {
            ThrongGazeKind::ANGLES => Ok(Gaze::Angles { yaw: self.value.x, pitch: self.value.y }),
            ThrongGazeKind::TARGET => Ok(Gaze::Target(self.value.into())),
            ThrongGazeKind::OFF => Ok(Gaze::Off),
            other => Err(Failure::unknown(other)),
        }
    }
}

/// Sets where an avatar looks. On a model with no look-at, that does nothing.
/// Threads: changes `crowd`, or runs in its control callback.
#[unsafe(no_mangle)]
pub extern "C" fn throng_vrm_avatar_set_gaze(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
    gaze: ThrongVrmGaze,
) -> ThrongStatus {
    control_vrm(crowd, avatar, |avatar, _| Ok(avatar.set_gaze(gaze.checked()?)?))
}

/// `throng_vrm_avatar_set_gaze` for `count` avatars, with as many gazes.
/// Threads: changes `crowd`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_vrm_crowd_set_gazes(
    crowd: ThrongCrowd,
    avatars: *const ThrongAvatar,
    gazes: *const ThrongVrmGaze,
    count: usize,
) -> ThrongStatus {
    guard(|| {
        // SAFETY: the header asks for `count` of each.
        let (avatars, gazes) = unsafe { pairs(avatars, gazes, count)? };
        let gazes: Vec<_> = gazes.iter().map(ThrongVrmGaze::checked).collect::<Result<_>>()?;
        Ok(crowd.write()?.of.vrm_mut()?.set_gazes(avatars, &gazes)?)
    })
}
