//! Events, on their way from an update to a callback or to `drain_events`.

use std::{collections::VecDeque, sync::Arc};

use pyo3::{exceptions::PyException, prelude::*};
use throng_core::{AvatarId, live2d, vrm};

use super::{BaseCrowd, Either, State};
use crate::{
    convert::{Object, record},
    error::Result,
    live2d::Motion,
};

pub(super) const VRM_KINDS: [&str; 2] = ["finished", "looped"];
pub(super) const LIVE2D_KINDS: [&str; 3] = ["started", "finished", "user"];

/// Events without a callback that wait to be drained, for each avatar. Then the oldest go.
const UNCLAIMED_EACH: usize = 64;

#[derive(Clone)]
pub(super) struct Event {
    kind: &'static str,
    avatar: AvatarId,
    /// A layer; or a motion, and the text of a user event.
    subject: Either<u8, (live2d::Motion, Option<Arc<str>>)>,
}

impl Event {
    fn of_vrm(event: vrm::Event) -> Option<Self> {
        let (kind, avatar, layer) = match event {
            vrm::Event::Ended { avatar, layer, .. } => ("finished", avatar, layer),
            vrm::Event::Looped { avatar, layer, .. } => ("looped", avatar, layer),
            _ => return None,
        };
        Some(Self { kind, avatar, subject: Either::Vrm(layer) })
    }

    fn of_live2d(event: live2d::Event) -> Option<Self> {
        let (kind, text) = match event.kind {
            live2d::EventKind::Started => ("started", None),
            live2d::EventKind::Finished => ("finished", None),
            live2d::EventKind::User(text) => ("user", Some(text)),
            _ => return None,
        };
        Some(Self { kind, avatar: event.avatar, subject: Either::Live2d((event.motion, text)) })
    }

    pub(super) fn into_object<'py>(self, crowd: &Bound<'py, BaseCrowd>) -> Result<Object<'py>> {
        let (py, avatar) = (crowd.py(), BaseCrowd::avatar(crowd, self.avatar)?);
        match self.subject {
            Either::Vrm(layer) => record!(py, "throng.vrm", Event(self.kind, avatar, layer)),
            Either::Live2d((motion, text)) => {
                let (motion, text) = (Motion(motion), text.as_deref());
                record!(py, "throng.live2d", Event(self.kind, avatar, motion, text))
            }
        }
    }
}

/// The events that have left the core's crowd. They are here, and not on the stack of the call that
/// delivers them, so that a callback can update the crowd or take a snapshot of it.
#[derive(Clone, Default)]
pub(super) struct Queue {
    /// Those that have met no callback.
    unclaimed: VecDeque<Event>,
    /// Those that have yet to meet one.
    due: VecDeque<Event>,
}

impl State {
    fn collect_events(&mut self) {
        let due = &mut self.events.due;
        match &mut self.crowd {
            Either::Vrm(crowd) => due.extend(crowd.drain_events().filter_map(Event::of_vrm)),
            Either::Live2d(crowd) => due.extend(crowd.drain_events().filter_map(Event::of_live2d)),
        }
    }

    /// An avatar's events leave with it.
    fn next_event(&mut self) -> Option<Event> {
        loop {
            let event = self.events.due.pop_front()?;
            if self.contains(event.avatar) {
                return Some(event);
            }
        }
    }

    fn set_aside(&mut self, event: Event) {
        if self.events.unclaimed.len() >= UNCLAIMED_EACH * self.len() {
            self.events.unclaimed.pop_front();
        }
        self.events.unclaimed.push_back(event);
    }

    pub(super) fn drain_events(&mut self) -> Vec<Event> {
        self.collect_events();
        let Queue { unclaimed, due } = std::mem::take(&mut self.events);
        unclaimed.into_iter().chain(due).filter(|event| self.contains(event.avatar)).collect()
    }
}

/// Calls the callbacks, with the crowd unlocked.
pub(crate) fn deliver(crowd: &Bound<'_, BaseCrowd>) -> Result<()> {
    let (py, BaseCrowd { state, callbacks, .. }) = (crowd.py(), crowd.get());
    let callbacks = callbacks.bind(py);
    if callbacks.is_empty() {
        return Ok(());
    }
    state.with(|state| Ok(state.collect_events()))?;
    let mut first_error = None::<PyErr>;
    while let Some(event) = state.with(|state| Ok(state.next_event()))? {
        let Some(callback) = callbacks.get_item(event.kind)? else {
            state.with(|state| Ok(state.set_aside(event)))?;
            continue;
        };
        let Err(error) = callback.call1((event.into_object(crowd)?,)) else { continue };
        if !error.is_instance_of::<PyException>(py) {
            // An interrupt or an exit does not wait. The other events stay due.
            first_error.into_iter().for_each(|first| first.write_unraisable(py, None));
            return Err(error.into());
        }
        match first_error {
            None => first_error = Some(error),
            Some(_) => error.write_unraisable(py, Some(&callback)),
        }
    }
    first_error.map_or(Ok(()), |error| Err(error.into()))
}
