//! The scene of both examples: rows of walking avatars. It knows nothing of drawing.

use std::{env, path::PathBuf};

use anyhow::{Context, Result};
use throng_core::vrm::{Clip, Crowd, LoadOptions, Model, Placement, Play};

pub(crate) const SIZE: [u32; 2] = [768, 384];
pub(crate) const FRAMES: usize = 20;
pub(crate) const DT: f32 = 1.0 / 60.0;

pub(crate) const EYE: [f32; 3] = [0.0, 2.0, 4.5];
pub(crate) const LOOK_AT: [f32; 3] = [0.0, 0.8, 0.0];
pub(crate) const FOV_Y_DEGREES: f32 = 30.0;
pub(crate) const DEPTH_RANGE: [f32; 2] = [0.1, 100.0];
pub(crate) const TO_SUN: [f32; 3] = [0.75, 0.5, 0.45];
pub(crate) const SUNLIGHT: [f32; 3] = [0.9; 3];
pub(crate) const AMBIENT: [f32; 3] = [0.1; 3];
/// Linear.
pub(crate) const SKY: [f32; 3] = [0.25, 0.45, 0.7];

/// Where an avatar stands, and how many seconds into the walk it starts.
pub(crate) fn mark(number: usize) -> ([f32; 3], f32) {
    let (column, row) = ((number % 3) as f32, (number / 3) as f32);
    ([1.4 * (column - 1.0), 0.0, -1.2 * row], 0.3 * number as f32)
}

/// Reads `OUT.png [AVATARS] [MODEL.vrm]`, and spawns the crowd.
pub(crate) fn from_arguments() -> Result<(PathBuf, Crowd)> {
    let mut arguments = env::args_os().skip(1);
    let out = arguments.next().context("usage: OUT.png [AVATARS] [MODEL.vrm]")?;
    let count = arguments.next().map_or(Ok(30), |count| count.to_string_lossy().parse());
    let options = LoadOptions::default();
    let model = match arguments.next() {
        Some(path) => Model::open(path)?,
        None => Model::from_bytes("sample.vrm", &throng_samples::vrm::avatar(), &options)?,
    };
    let walk = Clip::from_bytes("walk.vrma", &throng_samples::vrm::walk(), &options)?;

    let mut crowd = Crowd::new();
    for (position, start) in (0..count.context("AVATARS")?).map(mark) {
        let id = crowd.spawn(&model, Placement::at(position))?;
        let mut avatar = crowd.avatar_mut(id)?;
        avatar.play(&walk, Play::looped().starting_at(start))?;
        avatar.reset_springs();
        if let Some(happy) = model.expression("happy").filter(|_| position[0] == 0.0) {
            avatar.set_expression(happy, 1.0)?;
        }
    }
    Ok((out.into(), crowd))
}
