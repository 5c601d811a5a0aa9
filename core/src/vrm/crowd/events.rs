//! What happened to clips during an update, kept until the host drains it.

use crate::AvatarId;

/// Something that happened to a clip.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Event {
    /// Who plays it.
    pub avatar: AvatarId,
    /// On which layer.
    pub layer: u8,
    /// What happened.
    pub kind: EventKind,
}

/// What can happen to a clip. One that is fading out reports nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EventKind {
    /// It loops, and has started another lap.
    Looped,
    /// It does not loop, and has reached its end. It holds its last pose.
    Finished,
}

/// Events that wait for the host, a bit per layer. So they take no memory, however long they wait.
#[derive(Clone, Copy, Default)]
pub(crate) struct News {
    pub(super) looped: u8,
    pub(super) finished: u8,
}

impl News {
    pub(super) fn is_empty(self) -> bool {
        self.looped | self.finished == 0
    }

    pub(super) fn pop(&mut self, avatar: AvatarId) -> Option<Event> {
        let kinds =
            [(&mut self.looped, EventKind::Looped), (&mut self.finished, EventKind::Finished)];
        let (layers, kind) = kinds.into_iter().find(|(layers, _)| **layers != 0)?;
        let layer = layers.trailing_zeros() as u8;
        *layers &= *layers - 1;
        Some(Event { avatar, layer, kind })
    }
}
