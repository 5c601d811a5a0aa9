//! Reading and controlling one avatar. pyo3 wants all methods of a class in one block.

use bytemuck::Pod;
use pyo3::prelude::*;
use throng_core::live2d::{self, AvatarMut};

use super::{
    Motion,
    animation::Expression,
    arguments::{self, ExpressionArg, MotionArg, PlacementArg},
    pin::Pin,
    records::{self, APPEARANCE},
};
use crate::{
    arrays::{Dtype, export},
    convert::{Key, Object, Options, Tuple, quoted, record},
    crowd::{BaseAvatar, Handle, deliver},
    error::{Failure, Result},
};

/// One avatar of a crowd, from `Crowd.spawn`. It compares and hashes by who it stands for.
///
/// Placement, visibility and opacity show at once, and all else after the next update. A call that
/// fails has changed nothing. Points are in the scene. Arrays are copies, in `out` or in a new array.
#[pyclass(module = "throng.live2d", frozen, extends = BaseAvatar)]
pub(crate) struct Avatar(pub(crate) Handle);

impl Avatar {
    fn read<R: Send>(
        &self,
        read: impl FnOnce(live2d::Avatar<'_>) -> Result<R> + Send,
    ) -> Result<R> {
        self.0.state.with(|state| read(state.live2d().avatar(self.0.id)?))
    }

    fn control<R: Send>(
        &self,
        control: impl FnOnce(&mut AvatarMut<'_>) -> Result<R> + Send,
    ) -> Result<R> {
        self.0.state.with(|state| control(&mut state.live2d().avatar_mut(self.0.id)?))
    }

    /// The same for a change that cannot fail.
    fn change(&self, change: impl FnOnce(&mut AvatarMut<'_>) + Send) -> Result<()> {
        self.control(|avatar| Ok(change(avatar)))
    }

    /// Lets time pass without the GIL, and then calls the crowd's callbacks.
    fn advance(
        slf: &Bound<'_, Self>,
        work: impl FnOnce(&mut AvatarMut<'_>) -> Result<()> + Send,
    ) -> Result<()> {
        let Handle { state, id } = &slf.get().0;
        state.without_gil(|state| work(&mut state.live2d().avatar_mut(*id)?))?;
        deliver(slf.as_super().get().crowd.bind(slf.py()))
    }

    fn row<'py, T: Pod>(
        &self,
        py: Python<'py>,
        dtype: Dtype,
        out: Option<Object<'py>>,
        row: for<'a> fn(live2d::Avatar<'a>) -> &'a [T],
    ) -> Result<Object<'py>> {
        export(py, dtype, out, &mut |sink| self.read(|a| sink.fill(&[row(a).len()], row(a))))
    }
}

#[pymethods]
impl Avatar {
    /// Where it stands.
    #[getter]
    fn placement<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        records::placement(py, self.read(|avatar| Ok(avatar.placement()))?)
    }

    /// Moves it.
    fn set_placement(&self, placement: PlacementArg) -> Result<()> {
        self.control(|avatar| Ok(avatar.set_placement(placement.0)?))
    }

    /// The opacity that it is drawn with.
    #[getter]
    fn opacity(&self) -> Result<f32> {
        self.read(|avatar| Ok(avatar.instance().opacity))
    }

    /// Fades its finished picture, so that covered layers stay covered. It is clamped to 0 to 1.
    fn set_opacity(&self, opacity: f32) -> Result<()> {
        self.control(|avatar| Ok(avatar.set_opacity(opacity)?))
    }

    /// Runs a whole frame for this avatar alone, at full detail.
    fn update(slf: &Bound<'_, Self>, dt: f32) -> Result<()> {
        Self::advance(slf, |avatar| Ok(avatar.update(dt)?))
    }

    /// Runs one `Stage` for this avatar alone, even if it is switched off.
    fn run_stage(slf: &Bound<'_, Self>, stage: &str, dt: f32) -> Result<()> {
        Self::advance(slf, |avatar| Ok(avatar.run_stage(arguments::stage(stage)?, dt)?))
    }

    /// Whether an update runs a `Stage`.
    fn is_stage_enabled(&self, stage: &str) -> Result<bool> {
        self.read(|avatar| Ok(avatar.is_stage_enabled(arguments::stage(stage)?)))
    }

    /// Switches a `Stage` of its updates on or off. All are on at first.
    fn set_stage_enabled(&self, stage: &str, enabled: bool) -> Result<()> {
        let stage = arguments::stage(stage)?;
        self.change(|avatar| avatar.set_stage_enabled(stage, enabled))
    }

