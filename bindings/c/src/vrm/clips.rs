//! Steering the clips on a VRM avatar's layers.

use crate::{
    boundary::prelude::*,
    crowd::{ThrongAvatar, ThrongCrowd, control::control_vrm, play::checked_layer},
};

/// Fades out whatever a layer plays, over that many seconds.
/// Threads: changes `crowd`, or runs in its control callback.
#[unsafe(no_mangle)]
pub extern "C" fn throng_vrm_avatar_stop_layer(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
    layer: u32,
    seconds: f32,
) -> ThrongStatus {
    control_vrm(crowd, avatar, |avatar, _| Ok(avatar.stop_layer(checked_layer(layer)?, seconds)?))
}

/// Moves a layer's clip to a time, with no event and no root motion.
/// Threads: changes `crowd`, or runs in its control callback.
#[unsafe(no_mangle)]
pub extern "C" fn throng_vrm_avatar_seek(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
    layer: u32,
    seconds: f32,
) -> ThrongStatus {
    control_vrm(crowd, avatar, |avatar, _| Ok(avatar.seek(checked_layer(layer)?, seconds)?))
}

/// Sets the speed of a layer's clip.
/// Threads: changes `crowd`, or runs in its control callback.
#[unsafe(no_mangle)]
pub extern "C" fn throng_vrm_avatar_set_speed(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
    layer: u32,
    speed: f32,
) -> ThrongStatus {
    control_vrm(crowd, avatar, |avatar, _| Ok(avatar.set_speed(checked_layer(layer)?, speed)?))
}

/// Sets the weight of a layer's clip, from 0 to 1.
/// Threads: changes `crowd`, or runs in its control callback.
#[unsafe(no_mangle)]
pub extern "C" fn throng_vrm_avatar_set_weight(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
    layer: u32,
    weight: f32,
) -> ThrongStatus {
    control_vrm(crowd, avatar, |avatar, _| Ok(avatar.set_weight(checked_layer(layer)?, weight)?))
}
