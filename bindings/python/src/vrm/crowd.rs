//! The crowd, and control in bulk.

use std::collections::BTreeMap;

use pyo3::prelude::*;
use throng_core::{
    AvatarId, Family,
    vrm::{self, Gaze, Reach},
};

use super::{
    Model,
    arguments::{self, BONES, PlacementArg, humanoid_pose},
    batch::Batch,
};
use crate::{
    arrays::{Numbers, scalars, scales, vectors},
    convert::{Key, Object},
    crowd::{BaseCrowd, SharedState, check_memory, ids_in, per_model},
    error::Result,
};

/// Any number of VRM avatars, of any models. Iterating over it gives them.
///
/// `simd` is one of `throng.simd_levels()`; the default is the best.
///
/// A bulk call takes a list of avatars, and an array with a row for each or one value for all. If it
/// fails, it has changed nothing.
#[pyclass(module = "throng.vrm", frozen, extends = BaseCrowd)]
pub(crate) struct Crowd(SharedState);

impl Crowd {
    fn with<R: Send>(&self, work: impl FnOnce(&mut vrm::Crowd) -> Result<R> + Send) -> Result<R> {
        self.0.with(|state| work(state.vrm()))
    }
}

fn models<'a>(
    crowd: &'a vrm::Crowd,
    avatars: &'a [AvatarId],
) -> impl ExactSizeIterator<Item = Result<&'a vrm::Model>> {
    // A crowd of one model saves a pass over its avatars. The core's bulk call checks the handles.
    let only = crowd.batches().next().filter(|batch| batch.avatars().len() == crowd.len());
    let only = only.map(|batch| batch.model());
    avatars.iter().map(move |&id| only.map_or_else(|| Ok(crowd.avatar(id)?.model()), Ok))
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

    /// Makes room for that many more avatars of a model, so that no spawn has to move the others.
    fn reserve(&self, model: &Model, more: usize) -> Result<()> {
        check_memory(more, size_of::<vrm::Matrix>() * model.model.palette_len())?;
        self.0.without_gil(|state| Ok(state.vrm().reserve(&model.model, more)?))
    }

    /// The outputs, in one batch for each model.
    fn batches(slf: &Bound<'_, Self>) -> Result<Vec<Batch>> {
        let models: Vec<_> =
            slf.get().with(|crowd| Ok(crowd.batches().map(|b| b.model().clone()).collect()))?;
        let batch = |model| Batch { crowd: slf.as_super().clone().unbind(), model };
        Ok(models.into_iter().map(batch).collect())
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
    #[pyo3(signature = (avatars, position=None, *, rotation=None, scale=None))]
    fn set_placements(
        &self,
        avatars: Object<'_>,
        position: Option<Object<'_>>,
        rotation: Option<Object<'_>>,
        scale: Option<Object<'_>>,
    ) -> Result<()> {
        let avatars = ids_in(&self.0, &avatars)?;
        let count = avatars.len();
        let position = position.map(|given| vectors("position", &given, count)).transpose()?;
        let rotation = rotation.map(|given| vectors("rotation", &given, count)).transpose()?;
        let scale = scale.map(|given| scales(&given, count)).transpose()?;
        self.with(|crowd| {
            let mut placements = Vec::with_capacity(count);
            for (row, &id) in avatars.iter().enumerate() {
                let mut own = crowd.avatar(id)?.placement();
                own.translation = position.as_ref().map_or(own.translation, |all| all[row]);
                own.rotation = rotation.as_ref().map_or(own.rotation, |all| all[row]);
                own.scale = scale.as_ref().map_or(own.scale, |all| all[row]);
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
        let poses = rotations.as_chunks().0.chunks(BONES).zip(offsets);
        let poses: Vec<_> = poses.map(|(own, offset)| humanoid_pose(own, offset)).collect();
        self.with(|crowd| Ok(crowd.set_poses(&avatars, &poses)?))
    }

    /// `Avatar.look_at` for each of `avatars`.
    fn look_at(&self, avatars: Object<'_>, targets: Object<'_>) -> Result<()> {
        let avatars = ids_in(&self.0, &avatars)?;
        let targets = vectors("targets", &targets, avatars.len())?;
        let gazes: Vec<_> = targets.into_iter().map(Gaze::Target).collect();
        self.with(|crowd| Ok(crowd.set_gazes(&avatars, &gazes)?))
    }

    /// `Avatar.set_gaze` for each of `avatars`.
    fn set_gazes(&self, avatars: Object<'_>, yaw: Object<'_>, pitch: Object<'_>) -> Result<()> {
        let avatars = ids_in(&self.0, &avatars)?;
        let (yaw, pitch) =
            (scalars("yaw", &yaw, avatars.len())?, scalars("pitch", &pitch, avatars.len())?);
        let gazes: Vec<_> =
            yaw.into_iter().zip(pitch).map(|(yaw, pitch)| Gaze::Angles { yaw, pitch }).collect();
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
            let ids = per_model(models(crowd, &avatars), |model| expression.expression(model))?;
            let weights: Vec<_> = ids.into_iter().zip(weights).collect();
            Ok(crowd.set_expressions(&avatars, &weights)?)
        })
    }

    /// `Avatar.set_morph` for each of `avatars`, whose models may differ.
    fn set_morphs(&self, avatars: Object<'_>, morph: Key, weights: Object<'_>) -> Result<()> {
        let avatars = ids_in(&self.0, &avatars)?;
        let weights = scalars("weights", &weights, avatars.len())?;
        self.with(|crowd| {
            let ids = per_model(models(crowd, &avatars), |model| morph.morphs(model))?;
            let (avatars, weights): (Vec<_>, Vec<_>) = (avatars.iter().zip(ids).zip(weights))
                .flat_map(|((&avatar, ids), weight)| {
                    ids.into_iter().map(move |id| (avatar, (id, weight)))
                })
                .unzip();
            Ok(crowd.set_morphs(&avatars, &weights)?)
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
            reach.rotation = rotation.as_ref().map(|all| all[row]);
            reach.pole = pole.as_ref().map(|all| all[row]);
            reach.weight = weight.as_ref().map_or(reach.weight, |all| all[row]);
        }
        self.with(|crowd| Ok(crowd.set_reaches(&avatars, limb, &reaches)?))
    }
}
