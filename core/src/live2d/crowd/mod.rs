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
mod lapse;
mod motions;
mod outputs;
mod parameters;
mod play;
mod playback;
mod snapshot;
mod stages;
mod state;
mod task;
mod turn;

pub use self::{
    avatar::Avatar,
    batch::Batch,
    clicks::{Pin, Pinned},
    colors::Tint,
    control::AvatarMut,
    events::{Event, EventKind},
    play::{Play, Priority},
    snapshot::Snapshot,
    stages::{Stage, Timing},
    task::Task,
};
use self::{
    stages::Scratch,
    state::{Avatars, State},
    turn::Environment,
};
use super::{Model, Placement};
use crate::{
    AvatarId, Detail, Error, SimdLevel, Thresholds,
    crowd::{Roster, Workers, Workload},
};

/// Any number of avatars, of any models and generations.
///
/// The calls that advance it run on the caller's rayon pool, and take `dt` in seconds.
#[derive(Default)]
pub struct Crowd {
    roster: Roster<Model, Avatars>,
    workers: Workers<Scratch>,
    environment: Environment,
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
        Self { environment: Environment { simd, ..Environment::default() }, ..Self::default() }
    }

    /// The instruction set that it uses.
    #[must_use]
    pub fn simd(&self) -> SimdLevel {
        self.environment.simd
    }

    /// How it treats time.
    #[must_use]
    pub fn timing(&self) -> Timing {
        self.environment.timing
    }

    /// Changes how it treats time.
    ///
    /// # Errors
    /// If the fixed step is not positive.
    pub fn set_timing(&mut self, timing: Timing) -> Result<(), Error> {
        timing.check()?;
        self.environment.timing = timing;
        Ok(())
    }

    /// Adds an avatar at rest, with all stages on. Its outputs are valid at once.
    ///
    /// # Errors
    /// If the placement is not finite.
    pub fn spawn(&mut self, model: &Model, placement: Placement) -> Result<AvatarId, Error> {
        placement.check()?;
        let serial = self.roster.spawns();
        let state = State::new(placement, serial);
        let (id, group, row) = self.roster.insert(model.id(), || new_group(model), state);
        group.arena.row_mut(row).start_at_rest(model, serial);
        Ok(id)
    }

    /// Makes room for that many more avatars of a model, so that no spawn has to move the others.
    /// The room lasts until the model's last avatar leaves, or [`shrink_to_fit`](Self::shrink_to_fit).
    ///
    /// # Errors
    /// If the crowd would pass four million avatars.
    pub fn reserve(&mut self, model: &Model, more: usize) -> Result<(), Error> {
        self.roster.reserve(model.id(), || new_group(model), more)
    }

    /// Frees the room that no avatar takes.
    pub fn shrink_to_fit(&mut self) {
        self.roster.shrink_to_fit();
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
        Ok(self.environment.avatar(&group.model, group.arena.row_mut(row), self.workers.local()))
    }

    /// Runs a whole frame: [`animate`](Self::animate), then [`deform`](Self::deform), each as far
    /// as an avatar's [detail](Self::enable_detail) goes.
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
        Error::check_dt(dt)?;
        self.environment.begin_frame();
        self.for_each(&|avatar, detail| {
            control(avatar);
            avatar.take_turn(detail, dt);
        });
        Ok(())
    }

    /// Runs the stages that make parameters, so that the host can change those before it deforms.
    /// Every avatar gets full detail.
    ///
    /// # Errors
    /// If `dt` is negative or not finite.
    pub fn animate(&mut self, dt: f32) -> Result<(), Error> {
        Error::check_dt(dt)?;
        self.for_each(&|avatar, _| _ = avatar.animate_turn(None, dt));
        Ok(())
    }

    /// Makes the outputs from the parameters and part opacities as they are.
    pub fn deform(&mut self) {
        self.for_each(&|avatar, _| avatar.runner.deform_if_enabled(&mut avatar.row));
    }

    /// Runs one stage for all avatars, even those that have it switched off.
    ///
    /// # Errors
    /// If `dt` is negative or not finite.
    pub fn run_stage(&mut self, stage: Stage, dt: f32) -> Result<(), Error> {
        Error::check_dt(dt)?;
        self.for_each(&|avatar, _| avatar.runner.run(&mut avatar.row, stage, dt));
        Ok(())
    }

    fn for_each(&mut self, work: &(dyn Fn(&mut AvatarMut, Option<&Detail>) + Sync)) {
        let (environment, detail) = (&self.environment, self.environment.detail.as_ref());
        self.workers.run(&mut self.roster, |model, rows, scratch| {
            environment.for_each(model, rows, scratch, &mut |avatar| work(avatar, detail));
        });
    }

    /// Lets avatars lose detail by their importance, if they do not yet, and gives the controls of that.
    ///
    /// Viewpoints see the scene as the plane z = 0.
    pub fn enable_detail(&mut self) -> &mut Detail {
        self.environment.detail.get_or_insert_with(|| Detail::new(Thresholds::LIVE2D))
    }

    /// Simulates every avatar in full again, as at first, and forgets the settings of detail.
    pub fn disable_detail(&mut self) {
        self.environment.detail = None;
    }

    /// The settings of detail, while that is on.
    #[must_use]
    pub fn detail(&self) -> Option<&Detail> {
        self.environment.detail.as_ref()
    }

    /// The same, to change.
    pub fn detail_mut(&mut self) -> Option<&mut Detail> {
        self.environment.detail.as_mut()
    }

    /// The outputs, in one batch for each model.
    pub fn batches(&self) -> impl Iterator<Item = Batch<'_>> {
        self.roster.groups().map(|group| Batch { group })
    }

    /// Takes the events that have happened, avatar by avatar and each one's in order. An avatar
    /// keeps those of its last update and at least 32 before them.
    pub fn drain_events(&mut self) -> impl Iterator<Item = Event> {
        self.roster.arenas_mut().flat_map(|(arena, ids)| {
            let rows = arena.has_events.all_mut().iter_mut().zip(&mut arena.state).zip(ids);
            rows.filter(|((has_events, _), _)| **has_events)
                .flat_map(|((has_events, state), &id)| state.events.drain(id, has_events))
        })
    }
}

impl std::fmt::Debug for Crowd {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Crowd").field("len", &self.len()).finish_non_exhaustive()
    }
}

fn new_group(model: &Model) -> (Model, Avatars) {
    (model.clone(), Avatars::new(model))
}

impl Workload for Model {
    fn nanoseconds_each(&self) -> usize {
        const FIXED_NANOSECONDS: usize = 500;
        const NANOSECONDS_PER_QUAD: usize = 12;
        let geometry = &self.rig().geometry;
        FIXED_NANOSECONDS
            + NANOSECONDS_PER_QUAD * (geometry.steps.moves.len() + geometry.steps.anchored.len())
    }
}
