//! Events, on their way from an update to a callback or to `drain_events`.

use std::{
    collections::{HashMap, VecDeque},
    mem::take,
    sync::Arc,
    thread,
};

use pyo3::{exceptions::PyException, prelude::*};
use throng_core::{AvatarId, live2d, vrm};

use super::{BaseCrowd, Either, State};
use crate::{
    convert::{Object, record},
    error::Result,
    live2d::Motion,
};

pub(super) const VRM_KINDS: [&str; 2] = ["looped", "finished"];
pub(super) const LIVE2D_KINDS: [&str; 4] = ["started", "looped", "finished", "user"];

/// How many events without a callback each avatar keeps, at least, until they are drained.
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
        let vrm::Event { avatar, layer, .. } = event;
        let kind = match event.kind {
            vrm::EventKind::Finished => "finished",
            vrm::EventKind::Looped => "looped",
            _ => return None,
        };
        Some(Self { kind, avatar, subject: Either::Vrm(layer) })
    }

    fn of_live2d(event: live2d::Event) -> Option<Self> {
        let (kind, text) = match event.kind {
            live2d::EventKind::Started => ("started", None),
            live2d::EventKind::Looped => ("looped", None),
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

    /// Bounds the memory of a host that never drains. It cuts well below the bound, so it seldom runs.
    fn forget_oldest_events(&mut self) {
        if self.events.unclaimed.len() <= 2 * UNCLAIMED_EACH * self.len() {
            return;
        }
        let mut counts = HashMap::<AvatarId, usize>::new();
        for event in take(&mut self.events.unclaimed).into_iter().rev() {
            let count = counts.entry(event.avatar).or_default();
            *count += 1;
            if *count <= UNCLAIMED_EACH && self.contains(event.avatar) {
                self.events.unclaimed.push_front(event);
            }
        }
    }

    /// Leaves all that has happened so far to `drain_events`, but for the kinds that are `claimed`.
    pub(super) fn set_events_aside(&mut self, claimed: &[String]) {
        self.collect_events();
        let is_claimed = |event: &Event| claimed.iter().any(|kind| kind == event.kind);
        let (due, others): (VecDeque<_>, _) = self.events.due.drain(..).partition(is_claimed);
        self.events.due = due;
        self.events.unclaimed.extend(others);
    }

    pub(super) fn take_unclaimed_events(&mut self) -> Vec<Event> {
        let events = take(&mut self.events.unclaimed).into_iter();
        events.filter(|event| self.contains(event.avatar)).collect()
    }
}

/// Calls the callbacks, with the crowd unlocked.
pub(crate) fn deliver(crowd: &Bound<'_, BaseCrowd>) -> Result<()> {
    let BaseCrowd { state, callbacks, .. } = crowd.get();
    if callbacks.bind(crowd.py()).is_empty() {
        return Ok(());
    }
    let thread = thread::current().id();
    let is_outermost = state.with(|state| {
        state.forget_oldest_events();
        state.collect_events();
        Ok(state.delivering.insert(thread))
    })?;
    // Inside a callback, the loop that called it goes on to these. Otherwise each due event would nest.
    if !is_outermost {
        return Ok(());
    }
    let mut first_error = None;
    let outcome = call_callbacks(crowd, &mut first_error);
    state.with(|state| Ok(state.delivering.remove(&thread)))?;
    match first_error {
        Some(error) if outcome.is_ok() => return Err(error.into()),
        Some(error) => error.write_unraisable(crowd.py(), None),
        None => {}
    }
    outcome
}

/// It fails on an interrupt or an exit, which do not wait. The other events then stay due.
fn call_callbacks(crowd: &Bound<'_, BaseCrowd>, first_error: &mut Option<PyErr>) -> Result<()> {
    let (py, BaseCrowd { state, callbacks, .. }) = (crowd.py(), crowd.get());
    while let Some(event) = state.with(|state| Ok(state.next_event()))? {
        let Some(callback) = callbacks.bind(py).get_item(event.kind)? else {
            state.with(|state| Ok(state.events.unclaimed.push_back(event)))?;
            continue;
        };
        let object = event.clone().into_object(crowd).or_else(|failure| {
            state.with(|state| Ok(state.events.due.push_front(event))).and(Err(failure))
        })?;
        match callback.call1((object,)) {
            Ok(_) => {}
            Err(error) if !error.is_instance_of::<PyException>(py) => return Err(error.into()),
            Err(error) if first_error.is_none() => *first_error = Some(error),
            Err(error) => error.write_unraisable(py, Some(&callback)),
        }
    }
    Ok(())
}
