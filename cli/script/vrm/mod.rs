//! Runs a VRM script on one avatar of a crowd.

mod actions;
mod sections;

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use glam::Quat;
use throng_core::{
    Audio, AvatarId, SimdLevel,
    vrm::{
        self, AvatarMut, Bone, Clip, Collider, Crowd, Document, Gaze, LoadOptions, Model,
        Placement, Play, SpringOptions,
    },
};

use self::actions::{Action, ClipName, Options, PlayAction, SpringAction, bone};
use super::{AnyCrowd, Event, Performer, SPEECH_GAIN, Script, trace::Section};
use crate::output;

struct ScriptedAvatar {
    crowd: Crowd,
    star: AvatarId,
    /// What has happened to the star's clips.
    log: Vec<String>,
    model: Model,
    load_options: LoadOptions,
    extras: Vec<AvatarId>,
}

pub(super) fn performer(
    script: &Script,
    model: &Path,
    size: usize,
    simd: SimdLevel,
) -> Result<Box<dyn Performer>> {
    let options: Options = script.options()?;
    let mut load_options = LoadOptions::default();
    (load_options.keep_file_axes, load_options.strict) = (options.keep_file_axes, options.strict);
    load_options.root = script.root.clone();
    let mut document = Document::open_with(model, &load_options)?;
    for event in &script.events {
        if let Ok(Action::SetNode { node, .. }) = event.action()
            && let Some(node) = document.nodes.get_mut(node)
        {
            node.posable = true;
        }
    }
    let model = Model::from_document(document, &load_options)?;
    output::warn(model.warnings());

    let mut crowd = Crowd::with_simd(simd);
    let mut extras = Vec::new();
    for _ in 0..size {
        let avatar = crowd.spawn(&model, Placement::IDENTITY)?;
        crowd.avatar_mut(avatar)?.set_visible(false);
        extras.push(avatar);
    }
    let star = extras.remove(size / 2);
    set_up(&mut crowd.avatar_mut(star)?, &options)
        .with_context(|| format!("{}: options", script.name()))?;
    Ok(Box::new(ScriptedAvatar { crowd, star, log: Vec::new(), model, load_options, extras }))
}

fn set_up(star: &mut AvatarMut<'_>, options: &Options) -> Result<()> {
    let mut springs = SpringOptions::default();
    (springs.enabled, springs.fixed_step, springs.follow_scale) =
        (options.springs, options.fixed_step, options.follow_scale);
    star.set_spring_options(springs)?;
    star.set_follows_humanoid(options.humanoid);
    star.set_seed(options.seed);
    star.set_auto_blink(options.blink);
    star.set_visible(true);
    Ok(())
}

impl Performer for ScriptedAvatar {
    fn apply(&mut self, event: &Event, script: &Script) -> Result<()> {
        let (model, mut avatar) = (&self.model, self.crowd.avatar_mut(self.star)?);
        match event.action()? {
            Action::SetRoot(parts) => avatar.set_placement(parts.over(avatar.placement()))?,
            Action::Teleport(parts) => avatar.teleport(parts.over(avatar.placement()))?,
            Action::SetBone { bone: name, rotation, translation } => {
                let bone = bone(&name)?;
                ensure!(model.bone_node(bone).is_some(), "the model has no bone {name:?}");
                ensure!(
                    translation.is_none() || bone == Bone::Hips,
                    "only the hips take a translation"
                );
                rotation.map(|rotation| avatar.set_bone(bone, rotation)).transpose()?;
                translation.map(|offset| avatar.set_hips_offset(offset)).transpose()?;
            }
            Action::SetNode { node, translation, rotation, scale } => {
                ensure!(node < model.nodes().len(), "the model has no node {node}");
                translation
                    .map(|translation| avatar.set_node_translation(node, translation))
                    .transpose()?;
                rotation.map(|rotation| avatar.set_node_rotation(node, rotation)).transpose()?;
                scale.map(|scale| avatar.set_node_scale(node, scale)).transpose()?;
            }
            Action::Reach(action) => avatar.set_reach(action.limb, action.reach())?,
            Action::SetExpression { name, weight } => {
                let expression = model
                    .expression(&name)
                    .with_context(|| format!("the model has no expression {name:?}"))?;
                avatar.set_expression(expression, weight)?;
            }
            Action::SetMorph { name, weight } => {
                ensure!(
                    model.morphs_named(&name).next().is_some(),
                    "the model has no morph target {name:?}"
                );
                model.morphs_named(&name).try_for_each(|morph| avatar.set_morph(morph, weight))?;
            }
            Action::LookAt { .. } | Action::SetGaze { .. }
                if model.document().look_at.is_none() =>
            {
                bail!("the model has no look-at")
            }
            Action::LookAt { target } => avatar.set_gaze(Gaze::Target(target))?,
            Action::SetGaze { yaw, pitch } => avatar.set_gaze(Gaze::Angles { yaw, pitch })?,
            Action::Stop { layer, fade } => {
                let mut layers =
                    (0..Play::LAYERS).filter(|&other| layer.is_none_or(|layer| layer == other));
                layers.try_for_each(|layer| avatar.stop_layer(layer, fade.unwrap_or(0.0)))?;
            }
            Action::SetPlayback { layer, time, speed, weight } => {
                let layer = layer.unwrap_or(0);
                time.map(|time| avatar.seek(layer, time)).transpose()?;
                speed.map(|speed| avatar.set_speed(layer, speed)).transpose()?;
                weight.map(|weight| avatar.set_weight(layer, weight)).transpose()?;
            }
            Action::LipSync { file, gain } => {
                avatar.speak(&Audio::open(script.resolve(&file)?)?, gain.unwrap_or(SPEECH_GAIN))?
            }
            Action::ResetSprings {} => avatar.reset_springs(),
            Action::Play(play) => self.play(&play, script)?,
            Action::SetSpring(change) => self.set_spring(&change)?,
            Action::SetWind { wind } => self.crowd.set_wind(wind)?,
            Action::SetColliders { colliders } => {
                self.crowd.set_colliders(
                    &colliders.into_iter().map(Collider::from).collect::<Vec<_>>(),
                )?;
            }
        }
        Ok(())
    }

