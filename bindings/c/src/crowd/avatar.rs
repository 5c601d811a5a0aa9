//! What the avatars of both families have and do.

use super::{ThrongAvatar, ThrongCrowd, control::control};
use crate::{
    audio::{AUDIOS, ThrongAudio},
    boundary::prelude::*,
    model::ThrongModel,
};

/// What any avatar has.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongAvatarInfo {
    /// The handle that it was spawned with, even if that has been destroyed.
    pub model: ThrongModel,
    pub user_data: u64,
    /// Its row in its model's batch, until the next despawn.
    pub row: usize,
    /// The updates from one simulation of it to the next: 1 at full detail, and 0 while it sleeps
    /// or before its first.
    pub update_interval: u32,
    /// Whether it is to be drawn: it is not hidden, and does not sleep.
    pub is_visible: bool,
    /// Whether a recording still moves its mouth.
    pub is_speaking: bool,
}

/// Fills `info`, of `size` bytes.
/// Threads: reads `crowd`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_avatar_get_info(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
    info: Fill<ThrongAvatarInfo>,
    size: Size,
) -> ThrongStatus {
    info.answer(size, || {
        let (crowd, id) = (crowd.read()?, avatar.into());
        Ok(both!(&crowd.of, of => {
            let avatar = of.avatar(id)?;
            ThrongAvatarInfo {
                model: crowd.model_of(id)?.handle,
                user_data: avatar.user_data(),
                row: avatar.row(),
                update_interval: avatar.update_interval().unwrap_or(0),
                is_visible: avatar.is_visible(),
                is_speaking: avatar.is_speaking(),
            }
        }))
    })
}

/// Sets the host's own number for an avatar, which is 0 at first.
/// Threads: changes `crowd`, or runs in its control callback.
#[unsafe(no_mangle)]
pub extern "C" fn throng_avatar_set_user_data(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
    user_data: u64,
) -> ThrongStatus {
    control(crowd, avatar, |avatar, _| {
        both!(avatar, avatar => avatar.set_user_data(user_data));
        Ok(())
    })
}

/// Shows or hides an avatar. With detail on, a hidden one sleeps unless it has an importance of its
/// own.
/// Threads: changes `crowd`, or runs in its control callback.
#[unsafe(no_mangle)]
pub extern "C" fn throng_avatar_set_visible(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
    visible: bool,
) -> ThrongStatus {
    control(crowd, avatar, |avatar, _| {
        both!(avatar, avatar => avatar.set_visible(visible));
        Ok(())
    })
}

/// Sets the height in pixels that an avatar counts as while detail is on. At 0 it sleeps, and at
/// infinity it loses nothing. With `THRONG_AUTO`, as at first, the viewpoints decide.
/// Threads: changes `crowd`, or runs in its control callback.
#[unsafe(no_mangle)]
pub extern "C" fn throng_avatar_set_importance(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
    importance: f32,
) -> ThrongStatus {
    control(crowd, avatar, |avatar, _| {
        Ok(both!(avatar, avatar => avatar.set_importance(unless_auto(importance)))?)
    })
}

/// Seeds an avatar's blinking and its random choices. All start with one seed, and so blink
/// together.
/// Threads: changes `crowd`, or runs in its control callback.
#[unsafe(no_mangle)]
pub extern "C" fn throng_avatar_set_seed(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
    seed: u64,
) -> ThrongStatus {
    control(crowd, avatar, |avatar, _| {
        both!(avatar, avatar => avatar.set_seed(seed));
        Ok(())
    })
}

/// Sets whether an avatar blinks by itself. At first a Live2D one does, and a VRM one does not.
/// Threads: changes `crowd`, or runs in its control callback.
#[unsafe(no_mangle)]
pub extern "C" fn throng_avatar_set_auto_blink(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
    enabled: bool,
) -> ThrongStatus {
    control(crowd, avatar, |avatar, _| {
        both!(avatar, avatar => avatar.set_auto_blink(enabled));
        Ok(())
    })
}

/// Drops all of an avatar's expressions at once.
/// Threads: changes `crowd`, or runs in its control callback.
#[unsafe(no_mangle)]
pub extern "C" fn throng_avatar_reset_expressions(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
) -> ThrongStatus {
    control(crowd, avatar, |avatar, _| {
        both!(avatar, avatar => avatar.reset_expressions());
        Ok(())
    })
}

/// Moves an avatar's mouth to a recording, from its start: by `gain` times the loudness over its
/// peak. A gain of 3 suits speech. The avatar keeps the recording for as long as it needs it.
/// Threads: changes `crowd`, or runs in its control callback; reads `audio`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_avatar_speak(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
    audio: ThrongAudio,
    gain: f32,
) -> ThrongStatus {
    control(crowd, avatar, |avatar, _| {
        let audio = AUDIOS.read(audio.id)?;
        Ok(both!(avatar, avatar => avatar.speak(&audio, gain))?)
    })
}

/// Ends an avatar's speech, or the mouth level of a Live2D one.
/// Threads: changes `crowd`, or runs in its control callback.
#[unsafe(no_mangle)]
pub extern "C" fn throng_avatar_stop_speaking(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
) -> ThrongStatus {
    control(crowd, avatar, |avatar, _| {
        both!(avatar, avatar => avatar.stop_speaking());
        Ok(())
    })
}

/// Lets an avatar's hair and clothes hang at rest, as after a spawn. For VRM, those are its springs.
/// Threads: changes `crowd`, or runs in its control callback.
#[unsafe(no_mangle)]
pub extern "C" fn throng_avatar_reset_physics(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
) -> ThrongStatus {
    control(crowd, avatar, |avatar, _| {
        match avatar {
            Either::Vrm(avatar) => avatar.reset_springs(),
            Either::Live2d(avatar) => avatar.reset_physics(),
        }
        Ok(())
    })
}
