//! Setters for many avatars at once.

use super::{AvatarMut, Crowd};
use crate::{
    AvatarId, Error,
    crowd::Pace,
    live2d::{Model, ParameterId, Placement},
};

/// Bulk forms of the setters of [`AvatarMut`], with one value for each avatar.
///
/// Each checks all of its input first. It fails, and changes nothing, if a handle is stale, a number
/// is not finite, or the lengths differ.
impl Crowd {
    /// See [`AvatarMut::set_placement`].
    pub fn set_placements(
        &mut self,
        avatars: &[AvatarId],
        placements: &[Placement],
    ) -> Result<(), Error> {
        placements.iter().try_for_each(Placement::check)?;
        self.set_each(avatars, placements, |avatar, placement| avatar.set_placement(placement))
    }

    /// See [`AvatarMut::set_visible`].
    pub fn set_visibilities(
        &mut self,
        avatars: &[AvatarId],
        visible: &[bool],
    ) -> Result<(), Error> {
        self.set_each(avatars, visible, |avatar, visible| {
            avatar.set_visible(visible);
            Ok(())
        })
    }

    /// See [`AvatarMut::set_importance`].
    pub fn set_importances(
        &mut self,
        avatars: &[AvatarId],
        importances: &[Option<f32>],
    ) -> Result<(), Error> {
        importances.iter().copied().try_for_each(Pace::check_importance)?;
        self.set_each(avatars, importances, |avatar, importance| avatar.set_importance(importance))
    }

    /// See [`AvatarMut::set_opacity`].
    pub fn set_opacities(&mut self, avatars: &[AvatarId], opacities: &[f32]) -> Result<(), Error> {
        Error::check_finite("opacity", opacities)?;
        self.set_each(avatars, opacities, |avatar, opacity| avatar.set_opacity(opacity))
    }

    /// See [`AvatarMut::set_gaze`].
    pub fn set_gazes(&mut self, avatars: &[AvatarId], targets: &[[f32; 2]]) -> Result<(), Error> {
        Error::check_finite("gaze target", targets.as_flattened())?;
        self.set_each(avatars, targets, |avatar, target| avatar.set_gaze(target))
    }

    /// See [`AvatarMut::set_mouth_level`].
    pub fn set_mouth_levels(&mut self, avatars: &[AvatarId], levels: &[f32]) -> Result<(), Error> {
        Error::check_finite("mouth level", levels)?;
        self.set_each(avatars, levels, |avatar, level| avatar.set_mouth_level(level))
    }

    /// See [`AvatarMut::set_parameter`]. A handle may repeat.
    pub fn set_parameters(
        &mut self,
        avatars: &[AvatarId],
        values: &[(ParameterId, f32)],
    ) -> Result<(), Error> {
        self.roster.check_each(avatars, values, check_parameter)?;
        self.set_each(avatars, values, |avatar, (id, value)| avatar.set_parameter(id, value))
    }

    /// See [`AvatarMut::hold_parameter`]. A handle may repeat.
    pub fn hold_parameters(
        &mut self,
        avatars: &[AvatarId],
        values: &[(ParameterId, f32)],
    ) -> Result<(), Error> {
        self.roster.check_each(avatars, values, check_parameter)?;
        self.set_each(avatars, values, |avatar, (id, value)| avatar.hold_parameter(id, value))
    }

    /// Sets all live parameters, for a host that animates by itself and then calls
    /// [`deform`](Self::deform). `values` has one for each of [`Model::parameters`], avatar after
    /// avatar.
    pub fn set_live_parameters(
        &mut self,
        avatars: &[AvatarId],
        mut values: &[f32],
    ) -> Result<(), Error> {
        Error::check_finite("parameter value", values)?;
        let counts = avatars.iter().map(|&id| Ok(self.avatar(id)?.model().parameters().len()));
        Error::check_length(counts.sum::<Result<_, Error>>()?, values.len())?;
        for &id in avatars {
            let mut avatar = self.avatar_mut(id)?;
            let own;
            (own, values) = values.split_at(avatar.model().parameters().len());
            let mut live = avatar.live();
            (0..).zip(own).for_each(|(parameter, &value)| live.set(parameter, value));
        }
        Ok(())
    }

    /// The caller has checked the values, so once the handles are checked too nothing can fail.
    fn set_each<T: Copy>(
        &mut self,
        avatars: &[AvatarId],
        values: &[T],
        set: impl Fn(&mut AvatarMut, T) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.roster.check_each(avatars, values, |_, _| Ok(()))?;
        avatars
            .iter()
            .zip(values)
            .try_for_each(|(&id, &value)| set(&mut self.avatar_mut(id)?, value))
    }
}

fn check_parameter(model: &Model, &(id, value): &(ParameterId, f32)) -> Result<(), Error> {
    id.index_in(model.id()).and(Error::check_finite("parameter value", &[value]))
}
