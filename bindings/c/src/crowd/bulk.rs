//! Setters for many avatars of either family.

use throng_core::Error;

use super::{ThrongAvatar, ThrongCrowd, pairs};
use crate::boundary::prelude::*;

/// `throng_avatar_set_visible` for `count` avatars, with as many values.
/// Threads: changes `crowd`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_crowd_set_visibilities(
    crowd: ThrongCrowd,
    avatars: *const ThrongAvatar,
    visible: *const bool,
    count: usize,
) -> ThrongStatus {
    guard(|| {
        // SAFETY: the header asks for `count` of each.
        let (avatars, visible) = unsafe { pairs(avatars, visible, count)? };
        match &mut crowd.write()?.of {
            Either::Live2d(crowd) => crowd.set_visibilities(avatars, visible)?,
            Either::Vrm(crowd) if avatars.iter().all(|&avatar| crowd.contains(avatar)) => {
                for (&avatar, &visible) in avatars.iter().zip(visible) {
                    crowd.avatar_mut(avatar)?.set_visible(visible);
                }
            }
            Either::Vrm(_) => return Err(Error::StaleAvatar.into()),
        }
        Ok(())
    })
}

/// `throng_avatar_set_importance` for `count` avatars, with as many values.
/// Threads: changes `crowd`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_crowd_set_importances(
    crowd: ThrongCrowd,
    avatars: *const ThrongAvatar,
    importances: *const f32,
    count: usize,
) -> ThrongStatus {
    guard(|| {
        // SAFETY: the header asks for `count` of each.
        let (avatars, importances) = unsafe { pairs(avatars, importances, count)? };
        let importances: Vec<_> = importances.iter().copied().map(unless_auto).collect();
        Ok(both!(&mut crowd.write()?.of, crowd => crowd.set_importances(avatars, &importances))?)
    })
}
