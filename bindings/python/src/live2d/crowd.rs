//! The crowd, and control in bulk.

use pyo3::prelude::*;
use throng_core::{
    AvatarId, Error, Family,
    live2d::{self, AvatarMut, ParameterId, Timing},
};

use super::{
    Model,
    arguments::{self, PlacementArg},
    batch::Batch,
};
use crate::{
    arrays::{Numbers, flags, scalars, scales, vectors},
    convert::{Key, Object},
    crowd::{BaseCrowd, SharedState, check_memory, ids_in, per_model},
    error::{Failure, Result},
};

/// Any number of Live2D avatars, of any models and generations. Iterating over it gives them.
///
/// `simd` is one of `throng.simd_levels()`; the default is the best.
///
/// A bulk call takes a list of avatars, and an array with a row for each or one value for all. If it
/// fails, it has changed nothing.
#[pyclass(module = "throng.live2d", frozen, extends = BaseCrowd)]
pub(crate) struct Crowd(SharedState);

impl Crowd {
    fn with<R: Send>(
        &self,
        work: impl FnOnce(&mut live2d::Crowd) -> Result<R> + Send,
    ) -> Result<R> {
        self.0.with(|state| work(state.live2d()))
    }

    /// Finds the parameter in each avatar's own model, before it writes any.
    fn write_parameters(
        &self,
        avatars: &[AvatarId],
        parameter: &Key,
        values: &Object<'_>,
        write: fn(&mut AvatarMut<'_>, ParameterId, f32) -> std::result::Result<(), Error>,
    ) -> Result<()> {
        let values = scalars("values", values, avatars.len())?;
        if !values.iter().all(|value| value.is_finite()) {
            return Err(Error::NonFinite("parameter value").into());
        }
        self.with(|crowd| {
            let models = avatars.iter().map(|&id| Ok(crowd.avatar(id)?.model()));
            let ids = per_model(models, |model| parameter.parameter(model))?;
            for ((&avatar, id), value) in avatars.iter().zip(ids).zip(values) {
                write(&mut crowd.avatar_mut(avatar)?, id, value)?;
            }
            Ok(())
        })
    }
}

#[pymethods]
impl Crowd {
    #[new]
    #[pyo3(signature = (*, simd=None))]
    fn new(py: Python<'_>, simd: Option<&str>) -> PyResult<PyClassInitializer<Self>> {
        let base = BaseCrowd::new(py, Family::Live2d, simd)?;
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
        check_memory(more, size_of::<[f32; 2]>() * model.model.vertex_count())?;
        self.0.without_gil(|state| Ok(state.live2d().reserve(&model.model, more)?))
    }

    /// The outputs, in one batch for each model.
    fn batches(slf: &Bound<'_, Self>) -> Result<Vec<Batch>> {
        let models: Vec<_> =
            slf.get().with(|crowd| Ok(crowd.batches().map(|b| b.model().clone()).collect()))?;
        let batch = |model| Batch { crowd: slf.as_super().clone().unbind(), model };
        Ok(models.into_iter().map(batch).collect())
    }

    /// The first half of `update`, at full detail: it makes the parameters, which you can then change.
    fn animate(slf: &Bound<'_, Self>, dt: f32) -> Result<()> {
        BaseCrowd::advance(slf.as_super(), |state| Ok(state.live2d().animate(dt)?))
    }

    /// The second half of `update`: it makes the outputs from the parameters and the part opacities.
    fn deform(&self) -> Result<()> {
        self.0.without_gil(|state| state.in_parallel(|state| Ok(state.live2d().deform())))
    }

    /// Runs one `Stage` for all avatars, even those that have it switched off.
    fn run_stage(slf: &Bound<'_, Self>, stage: &str, dt: f32) -> Result<()> {
        let stage = arguments::stage(stage)?;
        BaseCrowd::advance(slf.as_super(), |state| Ok(state.live2d().run_stage(stage, dt)?))
    }

    /// Sets how it treats time. The defaults are as in Cubism.
    ///
    /// With a `fixed_step` in seconds, all frame rates look alike. `show_paused_physics` keeps hair from
    /// dropping while `dt` is 0.
    #[pyo3(signature = (*, fixed_step=None, show_paused_physics=false))]
    fn set_timing(&self, fixed_step: Option<f32>, show_paused_physics: bool) -> Result<()> {
        let mut timing = Timing::default();
        (timing.fixed_step, timing.show_paused_physics) = (fixed_step, show_paused_physics);
        self.with(|crowd| Ok(crowd.set_timing(timing)?))
    }

