//! Where VRM avatars stand.

use throng_core::vrm::Transform;

use crate::{
    boundary::{pointers::Frozen, prelude::*},
    crowd::{ThrongAvatar, ThrongCrowd, bulk::set_each, control::control_vrm},
    model::ThrongModel,
};

/// Scale, then rotation, then translation. `{{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}}` changes nothing.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongTransform {
    pub translation: ThrongVec3,
    pub rotation: ThrongQuat,
    pub scale: ThrongVec3,
}
impl Frozen for ThrongTransform {}

impl From<Transform> for ThrongTransform {
    fn from(Transform { translation, rotation, scale }: Transform) -> Self {
        Self { translation: translation.into(), rotation: rotation.into(), scale: scale.into() }
    }
}

impl From<ThrongTransform> for Transform {
    fn from(ThrongTransform { translation, rotation, scale }: ThrongTransform) -> Self {
        Self { translation: translation.into(), rotation: rotation.into(), scale: scale.into() }
    }
}

/// Adds an avatar at rest, whose outputs are valid at once. The crowd owns it, and keeps the
/// model's data for as long as it needs that.
/// Threads: changes `crowd`, and reads `model`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_vrm_crowd_spawn(
    crowd: ThrongCrowd,
    model: ThrongModel,
    placement: In<ThrongTransform>,
    avatar: Out<ThrongAvatar>,
) -> ThrongStatus {
    avatar.answer(|| {
        let (mut crowd, loaded) = (crowd.write()?, model.get()?);
        let id = crowd
            .of
            .vrm_mut()?
            .spawn(&loaded.of.vrm()?.core, placement.get("placement")?.into())?;
        crowd.cast.join(model, loaded);
        Ok(id.into())
    })
}

/// Moves an avatar. Its hair feels that.
/// Threads: changes `crowd`, or runs in its control callback.
#[unsafe(no_mangle)]
pub extern "C" fn throng_vrm_avatar_set_placement(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
    placement: In<ThrongTransform>,
) -> ThrongStatus {
    control_vrm(crowd, avatar, |avatar, _| {
        Ok(avatar.set_placement(placement.get("placement")?.into())?)
    })
}

/// Moves an avatar so that its hair feels nothing, and swings on as it did.
/// Threads: changes `crowd`, or runs in its control callback.
#[unsafe(no_mangle)]
pub extern "C" fn throng_vrm_avatar_teleport(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
    placement: In<ThrongTransform>,
) -> ThrongStatus {
    control_vrm(crowd, avatar, |avatar, _| Ok(avatar.teleport(placement.get("placement")?.into())?))
}

/// `throng_vrm_avatar_set_placement` for `count` avatars, with as many placements.
/// Threads: changes `crowd`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_vrm_crowd_set_placements(
    crowd: ThrongCrowd,
    avatars: *const ThrongAvatar,
    placements: *const ThrongTransform,
    count: usize,
) -> ThrongStatus {
    // SAFETY: the header asks for `count` of each.
    unsafe {
        set_each(crowd, avatars, placements, count, |crowd, avatars, placements| {
            Ok(crowd.of.vrm_mut()?.set_placements(avatars, crowd.scratch.convert(placements)?)?)
        })
    }
}
