//! Playing clips on avatars of either family.

use throng_core::{live2d, vrm};

use super::{ThrongAvatar, ThrongCrowd, control::control};
use crate::{
    boundary::prelude::*,
    clip::{CLIPS, ThrongClip},
    vrm::bones::{THRONG_MASK_ALL, bone_mask},
};

/// Whether a Live2D clip may replace the one that plays.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ThrongPriority(u32);

impl ThrongPriority {
    /// Starts only if nothing plays.
    pub const IDLE: Self = Self(0);
    /// Also replaces an idle clip.
    pub const NORMAL: Self = Self(1);
    /// Always starts.
    pub const FORCE: Self = Self(2);
}

/// A switch that the library can be left to set.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ThrongChoice(u32);

impl ThrongChoice {
    pub const AUTO: Self = Self(0);
    pub const NO: Self = Self(1);
    pub const YES: Self = Self(2);
}

impl ThrongChoice {
    pub(crate) fn checked(self) -> Result<Option<bool>> {
        match self {
            Self::AUTO => Ok(None),
            Self::NO => Ok(Some(false)),
            Self::YES => Ok(Some(true)),
            _ => Err(Failure::unknown(self)),
        }
    }
}

/// How to play a clip. Each family ignores the other's members. The defaults of the switches are
/// false.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongPlayOptions {
    /// Set by `throng_play_options_init`.
    pub size: usize,
    /// VRM: what it may move, as `THRONG_MASK_ALL` describes. Default: all.
    pub mask: u64,
    /// The seconds over which it takes over from what played. Default: `THRONG_AUTO`, which is 0
    /// for VRM and the file's for Live2D.
    pub fade_in: f32,
    /// Live2D: the seconds over which it fades out. Default: `THRONG_AUTO`, the file's.
    pub fade_out: f32,
    /// VRM: clip seconds per second; negative plays it backwards. Default: 1.
    pub speed: f32,
    /// VRM: where to start, in seconds. Default: 0.
    pub start: f32,
    /// VRM: how far it replaces what lies below it, from 0 to 1. Default: 1.
    pub weight: f32,
    /// VRM: 0 to 7. Higher layers apply later. Default: 0.
    pub layer: u32,
    /// VRM: whether the hips shift so that the feet touch the floor when the clip's own do. By
    /// default, only Mixamo's clips do so.
    pub grounded: ThrongChoice,
    /// Live2D. Default: `THRONG_PRIORITY_FORCE`.
    pub priority: ThrongPriority,
    /// Whether it starts again at its end.
    pub looping: bool,
    /// VRM: whether it adds its change since its first key to what lies below it.
    pub additive: bool,
    /// VRM: whether the hips' horizontal travel moves the placement, as far as the hips follow it.
    pub root_motion: bool,
    /// Live2D: whether a loop runs straight on. Cubism fades in again at each lap.
    pub seamless: bool,
    /// Live2D: whether its opacity curves fade the avatar, and the parts in no pose group.
    pub drive_opacity: bool,
}
options!(ThrongPlayOptions);

impl Default for ThrongPlayOptions {
    fn default() -> Self {
        Self {
            size: size_of::<Self>(),
            mask: THRONG_MASK_ALL,
            fade_in: THRONG_AUTO,
            fade_out: THRONG_AUTO,
            speed: 1.0,
            start: 0.0,
            weight: 1.0,
            layer: 0,
            grounded: ThrongChoice::AUTO,
            priority: ThrongPriority::FORCE,
            looping: false,
            additive: false,
            root_motion: false,
            seamless: false,
            drive_opacity: false,
        }
    }
}

impl ThrongPlayOptions {
    fn for_vrm(&self) -> Result<vrm::Play> {
        let mut play = vrm::Play::once().on_layer(checked_layer(self.layer)?, bone_mask(self.mask));
        (play.speed, play.start, play.weight) = (self.speed, self.start, self.weight);
        (play.looping, play.additive, play.root_motion) =
            (self.looping, self.additive, self.root_motion);
        play.fade = unless_auto(self.fade_in).unwrap_or(0.0);
        play.grounded = self.grounded.checked()?;
        Ok(play)
    }

