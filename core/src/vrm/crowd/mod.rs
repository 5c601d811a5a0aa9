//! The avatars' state, and the order of a frame's stages.

mod avatar;
mod batch;
mod bulk;
mod control;
mod events;
mod humanoid_pose;
mod layers;
mod life;
mod momentum;
mod options;
mod play;
mod playback;
mod profile;
mod snapshot;
mod state;
mod step;
mod task;

use glam::Vec3;

pub use self::{
    avatar::{Avatar, Sight},
    batch::Batch,
    control::AvatarMut,
    events::{Event, EventKind},
    humanoid_pose::HumanoidPose,
    options::{Gaze, Reach, SpringOptions},
    play::{BoneMask, Play},
    playback::Playback,
    profile::Profile,
    snapshot::Snapshot,
    task::Task,
};
use self::{
    state::{Avatars, State},
    step::{Environment, Job, Scratch, Times},
};
use super::{Bounds, Collider, Instance, Model, Placement};
use crate::{
    AvatarId, Detail, Error, SimdLevel, Thresholds,
    crowd::{Roster, Workers, Workload},
};

/// Avatars of any number of models, updated together.
#[derive(Default)]
pub struct Crowd {
    roster: Roster<Model, Avatars>,
    workers: Workers<Scratch>,
    environment: Environment,
}

/// Half of a frame. Both halves, in this order, make an [`update`](Crowd::update).
///
/// Each leaves all outputs valid, so a host can read the pose between them, and change it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stage {
    /// Time passes for clips, blinking and speech. Spring joints keep their bend.
    Pose,
    /// Time passes for the springs.
    Springs,
}

impl Crowd {
    /// An empty crowd that uses the CPU's best instruction set.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// An empty crowd that uses the given instruction set.
    #[must_use]
    pub fn with_simd(simd: SimdLevel) -> Self {
        Self { environment: Environment { simd, ..Environment::default() }, ..Self::default() }
    }

