//! From Python's arguments to the core's.

use pyo3::{prelude::*, types::PyString};
use throng_core::vrm::{
    self, Bone, BoneMask, Collider, ExpressionId, Gaze, HumanoidPose, Limb, LoadOptions,
    MaterialColor, Model, MorphId, Play, Stage, Transform,
};

use super::clip::Clip;
use crate::{
    arrays::Numbers,
    convert::{
        Key, Keywords, Object, Options, is_record, member, quoted, require_record, scale, word,
    },
    error::{Failure, Result},
    load::common_options,
};

pub(super) const BONES: usize = Bone::ALL.len();

impl Key {
    /// A name that no node has may be a bone's.
    pub(super) fn node(&self, model: &Model) -> Result<usize> {
        let by_name =
            |name: &str| model.node(name).or_else(|| model.bone_node(Bone::from_name(name)?));
        self.resolve("node", by_name, |index| (index < model.nodes().len()).then_some(index))
    }

    pub(super) fn material(&self, model: &Model) -> Result<usize> {
        let materials = model.materials();
        let by_name = |name: &str| materials.iter().position(|material| material.name == name);
        self.resolve("material", by_name, |index| (index < materials.len()).then_some(index))
    }

    pub(super) fn expression(&self, model: &Model) -> Result<ExpressionId> {
        let by_index = |index| model.expressions().nth(index).map(|(id, _)| id);
        self.resolve("expression", |name| model.expression(name), by_index)
    }

    /// A name stands for its morph target in every mesh.
    pub(super) fn morphs(&self, model: &Model) -> Result<Vec<MorphId>> {
        let some = |ids: Vec<MorphId>| Some(ids).filter(|ids| !ids.is_empty());
        let by_index = |index| model.morphs().nth(index).map(|(id, _)| vec![id]);
        self.resolve("morph target", |name| some(model.morphs_named(name).collect()), by_index)
    }
}

/// A `Clip`, or the name or the index of one in the model's own file.
pub(super) enum ClipArg {
    Given(vrm::Clip),
    Own(Key),
}

impl ClipArg {
    pub(super) fn resolve<'a>(&'a self, model: &'a Model) -> Result<&'a vrm::Clip> {
        match self {
            Self::Given(clip) => Ok(clip),
            Self::Own(key) => {
                let by_name = |name: &str| model.clips().iter().find(|clip| clip.name() == name);
                key.resolve("clip", by_name, |index| model.clips().get(index))
            }
        }
    }
}

impl FromPyObject<'_, '_> for ClipArg {
    type Error = Failure;

    fn extract(given: Borrowed<'_, '_, PyAny>) -> Result<Self> {
        match given.cast::<Clip>() {
            Ok(clip) => Ok(Self::Given(clip.get().0.clone())),
            Err(_) => given.extract().map(Self::Own),
        }
    }
}

/// A `Placement`.
#[derive(Default)]
pub(super) struct PlacementArg(pub(super) Transform);

impl FromPyObject<'_, '_> for PlacementArg {
    type Error = Failure;

    fn extract(given: Borrowed<'_, '_, PyAny>) -> Result<Self> {
        require_record(&given, "throng.vrm", "Placement")?;
        let (translation, rotation) = (member(&given, "translation")?, member(&given, "rotation")?);
        Ok(Self(Transform { translation, rotation, scale: scale(&given.getattr("scale")?)? }))
    }
}

pub(super) fn humanoid_pose(rotations: &[[f32; 4]], hips_offset: [f32; 3]) -> HumanoidPose {
    let mut pose = HumanoidPose::default();
    Bone::ALL.iter().zip(rotations).for_each(|(&bone, &rotation)| pose[bone] = rotation);
    pose.hips_offset = hips_offset;
    pose
}

pub(super) fn pose(given: &Object<'_>) -> Result<HumanoidPose> {
    require_record(given, "throng.vrm", "Pose")?;
    let rotations = Numbers::new("rotations", &given.getattr("rotations")?)?;
    let rotations = rotations.exactly(&[BONES, 4])?;
    Ok(humanoid_pose(&rotations, member(given, "hips_offset")?))
}