    pub(crate) fn for_live2d(&self) -> Result<live2d::Play> {
        let mut play = live2d::Play::once().with_priority(match self.priority {
            ThrongPriority::IDLE => live2d::Priority::Idle,
            ThrongPriority::NORMAL => live2d::Priority::Normal,
            ThrongPriority::FORCE => live2d::Priority::Force,
            other => return Err(Failure::unknown(other)),
        });
        (play.fade_in, play.fade_out) = (unless_auto(self.fade_in), unless_auto(self.fade_out));
        (play.looping, play.seamless, play.drive_opacity) =
            (self.looping, self.seamless, self.drive_opacity);
        Ok(play)
    }
}

pub(crate) fn checked_layer(layer: u32) -> Result<u8> {
    let known = u8::try_from(layer).ok().filter(|&layer| layer < vrm::Play::LAYERS);
    known.ok_or_else(|| Failure::invalid(format_args!("there is no layer {layer}")))
}

/// Fills `options`, of `size` bytes, with the defaults.
/// Threads: any.
#[unsafe(no_mangle)]
pub extern "C" fn throng_play_options_init(
    options: Fill<ThrongPlayOptions>,
    size: Size,
) -> ThrongStatus {
    options.init(size)
}

/// Plays a clip in place of what played; for VRM, on its layer. The avatar keeps the clip for as
/// long as it needs it. `options` may be null, and so may `started`, which is false only if a
/// Live2D clip's priority was too low.
/// Threads: changes `crowd`, or runs in its control callback; reads `clip`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_avatar_play(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
    clip: ThrongClip,
    options: In<ThrongPlayOptions>,
    started: Out<bool>,
) -> ThrongStatus {
    control(crowd, avatar, |avatar, _| {
        let (clip, options) = (CLIPS.read(clip.id)?, options.options()?);
        started.offer(match avatar {
            Either::Vrm(avatar) => avatar.play(clip.of.vrm()?, options.for_vrm()?).map(|()| true),
            Either::Live2d(avatar) => avatar.play(clip.of.live2d()?, options.for_live2d()?),
        }?);
        Ok(())
    })
}

/// Drops all of an avatar's clips at once, with no event.
/// Threads: changes `crowd`, or runs in its control callback.
#[unsafe(no_mangle)]
pub extern "C" fn throng_avatar_stop(crowd: ThrongCrowd, avatar: ThrongAvatar) -> ThrongStatus {
    control(crowd, avatar, |avatar, _| {
        both!(avatar, avatar => avatar.stop());
        Ok(())
    })
}

/// The newest clip that an avatar plays. If there is none, all is 0.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ThrongPlayback {
    /// The clip, or null if its handle has been destroyed.
    pub clip: ThrongClip,
    /// The seconds into the clip.
    pub time: f32,
    /// The clip's length.
    pub duration: f32,
    /// For Live2D, 1.
    pub speed: f32,
    /// VRM: its weight now, with its fade. For Live2D, 1.
    pub weight: f32,
    /// False once it has finished. A VRM clip then still holds its last pose.
    pub is_playing: bool,
}

/// Fills `playback`, of `size` bytes. Live2D has only layer 0.
/// Threads: reads `crowd`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_avatar_get_playback(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
    layer: u32,
    playback: Fill<ThrongPlayback>,
    size: Size,
) -> ThrongStatus {
    playback.answer(size, || {
        let (crowd, id, layer) = (crowd.read()?, avatar.into(), checked_layer(layer)?);
        let playback = match &crowd.of {
            Either::Vrm(of) => of.avatar(id)?.playback(layer).map(|playback| ThrongPlayback {
                clip: ThrongClip::of_vrm(playback.clip()),
                time: playback.time(),
                duration: playback.clip().duration(),
                speed: playback.speed(),
                weight: playback.weight(),
                is_playing: !playback.is_finished(),
            }),
            Either::Live2d(of) => {
                of.avatar(id)?.motion().filter(|_| layer == 0).map(|(motion, time)| {
                    ThrongPlayback {
                        clip: ThrongClip::of_live2d(motion),
                        time,
                        duration: motion.duration(),
                        speed: 1.0,
                        weight: 1.0,
                        is_playing: true,
                    }
                })
            }
        };
        Ok(playback.unwrap_or_default())
    })
}