    fn advance(&mut self, frame: u32, dt: f32) -> Result<()> {
        for (number, &extra) in self.extras.iter().enumerate() {
            fidget(&mut self.crowd.avatar_mut(extra)?, number as f32 + 0.1 * frame as f32)?;
        }
        self.crowd.update(dt)?;
        for event in self.crowd.drain_events().filter(|event| event.avatar == self.star) {
            let word = match event.kind {
                vrm::EventKind::Finished => "finish",
                vrm::EventKind::Looped => "lap",
                _ => continue,
            };
            self.log.push(format!("{frame} {word} {}", event.layer));
        }
        Ok(())
    }

    fn section(&self, name: &str, _: &Script) -> Result<Section> {
        sections::read(self, name)
    }

    fn default_section(&self) -> &'static str {
        "nodes"
    }

    fn crowd(&self) -> AnyCrowd<'_> {
        AnyCrowd::Vrm(&self.crowd)
    }
}

impl ScriptedAvatar {
    fn play(&mut self, action: &PlayAction, script: &Script) -> Result<()> {
        let clips = match (&action.animation, &action.clip) {
            (None, _) => self.model.clips().into(),
            (Some(path), None) => vec![Clip::open_with(script.resolve(path)?, &self.load_options)?],
            (Some(path), Some(_)) => Clip::open_all(script.resolve(path)?, &self.load_options)?,
        };
        let clip = match &action.clip {
            None => clips.first(),
            Some(ClipName::Index(index)) => clips.get(*index),
            Some(ClipName::Name(name)) => clips.iter().find(|clip| clip.name() == name),
        };
        let clip = clip.with_context(|| format!("there is no such clip among {clips:?}"))?;
        output::warn(clip.warnings());

        let mut star = self.crowd.avatar_mut(self.star)?;
        if action.stops_all() {
            star.stop();
        }
        star.play(clip, action.options()?)?;
        for (number, &extra) in self.extras.iter().enumerate() {
            self.crowd
                .avatar_mut(extra)?
                .play(clip, Play::looped().starting_at(0.137 * (number + 1) as f32))?;
        }
        Ok(())
    }

    fn set_spring(&mut self, action: &SpringAction) -> Result<()> {
        let all = self.model.spring_joints().iter().map(|joint| joint.node);
        for node in action.node.map_or_else(|| all.collect(), |node| vec![node]) {
            let mut settings = self.crowd.avatar(self.star)?.spring_settings(node)?;
            action.change(&mut settings);
            self.crowd.avatar_mut(self.star)?.set_spring_settings(node, settings)?;
        }
        Ok(())
    }
}

/// Keeps an extra doing something of its own, so that a leak between rows would show.
fn fidget(extra: &mut AvatarMut<'_>, phase: f32) -> Result<()> {
    let (model, (sin, cos)) = (extra.model(), phase.sin_cos());
    extra.set_placement(Placement {
        rotation: Quat::from_rotation_y(phase).into(),
        ..Placement::at([sin, 0.1 * cos, cos])
    })?;
    extra.set_gaze(Gaze::Target([cos, 1.0, sin]))?;
    if model.bone_node(Bone::Spine).is_some() {
        extra.set_bone(Bone::Spine, Quat::from_rotation_z(0.5 * sin).into())?;
    }
    Ok(model
        .expressions()
        .try_for_each(|(expression, _)| extra.set_expression(expression, sin.abs()))?)
}
