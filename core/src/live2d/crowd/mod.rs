//! Avatars by handle, and the order in which their frames run.

mod avatar;
mod batch;
mod bulk;
mod clicks;
mod colors;
mod control;
mod events;
mod expressions;
mod fade;
mod motions;
mod parameters;
mod playback;
mod stages;
mod state;

pub use self::{
    avatar::Avatar,
    batch::Batch,
    clicks::{Pin, Pinned},
    colors::Tint,
    control::AvatarMut,
    events::{Event, EventKind},
    motions::{Play, Priority},
    stages::{Stage, Timing},
};
use self::{
    stages::{Runner, Scratch},
    state::{Avatars, State},
};
use super::{Model, Placement};
use crate::{
    AvatarId, Error, SimdLevel,
    crowd::{Roster, Workers, Workload},
};

/// Any number of avatars, of any models and generations.
///
/// The calls that advance it run on the caller's rayon pool, and take `dt` in seconds.
#[derive(Default)]
pub struct Crowd {
    roster: Roster<Model, Avatars>,
    workers: Workers<Scratch>,
    simd: SimdLevel,
    timing: Timing,
    spawns: u32,
}

impl Crowd {
    /// An empty crowd that uses the CPU's best instruction set.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// An empty crowd that uses `simd`.
    #[must_use]
    pub fn with_simd(simd: SimdLevel) -> Self {
        Self { simd, ..Self::default() }
    }

    /// The instruction set that it uses.
    #[must_use]
    pub fn simd(&self) -> SimdLevel {
        self.simd
    }

    /// How it treats time.
    #[must_use]
    pub fn timing(&self) -> Timing {
        self.timing
    }

    /// Changes how it treats time.
    ///
    /// # Errors
    /// If the fixed step is not positive.
    pub fn set_timing(&mut self, timing: Timing) -> Result<(), Error> {
        timing.check()?;
        self.timing = timing;
        Ok(())
    }

    /// Adds an avatar at rest, with all stages on. Its outputs are valid at once.
    ///
    /// # Errors
    /// If the placement is not finite.
    pub fn spawn(&mut self, model: &Model, placement: Placement) -> Result<AvatarId, Error> {
        placement.check()?;
        let new_group = || (model.clone(), Avatars::new(model));
        let (id, group, row) = self.roster.insert(model.id(), new_group, State::new(placement));
        group.arena.row_mut(row).start_at_rest(model, self.spawns);
        self.spawns = self.spawns.wrapping_add(1);
        Ok(id)
    }

    /// Removes an avatar, with its undrained events. The last one of its batch takes its row.
    ///
    /// # Errors
    /// If it is not in this crowd.
    pub fn despawn(&mut self, avatar: AvatarId) -> Result<(), Error> {
        self.roster.remove(avatar)
    }

    /// The number of avatars.
    #[must_use]
    pub fn len(&self) -> usize {
        self.roster.len()
    }

    /// Whether there is no avatar.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether the avatar is in this crowd.
    #[must_use]
    pub fn contains(&self, avatar: AvatarId) -> bool {
        self.roster.find(avatar).is_ok()
    }

    /// Reads an avatar.
    ///
    /// # Errors
    /// If it is not in this crowd.
    pub fn avatar(&self, avatar: AvatarId) -> Result<Avatar<'_>, Error> {
        let (group, row) = self.roster.find(avatar)?;
        Ok(Avatar { batch: Batch { group }, row })
    }

    /// Controls an avatar.
    ///
    /// # Errors
    /// If it is not in this crowd.
    pub fn avatar_mut(&mut self, avatar: AvatarId) -> Result<AvatarMut<'_>, Error> {
        let (group, row) = self.roster.find_mut(avatar)?;
        let (model, scratch) = (&group.model, self.workers.local());
        let runner = Runner { rig: model.rig(), simd: self.simd, timing: self.timing, scratch };
        Ok(AvatarMut { model, row: group.arena.row_mut(row), runner })
    }

    /// Runs a whole frame: [`animate`](Self::animate), then [`deform`](Self::deform).
    ///
    /// # Errors
    /// If `dt` is negative or not finite.
    pub fn update(&mut self, dt: f32) -> Result<(), Error> {
        self.update_with(dt, |_| {})
    }

    /// As [`update`](Self::update), but first lets `control` set each avatar's inputs.
    ///
    /// It runs in parallel, while the avatar is in cache, so it scales where a loop over handles does
    /// not. [`AvatarMut::user_data`] tells it which avatar it has.
    ///
    /// # Errors
    /// If `dt` is negative or not finite.
    pub fn update_with(
        &mut self,
        dt: f32,
        control: impl Fn(&mut AvatarMut<'_>) + Sync,
    ) -> Result<(), Error> {
        check_dt(dt)?;
        self.for_each(&|avatar| {
            control(avatar);
            avatar.runner.update(&mut avatar.row, dt);
        });
        Ok(())
    }

    /// Runs the stages that make parameters, so that the host can change those before it deforms.
    ///
    /// # Errors
    /// If `dt` is negative or not finite.
    pub fn animate(&mut self, dt: f32) -> Result<(), Error> {
        check_dt(dt)?;
        self.for_each(&|avatar| avatar.runner.animate(&mut avatar.row, dt));
        Ok(())
    }

    /// Makes the outputs from the parameters and part opacities as they are.
    pub fn deform(&mut self) {
        self.for_each(&|avatar| avatar.runner.deform_if_enabled(&mut avatar.row));
    }

    /// Runs one stage for all avatars, even those that have it switched off.
    ///
    /// # Errors
    /// If `dt` is negative or not finite.
    pub fn run_stage(&mut self, stage: Stage, dt: f32) -> Result<(), Error> {
        check_dt(dt)?;
        self.for_each(&|avatar| avatar.runner.run(&mut avatar.row, stage, dt));
        Ok(())
    }

    fn for_each(&mut self, work: &(dyn Fn(&mut AvatarMut) + Sync)) {
        let (simd, timing) = (self.simd, self.timing);
        self.workers.run(&mut self.roster, |model, rows, scratch| {
            for row in rows {
                let runner = Runner { rig: model.rig(), simd, timing, scratch };
                work(&mut AvatarMut { model, row, runner });
            }
        });
    }

    /// The outputs, in one batch for each model.
    pub fn batches(&self) -> impl Iterator<Item = Batch<'_>> {
        self.roster.groups().map(|group| Batch { group })
    }

    /// Takes the events that have happened, avatar by avatar and each one's in order. An avatar
    /// keeps those of its last update and at least 32 before them.
    pub fn drain_events(&mut self) -> impl Iterator<Item = Event> {
        let avatars =
            self.roster.arenas_mut().flat_map(|(arena, ids)| arena.state.iter_mut().zip(ids));
        avatars.flat_map(|(state, &id)| state.events.drain(id))
    }
}

impl std::fmt::Debug for Crowd {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Crowd").field("len", &self.len()).finish_non_exhaustive()
    }
}

fn check_dt(dt: f32) -> Result<(), Error> {
    Error::check_not_negative("time step", dt)
}

impl Workload for Model {
    fn cost(&self) -> usize {
        const FIXED_NANOSECONDS: usize = 500;
        const NANOSECONDS_PER_QUAD: usize = 12;
        let geometry = &self.rig().geometry;
        FIXED_NANOSECONDS
            + NANOSECONDS_PER_QUAD * (geometry.steps.moves.len() + geometry.steps.anchored.len())
    }
}
