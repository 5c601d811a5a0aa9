//! The options and events of a VRM script, as they are written.

use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::Deserialize;
use throng_core::vrm::{Bone, BoneMask, Collider, Limb, Play, Reach, SpringSettings, Transform};

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Options {
    pub(super) springs: bool,
    pub(super) humanoid: bool,
    pub(super) fixed_step: Option<f32>,
    pub(super) follow_scale: bool,
    pub(super) blink: bool,
    pub(super) seed: u64,
    pub(super) keep_file_axes: bool,
    pub(super) strict: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            springs: true,
            humanoid: true,
            fixed_step: None,
            follow_scale: false,
            blink: false,
            seed: 0,
            keep_file_axes: true,
            strict: false,
        }
    }
}

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Action {
    SetRoot(Parts),
    Teleport(Parts),
    SetBone {
        bone: String,
        rotation: Option<[f32; 4]>,
        translation: Option<[f32; 3]>,
    },
    SetNode {
        node: usize,
        translation: Option<[f32; 3]>,
        rotation: Option<[f32; 4]>,
        scale: Option<[f32; 3]>,
    },
    Reach(ReachAction),
    SetExpression {
        name: String,
        weight: f32,
    },
    SetMorph {
        name: String,
        weight: f32,
    },
    LookAt {
        target: [f32; 3],
    },
    SetGaze {
        yaw: f32,
        pitch: f32,
    },
    LipSync {
        file: PathBuf,
        gain: Option<f32>,
    },
    Play(PlayAction),
    Stop {
        layer: Option<u8>,
        fade: Option<f32>,
    },
    SetPlayback {
        layer: Option<u8>,
        time: Option<f32>,
        speed: Option<f32>,
        weight: Option<f32>,
    },
    ResetSprings {},
    SetSpring(SpringAction),
    SetWind {
        wind: [f32; 3],
    },
    SetColliders {
        colliders: Vec<Shape>,
    },
}

/// The parts of a transform that change.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Parts {
    translation: Option<[f32; 3]>,
    rotation: Option<[f32; 4]>,
    scale: Option<[f32; 3]>,
}

impl Parts {
    pub(super) fn over(&self, old: Transform) -> Transform {
        Transform {
            translation: self.translation.unwrap_or(old.translation),
            rotation: self.rotation.unwrap_or(old.rotation),
            scale: self.scale.unwrap_or(old.scale),
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct PlayAction {
    /// Without one, the clip is one of the model's own.
    pub(super) animation: Option<PathBuf>,
    pub(super) clip: Option<ClipName>,
    #[serde(default, rename = "loop")]
    looping: bool,
    speed: Option<f32>,
    start: Option<f32>,
    weight: Option<f32>,
    fade: Option<f32>,
    layer: Option<u8>,
    mask: Option<Vec<String>>,
    #[serde(default)]
    additive: bool,
    #[serde(default)]
    root_motion: bool,
    grounded: Option<bool>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a clip's name or index")]
pub(super) enum ClipName {
    Index(usize),
    Name(String),
}

impl PlayAction {
    /// A plain `play` replaces all that plays.
    pub(super) fn stops_all(&self) -> bool {
        self.layer.is_none() && self.fade.is_none()
    }

    pub(super) fn options(&self) -> Result<Play> {
        let mut play = if self.looping { Play::looped() } else { Play::once() };
        play.speed = self.speed.unwrap_or(play.speed);
        play.start = self.start.unwrap_or(play.start);
        play.weight = self.weight.unwrap_or(play.weight);
        play.fade = self.fade.unwrap_or(play.fade);
        play.layer = self.layer.unwrap_or(play.layer);
        (play.additive, play.root_motion, play.grounded) =
            (self.additive, self.root_motion, self.grounded);
        if let Some(names) = &self.mask {
            play.mask = names.iter().try_fold(BoneMask::NONE, |mask, name| -> Result<_> {
                Ok(mask
                    | if name == "face" { BoneMask::FACE } else { BoneMask::subtree(bone(name)?) })
            })?;
        }
        Ok(play)
    }
}

pub(super) fn bone(name: &str) -> Result<Bone> {
    Bone::from_name(name).with_context(|| format!("{name:?} is no bone"))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ReachAction {
    #[serde(with = "LimbName")]
    pub(super) limb: Limb,
    target: Option<[f32; 3]>,
    rotation: Option<[f32; 4]>,
    pole: Option<[f32; 3]>,
    weight: Option<f32>,
}

#[derive(Deserialize)]
#[serde(remote = "Limb", rename_all = "camelCase")]
enum LimbName {
    LeftArm,
    RightArm,
    LeftLeg,
    RightLeg,
}

impl ReachAction {
    pub(super) fn reach(&self) -> Option<Reach> {
        let mut reach = Reach::to(self.target?);
        (reach.rotation, reach.pole, reach.weight) =
            (self.rotation, self.pole, self.weight.unwrap_or(reach.weight));
        Some(reach)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SpringAction {
    /// Without one, every joint changes.
    pub(super) node: Option<usize>,
    stiffness: Option<f32>,
    drag: Option<f32>,
    gravity_power: Option<f32>,
    gravity_direction: Option<[f32; 3]>,
    hit_radius: Option<f32>,
}

impl SpringAction {
    pub(super) fn change(&self, settings: &mut SpringSettings) {
        settings.stiffness = self.stiffness.unwrap_or(settings.stiffness);
        settings.drag = self.drag.unwrap_or(settings.drag);
        settings.gravity_power = self.gravity_power.unwrap_or(settings.gravity_power);
        settings.gravity_direction = self.gravity_direction.unwrap_or(settings.gravity_direction);
        settings.hit_radius = self.hit_radius.unwrap_or(settings.hit_radius);
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(tag = "shape", rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Shape {
    Sphere { center: [f32; 3], radius: f32, inside: Option<bool> },
    Capsule { ends: [[f32; 3]; 2], radius: f32, inside: Option<bool> },
    Plane { point: [f32; 3], normal: [f32; 3] },
}

impl From<Shape> for Collider {
    fn from(shape: Shape) -> Self {
        match shape {
            Shape::Sphere { center, radius, inside } => {
                Self::Sphere { center, radius, inside: inside == Some(true) }
            }
            Shape::Capsule { ends, radius, inside } => {
                Self::Capsule { ends, radius, inside: inside == Some(true) }
            }
            Shape::Plane { point, normal } => Self::Plane { point, normal },
        }
    }
}
