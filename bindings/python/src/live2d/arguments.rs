//! From Python's arguments to the core's.

use pyo3::prelude::*;
use throng_core::live2d::{
    self, DrawableId, LoadOptions, Model, ParameterId, PartId, Placement, Play, Priority, Stage,
    Tint,
};

use super::animation::{Expression, Motion};
use crate::{
    convert::{Key, Keywords, Options, expected, member, quoted, require_record, scale, word},
    error::{Failure, Result},
    load::common_options,
};

impl Key {
    pub(super) fn parameter(&self, model: &Model) -> Result<ParameterId> {
        let by_index =
            |index| model.parameters().get(index).map(|item: &live2d::Parameter| item.id);
        self.resolve("parameter", |name| model.parameter(name), by_index)
    }

    pub(super) fn part(&self, model: &Model) -> Result<PartId> {
        self.resolve("part", |name| model.part(name), |index| Some(model.parts().get(index)?.id))
    }

    pub(super) fn drawable(&self, model: &Model) -> Result<DrawableId> {
        let by_index = |index| model.drawables().get(index).map(|item: &live2d::Drawable| item.id);
        self.resolve("drawable", |name| model.drawable(name), by_index)
    }
}

/// A `Motion`, the name of a group for its first, or a group and an index.
pub(super) enum MotionArg {
    Given(live2d::Motion),
    Listed(String, i64),
}

impl MotionArg {
    pub(super) fn resolve<'a>(&'a self, model: &'a Model) -> Result<&'a live2d::Motion> {
        match self {
            Self::Given(motion) => Ok(motion),
            Self::Listed(group, index) => {
                let found = usize::try_from(*index).ok().and_then(|at| model.motion(group, at));
                let missing = || format!("the model has no motion {index} in {}", quoted(group));
                found.ok_or_else(|| Failure::not_found(missing()))
            }
        }
    }
}

impl FromPyObject<'_, '_> for MotionArg {
    type Error = Failure;

    fn extract(given: Borrowed<'_, '_, PyAny>) -> Result<Self> {
        if let Ok(motion) = given.cast::<Motion>() {
            return Ok(Self::Given(motion.get().0.clone()));
        }
        let listed = given.extract().map(|group| (group, 0)).or_else(|_| given.extract());
        let (group, index) =
            listed.map_err(|_| expected("a Motion, a group, or a group and an index", &given))?;
        Ok(Self::Listed(group, index))
    }
}

/// An `Expression`, or the name or the index of one.
pub(super) enum ExpressionArg {
    Given(live2d::Expression),
    Listed(Key),
}

impl ExpressionArg {
    pub(super) fn resolve<'a>(&'a self, model: &'a Model) -> Result<&'a live2d::Expression> {
        match self {
            Self::Given(expression) => Ok(expression),
            Self::Listed(key) => {
                let by_index = |index| model.expressions().get(index);
                key.resolve("expression", |name| model.expression(name), by_index)
            }
        }
    }
}

impl FromPyObject<'_, '_> for ExpressionArg {
    type Error = Failure;

    fn extract(given: Borrowed<'_, '_, PyAny>) -> Result<Self> {
        match given.cast::<Expression>() {
            Ok(expression) => Ok(Self::Given(expression.get().0.clone())),
            Err(_) => given.extract().map(Self::Listed),
        }
    }
}

/// A `Placement`.
#[derive(Default)]
pub(super) struct PlacementArg(pub(super) Placement);

impl FromPyObject<'_, '_> for PlacementArg {
    type Error = Failure;

    fn extract(given: Borrowed<'_, '_, PyAny>) -> Result<Self> {
        require_record(&given, "throng.live2d", "Placement")?;
        let mut placement = Placement::at(member(&given, "translation")?);
        placement.scale = scale(&given.getattr("scale")?)?;
        placement.rotation = member(&given, "rotation")?;
        (placement.mirror, placement.depth) = (member(&given, "mirror")?, member(&given, "depth")?);
        Ok(Self(placement))
    }
}

pub(super) fn stage(name: &str) -> Result<Stage> {
    let stages = [
        ("motion", Stage::Motion),
        ("blink", Stage::Blink),
        ("expression", Stage::Expression),
        ("gaze", Stage::Gaze),
        ("breath", Stage::Breath),
        ("hold", Stage::Hold),
        ("physics", Stage::Physics),
        ("pose", Stage::Pose),
        ("lip_sync", Stage::LipSync),
        ("deform", Stage::Deform),
    ];
    word("stage", name, &stages)
}

pub(super) fn tint(name: &str) -> Result<Tint> {
    word("tint", name, &[("multiply", Tint::Multiply), ("screen", Tint::Screen)])
}

pub(super) fn play(options: Option<Options<'_>>) -> Result<Play> {
    use Priority::{Force, Idle, Normal};
    Keywords::read(options, |options| {
        let mut play = Play::once();
        if let Some(name) = options.take::<String>("priority")? {
            let priorities = [("idle", Idle), ("normal", Normal), ("force", Force)];
            play.priority = word("priority", &name, &priorities)?;
        }
        options.set("loop", &mut play.looping)?;
        options.set("seamless", &mut play.seamless)?;
        options.set("drive_opacity", &mut play.drive_opacity)?;
        let fade = options.take("fade")?;
        play.fade_in = options.take("fade_in")?.or(fade);
        play.fade_out = options.take("fade_out")?.or(fade);
        Ok(play)
    })
}

pub(super) fn load_options(given: Option<Options<'_>>) -> Result<LoadOptions> {
    Keywords::read(given, |given| {
        let mut options = LoadOptions::default();
        (options.strict, options.limits, options.root) = common_options(given)?;
        given.set("load_unlisted", &mut options.load_unlisted)?;
        given.set("pose", &mut options.pose)?;
        given.set("physics_rate", &mut options.physics_rate)?;
        given.set("eye_parameters", &mut options.eye_parameters)?;
        given.set("mouth_parameters", &mut options.mouth_parameters)?;
        given.set("wrap_parameters", &mut options.wrap_parameters)?;
        given.set("deform_hidden", &mut options.deform_hidden)?;
        Ok(options)
    })
}