    /// The frontmost avatar that is drawn and has a triangle under a point of the scene, if any.
    fn avatar_at<'py>(slf: &Bound<'py, Self>, point: [f32; 2]) -> Result<Option<Object<'py>>> {
        let id = slf.get().with(|crowd| Ok(crowd.avatar_at(point)))?;
        id.map(|id| BaseCrowd::avatar(slf.as_super(), id)).transpose()
    }

    /// Sets those members of each avatar's `Placement` that are given.
    ///
    /// `scale` may also be one number, or a column of the shape (avatars, 1).
    #[pyo3(signature = (avatars, position=None, *, rotation=None, scale=None, mirror=None, depth=None))]
    fn set_placements(
        &self,
        avatars: Object<'_>,
        position: Option<Object<'_>>,
        rotation: Option<Object<'_>>,
        scale: Option<Object<'_>>,
        mirror: Option<Object<'_>>,
        depth: Option<Object<'_>>,
    ) -> Result<()> {
        let avatars = ids_in(&self.0, &avatars)?;
        let count = avatars.len();
        let position = position.map(|given| vectors("position", &given, count)).transpose()?;
        let rotation = rotation.map(|given| scalars("rotation", &given, count)).transpose()?;
        let scale = scale.map(|given| scales(&given, count)).transpose()?;
        let mirror = mirror.map(|given| flags("mirror", &given, count)).transpose()?;
        let depth = depth.map(|given| scalars("depth", &given, count)).transpose()?;
        self.with(|crowd| {
            let placements = avatars.iter().enumerate().map(|(row, &id)| {
                let mut placement = crowd.avatar(id)?.placement();
                placement.translation =
                    position.as_ref().map_or(placement.translation, |all| all[row]);
                placement.rotation = rotation.as_ref().map_or(placement.rotation, |all| all[row]);
                placement.scale = scale.as_ref().map_or(placement.scale, |all| all[row]);
                placement.mirror = mirror.as_ref().map_or(placement.mirror, |all| all[row]);
                placement.depth = depth.as_ref().map_or(placement.depth, |all| all[row]);
                Ok(placement)
            });
            let placements = placements.collect::<Result<Vec<_>>>()?;
            Ok(crowd.set_placements(&avatars, &placements)?)
        })
    }

    /// `Avatar.set_opacity` for each of `avatars`.
    fn set_opacities(&self, avatars: Object<'_>, opacities: Object<'_>) -> Result<()> {
        let avatars = ids_in(&self.0, &avatars)?;
        let opacities = scalars("opacities", &opacities, avatars.len())?;
        self.with(|crowd| Ok(crowd.set_opacities(&avatars, &opacities)?))
    }

    /// `Avatar.set_gaze` for each of `avatars`.
    fn look_at(&self, avatars: Object<'_>, targets: Object<'_>) -> Result<()> {
        let avatars = ids_in(&self.0, &avatars)?;
        let targets = vectors("targets", &targets, avatars.len())?;
        self.with(|crowd| Ok(crowd.set_gazes(&avatars, &targets)?))
    }

    /// `Avatar.set_mouth_level` for each of `avatars`.
    fn set_mouth_levels(&self, avatars: Object<'_>, levels: Object<'_>) -> Result<()> {
        let avatars = ids_in(&self.0, &avatars)?;
        let levels = scalars("levels", &levels, avatars.len())?;
        self.with(|crowd| Ok(crowd.set_mouth_levels(&avatars, &levels)?))
    }

    /// `Avatar.set_parameter` for each of `avatars`, whose models may differ.
    fn set_parameters(
        &self,
        avatars: Object<'_>,
        parameter: Key,
        values: Object<'_>,
    ) -> Result<()> {
        let avatars = ids_in(&self.0, &avatars)?;
        self.write_parameters(&avatars, &parameter, &values, |a, id, v| a.set_parameter(id, v))
    }

    /// `Avatar.hold_parameter` for each of `avatars`, whose models may differ.
    fn hold_parameters(
        &self,
        avatars: Object<'_>,
        parameter: Key,
        values: Object<'_>,
    ) -> Result<()> {
        let avatars = ids_in(&self.0, &avatars)?;
        self.write_parameters(&avatars, &parameter, &values, |a, id, v| a.hold_parameter(id, v))
    }

    /// Sets all live parameters, of the shape (avatars, parameters), for a `deform` with no `animate`.
    fn set_live_parameters(&self, avatars: Object<'_>, values: Object<'_>) -> Result<()> {
        let avatars = ids_in(&self.0, &avatars)?;
        let counts: Vec<_> = self.with(|crowd| {
            avatars.iter().map(|&id| Ok(crowd.avatar(id)?.model().parameters().len())).collect()
        })?;
        let Some(&count) = counts.first() else { return Ok(()) };
        if counts.iter().any(|&other| other != count) {
            let message = "the avatars' models must have the same number of parameters";
            return Err(Failure::invalid(message));
        }
        let values = Numbers::new("values", &values)?.rows(avatars.len(), &[count])?;
        self.with(|crowd| Ok(crowd.set_live_parameters(&avatars, &values)?))
    }
}
