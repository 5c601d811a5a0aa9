//! Where Live2D avatars stand.

use throng_core::live2d::{Bounds, Placement};

use crate::{
    boundary::{pointers::Frozen, prelude::*},
    crowd::{ThrongAvatar, ThrongCrowd, bulk::set_each, control::control_live2d},
    model::ThrongModel,
};

/// A box along the axes of a plane.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongBox2 {
    pub min: ThrongVec2,
    pub max: ThrongVec2,
}
same_layout!(ThrongBox2, Bounds, min, max);

impl From<Bounds> for ThrongBox2 {
    fn from(Bounds { min, max }: Bounds) -> Self {
        Self { min: min.into(), max: max.into() }
    }
}

impl From<ThrongBox2> for Bounds {
    fn from(ThrongBox2 { min, max }: ThrongBox2) -> Self {
        Self { min: min.into(), max: max.into() }
    }
}

/// Takes a Live2D model to the scene: mirror, scale, rotation, then translation. `{{0, 0}, {1, 1},
/// 0, 0, false}` changes nothing.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongLive2dPlacement {
    pub translation: ThrongVec2,
    pub scale: ThrongVec2,
    /// Counter-clockwise, in radians.
    pub rotation: f32,
    /// Greater is in front. Among equals, the avatar that was spawned later is.
    pub depth: f32,
    /// Swaps left and right.
    pub mirror: bool,
}
impl Frozen for ThrongLive2dPlacement {}

impl From<Placement> for ThrongLive2dPlacement {
    fn from(Placement { translation, scale, rotation, depth, mirror, .. }: Placement) -> Self {
        Self { translation: translation.into(), scale: scale.into(), rotation, depth, mirror }
    }
}

impl From<ThrongLive2dPlacement> for Placement {
    fn from(given: ThrongLive2dPlacement) -> Self {
        let mut placement = Self::at(given.translation.into())
            .with_rotation(given.rotation)
            .with_depth(given.depth);
        (placement.scale, placement.mirror) = (given.scale.into(), given.mirror);
        placement
    }
}

/// Gives the placement that makes `content`, such as a model's canvas, as large as fits in the
/// middle of `frame`.
/// Threads: any.
#[unsafe(no_mangle)]
pub extern "C" fn throng_live2d_placement_fitting(
    content: ThrongBox2,
    frame: ThrongBox2,
    placement: Out<ThrongLive2dPlacement>,
) -> ThrongStatus {
    placement.answer(|| Ok(Placement::fitting(content.into(), frame.into()).into()))
}

/// Adds an avatar at rest, whose outputs are valid at once. The crowd owns it, and keeps the
/// model's data for as long as it needs that.
/// Threads: changes `crowd`, and reads `model`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_live2d_crowd_spawn(
    crowd: ThrongCrowd,
    model: ThrongModel,
    placement: In<ThrongLive2dPlacement>,
    avatar: Out<ThrongAvatar>,
) -> ThrongStatus {
    avatar.answer(|| {
        let (mut crowd, loaded) = (crowd.write()?, model.get()?);
        let id = crowd
            .of
            .live2d_mut()?
            .spawn(&loaded.of.live2d()?.core, placement.get("placement")?.into())?;
        crowd.cast.join(model, loaded);
        Ok(id.into())
    })
}

/// Moves an avatar, at once. Its hair feels nothing.
/// Threads: changes `crowd`, or runs in its control callback.
#[unsafe(no_mangle)]
pub extern "C" fn throng_live2d_avatar_set_placement(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
    placement: In<ThrongLive2dPlacement>,
) -> ThrongStatus {
    control_live2d(crowd, avatar, |avatar, _| {
        Ok(avatar.set_placement(placement.get("placement")?.into())?)
    })
}

/// `throng_live2d_avatar_set_placement` for `count` avatars, with as many placements.
/// Threads: changes `crowd`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_live2d_crowd_set_placements(
    crowd: ThrongCrowd,
    avatars: *const ThrongAvatar,
    placements: *const ThrongLive2dPlacement,
    count: usize,
) -> ThrongStatus {
    // SAFETY: the header asks for `count` of each.
    unsafe {
        set_each(crowd, avatars, placements, count, |crowd, avatars, placements| {
            Ok(crowd
                .of
                .live2d_mut()?
                .set_placements(avatars, crowd.scratch.convert(placements)?)?)
        })
    }
}
