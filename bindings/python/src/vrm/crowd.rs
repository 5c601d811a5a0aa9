//! The crowd, and control in bulk.

use std::collections::BTreeMap;

use pyo3::prelude::*;
use throng_core::{
    Family,
    vrm::{self, Reach},
};

use super::{
    Model,
    arguments::{self, BONES, PlacementArg, humanoid_pose},
};
use crate::{
    arrays::{Numbers, at, scalars, scales, vectors},
    convert::{Key, Object},
    crowd::{BaseCrowd, Cast, SharedState, ids_in},
    error::Result,
};

/// Any number of VRM avatars, of any models. Iterating over it gives them.
///
/// `simd` is one of `throng.simd_levels()`; the default is the best.
///
/// A bulk call takes a list of avatars or the crowd itself, and an array with a row for each or one
/// value for all. If it fails, it has changed nothing.
#[pyclass(module = "throng.vrm", frozen, extends = BaseCrowd)]
pub(crate) struct Crowd(SharedState);

impl Crowd {
    fn with<R: Send>(&self, work: impl FnOnce(&mut vrm::Crowd) -> Result<R> + Send) -> Result<R> {
        self.0.with(|state| work(state.vrm()))
    }
}

#[pymethods]
impl Crowd {
    #[new]
    #[pyo3(signature = (*, simd=None))]
    fn new(py: Python<'_>, simd: Option<&str>) -> PyResult<PyClassInitializer<Self>> {
        let base = BaseCrowd::new(py, Family::Vrm, simd)?;
        let crowd = Self(base.state.clone());
        Ok(PyClassInitializer::from(base).add_subclass(crowd))
    }

