//! A VRM avatar's colours.

use throng_core::vrm::MaterialColor;

use crate::{
    boundary::prelude::*,
    crowd::{ThrongAvatar, ThrongCrowd, bulk::set_each, control::control_vrm},
};

/// Sets the linear colour and the alpha that renderers multiply an avatar by.
/// Threads: changes `crowd`, or runs in its control callback.
#[unsafe(no_mangle)]
pub extern "C" fn throng_vrm_avatar_set_tint(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
    tint: ThrongRgba,
) -> ThrongStatus {
    control_vrm(crowd, avatar, |avatar, _| Ok(avatar.set_tint(tint.into())?))
}

/// `throng_vrm_avatar_set_tint` for `count` avatars, with as many tints.
/// Threads: changes `crowd`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_vrm_crowd_set_tints(
    crowd: ThrongCrowd,
    avatars: *const ThrongAvatar,
    tints: *const ThrongRgba,
    count: usize,
) -> ThrongStatus {
    // SAFETY: the header asks for `count` of each.
    unsafe {
        set_each(crowd, avatars, tints, count, |crowd, avatars, tints| {
            Ok(crowd.of.vrm_mut()?.set_tints(avatars, bytemuck::cast_slice(tints))?)
        })
    }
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
