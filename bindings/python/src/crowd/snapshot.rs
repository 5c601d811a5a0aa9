//! Copies of a crowd in memory.

use pyo3::prelude::*;
use throng_core::{live2d, vrm};

use super::{Either, State, events::Queue};
use crate::error::{Failure, Result};

/// All that a crowd was at one moment. It lives in memory, and cannot be saved to a file.
#[pyclass(module = "throng", frozen)]
pub(crate) struct Snapshot {
    crowd: Either<vrm::Snapshot, live2d::Snapshot>,
    events: Queue,
    len: usize,
}

#[pymethods]
impl Snapshot {
    fn __repr__(&self) -> String {
        format!("<throng.Snapshot of {} avatars>", self.len)
    }
}

impl State {
    pub(super) fn snapshot(&self) -> Snapshot {
        let crowd = match &self.crowd {
            Either::Vrm(crowd) => Either::Vrm(crowd.snapshot()),
            Either::Live2d(crowd) => Either::Live2d(crowd.snapshot()),
        };
        Snapshot { crowd, events: self.events.clone(), len: self.len() }
    }

    pub(super) fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        match (&mut self.crowd, &snapshot.crowd) {
            (Either::Vrm(crowd), Either::Vrm(snapshot)) => crowd.restore(snapshot),
            (Either::Live2d(crowd), Either::Live2d(snapshot)) => crowd.restore(snapshot),
            _ => return Err(Failure::invalid("the snapshot is of the other family")),
        }
        self.events.clone_from(&snapshot.events);
        Ok(())
    }
}