    /// The instruction set in use.
    #[must_use]
    pub fn simd(&self) -> SimdLevel {
        self.environment.simd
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

    /// Whether the handle's avatar is in this crowd.
    #[must_use]
    pub fn contains(&self, id: AvatarId) -> bool {
        self.roster.find(id).is_ok()
    }

    /// Adds an avatar, at rest in the file's pose. Its outputs are valid at once.
    ///
    /// # Errors
    /// If the placement is not finite, or its rotation is 0.
    pub fn spawn(&mut self, model: &Model, placement: Placement) -> Result<AvatarId, Error> {
        let state = State::new(placement.checked()?, self.roster.spawns());
        let (id, group, row) = self.roster.insert(model.id(), self.new_group(model), state);
        step::start(
            model.rig(),
            &mut group.arena.row_mut(row),
            &self.environment,
            self.workers.local(),
        );
        Ok(id)
    }

    fn new_group<'a>(&self, model: &'a Model) -> impl FnOnce() -> (Model, Avatars) + use<'a> {
        let has_detail = self.detail().is_some();
        move || (model.clone(), Avatars::new(model.rig(), has_detail))
    }

    /// Makes room for that many more avatars of a model, so that no spawn has to move the others.
    /// The room lasts until the model's last avatar leaves, or [`shrink_to_fit`](Self::shrink_to_fit).
    ///
    /// # Errors
    /// If the crowd would pass four million avatars.
    pub fn reserve(&mut self, model: &Model, more: usize) -> Result<(), Error> {
        self.roster.reserve(model.id(), self.new_group(model), more)
    }

    /// Frees the room that no avatar takes.
    pub fn shrink_to_fit(&mut self) {
        self.roster.shrink_to_fit();
    }

    /// Removes an avatar. The last avatar of its model moves into its row, and keeps its own handle.
    ///
    /// # Errors
    /// If the avatar is not in this crowd.
    pub fn despawn(&mut self, id: AvatarId) -> Result<(), Error> {
        self.roster.remove(id)
    }

    /// Reads an avatar.
    ///
    /// # Errors
    /// If it is not in this crowd.
    #[inline]
    pub fn avatar(&self, id: AvatarId) -> Result<Avatar<'_>, Error> {
        let (group, row) = self.roster.find(id)?;
        Ok(Batch::new(group, self.simd()).at(row))
    }

    /// Controls an avatar.
    ///
    /// # Errors
    /// If it is not in this crowd.
    #[inline]
    pub fn avatar_mut(&mut self, id: AvatarId) -> Result<AvatarMut<'_>, Error> {
        let (group, row) = self.roster.find_mut(id)?;
        Ok(AvatarMut::new(&group.model, group.arena.row_mut(row), self.environment.simd))
    }

    /// Advances every avatar by `dt` seconds, on the caller's rayon pool.
    ///
    /// With a `dt` of 0 no time passes, but new inputs still arrive.
    ///
    /// # Errors
    /// If `dt` is negative or not finite.
    pub fn update(&mut self, dt: f32) -> Result<(), Error> {
        Error::check_dt(dt)?;
        let job = self.environment.begin_frame(Times::both(dt));
        run(&mut self.workers, &mut self.roster, job, None);
        Ok(())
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
        let job = self.environment.begin_frame(Times::both(dt));
        run(&mut self.workers, &mut self.roster, job, Some(&control));
        Ok(())
    }

    /// Advances one stage alone, with every avatar at full detail.
    ///
    /// # Errors
    /// If `dt` is negative or not finite.
    pub fn run_stage(&mut self, stage: Stage, dt: f32) -> Result<(), Error> {
        Error::check_dt(dt)?;
        let times = match stage {
            Stage::Pose => Times { pose: dt, springs: 0.0 },
            Stage::Springs => Times { pose: 0.0, springs: dt },
        };
        let job = Job { times, environment: &self.environment, detail: None };
        run(&mut self.workers, &mut self.roster, job, None);
        Ok(())
    }

    /// Lets avatars lose detail by their importance, if they do not yet, and gives the controls of that.
    ///
    /// It takes a second palette for each avatar.
    pub fn enable_detail(&mut self) -> &mut Detail {
        self.environment.detail.get_or_insert_with(|| {
            set_has_detail(&mut self.roster, true);
            Detail::new(Thresholds::VRM)
        })
    }

    /// Simulates every avatar in full again, as at first, and forgets the settings of detail.
    pub fn disable_detail(&mut self) {
        if self.environment.detail.take().is_some() {
            set_has_detail(&mut self.roster, false);
        }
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

    /// The outputs, one batch per model.
    pub fn batches(&self) -> impl Iterator<Item = Batch<'_>> {
        self.roster.groups().map(|group| Batch::new(group, self.simd()))
    }

    /// Takes what has happened since the last call. Repeats of one event count once.
    pub fn drain_events(&mut self) -> impl Iterator<Item = Event> {
        self.roster.arenas_mut().flat_map(|(arena, ids)| {
            let rows = arena.news.all_mut().iter_mut().zip(ids);
            rows.filter(|(news, _)| !news.is_empty())
                .flat_map(|(news, &avatar)| std::iter::from_fn(move || news.pop(avatar)))
        })
    }

    /// Sets a pull on every spring joint, in world space. It adds to gravity, and has its unit.
    ///
    /// # Errors
    /// If it is not finite.
    pub fn set_wind(&mut self, wind: [f32; 3]) -> Result<(), Error> {
        Error::check_finite("wind", &wind)?;
        self.environment.wind = Vec3::from(wind);
        Ok(())
    }

    /// Sets shapes in world space, such as a floor, that every spring joint avoids after its own.
    ///
    /// # Errors
    /// If one is not finite, or a normal is 0.
    pub fn set_colliders(&mut self, colliders: &[Collider]) -> Result<(), Error> {
        colliders.iter().try_for_each(Collider::check)?;
        self.environment.colliders.clear();
        self.environment
            .colliders
            .extend(colliders.iter().map(|&collider| super::rig::Obstacle::from(collider)));
        Ok(())
    }

    /// Starts or stops timing each kernel. That reads the clock about ten times per avatar and frame.
    /// In a browser, where the standard library has no clock, it does nothing.
    pub fn set_profiling(&mut self, on: bool) {
        self.environment.is_profiling =
            on && !cfg!(all(target_family = "wasm", target_os = "unknown"));
    }

    /// Takes the time that the kernels have used since the last call, summed over all threads.
    pub fn take_profile(&mut self) -> Profile {
        self.workers.all().fold(Profile::default(), |sum, scratch| sum.plus(&scratch.watch.take()))
    }
}

fn run(
    workers: &mut Workers<Scratch>,
    roster: &mut Roster<Model, Avatars>,
    job: Job<'_>,
    control: Option<&(dyn Fn(&mut AvatarMut<'_>) + Sync)>,
) {
    workers.run(roster, |model, run, scratch| {
        let mut control = control;
        step::advance(model, run, job, control.as_mut().map(|control| control as _), scratch);
    });
}

fn set_has_detail(roster: &mut Roster<Model, Avatars>, has_detail: bool) {
    for group in roster.groups_mut() {
        group.arena.set_has_detail(group.model.rig(), has_detail);
    }
}

impl std::fmt::Debug for Crowd {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Crowd").field("len", &self.len()).finish_non_exhaustive()
    }
}

impl Workload for Model {
    fn nanoseconds_each(&self) -> usize {
        let rig = self.rig();
        400 + 6 * rig.skeleton.links.len()
            + 120 * rig.springs.rows.len()
            + 3 * rig.springs.tests.len()
    }
}
