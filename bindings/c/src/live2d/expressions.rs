//! A Live2D avatar's expressions.

use crate::{
    boundary::prelude::*,
    crowd::{ThrongAvatar, ThrongCrowd, control::control_live2d},
};

/// Fades to an expression from the one that is set. It lasts for `seconds`, and then the last
/// lasting one returns; with `THRONG_AUTO`, it is the lasting one.
/// Threads: changes `crowd`, or runs in its control callback.
#[unsafe(no_mangle)]
pub extern "C" fn throng_live2d_avatar_set_expression(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
    expression: u32,
    seconds: f32,
) -> ThrongStatus {
    control_live2d(crowd, avatar, |avatar, model| {
        let expression = model.expression(expression)?;
        Ok(match unless_auto(seconds) {
            Some(seconds) => avatar.set_expression_for(&expression, seconds),
            None => avatar.set_expression(&expression),
        }?)
    })
}

/// As `throng_live2d_avatar_set_expression`, with one that the avatar's seed draws from those that
/// the settings list. `expression` gets its index, and may be null.
/// Threads: changes `crowd`, or runs in its control callback.
#[unsafe(no_mangle)]
pub extern "C" fn throng_live2d_avatar_set_random_expression(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
    seconds: f32,
    expression: Out<u32>,
) -> ThrongStatus {
    control_live2d(crowd, avatar, |avatar, model| {
        let drawn = match unless_auto(seconds) {
            Some(seconds) => avatar.set_random_expression_for(seconds),
            None => avatar.set_random_expression(),
        }?;
        expression.offer(model.index_of(Some(drawn)));
        Ok(())
    })
}

/// Fades in an expression on top of the others. It stays when another is set, as a change of
/// costume should.
/// Threads: changes `crowd`, or runs in its control callback.
#[unsafe(no_mangle)]
pub extern "C" fn throng_live2d_avatar_stack_expression(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
    expression: u32,
) -> ThrongStatus {
    control_live2d(crowd, avatar, |avatar, model| {
        Ok(avatar.stack_expression(&model.expression(expression)?)?)
    })
}

/// Fades out an expression that is set or stacked. One that was set for a time gives way early.
/// Threads: changes `crowd`, or runs in its control callback.
#[unsafe(no_mangle)]
pub extern "C" fn throng_live2d_avatar_remove_expression(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
    expression: u32,
) -> ThrongStatus {
    control_live2d(crowd, avatar, |avatar, model| {
        Ok(avatar.remove_expression(&model.expression(expression)?)?)
    })
}

/// Drops the expression that is set, at once. Stacked ones stay.
/// Threads: changes `crowd`, or runs in its control callback.
#[unsafe(no_mangle)]
pub extern "C" fn throng_live2d_avatar_unset_expression(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
) -> ThrongStatus {
    control_live2d(crowd, avatar, |avatar, _| {
        avatar.unset_expression();
        Ok(())
    })
}
