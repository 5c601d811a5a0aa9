//! A crowd of either family, behind its lock.

use std::{collections::HashSet, hint::black_box, num::NonZeroUsize, sync::Arc, thread::ThreadId};

use pyo3::exceptions::PyMemoryError;
use throng_core::{AvatarId, Detail, Error, ModelId, live2d, vrm};

use super::events::Queue;
use crate::{
    error::{Failure, Result},
    pool,
    shared::Shared,
};

/// Something that each family has its own type for.
#[derive(Clone)]
pub(crate) enum Either<V, L> {
    Vrm(V),
    Live2d(L),
}

/// Runs the same code on either family's type.
macro_rules! either {
    ($value:expr, $name:pat => $code:expr) => {
        match $value {
            $crate::crowd::Either::Vrm($name) => $code,
            $crate::crowd::Either::Live2d($name) => $code,
        }
    };
}
pub(crate) use either;

pub(crate) type SharedState = Arc<Shared<State>>;

pub(crate) struct State {
    pub(crate) crowd: Either<vrm::Crowd, live2d::Crowd>,
    pub(super) events: Queue,
    /// The threads that are calling its callbacks.
    pub(super) delivering: HashSet<ThreadId>,
}

impl State {
    pub(crate) fn vrm(&mut self) -> &mut vrm::Crowd {
        let Either::Vrm(crowd) = &mut self.crowd else { unreachable!("a crowd keeps its family") };
        crowd
    }

    pub(crate) fn live2d(&mut self) -> &mut live2d::Crowd {
        let Either::Live2d(crowd) = &mut self.crowd else {
            unreachable!("a crowd keeps its family")
        };
        crowd
    }

    pub(super) fn len(&self) -> usize {
        either!(&self.crowd, crowd => crowd.len())
    }

    pub(crate) fn contains(&self, id: AvatarId) -> bool {
        either!(&self.crowd, crowd => crowd.contains(id))
    }

    /// For a bulk call that has to change nothing if it fails.
    pub(crate) fn require_all(&self, ids: &[AvatarId]) -> Result<()> {
        Ok(ids.iter().all(|&id| self.contains(id)).then_some(()).ok_or(Error::StaleAvatar)?)
    }

    pub(super) fn ids(&self) -> Vec<AvatarId> {
        either!(&self.crowd, crowd => crowd.batches().flat_map(|b| b.avatars()).copied().collect())
    }

    pub(crate) fn models(&self) -> Box<dyn Iterator<Item = ModelId> + '_> {
        either!(&self.crowd, crowd => Box::new(crowd.batches().map(|batch| batch.model().id())))
    }

    pub(super) fn detail(&self) -> Option<&Detail> {
        either!(&self.crowd, crowd => crowd.detail())
    }

    pub(super) fn detail_mut(&mut self) -> Result<&mut Detail> {
        self.detail()
            .ok_or_else(|| Failure::invalid("detail is off; call enable_detail() first"))?;
        Ok(either!(&mut self.crowd, crowd => crowd.enable_detail()))
    }

    pub(super) fn update(&mut self, dt: f32) -> Result<()> {
        if self.len() > 1 && pool::current()?.current_num_threads() > 1 {
            return self.in_parallel(|state| Ok(either!(&mut state.crowd, c => c.update(dt))?));
        }
        // The caller is as good a thread as any, and is awake.
        either!(&mut self.crowd, crowd => crowd.tasks(dt, NonZeroUsize::MIN)?.for_each(|t| t.run()));
        Ok(())
    }

    /// Runs work that may use rayon. With a single avatar it never does.
    pub(crate) fn in_parallel(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<()> + Send,
    ) -> Result<()> {
        if self.len() > 1 { pool::current()?.install(|| work(self)) } else { work(self) }
    }
}

/// The core aborts if it cannot allocate, so a reservation is tried here first, with no page touched.
pub(crate) fn check_memory(avatars: usize, bytes_each: usize) -> Result<()> {
    // The core has its own error for a count that is absurd.
    let Ok(avatars) = u32::try_from(avatars) else { return Ok(()) };
    let bytes = bytes_each.saturating_mul(avatars as usize);
    let refused = |_| PyMemoryError::new_err(format!("{avatars} avatars need over {bytes} bytes"));
    Ok(black_box(&mut Vec::<u8>::new()).try_reserve_exact(bytes).map_err(refused)?)
}
