//! Setters for many avatars at once. Each checks everything first, so that an error changes nothing.

use super::{AvatarMut, Crowd, Gaze, HumanoidPose, Reach};
use crate::{
    AvatarId, Error,
    crowd::Pace,
    vrm::{ExpressionId, Limb, Model, MorphId, Placement},
};

impl Crowd {
    /// [`AvatarMut::set_placement`] for each avatar.
    ///
    /// # Errors
    /// If the lengths differ, a handle is stale, or a value is refused.
    pub fn set_placements(
        &mut self,
        avatars: &[AvatarId],
        placements: &[Placement],
    ) -> Result<(), Error> {
        self.set_each(
            avatars,
            placements,
            |_, placement| placement.check(),
            |avatar, placement| avatar.set_placement(*placement),
        )
    }

    /// [`AvatarMut::set_pose`] for each avatar.
    ///
    /// # Errors
    /// As for [`set_placements`](Self::set_placements).
    pub fn set_poses(&mut self, avatars: &[AvatarId], poses: &[HumanoidPose]) -> Result<(), Error> {
        self.set_each(avatars, poses, |_, pose| pose.check(), |avatar, pose| avatar.set_pose(pose))
    }

    /// [`AvatarMut::set_gaze`] for each avatar.
    ///
    /// # Errors
    /// As for [`set_placements`](Self::set_placements).
    pub fn set_gazes(&mut self, avatars: &[AvatarId], gazes: &[Gaze]) -> Result<(), Error> {
        self.set_each(avatars, gazes, |_, gaze| gaze.check(), |avatar, gaze| avatar.set_gaze(*gaze))
    }

    /// [`AvatarMut::set_expression`] for each avatar. A handle may repeat.
    ///
    /// # Errors
    /// As for [`set_placements`](Self::set_placements).
    pub fn set_expressions(
        &mut self,
        avatars: &[AvatarId],
        weights: &[(ExpressionId, f32)],
    ) -> Result<(), Error> {
        let check = |model: &Model, &(id, weight): &(ExpressionId, f32)| {
            id.index_in(model.id()).and(Error::check_finite("weight", &[weight]))
        };
        self.set_each(avatars, weights, check, |avatar, &(id, weight)| {
            avatar.set_expression(id, weight)
        })
    }

    /// [`AvatarMut::set_morph`] for each avatar. A handle may repeat.
    ///
    /// # Errors
    /// As for [`set_placements`](Self::set_placements).
    pub fn set_morphs(
        &mut self,
        avatars: &[AvatarId],
        weights: &[(MorphId, f32)],
    ) -> Result<(), Error> {
        let check = |model: &Model, &(id, weight): &(MorphId, f32)| {
            id.index_in(model.id()).and(Error::check_finite("weight", &[weight]))
        };
        self.set_each(avatars, weights, check, |avatar, &(id, weight)| avatar.set_morph(id, weight))
    }

    /// [`AvatarMut::set_reach`] on one limb of each avatar.
    ///
    /// # Errors
    /// As for [`set_placements`](Self::set_placements).
    pub fn set_reaches(
        &mut self,
        avatars: &[AvatarId],
        limb: Limb,
        reaches: &[Reach],
    ) -> Result<(), Error> {
        let check = |model: &Model, reach: &Reach| {
            model.rig().body.limb(limb).and(reach.checked()).map(drop)
        };
        self.set_each(avatars, reaches, check, |avatar, reach| avatar.set_reach(limb, Some(*reach)))
    }

    /// [`AvatarMut::set_importance`] for each avatar.
    ///
    /// # Errors
    /// As for [`set_placements`](Self::set_placements).
    pub fn set_importances(
        &mut self,
        avatars: &[AvatarId],
        importances: &[Option<f32>],
    ) -> Result<(), Error> {
        let check = |_: &Model, &importance: &Option<f32>| Pace::check_importance(importance);
        self.set_each(avatars, importances, check, |avatar, &value| avatar.set_importance(value))
    }

    /// [`AvatarMut::set_visible`] for each avatar.
    ///
    /// # Errors
    /// As for [`set_placements`](Self::set_placements).
    pub fn set_visibilities(
        &mut self,
        avatars: &[AvatarId],
        visible: &[bool],
    ) -> Result<(), Error> {
        self.roster.check_each(avatars, visible, |_, _| Ok(()))?;
        for (&id, &visible) in avatars.iter().zip(visible) {
            self.avatar_mut(id)?.set_visible(visible);
        }
        Ok(())
    }

    /// [`AvatarMut::set_tint`] for each avatar.
    ///
    /// # Errors
    /// As for [`set_placements`](Self::set_placements).
    pub fn set_tints(&mut self, avatars: &[AvatarId], tints: &[[f32; 4]]) -> Result<(), Error> {
        let check = |_: &Model, tint: &[f32; 4]| Error::check_finite("tint", tint);
        self.set_each(avatars, tints, check, |avatar, &tint| avatar.set_tint(tint))
    }

    fn set_each<T>(
        &mut self,
        avatars: &[AvatarId],
        values: &[T],
        check: impl Fn(&Model, &T) -> Result<(), Error>,
        set: impl Fn(&mut AvatarMut<'_>, &T) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.roster.check_each(avatars, values, check)?;
        avatars
            .iter()
            .zip(values)
            .try_for_each(|(&id, value)| set(&mut self.avatar_mut(id)?, value))
    }
}
