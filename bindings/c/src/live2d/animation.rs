//! What moves a Live2D avatar: stages, clips, gaze, speech and wind.

use crate::{
    boundary::prelude::*,
    clip::ThrongClip,
    crowd::{
        ThrongAvatar, ThrongCrowd, bulk::set_each, control::control_live2d,
        play::ThrongPlayOptions, update::ThrongStage,
    },
};

/// Runs all stages but `THRONG_STAGE_DEFORM`, at full detail and on the library's threads. The host
/// can then change live parameters, before it runs that stage.
/// Threads: changes `crowd`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_live2d_crowd_animate(crowd: ThrongCrowd, dt: f32) -> ThrongStatus {
    guard(|| Ok(crowd.write()?.of.live2d_mut()?.animate(dt)?))
}

/// Switches a stage of an avatar's updates on or off. At first all are on.
/// Threads: changes `crowd`, or runs in its control callback.
#[unsafe(no_mangle)]
pub extern "C" fn throng_live2d_avatar_set_stage_enabled(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
    stage: ThrongStage,
    enabled: bool,
) -> ThrongStatus {
    control_live2d(crowd, avatar, |avatar, _| {
        stage.for_live2d().map(|stage| avatar.set_stage_enabled(stage, enabled))
    })
}

/// Plays a clip that the avatar's seed draws from `group`; with null, from a group that is drawn
/// first. `options` may be null. So may `clip`, which gets the model's own handle, or null if the
/// priority was too low.
/// Threads: changes `crowd`, or runs in its control callback.
#[unsafe(no_mangle)]
pub extern "C" fn throng_live2d_avatar_play_random(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
    group: Text,
    options: In<ThrongPlayOptions>,
    clip: Out<ThrongClip>,
) -> ThrongStatus {
    control_live2d(crowd, avatar, |avatar, _| {
        let group = group.given().map(|group| group.get("group")).transpose()?;
        let started = avatar.play_random(group, options.options()?.for_live2d()?)?;
        clip.offer(started.map(ThrongClip::of_live2d).unwrap_or_default());
        Ok(())
    })
}

/// Fades out all of an avatar's clips, each over its own time.
/// Threads: changes `crowd`, or runs in its control callback.
#[unsafe(no_mangle)]
pub extern "C" fn throng_live2d_avatar_fade_out_motions(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
) -> ThrongStatus {
    control_live2d(crowd, avatar, |avatar, _| {
        avatar.fade_out_motions();
        Ok(())
    })
}

/// Turns an avatar's head, body and eyes. (0, 0) is straight ahead, and 1 is as far right or up as
/// it can turn.
/// Threads: changes `crowd`, or runs in its control callback.
#[unsafe(no_mangle)]
pub extern "C" fn throng_live2d_avatar_set_gaze(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
    gaze: ThrongVec2,
) -> ThrongStatus {
    control_live2d(crowd, avatar, |avatar, _| Ok(avatar.set_gaze(gaze.into())?))
}

/// `throng_live2d_avatar_set_gaze` for `count` avatars, with as many gazes.
/// Threads: changes `crowd`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_live2d_crowd_set_gazes(
    crowd: ThrongCrowd,
    avatars: *const ThrongAvatar,
    gazes: *const ThrongVec2,
    count: usize,
) -> ThrongStatus {
    // SAFETY: the header asks for `count` of each.
    unsafe {
        set_each(crowd, avatars, gazes, count, |crowd, avatars, gazes| {
            Ok(crowd.of.live2d_mut()?.set_gazes(avatars, bytemuck::cast_slice(gazes))?)
        })
    }
}

/// Holds an avatar's mouth open by `level`, from 0 to 1, in place of any recording.
/// Threads: changes `crowd`, or runs in its control callback.
#[unsafe(no_mangle)]
pub extern "C" fn throng_live2d_avatar_set_mouth_level(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
    level: f32,
) -> ThrongStatus {
    control_live2d(crowd, avatar, |avatar, _| Ok(avatar.set_mouth_level(level)?))
}

/// `throng_live2d_avatar_set_mouth_level` for `count` avatars, with as many levels.
/// Threads: changes `crowd`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_live2d_crowd_set_mouth_levels(
    crowd: ThrongCrowd,
    avatars: *const ThrongAvatar,
    levels: *const f32,
    count: usize,
) -> ThrongStatus {
    // SAFETY: the header asks for `count` of each.
    unsafe {
        set_each(crowd, avatars, levels, count, |crowd, avatars, levels| {
            Ok(crowd.of.live2d_mut()?.set_mouth_levels(avatars, levels)?)
        })
    }
}

/// Sets a pull on an avatar's Cubism 3 physics, in which gravity is about (0, 1).
/// Threads: changes `crowd`, or runs in its control callback.
#[unsafe(no_mangle)]
pub extern "C" fn throng_live2d_avatar_set_wind(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
    wind: ThrongVec2,
) -> ThrongStatus {
    control_live2d(crowd, avatar, |avatar, _| Ok(avatar.set_wind(wind.into())?))
}

/// Shows the first part of each pose group, at once.
/// Threads: changes `crowd`, or runs in its control callback.
#[unsafe(no_mangle)]
pub extern "C" fn throng_live2d_avatar_reset_pose(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
) -> ThrongStatus {
    control_live2d(crowd, avatar, |avatar, _| {
        avatar.reset_pose();
        Ok(())
    })
}
