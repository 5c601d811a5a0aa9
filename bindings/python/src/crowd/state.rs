//! A crowd of either family, behind its lock.

use std::{collections::HashSet, hint::black_box, sync::Arc, thread::ThreadId};

use pyo3::exceptions::PyMemoryError;
use throng_core::{AvatarId, Detail, ModelId, live2d, vrm};

use super::{AnyModel, Either, either, events::Queue};
use crate::{
    error::{Failure, Result},
    pool::{self, Team},
    shared::Shared,
};

pub(crate) type SharedState = Arc<Shared<State>>;

pub(crate) struct State {
    pub(crate) crowd: Either<vrm::Crowd, live2d::Crowd>,
    pub(super) events: Queue,
    /// The threads that are calling its callbacks.
    pub(super) delivering: HashSet<ThreadId>,
}

impl State {
    pub(crate) fn vrm(&mut self) -> &mut vrm::Crowd {
        self.crowd.as_mut().vrm()
    }

    pub(crate) fn live2d(&mut self) -> &mut live2d::Crowd {
        self.crowd.as_mut().live2d()
    }

    pub(super) fn len(&self) -> usize {
        either!(&self.crowd, crowd => crowd.len())
    }

    pub(crate) fn contains(&self, id: AvatarId) -> bool {
        either!(&self.crowd, crowd => crowd.contains(id))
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
        let detail = either!(&mut self.crowd, crowd => crowd.detail_mut());
        detail.ok_or_else(|| Failure::invalid("detail is off; call enable_detail() first"))
    }

    pub(super) fn update(&mut self, dt: f32) -> Result<()> {
        let team = Team::for_avatars(self.len())?;
        either!(&mut self.crowd, crowd => {
            team.run(crowd.tasks(dt, team.most_tasks())?, |task| task.run())
        });
        Ok(())
    }

    pub(super) fn reserve(&mut self, model: &AnyModel, more: usize) -> Result<()> {
        Ok(match (&mut self.crowd, model) {
            (Either::Vrm(crowd), Either::Vrm(model)) => {
                check_memory(more, size_of::<vrm::Matrix>() * model.palette_len())?;
                crowd.reserve(model, more)
            }
            (Either::Live2d(crowd), Either::Live2d(model)) => {
                check_memory(more, size_of::<[f32; 2]>() * model.vertex_count())?;
                crowd.reserve(model, more)
            }
            _ => return Err(Failure::wrong_type("the model is of the other family")),
        }?)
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
fn check_memory(avatars: usize, bytes_each: usize) -> Result<()> {
    // The core has its own error for a count that is absurd.
    let Ok(avatars) = u32::try_from(avatars) else { return Ok(()) };
    let bytes = bytes_each.saturating_mul(avatars as usize);
    let refused = |_| PyMemoryError::new_err(format!("{avatars} avatars need over {bytes} bytes"));
    Ok(black_box(&mut Vec::<u8>::new()).try_reserve_exact(bytes).map_err(refused)?)
}
