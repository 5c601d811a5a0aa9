//! The VRM crowds, with the inputs that three-vrm is timed on.

use std::f64::consts::TAU;

use anyhow::{Result, ensure};
use glam::Quat;
use throng_core::{
    AvatarId, Detail, Error,
    vrm::{AvatarMut, Clip, Crowd, ExpressionId, Gaze, LoadOptions, Model, Placement, Play},
};

use super::workload::{Checksum, DT, Mode, Setup, Workload};
use crate::{
    input::{ModelName, open_clip, sample_clip},
    output,
    script::AnyCrowd,
};

/// The seconds between one avatar's clock and the next one's.
const STAGGER: f64 = 0.137;
const ROW_LENGTH: usize = 32;
const SPACING: f32 = 3.0;
const GAZE_TARGET: [f32; 3] = [0.0, 1.5, 10.0];

struct Walkers {
    setup: Setup,
    models: Vec<Model>,
    clip: Clip,
    crowd: Crowd,
    walkers: Vec<Walker>,
    frames: u32,
}

struct Walker {
    id: AvatarId,
    /// Of its circle: x and z.
    center: [f32; 2],
    /// `blink` and `aa`.
    face: [Option<ExpressionId>; 2],
}

pub(super) fn workload(setup: Setup) -> Result<Box<dyn Workload>> {
    ensure!(setup.mode != Mode::Core, "--mode core is for Live2D models");
    let models =
        setup.models.iter().map(|name| load(name, setup.mode)).collect::<Result<Vec<_>>>()?;
    let clip = match &setup.animation {
        Some(path) => open_clip(path, &setup.root)?,
        None => sample_clip("the sample walk", throng_samples::vrm::walk)?,
    };
    models.iter().map(Model::warnings).chain([clip.warnings()]).for_each(output::warn);
    Ok(Box::new(Walkers {
        crowd: Crowd::with_simd(setup.simd),
        setup,
        models,
        clip,
        walkers: Vec::new(),
        frames: 0,
    }))
}

fn load(name: &ModelName, mode: Mode) -> Result<Model> {
    let mut options = LoadOptions::default();
    // The peer turns a 0.x model round only to draw it.
    options.keep_file_axes = mode != Mode::Draw;
    name.load_vrm(options)
}

impl Walkers {
    /// Whether they walk in place on a square grid, one metre apart, and not in circles.
    fn is_on_grid(&self) -> bool {
        self.setup.mode == Mode::Draw && self.setup.field.is_none()
    }

    fn spawn(&mut self, number: usize, model: &Model) -> Result<Walker> {
        let face = ["blink", "aa"].map(|name| model.expression(name));
        let center = match self.setup.field {
            Some(field) => field.place(number),
            None => [number % ROW_LENGTH, number / ROW_LENGTH].map(|index| SPACING * index as f32),
        };
        let id = if self.is_on_grid() {
            self.spawn_on_grid(number, model)?
        } else {
            self.spawn_to_circle(number, model)?
        };
        Ok(Walker { id, center, face })
    }

    fn spawn_on_grid(&mut self, number: usize, model: &Model) -> Result<AvatarId> {
        let columns = (self.setup.instances as f64).sqrt().ceil() as usize;
        let [x, z] = [number % columns, number / columns]
            .map(|index| index as f32 - (columns - 1) as f32 / 2.0);
        let phase = number as f32 / self.setup.instances as f32;
        let id = self.crowd.spawn(model, Placement::at([x, 0.0, z]))?;
        let mut avatar = self.crowd.avatar_mut(id)?;
        avatar.play(&self.clip, Play::looped().starting_at(self.clip.duration() * phase))?;
        avatar.reset_springs();
        Ok(id)
    }

    fn spawn_to_circle(&mut self, number: usize, model: &Model) -> Result<AvatarId> {
        let id = self.crowd.spawn(model, Placement::IDENTITY)?;
        let mut avatar = self.crowd.avatar_mut(id)?;
        avatar.set_user_data(number as u64);
        avatar.set_gaze(Gaze::Target(GAZE_TARGET))?;
        avatar.play(&self.clip, Play::looped().starting_at((STAGGER * number as f64) as f32))?;
        Ok(id)
    }
}

/// Walks an avatar round its own circle, blinking and talking.
fn circle(avatar: &mut AvatarMut<'_>, elapsed: f64, walkers: &[Walker]) -> Result<(), Error> {
    let number = avatar.user_data() as usize;
    let Walker { center: [x, z], face, .. } = walkers[number];
    // All inputs repeat after a turn, and within one `f32` is precise enough.
    let turns = (STAGGER * number as f64 + elapsed) / TAU;
    let time = ((turns - (turns as u64) as f64) * TAU) as f32;
    let (sin, cos) = time.sin_cos();
    avatar.set_placement(Placement {
        rotation: Quat::from_rotation_y(time).into(),
        ..Placement::at([x - cos, 0.0, z + sin])
    })?;
    for (expression, rate) in face.into_iter().zip([3.0, 7.0]) {
        if let Some(expression) = expression {
            avatar.set_expression(expression, 0.5 + 0.5 * (rate * time).sin())?;
        }
    }
    Ok(())
}

impl Workload for Walkers {
    fn populate(&mut self) -> Result<()> {
        for number in 0..self.setup.instances {
            let turn = number % self.models.len();
            let model = if self.setup.is_distinct {
                load(&self.setup.models[turn], self.setup.mode)?
            } else {
                self.models[turn].clone()
            };
            let walker = self.spawn(number, &model)?;
            self.walkers.push(walker);
        }
        Ok(())
    }

    fn frame(&mut self) -> Result<()> {
        if self.is_on_grid() {
            return Ok(self.crowd.update(DT)?);
        }
        self.frames += 1;
        let (elapsed, walkers) = (f64::from(self.frames) * f64::from(DT), &self.walkers);
        Ok(self.crowd.update_with(DT, |avatar| {
            circle(avatar, elapsed, walkers).expect("the inputs are finite, and the ids its own")
        })?)
    }

    fn replace(&mut self, number: usize) -> Result<()> {
        let number = number % self.walkers.len();
        let model = self.crowd.avatar(self.walkers[number].id)?.model().clone();
        self.crowd.despawn(self.walkers[number].id)?;
        self.walkers[number] = self.spawn(number, &model)?;
        Ok(())
    }

    fn enable_detail(&mut self) -> &mut Detail {
        self.crowd.enable_detail()
    }

    fn update_intervals(&self) -> Vec<Option<u32>> {
        let avatars = self.walkers.iter().filter_map(|walker| self.crowd.avatar(walker.id).ok());
        avatars.map(|avatar| avatar.update_interval()).collect()
    }

    fn hash_outputs(&self, checksum: &mut Checksum) {
        for batch in self.crowd.batches() {
            checksum.add(batch.palettes());
            checksum.add(batch.morph_weights());
            checksum.add(batch.material_values());
        }
    }

    fn crowd(&self) -> AnyCrowd<'_> {
        AnyCrowd::Vrm(&self.crowd)
    }
}
