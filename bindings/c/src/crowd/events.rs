//! What happened to the clips during updates.

use std::ffi::c_char;

use throng_core::{live2d, vrm};

use super::{Crowd, ThrongAvatar, ThrongCrowd};
use crate::{
    boundary::{prelude::*, strings::Strings},
    clip::ThrongClip,
};

/// What can happen to a clip. Later versions may add kinds, so skip those that are unknown.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ThrongEventKind(u32);

impl ThrongEventKind {
    /// Live2D: an update has first applied it. That is the moment to play its sound.
    pub const STARTED: Self = Self(0);
    /// It does not loop, and has reached its own end. One that is stopped never does.
    /// One that is giving way to another does for Live2D, as in Cubism, but not for VRM.
    pub const FINISHED: Self = Self(1);
    /// Live2D: it passed a user event of its file.
    pub const USER: Self = Self(2);
    /// It loops, and has started another lap.
    pub const LOOPED: Self = Self(3);
}

/// Something that happened to a clip.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongEvent {
    /// That of a user event. Otherwise empty.
    pub text: *const c_char,
    /// Live2D: the clip, or null if its handle has been destroyed. For VRM it is null, and
    /// `throng_avatar_get_playback` tells what the layer plays now.
    pub clip: ThrongClip,
    /// The avatar's.
    pub user_data: u64,
    pub avatar: ThrongAvatar,
    pub kind: ThrongEventKind,
    /// VRM: where the clip plays. For Live2D, 0.
    pub layer: u32,
    pub reserved: [u32; 5],
}

// SAFETY: its pointer is never followed here.
unsafe impl Send for ThrongEvent {}
// SAFETY: as above.
unsafe impl Sync for ThrongEvent {}

/// The events of a crowd.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongEvents {
    /// Avatar by avatar, and each one's in order.
    pub events: *const ThrongEvent,
    pub count: usize,
}

/// Texts come round again, so this many stay from one drain to the next.
const KEPT_TEXTS: usize = 256;

/// Those that the host was last lent.
#[derive(Default)]
pub(super) struct Events {
    lent: Vec<ThrongEvent>,
    texts: Strings,
    vrm: Vec<vrm::Event>,
    live2d: Vec<live2d::Event>,
}

impl Events {
    fn add_vrm(&mut self, crowd: &mut vrm::Crowd) -> Result {
        self.vrm.extend(crowd.drain_events());
        for event in self.vrm.drain(..) {
            let vrm::Event { avatar, layer, .. } = event;
            let kind = match event.kind {
                vrm::EventKind::Finished => ThrongEventKind::FINISHED,
                vrm::EventKind::Looped => ThrongEventKind::LOOPED,
                _ => continue,
            };
            self.lent.push(ThrongEvent {
                text: c"".as_ptr(),
                clip: ThrongClip::default(),
                user_data: crowd.avatar(avatar)?.user_data(),
                avatar: avatar.into(),
                kind,
                layer: layer.into(),
                reserved: [0; _],
            });
        }
        Ok(())
    }

    fn add_live2d(&mut self, crowd: &mut live2d::Crowd) -> Result {
        self.live2d.extend(crowd.drain_events());
        for event in self.live2d.drain(..) {
            let (kind, text) = match &event.kind {
                live2d::EventKind::Started => (ThrongEventKind::STARTED, c"".as_ptr()),
                live2d::EventKind::Looped => (ThrongEventKind::LOOPED, c"".as_ptr()),
                live2d::EventKind::Finished => (ThrongEventKind::FINISHED, c"".as_ptr()),
                live2d::EventKind::User(text) => (ThrongEventKind::USER, self.texts.lend(text)),
                _ => continue,
            };
            let avatar = crowd.avatar(event.avatar)?;
            self.lent.push(ThrongEvent {
                text,
                clip: ThrongClip::of_live2d(&event.motion),
                user_data: avatar.user_data(),
                avatar: event.avatar.into(),
                kind,
                layer: 0,
                reserved: [0; _],
            });
        }
        Ok(())
    }
}

/// Takes what has happened since the last call. The crowd owns the array and its text. Unlike all
/// else that it lends, they last until its next drain or its end, so the host may act on the crowd
/// while it reads them.
/// Threads: changes `crowd`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_drain_events(
    crowd: ThrongCrowd,
    events: Out<ThrongEvents>,
) -> ThrongStatus {
    events.answer(|| {
        let Crowd { of, events, .. } = &mut *crowd.write()?;
        events.lent.clear();
        events.texts.forget_if_more_than(KEPT_TEXTS);
        match of {
            Either::Vrm(crowd) => events.add_vrm(crowd),
            Either::Live2d(crowd) => events.add_live2d(crowd),
        }?;
        Ok(ThrongEvents { events: lend(&events.lent), count: events.lent.len() })
    })
}
