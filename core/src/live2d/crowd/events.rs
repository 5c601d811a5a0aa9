//! What happened to motions during an update, kept until the host drains it.

use std::{collections::VecDeque, sync::Arc};

use crate::{AvatarId, live2d::Motion};

/// Something that happened to a motion.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Event {
    /// Who plays it.
    pub avatar: AvatarId,
    /// The motion.
    pub motion: Motion,
    /// What happened.
    pub kind: EventKind,
}

/// What can happen to a motion.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EventKind {
    /// This update was the first to apply it. It is the moment to play its [sound](Motion::sound).
    Started,
    /// It loops, and has started another lap.
    Looped,
    /// It does not loop, and has reached its own end, even while it was giving way to another. One
    /// that is stopped, or fades out before then, never does.
    Finished,
    /// It passed a user event of its file, with this text.
    User(Arc<str>),
}

/// One avatar's events. Room is made when a motion starts, so an update never allocates.
#[derive(Default)]
pub(super) struct Events {
    queue: VecDeque<(Motion, EventKind)>,
    room: usize,
}

impl Clone for Events {
    /// With the same room.
    fn clone(&self) -> Self {
        let mut queue = VecDeque::with_capacity(self.room);
        queue.extend(self.queue.iter().cloned());
        Self { queue, room: self.room }
    }
}

impl Events {
    /// Makes room for `per_update` events, and for those of earlier updates that wait to be drained.
    pub(super) fn make_room(&mut self, per_update: usize) {
        const UNDRAINED: usize = 32;
        self.room = self.room.max(per_update + UNDRAINED);
        self.queue.reserve_exact(self.room - self.queue.len());
    }

    /// A host that never drains loses the oldest.
    pub(super) fn push(&mut self, motion: &Motion, kind: EventKind) {
        if self.queue.len() == self.room {
            self.queue.pop_front();
        }
        self.queue.push_back((motion.clone(), kind));
    }

    pub(super) fn is_empty(&self) -> bool {
        self.queue.is_empty()
    }

    /// Keeps `any_left` up to date, however far it is taken.
    pub(super) fn drain(
        &mut self,
        avatar: AvatarId,
        any_left: &mut bool,
    ) -> impl Iterator<Item = Event> {
        std::iter::from_fn(move || {
            *any_left = self.queue.len() > 1;
            self.queue.pop_front().map(|(motion, kind)| Event { avatar, motion, kind })
        })
    }
}