pub(super) fn gaze(target: Option<[f32; 3]>, yaw: Option<f32>, pitch: Option<f32>) -> Result<Gaze> {
    match (target, yaw.or(pitch)) {
        (None, None) => Ok(Gaze::Off),
        (None, _) => Ok(Gaze::Angles { yaw: yaw.unwrap_or(0.0), pitch: pitch.unwrap_or(0.0) }),
        (Some(target), None) => Ok(Gaze::Target(target)),
        _ => Err(Failure::wrong_type("a gaze has a target or angles, and not both")),
    }
}

pub(super) fn collider(given: &Object<'_>) -> Result<Collider> {
    if is_record(given, "throng.vrm", "Plane")? {
        let (point, normal) = (member(given, "point")?, member(given, "normal")?);
        return Ok(Collider::Plane { point, normal });
    }
    let is_capsule = is_record(given, "throng.vrm", "Capsule")?;
    if !is_capsule {
        require_record(given, "throng.vrm", "Sphere")?;
    }
    let (radius, inside) = (member(given, "radius")?, member(given, "inside")?);
    Ok(if is_capsule {
        Collider::Capsule { ends: [member(given, "start")?, member(given, "end")?], radius, inside }
    } else {
        Collider::Sphere { center: member(given, "center")?, radius, inside }
    })
}

pub(super) fn bone(name: &str) -> Result<Bone> {
    let unknown = || Failure::not_found(format!("{} is none of throng.vrm.BONES", quoted(name)));
    Bone::from_name(name).ok_or_else(unknown)
}

pub(super) fn limb(name: &str) -> Result<Limb> {
    let limbs = [
        ("left_arm", Limb::LeftArm),
        ("right_arm", Limb::RightArm),
        ("left_leg", Limb::LeftLeg),
        ("right_leg", Limb::RightLeg),
    ];
    word("limb", name, &limbs)
}

pub(super) fn stage(name: &str) -> Result<Stage> {
    word("stage", name, &[("pose", Stage::Pose), ("springs", Stage::Springs)])
}

pub(super) fn material_color(name: &str) -> Result<MaterialColor> {
    let colors = [
        ("base", MaterialColor::Base),
        ("emission", MaterialColor::Emission),
        ("shade", MaterialColor::Shade),
        ("matcap", MaterialColor::Matcap),
        ("rim", MaterialColor::Rim),
        ("outline", MaterialColor::Outline),
    ];
    word("colour of a material", name, &colors)
}

fn mask(names: &Object<'_>) -> Result<BoneMask> {
    let one = |name: &Object<'_>| {
        Ok(match name.extract::<&str>()? {
            "face" => BoneMask::FACE,
            "nodes" => BoneMask::ALL.without(BoneMask::subtree(Bone::Hips) | BoneMask::FACE),
            name => BoneMask::bone(bone(name)?),
        })
    };
    if names.is_instance_of::<PyString>() {
        return one(names);
    }
    names.try_iter()?.try_fold(BoneMask::NONE, |mask, name| Ok(mask | one(&name?)?))
}

pub(super) fn play(options: Option<Options<'_>>) -> Result<Play> {
    Keywords::read(options, |options| {
        let mut play = Play::once();
        options.set("loop", &mut play.looping)?;
        options.set("speed", &mut play.speed)?;
        options.set("start", &mut play.start)?;
        options.set("weight", &mut play.weight)?;
        options.set("fade", &mut play.fade)?;
        options.set("layer", &mut play.layer)?;
        options.set("additive", &mut play.additive)?;
        options.set("root_motion", &mut play.root_motion)?;
        options.set("grounded", &mut play.grounded)?;
        play.mask = options.take("mask")?.as_ref().map_or(Ok(play.mask), mask)?;
        Ok(play)
    })
}

pub(super) fn load_options(given: Option<Options<'_>>) -> Result<LoadOptions> {
    Keywords::read(given, |given| {
        let mut options = LoadOptions::default();
        (options.strict, options.limits, options.root) = common_options(given)?;
        given.set("keep_file_axes", &mut options.keep_file_axes)?;
        Ok(options)
    })
}