    /// Starts a motion and fades out the others. False if its priority is too low for that.
    ///
    /// `motion` is a `Motion`, a pair of a group and an index, or a group for its first motion.
    ///
    /// priority: "idle" starts only if nothing plays, "normal" also replaces an idle motion, and
    ///     "force", the default, always starts.
    /// loop: repeats it. With `seamless` it does not fade in again at each lap.
    /// fade_in, fade_out: seconds, in place of the motion's own. `fade` sets both.
    /// drive_opacity: lets its opacity curves fade the avatar and its parts.
    #[pyo3(signature = (motion, **options))]
    fn play(&self, motion: MotionArg, options: Option<Options<'_>>) -> Result<bool> {
        let play = arguments::play(options)?;
        self.control(|avatar| Ok(avatar.play(motion.resolve(avatar.model())?, play)?))
    }

    /// Plays a motion that its seed draws from a group, or from any. None if the priority is too low.
    #[pyo3(signature = (group=None, **options))]
    fn play_random(
        &self,
        group: Option<&str>,
        options: Option<Options<'_>>,
    ) -> Result<Option<Motion>> {
        let play = arguments::play(options)?;
        self.control(|avatar| match (avatar.play_random(group, play), group) {
            (Err(throng_core::Error::Missing(_)), Some(group)) => {
                Err(Failure::not_found(format!("the model has no motion in {}", quoted(group))))
            }
            (played, _) => Ok(played?.cloned().map(Motion)),
        })
    }

    /// Fades out all its motions, each over its own time.
    fn fade_out_motions(&self) -> Result<()> {
        self.change(|avatar| avatar.fade_out_motions())
    }

