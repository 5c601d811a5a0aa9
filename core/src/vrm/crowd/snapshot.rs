//! Going back in time.

use super::{Crowd, state::Avatars, step::Environment};
use crate::{crowd::Roster, vrm::Model};

/// All that a crowd was at one moment. It shares the models and the clips, and copies the rest.
#[derive(Clone)]
pub struct Snapshot {
    roster: Roster<Model, Avatars>,
    environment: Environment,
}

impl Crowd {
    /// Copies its avatars with their outputs and undrained events, its settings and its detail schedule.
    #[must_use]
    pub fn snapshot(&self) -> Snapshot {
        Snapshot { roster: self.roster.clone(), environment: self.environment.clone() }
    }

    /// Becomes the crowd of a snapshot, down to its instruction set. The same calls then give the same
    /// handles and the same bits.
    ///
    /// The handles of that moment are valid again. Forget all others: a spawn may give one out anew.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        self.roster.restore(&snapshot.roster);
        let is_profiling = self.environment.is_profiling;
        self.environment = Environment { is_profiling, ..snapshot.environment.clone() };
    }
}

impl std::fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Snapshot").field("len", &self.roster.len()).finish_non_exhaustive()
    }
}
