//! A model of either family, with its size and all that it can play.

use std::{ops::Range, path::Path};

use anyhow::{Result, ensure};
use glam::{Vec2, Vec3};
use throng_core::{Family, ModelId, Root, live2d, vrm};

use super::{
    style::{CLIPS, GREETING, HEIGHT, HUMANOID_WIDTH, MOST_WIDTH},
    variety::Trait,
};
use crate::{
    input::{ModelName, listed_motions, open_clip, sample_clip, short_name},
    output,
};

/// The start of the names of expressions that give a sample its colours.
const LOOK_PREFIX: &str = "look.";
const SCALES: Range<f32> = 1e-6..1e6;
/// The gaze drives these.
const GAZE_EXPRESSIONS: [&str; 4] = ["lookLeft", "lookRight", "lookUp", "lookDown"];

#[derive(Clone)]
pub(crate) enum Model {
    Vrm(vrm::Model),
    Live2d(live2d::Model),
}

impl Model {
    pub(crate) fn id(&self) -> ModelId {
        match self {
            Self::Vrm(model) => model.id(),
            Self::Live2d(model) => model.id(),
        }
    }

    pub(crate) fn family(&self) -> Family {
        match self {
            Self::Vrm(_) => Family::Vrm,
            Self::Live2d(_) => Family::Live2d,
        }
    }
}

#[derive(Clone)]
pub(crate) struct Animation {
    pub(crate) name: String,
    pub(super) keys: Keys,
}

#[derive(Clone)]
pub(super) enum Keys {
    Clip(vrm::Clip),
    /// It fits only the model that it was loaded for.
    Motion(live2d::Motion, ModelId),
}

impl Animation {
    /// Opens a clip once, or a motion for each of the Live2D models.
    pub(crate) fn open(
        path: &Path,
        family: Family,
        models: &[Model],
        root: &Root,
    ) -> Result<Vec<Self>> {
        let (mut all, name) = (Vec::new(), short_name(path));
        if family == Family::Vrm {
            let clip = open_clip(path, root)?;
            output::warn(clip.warnings());
            return Ok(vec![Self { name, keys: Keys::Clip(clip) }]);
        }
        for model in models {
            if let Model::Live2d(model) = model {
                let motion = model.open_motion(path)?;
                output::warn(motion.warnings());
                all.push(Self { name: name.clone(), keys: Keys::Motion(motion, model.id()) });
            }
        }
        ensure!(!all.is_empty(), "{}: there is no Live2D model to play it", path.display());
        Ok(all)
    }

    pub(super) fn duration(&self) -> f32 {
        match &self.keys {
            Keys::Clip(clip) => clip.duration(),
            Keys::Motion(motion, _) => motion.duration(),
        }
    }
}

#[derive(Clone)]
pub(crate) struct Actor {
    pub(crate) name: ModelName,
    pub(crate) model: Model,
    pub(super) animations: Vec<Animation>,
    /// Those that its avatars share at first.
    usual: Range<usize>,
    pub(super) expressions: Vec<String>,
    pub(super) figure: Figure,
}

/// How a model is brought to the scene's size.
#[derive(Clone, Copy)]
pub(super) struct Figure {
    /// The point of the model that goes on its spot.
    pub(super) foot: Vec3,
    pub(super) scale: f32,
    /// Its width and height in the scene.
    pub(super) size: Vec2,
}

impl Figure {
    fn around(min: Vec3, max: Vec3, is_humanoid: bool) -> Self {
        let extent = max - min;
        let size = Vec2::new(extent.x.max(extent.z), extent.y);
        let most = Vec2::new(if is_humanoid { 2.0 * HEIGHT } else { MOST_WIDTH }, HEIGHT);
        let scale = (most / size).min_element();
        // Beyond these, a placement may overflow, and an avatar be refused its spot.
        if !(SCALES.contains(&scale) && (scale * min).abs().cmplt(Vec3::splat(SCALES.end)).all()) {
            return Self { foot: Vec3::ZERO, scale: 1.0, size: Vec2::new(MOST_WIDTH, HEIGHT) };
        }
        let width = if is_humanoid { HUMANOID_WIDTH } else { MOST_WIDTH };
        let size = (scale * size).min(Vec2::new(width, HEIGHT));
        Self { foot: min.midpoint(max).with_y(min.y), scale, size }
    }
}

impl Actor {
    /// Loads the model, and prints its warnings.
    pub(crate) fn load(name: ModelName) -> Result<Self> {
        match name.family()? {
            Family::Vrm => Self::of_vrm(name.load_vrm(Default::default())?, name),
            Family::Live2d => Self::of_live2d(name.load_live2d(Default::default())?, name),
        }
    }

