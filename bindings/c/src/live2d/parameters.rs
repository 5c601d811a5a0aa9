//! Setting a Live2D avatar's parameters.

use crate::{
    boundary::prelude::*,
    crowd::{
        ThrongAvatar, ThrongCrowd,
        bulk::{ThrongIndexedValue, avatar_ids, set_each},
        control::control_live2d,
    },
};

/// Moves a parameter `weight` of the way to `value`, so all the way with 1. That lasts until a clip
/// or another call changes it.
/// Threads: changes `crowd`, or runs in its control callback.
#[unsafe(no_mangle)]
pub extern "C" fn throng_live2d_avatar_set_parameter(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
    parameter: u32,
    value: f32,
    weight: f32,
) -> ThrongStatus {
    control_live2d(crowd, avatar, |avatar, model| {
        Ok(avatar.blend_parameter(model.parameter(parameter)?, value, weight)?)
    })
}

/// Adds to a parameter. That lasts until a clip or another call changes it.
/// Threads: changes `crowd`, or runs in its control callback.
#[unsafe(no_mangle)]
pub extern "C" fn throng_live2d_avatar_add_parameter(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
    parameter: u32,
    value: f32,
) -> ThrongStatus {
    control_live2d(crowd, avatar, |avatar, model| {
        Ok(avatar.add_parameter(model.parameter(parameter)?, value)?)
    })
}

/// As `throng_live2d_avatar_set_parameter`, for one frame. Call it after
/// `throng_live2d_crowd_animate`.
/// Threads: changes `crowd`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_live2d_avatar_set_live_parameter(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
    parameter: u32,
    value: f32,
    weight: f32,
) -> ThrongStatus {
    control_live2d(crowd, avatar, |avatar, model| {
        Ok(avatar.blend_live_parameter(model.parameter(parameter)?, value, weight)?)
    })
}

/// As `throng_live2d_avatar_add_parameter`, for one frame. Call it after
/// `throng_live2d_crowd_animate`.
/// Threads: changes `crowd`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_live2d_avatar_add_live_parameter(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
    parameter: u32,
    value: f32,
) -> ThrongStatus {
    control_live2d(crowd, avatar, |avatar, model| {
        Ok(avatar.add_live_parameter(model.parameter(parameter)?, value)?)
    })
}

/// Keeps a parameter at `value` until it is released, whatever else writes it. Physics feels it.
/// Threads: changes `crowd`, or runs in its control callback.
#[unsafe(no_mangle)]
pub extern "C" fn throng_live2d_avatar_hold_parameter(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
    parameter: u32,
    value: f32,
) -> ThrongStatus {
    control_live2d(crowd, avatar, |avatar, model| {
        Ok(avatar.hold_parameter(model.parameter(parameter)?, value)?)
    })
}

/// Ends the hold on a parameter.
/// Threads: changes `crowd`, or runs in its control callback.
#[unsafe(no_mangle)]
pub extern "C" fn throng_live2d_avatar_release_parameter(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
    parameter: u32,
) -> ThrongStatus {
    control_live2d(crowd, avatar, |avatar, model| {
        Ok(avatar.release_parameter(model.parameter(parameter)?)?)
    })
}

/// Gives an avatar's parameters the values that they had at the spawn, and undoes what clips have
/// done to its opacity. Holds stay.
/// Threads: changes `crowd`, or runs in its control callback.
#[unsafe(no_mangle)]
pub extern "C" fn throng_live2d_avatar_reset_parameters(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
) -> ThrongStatus {
    control_live2d(crowd, avatar, |avatar, _| {
        avatar.reset_parameters();
        Ok(())
    })
}

/// `throng_live2d_avatar_set_parameter` with a weight of 1, for `count` avatars, which may repeat,
/// with as many values.
/// Threads: changes `crowd`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_live2d_crowd_set_parameters(
    crowd: ThrongCrowd,
    avatars: *const ThrongAvatar,
    values: *const ThrongIndexedValue,
    count: usize,
) -> ThrongStatus {
    // SAFETY: the header asks for `count` of each.
    unsafe {
        set_each(crowd, avatars, values, count, |crowd, avatars, values| {
            crowd.set_indexed(
                avatars,
                values,
                |model, index| model.of.live2d()?.parameter(index),
                |of, values| Ok(of.live2d_mut()?.set_parameters(avatars, values)?),
            )
        })
    }
}

/// `throng_live2d_avatar_hold_parameter` for `count` avatars, which may repeat, with as many values.
/// Threads: changes `crowd`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_live2d_crowd_hold_parameters(
    crowd: ThrongCrowd,
    avatars: *const ThrongAvatar,
    values: *const ThrongIndexedValue,
    count: usize,
) -> ThrongStatus {
    // SAFETY: the header asks for `count` of each.
    unsafe {
        set_each(crowd, avatars, values, count, |crowd, avatars, values| {
            crowd.set_indexed(
                avatars,
                values,
                |model, index| model.of.live2d()?.parameter(index),
                |of, values| Ok(of.live2d_mut()?.hold_parameters(avatars, values)?),
            )
        })
    }
}

/// Sets all live parameters of `count` avatars, for a host that animates by itself and then runs
/// `THRONG_STAGE_DEFORM`. The `value_count` values are each avatar's whole list, one after another.
/// Threads: changes `crowd`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_live2d_crowd_set_live_parameters(
    crowd: ThrongCrowd,
    avatars: *const ThrongAvatar,
    count: usize,
    values: *const f32,
    value_count: usize,
) -> ThrongStatus {
    guard(|| {
        // SAFETY: the header asks for that many of each.
        let (avatars, values) =
            unsafe { (avatar_ids(avatars, count)?, array(values, value_count, "values")?) };
        Ok(crowd.write()?.of.live2d_mut()?.set_live_parameters(avatars, values)?)
    })
}
