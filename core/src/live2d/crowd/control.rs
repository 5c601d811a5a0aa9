//! Controlling one avatar as a whole, and its looks.

use super::{
    Stage, Tint,
    stages::Runner,
    state::{AvatarRow, Voice},
};
use crate::{
    Audio, Error,
    audio::AudioCursor,
    live2d::{
        DrawableId, IdOrName, Model, PartId, Placement,
        kernels::{Values, pose},
    },
};

/// One avatar, to control. Placement, visibility and opacity show at once, and all else after the
/// next update.
///
/// A call fails, and changes nothing, if a number is not finite, a time is negative, or an [`IdOrName`], a
/// motion or an expression is not one of the avatar's model.
pub struct AvatarMut<'a> {
    pub(super) model: &'a Model,
    pub(super) row: AvatarRow<'a>,
    pub(super) runner: Runner<'a>,
}

impl<'a> AvatarMut<'a> {
    /// Its model.
    #[must_use]
    pub fn model(&self) -> &'a Model {
        self.model
    }

    /// A number of the host's own, 0 at first.
    #[must_use]
    pub fn user_data(&self) -> u64 {
        self.row.state.user_data
    }

    /// Sets that number.
    pub fn set_user_data(&mut self, user_data: u64) {
        self.row.state.user_data = user_data;
    }

    /// Runs a whole frame for this avatar alone, on the calling thread and at full detail.
    pub fn update(&mut self, dt: f32) -> Result<(), Error> {
        Error::check_dt(dt)?;
        self.take_turn(None, dt);
        Ok(())
    }

    /// The same for one stage, even if it is switched off.
    pub fn run_stage(&mut self, stage: Stage, dt: f32) -> Result<(), Error> {
        Error::check_dt(dt)?;
        self.runner.run(&mut self.row, stage, dt);
        Ok(())
    }

    /// Switches a stage of its updates on or off, such as [`Stage::Blink`].
    pub fn set_stage_enabled(&mut self, stage: Stage, enabled: bool) {
        self.row.state.stages.set(stage, enabled);
    }

    /// Makes it blink by itself, as it does at first: short for switching [`Stage::Blink`].
    pub fn set_auto_blink(&mut self, on: bool) {
        self.set_stage_enabled(Stage::Blink, on);
    }

    /// Restarts the random numbers behind its blinks and random choices. All avatars start from the
    /// same seed, so give each its own to keep a crowd from blinking in unison.
    pub fn set_seed(&mut self, seed: u64) {
        self.row.state.random.seed(seed);
    }

    /// Where it stands.
    #[must_use]
    pub fn placement(&self) -> Placement {
        self.row.state.placement
    }

    /// Moves it.
    pub fn set_placement(&mut self, placement: Placement) -> Result<(), Error> {
        placement.check()?;
        self.row.state.placement = placement;
        placement.write_to(&mut self.row.instance[0]);
        Ok(())
    }

    /// A hidden avatar is neither drawn nor found by [`avatar_at`](super::Crowd::avatar_at). With
    /// [detail](super::Crowd::enable_detail) on, it sleeps unless it has an importance of its own.
    pub fn set_visible(&mut self, visible: bool) {
        self.row.state.is_shown = visible;
        self.row.write_visibility();
    }

    /// Sets the height in pixels that it counts as, while [detail](super::Crowd::enable_detail) is
    /// on. At 0 it sleeps, and at infinity it loses nothing, even to a budget. With `None`, as at
    /// first, the viewpoints decide.
    pub fn set_importance(&mut self, importance: Option<f32>) -> Result<(), Error> {
        self.row.state.pace.set_importance(importance)
    }

    /// Fades its finished picture, so that covered layers stay covered. It is clamped to 0 to 1.
    pub fn set_opacity(&mut self, opacity: f32) -> Result<(), Error> {
        self.row.state.opacity = checked_opacity(opacity)?;
        self.row.write_opacity();
        Ok(())
    }

    /// Sets a part's own opacity, clamped to 0 to 1. It lasts, unless a pose controls the part.
    pub fn set_part_opacity(
        &mut self,
        part: impl IdOrName<PartId>,
        opacity: f32,
    ) -> Result<(), Error> {
        self.row.part_opacities[part.resolve(self.model)?] = checked_opacity(opacity)?;
        Ok(())
    }

    /// Replaces a colour of all drawables below a part; none gives them their own again. A part that
    /// is drawn off screen takes the colour for its whole layer instead.
    pub fn set_part_color(
        &mut self,
        part: impl IdOrName<PartId>,
        tint: Tint,
        color: Option<[f32; 3]>,
    ) -> Result<(), Error> {
        check_color(color)?;
        self.row.state.colors.set_part(self.model, part.resolve(self.model)?, tint, color);
        Ok(())
    }

    /// Replaces a colour of one drawable; none gives it its own again.
    pub fn set_drawable_color(
        &mut self,
        drawable: impl IdOrName<DrawableId>,
        tint: Tint,
        color: Option<[f32; 3]>,
    ) -> Result<(), Error> {
        check_color(color)?;
        self.row.state.colors.set(self.model, drawable.resolve(self.model)?, tint, color);
        Ok(())
    }

    /// Turns its head, body and eyes towards a point. `(0, 0)` is straight ahead, and 1 is as far
    /// right or up as it can turn.
    pub fn set_gaze(&mut self, target: [f32; 2]) -> Result<(), Error> {
        /// Far beyond any effect, and near enough that no square overflows.
        const FARTHEST: f32 = 1e6;
        Error::check_finite("gaze target", &target)?;
        self.row.state.gaze.target = target.map(|value| value.clamp(-FARTHEST, FARTHEST)).into();
        Ok(())
    }

    /// Holds its mouth open by `level`, from 0 to 1, in place of any recording.
    pub fn set_mouth_level(&mut self, level: f32) -> Result<(), Error> {
        Error::check_finite("mouth level", &[level])?;
        self.row.state.voice = Voice::Level(level);
        Ok(())
    }

    /// Moves its mouth to a recording: by `gain` times the loudness over the recording's peak. A
    /// gain of 3 suits speech. Some models list no [mouth](Model::mouth_parameters) to move.
    pub fn speak(&mut self, audio: &Audio, gain: f32) -> Result<(), Error> {
        Error::check_finite("gain", &[gain])?;
        self.row.state.voice = Voice::Recording { cursor: AudioCursor::new(audio), gain };
        Ok(())
    }

    /// Ends a recording or a level, and leaves the mouth to motions and expressions again.
    pub fn stop_speaking(&mut self) {
        self.row.state.voice = Voice::Silent;
    }

    /// Adds a steady force to the chains of Cubism 3 physics, in which gravity is about `(0, 1)`.
    pub fn set_wind(&mut self, wind: [f32; 2]) -> Result<(), Error> {
        Error::check_finite("wind", &wind)?;
        self.row.state.wind = wind;
        Ok(())
    }

    /// Lets hair and clothes hang at rest, as after a spawn.
    pub fn reset_physics(&mut self) {
        self.row.reset_physics();
    }

    /// Shows the first part of each pose group, at once.
    pub fn reset_pose(&mut self) {
        let rig = self.model.rig();
        for values in [&mut *self.row.live, &mut *self.row.saved] {
            let values = &mut Values { values, ranges: &rig.parameters.ranges };
            pose::reset(&rig.pose, values, self.row.part_opacities);
        }
    }
}

impl std::fmt::Debug for AvatarMut<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("AvatarMut").field(self.model).finish()
    }
}

fn checked_opacity(opacity: f32) -> Result<f32, Error> {
    Error::check_finite("opacity", &[opacity]).map(|()| opacity.clamp(0.0, 1.0))
}

fn check_color(color: Option<[f32; 3]>) -> Result<(), Error> {
    Error::check_finite("colour", &color.unwrap_or_default())
}