    fn of_vrm(model: vrm::Model, name: ModelName) -> Result<Self> {
        output::warn(model.warnings());
        let mut crowd = vrm::Crowd::new();
        let id = crowd.spawn(&model, vrm::Placement::IDENTITY)?;
        let (avatar, hips) = (crowd.avatar(id)?, model.bone_node(vrm::Bone::Hips));
        let bounds = avatar.bounds();
        let mut figure = Figure::around(bounds.min.into(), bounds.max.into(), hips.is_some());

        let mut animations = Vec::new();
        if let Some(hips) = hips {
            // A tail or a staff would pull the middle of the box away from the feet.
            let [x, _, z] = avatar.world_matrix(hips)?.map(|row| row[3]);
            figure.foot = Vec3::new(x, figure.foot.y, z);
            for (name, write) in CLIPS {
                let keys = Keys::Clip(sample_clip(name, write)?);
                animations.push(Animation { name: name.into(), keys });
            }
        }
        let usual = 0..if hips.is_some() { CLIPS.len() } else { model.clips().len() };
        animations.extend(model.clips().iter().enumerate().map(|(index, clip)| Animation {
            name: if clip.name().is_empty() { format!("clip {index}") } else { clip.name().into() },
            keys: Keys::Clip(clip.clone()),
        }));
        let names = model.expressions().map(|(_, name)| name);
        let is_taken =
            |name: &str| name.starts_with(LOOK_PREFIX) || GAZE_EXPRESSIONS.contains(&name);
        let expressions = names.filter(|name| !is_taken(name)).map(Into::into).collect();
        Ok(Self { name, model: Model::Vrm(model), animations, usual, expressions, figure })
    }

    fn of_live2d(model: live2d::Model, name: ModelName) -> Result<Self> {
        output::warn(model.warnings());
        let mut crowd = live2d::Crowd::new();
        let id = crowd.spawn(&model, live2d::Placement::IDENTITY)?;
        // A canvas often has wide margins, and meshes often wait outside it.
        let (drawn, canvas) = (crowd.avatar(id)?.instance().bounds, model.canvas().bounds);
        let [low, high] = [drawn.min, drawn.max].map(Vec2::from);
        let (min, max) = (low.max(canvas.min.into()), high.min(canvas.max.into()));
        let (min, max) = if min.cmplt(max).all() { (min, max) } else { (low, high) };
        let figure = Figure::around(min.extend(0.0), max.extend(0.0), false);

        let animation = |motion: &live2d::Motion| Animation {
            name: match motion.listing() {
                Some((group, index)) if !group.is_empty() => format!("{group} {index}"),
                _ => short_name(motion.name().as_ref()),
            },
            keys: Keys::Motion(motion.clone(), model.id()),
        };
        let animations: Vec<_> = listed_motions(&model).map(animation).collect();
        let expressions = model.expressions().iter().map(|each| each.name().into()).collect();
        let usual = 0..animations.len();
        Ok(Self { name, model: Model::Live2d(model), animations, usual, expressions, figure })
    }

    /// If the animation fits, makes it the one that all its avatars play.
    pub(super) fn learn(&mut self, animation: &Animation) -> bool {
        let fits = match (&animation.keys, &self.model) {
            (Keys::Clip(_), Model::Vrm(_)) => true,
            (Keys::Motion(_, owner), model) => *owner == model.id(),
            (Keys::Clip(_), Model::Live2d(_)) => false,
        };
        if fits {
            self.animations.push(animation.clone());
            self.usual = self.animations.len() - 1..self.animations.len();
        }
        fits
    }

    /// The index of what its avatar of that number plays at first.
    pub(super) fn usual_animation(&self, turn: usize) -> usize {
        self.usual.start + Trait::Animation.choice(turn, self.usual.len())
    }

    pub(super) fn expression(&self, name: &str) -> Option<usize> {
        self.expressions.iter().position(|own| own.eq_ignore_ascii_case(name))
    }

    /// Its answer to a click on a part. Live2D models list theirs in groups such as `TapBody`.
    pub(super) fn greeting(&self, part: &str) -> Option<&Animation> {
        let with = |words: &[&str]| {
            self.animations.iter().find(|animation| {
                let name = animation.name.to_lowercase();
                words.iter().all(|word| name.contains(word))
            })
        };
        let found = [&[part.to_lowercase().as_str(), "tap"][..], &[GREETING.0], &["tap"]].map(with);
        found.into_iter().flatten().next().or(self.animations.last())
    }
}
