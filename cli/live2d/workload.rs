//! The Live2D crowds of `bench` and `demo`.
//!
//! Each avatar repeats its model's first idle motion at an offset of its own, with blink, breath,
//! physics and pose on.

use std::path::Path;

use anyhow::Result;
use throng_core::{
    AvatarId, Detail,
    live2d::{Bounds, Crowd, LoadOptions, Model, Motion, Placement, Play},
};

use crate::{
    family::{AnyCrowd, ModelName},
    field::Field,
    output,
    workload::{Casting, Checksum, DT, Mode, Setup, Workload, scatter},
};

/// From one avatar's place in the motion to the next one's.
const STAGGER_FRAMES: usize = 37;
const LONGEST_OFFSET_FRAMES: usize = 240;
const RECORDED_FRAMES: usize = 1200;
/// The width and the height, in metres, of the box that a canvas fits into on the field.
const CARD: [f32; 2] = [2.0, 1.7];

/// A model with what its avatars play.
#[derive(Clone)]
struct Actor {
    model: Model,
    motion: Option<Motion>,
}

struct Live2dWorkload {
    setup: Setup,
    /// One for each of the setup's models.
    actors: Vec<Actor>,
    /// In core mode, each actor's parameters in each recorded frame.
    recordings: Vec<Vec<Vec<f32>>>,
    crowd: Crowd,
    avatars: Vec<AvatarId>,
    frame: usize,
}

pub(crate) fn workload(setup: Setup) -> Result<Box<dyn Workload>> {
    let actors = setup.models.iter().map(|name| Actor::load(name, setup.animation.as_deref()));
    let actors = actors.collect::<Result<Vec<_>>>()?;
    for actor in &actors {
        output::warn(actor.model.warnings());
        actor.motion.iter().for_each(|motion| output::warn(motion.warnings()));
    }
    let recorded = actors.iter().filter(|_| setup.mode == Mode::Core);
    let recordings =
        recorded.map(|actor| actor.record(Crowd::with_simd(setup.simd))).collect::<Result<_>>()?;
    let crowd = Crowd::with_simd(setup.simd);
    Ok(Box::new(Live2dWorkload { setup, actors, recordings, crowd, avatars: Vec::new(), frame: 0 }))
}

impl Actor {
    fn load(name: &ModelName, animation: Option<&Path>) -> Result<Self> {
        let model = name.load_live2d(LoadOptions::default())?;
        let motion = match animation {
            Some(path) => Some(model.open_motion(path)?),
            None => idle_motion(&model),
        };
        Ok(Self { model, motion })
    }

    fn spawn(&self, crowd: &mut Crowd, number: usize, placement: Placement) -> Result<AvatarId> {
        let id = crowd.spawn(&self.model, placement)?;
        let mut avatar = crowd.avatar_mut(id)?;
        avatar.set_seed(number as u64);
        if let Some(motion) = &self.motion {
            avatar.play(motion, Play::looped())?;
        }
        Ok(id)
    }

    /// The same, and takes it to its own place in the motion.
    fn spawn_under_way(
        &self,
        crowd: &mut Crowd,
        number: usize,
        placement: Placement,
    ) -> Result<AvatarId> {
        let id = self.spawn(crowd, number, placement)?;
        let mut avatar = crowd.avatar_mut(id)?;
        avatar.update(DT)?;
        avatar.update((number * STAGGER_FRAMES % LONGEST_OFFSET_FRAMES) as f32 * DT)?;
        Ok(id)
    }

    fn record(&self, mut crowd: Crowd) -> Result<Vec<Vec<f32>>> {
        let id = self.spawn_under_way(&mut crowd, 0, Placement::IDENTITY)?;
        let frames = (0..RECORDED_FRAMES).map(|_| {
            crowd.animate(DT)?;
            Ok(crowd.avatar(id)?.parameters().to_vec())
        });
        frames.collect()
    }
}

/// The first of the group called idle, or else of any group.
fn idle_motion(model: &Model) -> Option<Motion> {
    let groups = model.motion_groups().iter();
    let idle = groups.clone().filter(|group| group.name.eq_ignore_ascii_case("idle"));
    idle.chain(groups).flat_map(|group| group.motions.iter().flatten()).next().cloned()
}

