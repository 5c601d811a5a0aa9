//! Writing one avatar's parameters.

use super::AvatarMut;
use crate::{
    Error,
    live2d::{IdOrName, ParameterId, kernels::Values},
};

/// Parameters. Each has a *saved* value, from which a frame starts and which motions change, and a
/// *live* value, which all stages change and which is deformed. Every write is clamped to the range.
impl AvatarMut<'_> {
    /// Sets the saved and the live value. It lasts until a motion or another call changes it.
    pub fn set_parameter(
        &mut self,
        parameter: impl IdOrName<ParameterId>,
        value: f32,
    ) -> Result<(), Error> {
        self.blend_parameter(parameter, value, 1.0)
    }

    /// Moves the saved and the live value `weight` of the way to `value`.
    pub fn blend_parameter(
        &mut self,
        parameter: impl IdOrName<ParameterId>,
        value: f32,
        weight: f32,
    ) -> Result<(), Error> {
        let parameter = self.checked(&parameter, &[value, weight])?;
        self.saved().blend_in_range(parameter, value, weight);
        self.live().blend_in_range(parameter, value, weight);
        Ok(())
    }

    /// Adds to the saved and the live value.
    pub fn add_parameter(
        &mut self,
        parameter: impl IdOrName<ParameterId>,
        value: f32,
    ) -> Result<(), Error> {
        let parameter = self.checked(&parameter, &[value])?;
        self.saved().add(parameter, value);
        self.live().add(parameter, value);
        Ok(())
    }

    /// Sets the live value alone. That shows for one frame, if it is done between
    /// [`animate`](super::Crowd::animate) and [`deform`](super::Crowd::deform).
    pub fn set_live_parameter(
        &mut self,
        parameter: impl IdOrName<ParameterId>,
        value: f32,
    ) -> Result<(), Error> {
        self.blend_live_parameter(parameter, value, 1.0)
    }

    /// Moves the live value alone `weight` of the way to `value`.
    pub fn blend_live_parameter(
        &mut self,
        parameter: impl IdOrName<ParameterId>,
        value: f32,
        weight: f32,
    ) -> Result<(), Error> {
        let parameter = self.checked(&parameter, &[value, weight])?;
        self.live().blend_in_range(parameter, value, weight);
        Ok(())
    }

    /// Adds to the live value alone.
    pub fn add_live_parameter(
        &mut self,
        parameter: impl IdOrName<ParameterId>,
        value: f32,
    ) -> Result<(), Error> {
        let parameter = self.checked(&parameter, &[value])?;
        self.live().add(parameter, value);
        Ok(())
    }

    /// Keeps a parameter at `value` until it is released, whatever else writes it. Physics feels it;
    /// see [`Stage::Hold`](super::Stage::Hold).
    pub fn hold_parameter(
        &mut self,
        parameter: impl IdOrName<ParameterId>,
        value: f32,
    ) -> Result<(), Error> {
        let parameter = self.checked(&parameter, &[value])?;
        let holds = &mut self.row.state.holds;
        match holds.iter_mut().find(|(held, _)| *held == parameter) {
            Some(hold) => hold.1 = value,
            None => holds.push((parameter, value)),
        }
        Ok(())
    }

    /// Ends a hold. The parameter goes back to what it would be without.
    pub fn release_parameter(
        &mut self,
        parameter: impl IdOrName<ParameterId>,
    ) -> Result<(), Error> {
        let parameter = self.checked(&parameter, &[])?;
        self.row.state.holds.retain(|&(held, _)| held != parameter);
        Ok(())
    }

    /// Makes the live values the saved ones.
    pub fn save_parameters(&mut self) {
        self.row.saved.copy_from_slice(self.row.live);
    }

    /// Makes the saved values the live ones.
    pub fn restore_parameters(&mut self) {
        self.row.restore_parameters(self.model.rig());
    }

    /// Gives the model's parameters the values that they had at the spawn, and undoes what
    /// motions have done to the whole model's opacity. Holds stay.
    pub fn reset_parameters(&mut self) {
        self.row.state.motions.forget_opacity();
        let initial = &self.model.rest().parameters[..self.model.parameters().len()];
        self.row.saved[..initial.len()].copy_from_slice(initial);
        self.row.live[..initial.len()].copy_from_slice(initial);
    }

    fn checked(
        &self,
        parameter: &impl IdOrName<ParameterId>,
        numbers: &[f32],
    ) -> Result<u32, Error> {
        Error::check_finite("parameter value", numbers)?;
        Ok(parameter.resolve(self.model)? as u32)
    }

    fn saved(&mut self) -> Values<'_> {
        Values { values: self.row.saved, ranges: &self.model.rig().parameters.ranges }
    }

    pub(super) fn live(&mut self) -> Values<'_> {
        Values { values: self.row.live, ranges: &self.model.rig().parameters.ranges }
    }
}
