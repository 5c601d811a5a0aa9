//! Plays a script's options and events on a Live2D avatar.

mod sections;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use throng_core::{
    Audio, AvatarId, SimdLevel,
    live2d::{
        AvatarMut, Crowd, EventKind, LoadOptions, Model, PartId, Placement, Play, Priority, Stage,
        Tint,
    },
};

use super::{AnyCrowd, Event, Performer, SPEECH_GAIN, Script, trace::Section};
use crate::output;

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Options {
    physics: bool,
    pose: bool,
    breath: bool,
    blink: bool,
    strict: bool,
    unlisted: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            physics: true,
            pose: true,
            breath: false,
            blink: false,
            strict: false,
            unlisted: false,
        }
    }
}

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "snake_case", deny_unknown_fields)]
enum Action {
    SetParameter { id: String, value: f32 },
    SetPartOpacity { id: String, value: f32 },
    SetPartColor { id: String, multiply: Option<[f32; 3]>, screen: Option<[f32; 3]> },
    Play { group: String, index: Option<usize>, priority: Option<u8>, r#loop: Option<bool> },
    Stop {},
    SetExpression { name: Option<String> },
    LookAt { x: f32, y: f32 },
    LipSync { file: PathBuf, gain: Option<f32> },
}

struct ScriptedAvatar {
    crowd: Crowd,
    avatar: AvatarId,
    log: Vec<String>,
}

pub(super) fn performer(
    script: &Script,
    model: &Path,
    size: usize,
    simd: SimdLevel,
) -> Result<Box<dyn Performer>> {
    let options: Options = script.options()?;
    let mut load = LoadOptions::default();
    (load.pose, load.strict, load.load_unlisted) = (options.pose, options.strict, options.unlisted);
    load.root = script.root.clone();
    let model = Model::open_with(model, &load)?;
    output::warn(model.warnings());

    let mut crowd = Crowd::with_simd(simd);
    let ids = (0..size).map(|_| crowd.spawn(&model, Placement::IDENTITY));
    let mut others = ids.collect::<Result<Vec<_>, _>>()?;
    let avatar = others.remove(size / 2);
    for (seed, other) in (1..).zip(others) {
        improvise(&mut crowd.avatar_mut(other)?, seed)?;
    }
    let mut scripted = crowd.avatar_mut(avatar)?;
    scripted.set_stage_enabled(Stage::Physics, options.physics);
    scripted.set_stage_enabled(Stage::Breath, options.breath);
    scripted.set_stage_enabled(Stage::Blink, options.blink);
    Ok(Box::new(ScriptedAvatar { crowd, avatar, log: Vec::new() }))
}

/// Hides an avatar that only fills the crowd, and has it do something of its own.
fn improvise(avatar: &mut AvatarMut, seed: u64) -> Result<()> {
    avatar.set_visible(false);
    avatar.set_seed(seed);
    avatar.set_gaze((seed as f32).sin_cos().into())?;
    // A model need have neither motions nor expressions.
    avatar.play_random(None, Play::looped()).ok();
    avatar.set_random_expression().ok();
    Ok(avatar.update(0.1 * seed as f32)?)
}

impl Performer for ScriptedAvatar {
    fn apply(&mut self, event: &Event, script: &Script) -> Result<()> {
        let mut avatar = self.crowd.avatar_mut(self.avatar)?;
        let model = avatar.model();
        match event.action()? {
            Action::SetParameter { id, value } => match model.parameter(&id) {
                Some(parameter) => avatar.set_parameter(parameter, value)?,
                // Cubism takes any name, so that one script can serve models that differ.
                None => {
                    output::note(format_args!("warning: {}: no parameter {id:?}", script.name()))
                }
            },
            Action::SetPartOpacity { id, value } => {
                avatar.set_part_opacity(part(model, &id)?, value)?
            }
            Action::SetPartColor { id, multiply, screen } => {
                let part = part(model, &id)?;
                for (tint, color) in [(Tint::Multiply, multiply), (Tint::Screen, screen)] {
                    color.map_or(Ok(()), |_| avatar.set_part_color(part, tint, color))?;
                }
            }
            Action::Play { group, index, priority: level, r#loop } => {
                let index = index.unwrap_or(0);
                let motion = model.motion(&group, index);
                let motion =
                    motion.with_context(|| format!("the model has no motion {group}/{index}"))?;
                let play = if r#loop == Some(true) { Play::looped() } else { Play::once() };
                avatar.play(motion, play.with_priority(priority(level)?))?;
            }
            Action::Stop {} => avatar.stop(),
            Action::SetExpression { name: None } => avatar.reset_expressions(),
            Action::SetExpression { name: Some(name) } => {
                let expression = model.expression(&name);
                avatar.set_expression(
                    expression.with_context(|| format!("the model has no expression {name:?}"))?,
                )?;
            }
            Action::LookAt { x, y } => avatar.set_gaze([x, y])?,
            Action::LipSync { file, gain } => {
                avatar.speak(&Audio::open(script.resolve(&file)?)?, gain.unwrap_or(SPEECH_GAIN))?;
            }
        }
        Ok(())
    }

    fn advance(&mut self, frame: u32, dt: f32) -> Result<()> {
        self.crowd.update(dt)?;
        for event in self.crowd.drain_events().filter(|event| event.avatar == self.avatar) {
            let (group, index) = event.motion.listing().unwrap_or_default();
            self.log.push(match event.kind {
                EventKind::Started => format!("{frame} start {group}/{index}"),
                EventKind::Finished | EventKind::Looped => {
                    format!("{frame} finish {group}/{index}")
                }
                EventKind::User(text) => format!("{frame} event {text}"),
                _ => continue,
            });
        }
        Ok(())
    }

    fn section(&self, name: &str, script: &Script) -> Result<Section> {
        sections::record(name, self.crowd.avatar(self.avatar)?, &self.log, &script.record.points)
    }

    fn default_section(&self) -> &'static str {
        "parameters"
    }

    fn crowd(&self) -> AnyCrowd<'_> {
        AnyCrowd::Live2d(&self.crowd)
    }
}

fn part(model: &Model, name: &str) -> Result<PartId> {
    model.part(name).with_context(|| format!("the model has no part {name:?}"))
}

fn priority(level: Option<u8>) -> Result<Priority> {
    Ok(match level {
        Some(1) => Priority::Idle,
        Some(2) => Priority::Normal,
        Some(3) | None => Priority::Force,
        Some(other) => bail!("priority is {other}, but must be 1, 2 or 3"),
    })
}
