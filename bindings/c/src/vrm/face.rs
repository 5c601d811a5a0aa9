//! A VRM avatar's expressions, morphs and gaze.

use throng_core::vrm::Gaze;

use crate::{
    boundary::prelude::*,
    crowd::{
        ThrongAvatar, ThrongCrowd,
        bulk::{ThrongIndexedValue, set_each},
        control::control_vrm,
    },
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

/// `throng_vrm_avatar_set_expression` for `count` avatars, which may repeat, with as many weights.
/// Threads: changes `crowd`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_vrm_crowd_set_expressions(
    crowd: ThrongCrowd,
    avatars: *const ThrongAvatar,
    weights: *const ThrongIndexedValue,
    count: usize,
) -> ThrongStatus {
    // SAFETY: the header asks for `count` of each.
    unsafe {
        set_each(crowd, avatars, weights, count, |crowd, avatars, weights| {
            crowd.set_indexed(
                avatars,
                weights,
                |model, index| model.of.vrm()?.expression(index),
                |of, weights| Ok(of.vrm_mut()?.set_expressions(avatars, weights)?),
            )
        })
    }
}

/// `throng_vrm_avatar_set_morph` for `count` avatars, which may repeat, with as many weights.
/// Threads: changes `crowd`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_vrm_crowd_set_morphs(
    crowd: ThrongCrowd,
    avatars: *const ThrongAvatar,
    weights: *const ThrongIndexedValue,
    count: usize,
) -> ThrongStatus {
    // SAFETY: the header asks for `count` of each.
    unsafe {
        set_each(crowd, avatars, weights, count, |crowd, avatars, weights| {
            crowd.set_indexed(
                avatars,
                weights,
                |model, index| model.of.vrm()?.morph(index),
                |of, weights| Ok(of.vrm_mut()?.set_morphs(avatars, weights)?),
            )
        })
    }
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
    // SAFETY: the header asks for `count` of each.
    unsafe {
        set_each(crowd, avatars, gazes, count, |crowd, avatars, gazes| {
            let gazes = crowd.scratch.collect(gazes.iter().map(ThrongVrmGaze::checked))?;
            Ok(crowd.of.vrm_mut()?.set_gazes(avatars, gazes)?)
        })
    }
}