/// The motion that lies `share` of the way through all of a model's.
fn any_motion(model: &Model, share: f32) -> Option<Motion> {
    let mut motions = model.motion_groups().iter().flat_map(|group| group.motions.iter().flatten());
    let index = (motions.clone().count() as f32 * share) as usize;
    motions.nth(index).cloned()
}

/// One of `count` cells that fill the screen row by row from its bottom left, in pixels.
fn cell(number: usize, count: usize, screen: [u32; 2]) -> Bounds {
    let [width, height] = screen.map(|side| side as f32);
    let columns = (count as f32 * width / height).sqrt().ceil() as usize;
    let size = [width / columns as f32, height / count.div_ceil(columns) as f32];
    let min = [(number % columns) as f32 * size[0], (number / columns) as f32 * size[1]];
    Bounds { min, max: [min[0] + size[0], min[1] + size[1]] }
}

fn on_field(canvas: Bounds, [x, z]: [f32; 2]) -> Placement {
    let [min, max] =
        [[x - CARD[0] / 2.0, 0.0, z], [x + CARD[0] / 2.0, CARD[1], z]].map(Field::flatten);
    Placement::fitting(canvas, Bounds { min, max }).with_depth(z)
}

impl Workload for Live2dWorkload {
    fn populate(&mut self) -> Result<()> {
        let Setup { models, instances, animation, casting, screen, field, .. } = &self.setup;
        for number in 0..*instances {
            let mut actor = match number % models.len() {
                turn if *casting == Casting::Distinct => {
                    Actor::load(&models[turn], animation.as_deref())?
                }
                turn => self.actors[turn].clone(),
            };
            let canvas = actor.model.canvas().bounds;
            let placement = match field {
                Some(field) => on_field(canvas, field.place(number)),
                None => Placement::fitting(canvas, cell(number, *instances, *screen)),
            };
            if *casting == Casting::Varied && animation.is_none() {
                actor.motion = any_motion(&actor.model, scatter(number));
            }
            let id = actor.spawn_under_way(&mut self.crowd, number, placement)?;
            if *casting == Casting::Varied {
                self.crowd.avatar_mut(id)?.set_gaze([2.0 * scatter(number * number) - 1.0, 0.0])?;
            }
            self.avatars.push(id);
        }
        Ok(())
    }

    fn prepare(&mut self) -> Result<()> {
        let recordings = self.recordings.iter().cycle();
        for (number, (&avatar, recording)) in self.avatars.iter().zip(recordings).enumerate() {
            let values = &recording[(self.frame + number * STAGGER_FRAMES) % RECORDED_FRAMES];
            self.crowd.set_live_parameters(&[avatar], values)?;
        }
        self.frame += 1;
        Ok(())
    }

    fn frame(&mut self) -> Result<()> {
        match self.setup.mode {
            Mode::Core => self.crowd.deform(),
            Mode::Full | Mode::Draw => self.crowd.update(DT)?,
        }
        Ok(())
    }

    fn replace(&mut self, number: usize) -> Result<()> {
        let number = number % self.avatars.len();
        let old = self.crowd.avatar(self.avatars[number])?;
        let (motion, placement) = (old.motion().map(|(motion, _)| motion.clone()), old.placement());
        let actor = Actor { model: old.model().clone(), motion };
        self.crowd.despawn(self.avatars[number])?;
        self.avatars[number] = actor.spawn(&mut self.crowd, number, placement)?;
        Ok(())
    }

    fn enable_detail(&mut self) -> &mut Detail {
        self.crowd.enable_detail()
    }

    fn update_intervals(&self) -> Vec<Option<u32>> {
        let avatars = self.avatars.iter().filter_map(|&id| self.crowd.avatar(id).ok());
        avatars.map(|avatar| avatar.update_interval()).collect()
    }

    fn hash_outputs(&self, checksum: &mut Checksum) {
        for batch in self.crowd.batches() {
            checksum.add(batch.vertices());
            checksum.add(batch.drawables());
            checksum.add(batch.offscreens());
            checksum.add(batch.orders());
        }
    }

    fn crowd(&self) -> AnyCrowd<'_> {
        AnyCrowd::Live2d(&self.crowd)
    }
}
