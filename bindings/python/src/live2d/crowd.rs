//! The crowd, and control in bulk.

use pyo3::prelude::*;
use throng_core::{
    AvatarId, Error, Family,
    live2d::{self, ParameterId, Timing},
};

use super::{
    Model,
    arguments::{self, PlacementArg},
};
use crate::{
    arrays::{Numbers, at, flags, scalars, scales, vectors},
    convert::{Key, Object},
    crowd::{BaseCrowd, Cast, SharedState, ids_in},
    error::{Failure, Result},
};

/// Any number of Live2D avatars, of any models and generations. Iterating over it gives them.
///
/// `simd` is one of `throng.simd_levels()`; the default is the best.
///
/// A bulk call takes a list of avatars or the crowd itself, and an array with a row for each or one
/// value for all. If it fails, it has changed nothing.
#[pyclass(module = "throng.live2d", frozen, extends = BaseCrowd)]
pub(crate) struct Crowd(SharedState);

impl Crowd {
    fn with<R: Send>(
        &self,
        work: impl FnOnce(&mut live2d::Crowd) -> Result<R> + Send,
    ) -> Result<R> {
        self.0.with(|state| work(state.live2d()))
    }

    fn write_parameters(
        &self,
        avatars: &Object<'_>,
        parameter: &Key,
        values: &Object<'_>,
        write: WriteParameters,
    ) -> Result<()> {
        let avatars = ids_in(&self.0, avatars)?;
        let values = scalars("values", values, avatars.len())?;
        self.with(|crowd| {
            let values = crowd.with_ids(&avatars, &values, |model| parameter.parameter(model))?;
            Ok(write(crowd, &avatars, &values)?)
        })
    }
}

type WriteParameters =
    fn(&mut live2d::Crowd, &[AvatarId], &[(ParameterId, f32)]) -> std::result::Result<(), Error>;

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
    #[pyo3(signature = (avatars, translation=None, *, rotation=None, scale=None, mirror=None, depth=None))]
    fn set_placements(
        &self,
        avatars: Object<'_>,
        translation: Option<Object<'_>>,
        rotation: Option<Object<'_>>,
        scale: Option<Object<'_>>,
        mirror: Option<Object<'_>>,
        depth: Option<Object<'_>>,
    ) -> Result<()> {
        let avatars = ids_in(&self.0, &avatars)?;
        let count = avatars.len();
        let translation =
            translation.map(|given| vectors("translation", &given, count)).transpose()?;
        let rotation = rotation.map(|given| scalars("rotation", &given, count)).transpose()?;
        let scale = scale.map(|given| scales(&given, count)).transpose()?;
        let mirror = mirror.map(|given| flags("mirror", &given, count)).transpose()?;
        let depth = depth.map(|given| scalars("depth", &given, count)).transpose()?;
        self.with(|crowd| {
            let placements = avatars.iter().enumerate().map(|(row, &id)| {
                let mut placement = crowd.avatar(id)?.placement();
                placement.translation = at(&translation, row).unwrap_or(placement.translation);
                placement.rotation = at(&rotation, row).unwrap_or(placement.rotation);
                placement.scale = at(&scale, row).unwrap_or(placement.scale);
                placement.mirror = at(&mirror, row).unwrap_or(placement.mirror);
                placement.depth = at(&depth, row).unwrap_or(placement.depth);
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
    fn set_gazes(&self, avatars: Object<'_>, targets: Object<'_>) -> Result<()> {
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
        self.write_parameters(&avatars, &parameter, &values, live2d::Crowd::set_parameters)
    }

    /// `Avatar.hold_parameter` for each of `avatars`, whose models may differ.
    fn hold_parameters(
        &self,
        avatars: Object<'_>,
        parameter: Key,
        values: Object<'_>,
    ) -> Result<()> {
        self.write_parameters(&avatars, &parameter, &values, live2d::Crowd::hold_parameters)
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