    /// Adds an avatar at rest. Its outputs are valid at once.
    #[pyo3(signature = (model, placement=None))]
    fn spawn<'py>(
        slf: &Bound<'py, Self>,
        model: &Model,
        placement: Option<PlacementArg>,
    ) -> Result<Object<'py>> {
        let PlacementArg(placement) = placement.unwrap_or_default();
        let id = slf.get().with(|crowd| Ok(crowd.spawn(&model.model, placement)?))?;
        BaseCrowd::avatar(slf.as_super(), id)
    }

    /// Runs half of an update at full detail: first "pose", then "springs". You can pose in between.
    fn run_stage(slf: &Bound<'_, Self>, stage: &str, dt: f32) -> Result<()> {
        let stage = arguments::stage(stage)?;
        BaseCrowd::advance(slf.as_super(), |state| Ok(state.vrm().run_stage(stage, dt)?))
    }

    /// Sets a pull on every spring joint, in world space. It adds to gravity, and has its unit.
    fn set_wind(&self, wind: [f32; 3]) -> Result<()> {
        self.with(|crowd| Ok(crowd.set_wind(wind)?))
    }

    /// Sets each `Sphere`, `Capsule` and `Plane` of the world that all springs avoid, such as a floor.
    fn set_colliders(&self, colliders: Object<'_>) -> Result<()> {
        let colliders = colliders.try_iter()?.map(|collider| arguments::collider(&collider?));
        let colliders = colliders.collect::<Result<Vec<_>>>()?;
        self.with(|crowd| Ok(crowd.set_colliders(&colliders)?))
    }

    /// Starts or stops timing each kernel, which slows it a little.
    fn set_profiling(&self, enabled: bool) -> Result<()> {
        self.with(|crowd| Ok(crowd.set_profiling(enabled)))
    }

    /// Takes the seconds that each kernel has used since the last call, summed over all threads.
    fn take_profile(&self) -> Result<BTreeMap<String, f64>> {
        let profile = self.with(|crowd| Ok(crowd.take_profile()))?;
        Ok(profile.iter().map(|(kernel, time)| (kernel.into(), time.as_secs_f64())).collect())
    }

    /// Sets those members of each avatar's `Placement` that are given.
    ///
    /// `scale` may also be one number, or a column of the shape (avatars, 1).
    #[pyo3(signature = (avatars, translation=None, *, rotation=None, scale=None))]
    fn set_placements(
        &self,
        avatars: Object<'_>,
        translation: Option<Object<'_>>,
        rotation: Option<Object<'_>>,
        scale: Option<Object<'_>>,
    ) -> Result<()> {
        let avatars = ids_in(&self.0, &avatars)?;
        let count = avatars.len();
        let translation =
            translation.map(|given| vectors("translation", &given, count)).transpose()?;
        let rotation = rotation.map(|given| vectors("rotation", &given, count)).transpose()?;
        let scale = scale.map(|given| scales(&given, count)).transpose()?;
        self.with(|crowd| {
            let mut placements = Vec::with_capacity(count);
            for (row, &id) in avatars.iter().enumerate() {
                let mut own = crowd.avatar(id)?.placement();
                own.translation = at(&translation, row).unwrap_or(own.translation);
                own.rotation = at(&rotation, row).unwrap_or(own.rotation);
                own.scale = at(&scale, row).unwrap_or(own.scale);
                placements.push(own);
            }
            Ok(crowd.set_placements(&avatars, &placements)?)
        })
    }

    /// `Avatar.set_pose` for each of `avatars`. `rotations` has the shape (avatars, len(BONES), 4).
    #[pyo3(signature = (avatars, rotations, hips_offset=None))]
    fn set_poses(
        &self,
        avatars: Object<'_>,
        rotations: Object<'_>,
        hips_offset: Option<Object<'_>>,
    ) -> Result<()> {
        let avatars = ids_in(&self.0, &avatars)?;
        let count = avatars.len();
        let rotations = Numbers::new("rotations", &rotations)?.rows(count, &[BONES, 4])?;
        let offsets = hips_offset.map(|given| vectors("hips_offset", &given, count)).transpose()?;
        let offsets = offsets.unwrap_or_else(|| vec![[0.0; 3]; count]);
        let poses = rotations.chunks(BONES).zip(offsets);
        let poses: Vec<_> = poses.map(|(own, offset)| humanoid_pose(own, offset)).collect();
        self.with(|crowd| Ok(crowd.set_poses(&avatars, &poses)?))
    }

    /// `Avatar.set_tint` for each of `avatars`.
    fn set_tints(&self, avatars: Object<'_>, tints: Object<'_>) -> Result<()> {
        let avatars = ids_in(&self.0, &avatars)?;
        let tints = vectors("tints", &tints, avatars.len())?;
        self.with(|crowd| Ok(crowd.set_tints(&avatars, &tints)?))
    }

    /// `Avatar.set_gaze` for each of `avatars`.
    #[pyo3(signature = (avatars, targets=None, *, yaw=None, pitch=None))]
    fn set_gazes(
        &self,
        avatars: Object<'_>,
        targets: Option<Object<'_>>,
        yaw: Option<Object<'_>>,
        pitch: Option<Object<'_>>,
    ) -> Result<()> {
        let avatars = ids_in(&self.0, &avatars)?;
        let count = avatars.len();
        let targets = targets.map(|given| vectors("targets", &given, count)).transpose()?;
        let yaw = yaw.map(|given| scalars("yaw", &given, count)).transpose()?;
        let pitch = pitch.map(|given| scalars("pitch", &given, count)).transpose()?;
        let gaze = |row| arguments::gaze(at(&targets, row), at(&yaw, row), at(&pitch, row));
        let gazes = (0..count).map(gaze).collect::<Result<Vec<_>>>()?;
        self.with(|crowd| Ok(crowd.set_gazes(&avatars, &gazes)?))
    }

    /// `Avatar.set_expression` for each of `avatars`, whose models may differ.
    fn set_expressions(
        &self,
        avatars: Object<'_>,
        expression: Key,
        weights: Object<'_>,
    ) -> Result<()> {
        let avatars = ids_in(&self.0, &avatars)?;
        let weights = scalars("weights", &weights, avatars.len())?;
        self.with(|crowd| {
            let weights =
                crowd.with_ids(&avatars, &weights, |model| expression.expression(model))?;
            Ok(crowd.set_expressions(&avatars, &weights)?)
        })
    }

    /// `Avatar.set_morph` for each of `avatars`, whose models may differ.
    fn set_morphs(&self, avatars: Object<'_>, morph: Key, weights: Object<'_>) -> Result<()> {
        let avatars = ids_in(&self.0, &avatars)?;
        let weights = scalars("weights", &weights, avatars.len())?;
        self.with(|crowd| {
            // A name may stand for several morphs, so avatars repeat.
            let (mut owners, mut pairs) = (Vec::new(), Vec::new());
            crowd.runs(&avatars, &weights, |model, avatars, weights| {
                for id in morph.morphs(model)? {
                    owners.extend_from_slice(avatars);
                    pairs.extend(weights.iter().map(|&weight| (id, weight)));
                }
                Ok(())
            })?;
            Ok(crowd.set_morphs(&owners, &pairs)?)
        })
    }

    /// `Avatar.set_reach` on one limb of each of `avatars`.
    #[pyo3(signature = (avatars, limb, position, *, rotation=None, pole=None, weight=None))]
    fn set_reaches(
        &self,
        avatars: Object<'_>,
        limb: &str,
        position: Object<'_>,
        rotation: Option<Object<'_>>,
        pole: Option<Object<'_>>,
        weight: Option<Object<'_>>,
    ) -> Result<()> {
        let avatars = ids_in(&self.0, &avatars)?;
        let (limb, count) = (arguments::limb(limb)?, avatars.len());
        let rotation = rotation.map(|given| vectors("rotation", &given, count)).transpose()?;
        let pole = pole.map(|given| vectors("pole", &given, count)).transpose()?;
        let weight = weight.map(|given| scalars("weight", &given, count)).transpose()?;
        let mut reaches: Vec<_> =
            vectors("position", &position, count)?.into_iter().map(Reach::to).collect();
        for (row, reach) in reaches.iter_mut().enumerate() {
            reach.rotation = at(&rotation, row);
            reach.pole = at(&pole, row);
            reach.weight = at(&weight, row).unwrap_or(reach.weight);
        }
        self.with(|crowd| Ok(crowd.set_reaches(&avatars, limb, &reaches)?))
    }
}
