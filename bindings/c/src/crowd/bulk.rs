//! Setters for many avatars of either family, and what all such setters share.

use std::any::Any;

use throng_core::AvatarId;

use super::{AnyCrowd, Crowd, ThrongAvatar, ThrongCrowd};
use crate::{boundary::prelude::*, model::Model};

/// # Safety
/// As for [`array`].
pub(crate) unsafe fn avatar_ids<'a>(
    avatars: *const ThrongAvatar,
    count: usize,
) -> Result<&'a [AvatarId]> {
    // SAFETY: passed on to the caller.
    unsafe { array(avatars, count, "avatars") }.map(bytemuck::cast_slice)
}

/// Runs the body of a setter that takes a value for each avatar.
///
/// # Safety
/// As for [`array`], for both arrays.
pub(crate) unsafe fn set_each<T>(
    crowd: ThrongCrowd,
    avatars: *const ThrongAvatar,
    values: *const T,
    count: usize,
    set: impl FnOnce(&mut Crowd, &[AvatarId], &[T]) -> Result,
) -> ThrongStatus {
    guard(|| {
        // SAFETY: passed on to the caller.
        let (avatars, values) =
            unsafe { (avatar_ids(avatars, count)?, array(values, count, "the array of values")?) };
        set(&mut *crowd.write()?, avatars, values)
    })
}

/// The value of an expression, a morph or a parameter.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongIndexedValue {
    /// In the list of the avatar's own model.
    pub index: u32,
    pub value: f32,
}

impl Crowd {
    /// Turns each index into the id that it has in its avatar's model, and passes those to `set`.
    pub(crate) fn set_indexed<Id: Any + Send + Sync>(
        &mut self,
        avatars: &[AvatarId],
        values: &[ThrongIndexedValue],
        find: impl Fn(&Model, u32) -> Result<Id>,
        set: impl FnOnce(&mut AnyCrowd, &[(Id, f32)]) -> Result,
    ) -> Result {
        let Self { of, cast, scratch, .. } = self;
        let values = scratch.collect(avatars.iter().zip(values).map(|(&avatar, given)| {
            Ok((find(&cast.member_for(of, avatar)?.model, given.index)?, given.value))
        }))?;
        set(of, values)
    }
}

/// `throng_avatar_set_visible` for `count` avatars, with as many values.
/// Threads: changes `crowd`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_crowd_set_visibilities(
    crowd: ThrongCrowd,
    avatars: *const ThrongAvatar,
    visible: *const bool,
    count: usize,
) -> ThrongStatus {
    // SAFETY: the header asks for `count` of each.
    unsafe {
        set_each(crowd, avatars, visible, count, |crowd, avatars, visible| {
            Ok(both!(&mut crowd.of, of => of.set_visibilities(avatars, visible))?)
        })
    }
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
    // SAFETY: the header asks for `count` of each.
    unsafe {
        set_each(crowd, avatars, importances, count, |crowd, avatars, importances| {
            let importances = importances.iter().map(|&given| Ok(unless_auto(given)));
            let importances = crowd.scratch.collect(importances)?;
            Ok(both!(&mut crowd.of, of => of.set_importances(avatars, importances))?)
        })
    }
}
