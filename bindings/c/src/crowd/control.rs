//! Finds the avatar that a setter is for: in its crowd, or at hand in a control callback.

use std::{cell::Cell, ptr};

use throng_core::{live2d, vrm};

use super::{Crowd, ThrongAvatar, ThrongCrowd, cast::Cast};
use crate::{boundary::prelude::*, live2d::model::Live2dModel, vrm::model::VrmModel};

/// Sets one avatar's inputs during `throng_crowd_update_with`. It runs on several threads at once,
/// and must return on the one that it was called on.
///
/// `avatar` is no handle, but stands for the avatar at hand, which `user_data` identifies. Pass it
/// with `crowd` to the functions that say they run in a control callback. Any other use of the
/// crowd gives `THRONG_STATUS_BUSY`.
pub type ThrongControl = Option<
    unsafe extern "C" fn(
        context: Context,
        crowd: ThrongCrowd,
        avatar: ThrongAvatar,
        user_data: u64,
    ),
>;

/// No crowd has a slot or a generation that high.
const AT_HAND: ThrongAvatar = ThrongAvatar { bits: [u32::MAX; 3] };

pub(crate) type AvatarMut<'a, 'v, 'l> =
    Either<&'a mut vrm::AvatarMut<'v>, &'a mut live2d::AvatarMut<'l>>;

struct Lent<'a, 'v, 'l> {
    crowd: ThrongCrowd,
    avatar: AvatarMut<'a, 'v, 'l>,
    cast: &'a Cast,
}

thread_local! {
    /// The `Lent` of the innermost control callback on this thread, or null.
    static LENT: Cell<*mut ()> = const { Cell::new(ptr::null_mut()) };
}

pub(super) struct Controller<'a> {
    control: unsafe extern "C" fn(Context, ThrongCrowd, ThrongAvatar, u64),
    context: Context,
    crowd: ThrongCrowd,
    cast: &'a Cast,
}

impl<'a> Controller<'a> {
    pub(super) fn new(
        control: ThrongControl,
        context: Context,
        crowd: ThrongCrowd,
        cast: &'a Cast,
    ) -> Result<Self> {
        let control = control.ok_or_else(|| Failure::invalid("control is null"))?;
        Ok(Self { control, context, crowd, cast })
    }

    pub(super) fn call(&self, avatar: AvatarMut<'_, '_, '_>) {
        let user_data = both!(&avatar, avatar => avatar.user_data());
        let mut lent = Lent { crowd: self.crowd, avatar, cast: self.cast };
        let outer = LENT.replace((&raw mut lent).cast());
        // SAFETY: the host's callback gets what the header says. It cannot unwind, so `lent` is
        // always taken back.
        unsafe { (self.control)(self.context, self.crowd, AT_HAND, user_data) };
        LENT.set(outer);
    }
}

type Setter<'s> = &'s mut dyn FnMut(&mut AvatarMut<'_, '_, '_>, &Cast) -> Result;

/// Not generic, as some sixty functions share it.
fn find(crowd: ThrongCrowd, avatar: ThrongAvatar, set: Setter<'_>) -> Result {
    if avatar == AT_HAND {
        // SAFETY: `call` is further up this thread's stack, and leaves its `Lent` alone. No setter
        // calls the host, so this is the only reference, and none can keep what it is lent.
        let lent = unsafe { LENT.get().cast::<Lent<'_, '_, '_>>().as_mut() };
        if let Some(lent) = lent.filter(|lent| lent.crowd == crowd) {
            return set(&mut lent.avatar, lent.cast);
        }
    }
    let Crowd { of, cast, .. } = &mut *crowd.write()?;
    match of {
        Either::Vrm(crowd) => set(&mut Either::Vrm(&mut crowd.avatar_mut(avatar.into())?), cast),
        Either::Live2d(crowd) => {
            set(&mut Either::Live2d(&mut crowd.avatar_mut(avatar.into())?), cast)
        }
    }
}

/// Runs the body of a setter for either family.
pub(crate) fn control(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
    mut set: impl FnMut(&mut AvatarMut<'_, '_, '_>, &Cast) -> Result,
) -> ThrongStatus {
    guard(|| find(crowd, avatar, &mut set))
}

/// Runs the body of a VRM setter.
pub(crate) fn control_vrm(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
    mut set: impl FnMut(&mut vrm::AvatarMut<'_>, &VrmModel) -> Result,
) -> ThrongStatus {
    control(crowd, avatar, |avatar, cast| {
        let avatar = avatar.vrm_mut()?;
        set(avatar, cast.member(avatar.model().id()).model.of.vrm()?)
    })
}

/// Runs the body of a Live2D setter.
pub(crate) fn control_live2d(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
    mut set: impl FnMut(&mut live2d::AvatarMut<'_>, &Live2dModel) -> Result,
) -> ThrongStatus {
    control(crowd, avatar, |avatar, cast| {
        let avatar = avatar.live2d_mut()?;
        set(avatar, cast.member(avatar.model().id()).model.of.live2d()?)
    })
}
