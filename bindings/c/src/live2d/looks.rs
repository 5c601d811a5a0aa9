//! A Live2D avatar's opacities and colours.

use throng_core::live2d::Tint;

use crate::{
    boundary::{pointers::Frozen, prelude::*},
    crowd::{ThrongAvatar, ThrongCrowd, bulk::set_each, control::control_live2d},
};

/// Fades an avatar's finished picture, at once, so that covered layers stay covered. It is clamped
/// to 0 to 1.
/// Threads: changes `crowd`, or runs in its control callback.
#[unsafe(no_mangle)]
pub extern "C" fn throng_live2d_avatar_set_opacity(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
    opacity: f32,
) -> ThrongStatus {
    control_live2d(crowd, avatar, |avatar, _| Ok(avatar.set_opacity(opacity)?))
}

/// `throng_live2d_avatar_set_opacity` for `count` avatars, with as many opacities.
/// Threads: changes `crowd`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_live2d_crowd_set_opacities(
    crowd: ThrongCrowd,
    avatars: *const ThrongAvatar,
    opacities: *const f32,
    count: usize,
) -> ThrongStatus {
    // SAFETY: the header asks for `count` of each.
    unsafe {
        set_each(crowd, avatars, opacities, count, |crowd, avatars, opacities| {
            Ok(crowd.of.live2d_mut()?.set_opacities(avatars, opacities)?)
        })
    }
}

/// Sets a part's own opacity, clamped to 0 to 1. It lasts, unless the part is in a pose group.
/// Threads: changes `crowd`, or runs in its control callback.
#[unsafe(no_mangle)]
pub extern "C" fn throng_live2d_avatar_set_part_opacity(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
    part: u32,
    opacity: f32,
) -> ThrongStatus {
    control_live2d(crowd, avatar, |avatar, model| {
        Ok(avatar.set_part_opacity(model.part(part)?, opacity)?)
    })
}

/// One of the two colours that a texel is tinted with.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ThrongTint(u32);

impl ThrongTint {
    /// Darkens. White changes nothing.
    pub const MULTIPLY: Self = Self(0);
    /// Lightens. Black changes nothing.
    pub const SCREEN: Self = Self(1);
}

impl ThrongTint {
    fn checked(self) -> Result<Tint> {
        match self {
            Self::MULTIPLY => Ok(Tint::Multiply),
            Self::SCREEN => Ok(Tint::Screen),
            _ => Err(Failure::unknown(self)),
        }
    }
}

impl Frozen for ThrongRgb {}

/// Replaces a colour of all drawables below a part. With a null `color`, they have their own again.
/// Threads: changes `crowd`, or runs in its control callback.
#[unsafe(no_mangle)]
pub extern "C" fn throng_live2d_avatar_set_part_color(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
    part: u32,
    tint: ThrongTint,
    color: In<ThrongRgb>,
) -> ThrongStatus {
    control_live2d(crowd, avatar, |avatar, model| {
        Ok(avatar.set_part_color(
            model.part(part)?,
            tint.checked()?,
            color.optional().map(Into::into),
        )?)
    })
}

/// Replaces a colour of one drawable. With a null `color`, it has its own again.
/// Threads: changes `crowd`, or runs in its control callback.
#[unsafe(no_mangle)]
pub extern "C" fn throng_live2d_avatar_set_drawable_color(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
    drawable: u32,
    tint: ThrongTint,
    color: In<ThrongRgb>,
) -> ThrongStatus {
    control_live2d(crowd, avatar, |avatar, model| {
        Ok(avatar.set_drawable_color(
            model.drawable(drawable)?,
            tint.checked()?,
            color.optional().map(Into::into),
        )?)
    })
}