    /// The newest motion that plays, or None once all have finished.
    fn playback<'py>(&self, py: Python<'py>) -> Result<Option<Object<'py>>> {
        let playing = self.read(|a| Ok(a.motion().map(|(motion, time)| (motion.clone(), time))))?;
        let Some((motion, time)) = playing else { return Ok(None) };
        record!(py, "throng.live2d", Playback(Motion(motion), time)).map(Some)
    }

    /// The expression that is set, if any.
    #[getter]
    fn expression(&self) -> Result<Option<Expression>> {
        self.read(|avatar| Ok(avatar.expression().cloned().map(Expression)))
    }

    /// The expressions that are stacked on it, from the bottom.
    #[getter]
    fn stacked_expressions(&self) -> Result<Tuple<Vec<Expression>>> {
        self.read(|avatar| {
            Ok(Tuple(avatar.stacked_expressions().cloned().map(Expression).collect()))
        })
    }

    /// Fades to an expression. After `duration` seconds, it fades back to the last lasting one.
    #[pyo3(signature = (expression, *, duration=None))]
    fn set_expression(&self, expression: ExpressionArg, duration: Option<f32>) -> Result<()> {
        self.control(|avatar| {
            let expression = expression.resolve(avatar.model())?;
            Ok(match duration {
                Some(seconds) => avatar.set_expression_for(expression, seconds),
                None => avatar.set_expression(expression),
            }?)
        })
    }

    /// Sets an expression that its seed draws, and returns that.
    #[pyo3(signature = (*, duration=None))]
    fn set_random_expression(&self, duration: Option<f32>) -> Result<Expression> {
        self.control(|avatar| {
            let drawn = match duration {
                Some(seconds) => avatar.set_random_expression_for(seconds),
                None => avatar.set_random_expression(),
            };
            Ok(Expression(drawn?.clone()))
        })
    }

    /// Fades in an expression on top of the others. It stays when another is set.
    fn stack_expression(&self, expression: ExpressionArg) -> Result<()> {
        self.control(|avatar| Ok(avatar.stack_expression(expression.resolve(avatar.model())?)?))
    }

    /// Fades out an expression that is set or stacked. One that was set for a time gives way early.
    fn remove_expression(&self, expression: ExpressionArg) -> Result<()> {
        self.control(|avatar| Ok(avatar.remove_expression(expression.resolve(avatar.model())?)?))
    }

    /// Drops the expression that is set, at once. Stacked ones stay.
    fn unset_expression(&self) -> Result<()> {
        self.change(|avatar| avatar.unset_expression())
    }

    /// Turns its head, body and eyes. (0, 0) is straight ahead, and 1 is as far right or up as it can.
    fn set_gaze(&self, target: [f32; 2]) -> Result<()> {
        self.control(|avatar| Ok(avatar.set_gaze(target)?))
    }

    /// Holds its mouth open by `level`, from 0 to 1, until `stop_speaking`.
    fn set_mouth_level(&self, level: f32) -> Result<()> {
        self.control(|avatar| Ok(avatar.set_mouth_level(level)?))
    }

    /// Adds a steady force to Cubism 3 physics, in which gravity is about (0, 1).
    fn set_wind(&self, wind: [f32; 2]) -> Result<()> {
        self.control(|avatar| Ok(avatar.set_wind(wind)?))
    }

    /// Lets its hair and clothes hang at rest, as after a spawn.
    fn reset_physics(&self) -> Result<()> {
        self.change(|avatar| avatar.reset_physics())
    }

    /// The live value of a parameter: the one that is deformed.
    fn parameter(&self, parameter: Key) -> Result<f32> {
        self.read(|avatar| Ok(avatar.parameter(parameter.parameter(avatar.model())?)?))
    }

    /// Moves a parameter `weight` of the way to `value`, until a motion changes it.
    ///
    /// With `live` it lasts for this frame alone, so call it between `Crowd.animate` and `Crowd.deform`.
    #[pyo3(signature = (parameter, value, *, weight=1.0, live=false))]
    fn set_parameter(&self, parameter: Key, value: f32, weight: f32, live: bool) -> Result<()> {
        self.control(|avatar| {
            let id = parameter.parameter(avatar.model())?;
            let blend =
                if live { AvatarMut::blend_live_parameter } else { AvatarMut::blend_parameter };
            Ok(blend(avatar, id, value, weight)?)
        })
    }

    /// Adds to a parameter. `live` is as for `set_parameter`.
    #[pyo3(signature = (parameter, value, *, live=false))]
    fn add_parameter(&self, parameter: Key, value: f32, live: bool) -> Result<()> {
        self.control(|avatar| {
            let id = parameter.parameter(avatar.model())?;
            let add = if live { AvatarMut::add_live_parameter } else { AvatarMut::add_parameter };
            Ok(add(avatar, id, value)?)
        })
    }

    /// Keeps a parameter at `value` until it is released, whatever else writes it.
    fn hold_parameter(&self, parameter: Key, value: f32) -> Result<()> {
        self.control(|avatar| {
            Ok(avatar.hold_parameter(parameter.parameter(avatar.model())?, value)?)
        })
    }

    /// Ends a hold.
    fn release_parameter(&self, parameter: Key) -> Result<()> {
        self.control(|avatar| Ok(avatar.release_parameter(parameter.parameter(avatar.model())?)?))
    }

    /// Makes the live values the saved ones, from which each frame starts.
    fn save_parameters(&self) -> Result<()> {
        self.change(|avatar| avatar.save_parameters())
    }

    /// Makes the saved values the live ones.
    fn restore_parameters(&self) -> Result<()> {
        self.change(|avatar| avatar.restore_parameters())
    }

    /// Gives the parameters the values that they had at the spawn, and undoes motions' opacity. Holds stay.
    fn reset_parameters(&self) -> Result<()> {
        self.change(|avatar| avatar.reset_parameters())
    }

    /// The opacity of a part, without its ancestors'.
    fn part_opacity(&self, part: Key) -> Result<f32> {
        self.read(|avatar| Ok(avatar.part_opacity(part.part(avatar.model())?)?))
    }

    /// Sets a part's own opacity. It lasts, unless a pose controls the part.
    fn set_part_opacity(&self, part: Key, opacity: f32) -> Result<()> {
        self.control(|avatar| Ok(avatar.set_part_opacity(part.part(avatar.model())?, opacity)?))
    }

    /// The "multiply" or "screen" colour that you have set on a part or on one above it, if any.
    fn part_color(&self, part: Key, tint: &str) -> Result<Option<Tuple<[f32; 3]>>> {
        let tint = arguments::tint(tint)?;
        self.read(|avatar| Ok(avatar.part_color(part.part(avatar.model())?, tint)?.map(Tuple)))
    }

    /// Replaces the "multiply" or "screen" colour of all drawables below a part. None undoes that.
    fn set_part_color(&self, part: Key, tint: &str, color: Option<[f32; 3]>) -> Result<()> {
        let tint = arguments::tint(tint)?;
        self.control(|avatar| Ok(avatar.set_part_color(part.part(avatar.model())?, tint, color)?))
    }

    /// Replaces the "multiply" or "screen" colour of one drawable. None undoes that.
    fn set_drawable_color(&self, drawable: Key, tint: &str, color: Option<[f32; 3]>) -> Result<()> {
        let tint = arguments::tint(tint)?;
        self.control(|a| Ok(a.set_drawable_color(drawable.drawable(a.model())?, tint, color)?))
    }

    /// The names of the hit areas that hold a point.
    fn hit_areas(&self, point: [f32; 2]) -> Result<Vec<String>> {
        self.read(|avatar| Ok(avatar.hit_areas(point).map(|area| area.name.clone()).collect()))
    }

    /// The names of the parts with a visible triangle under a point, from front to back.
    fn hit_parts(&self, point: [f32; 2]) -> Result<Vec<String>> {
        self.read(|avatar| {
            let parts = avatar.model().parts();
            Ok(avatar.hit_parts(point).map(|id| parts[id.index()].name.clone()).collect())
        })
    }

    /// The names of the visible drawables with a triangle under a point, from front to back.
    fn hit_drawables(&self, point: [f32; 2]) -> Result<Vec<String>> {
        self.read(|avatar| {
            let drawables = avatar.model().drawables();
            Ok(avatar.hit_drawables(point).map(|id| drawables[id.index()].name.clone()).collect())
        })
    }

    /// Pins a point to a drawable, for a hat or a speech bubble. None if no triangle of that holds it.
    fn pin(&self, drawable: Key, point: [f32; 2]) -> Result<Option<Pin>> {
        self.read(|avatar| Ok(avatar.pin(drawable.drawable(avatar.model())?, point)?.map(Pin)))
    }

    /// Where a pin is now.
    fn pinned<'py>(&self, py: Python<'py>, pin: &Pin) -> Result<Object<'py>> {
        let pinned = self.read(|avatar| Ok(avatar.pinned(&pin.0)?))?;
        record!(py, "throng.live2d", Pinned(Tuple(pinned.position), pinned.rotation))
    }

    /// Takes a point from model units to the scene.
    fn to_scene(&self, point: [f32; 2]) -> Result<Tuple<[f32; 2]>> {
        self.read(|avatar| Ok(Tuple(avatar.instance().to_scene(point))))
    }

    /// Takes a point from the scene to model units. None if the avatar is scaled to nothing.
    fn to_model(&self, point: [f32; 2]) -> Result<Option<Tuple<[f32; 2]>>> {
        self.read(|avatar| Ok(avatar.instance().to_model(point).map(Tuple)))
    }

    /// The box around its visible drawables, in model units.
    fn bounds<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        records::bounds(py, self.read(|avatar| Ok(avatar.instance().bounds))?)
    }

    /// The live value of each of `Model.parameters`.
    #[pyo3(signature = (*, out=None))]
    fn parameters<'py>(&self, py: Python<'py>, out: Option<Object<'py>>) -> Result<Object<'py>> {
        self.row(py, Dtype::F32, out, |avatar| avatar.parameters())
    }

    /// The opacity of each of `Model.parts`, without its ancestors'.
    #[pyo3(signature = (*, out=None))]
    fn part_opacities<'py>(
        &self,
        py: Python<'py>,
        out: Option<Object<'py>>,
    ) -> Result<Object<'py>> {
        self.row(py, Dtype::F32, out, |avatar| avatar.part_opacities())
    }

    /// All its vertices or those of one drawable, of the shape (vertices, 2), in model units.
    ///
    /// Those of a hidden drawable may be old, unless the model was loaded with `deform_hidden`.
    #[pyo3(signature = (drawable=None, *, out=None))]
    fn vertices<'py>(
        &self,
        py: Python<'py>,
        drawable: Option<Key>,
        out: Option<Object<'py>>,
    ) -> Result<Object<'py>> {
        export(py, Dtype::F32, out, &mut |sink| {
            self.read(|avatar| {
                let vertices = match &drawable {
                    Some(key) => avatar.drawable_vertices(key.drawable(avatar.model())?)?,
                    None => avatar.vertices(),
                };
                sink.fill(&[vertices.len(), 2], vertices)
            })
        })
    }

    /// An `APPEARANCE` for each of `Model.drawables`. One with no opacity is hidden.
    #[pyo3(signature = (*, out=None))]
    fn drawables<'py>(&self, py: Python<'py>, out: Option<Object<'py>>) -> Result<Object<'py>> {
        self.row(py, APPEARANCE, out, |avatar| avatar.drawables())
    }

    /// An `APPEARANCE` for each of `Model.offscreens`.
    #[pyo3(signature = (*, out=None))]
    fn offscreens<'py>(&self, py: Python<'py>, out: Option<Object<'py>>) -> Result<Object<'py>> {
        self.row(py, APPEARANCE, out, |avatar| avatar.offscreens())
    }

    /// The indices of all drawables from back to front.
    ///
    /// An off-screen group stands before its content, as its index plus the number of drawables.
    #[pyo3(signature = (*, out=None))]
    fn order<'py>(&self, py: Python<'py>, out: Option<Object<'py>>) -> Result<Object<'py>> {
        self.row(py, Dtype::U32, out, |avatar| avatar.order())
    }
}
