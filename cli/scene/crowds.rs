//! The crowds of both families, behind one set of verbs.

use anyhow::Result;
use glam::{Quat, Vec3};
use throng_core::{AvatarId, SimdLevel, live2d, vrm};

use super::{
    actor::{Actor, Animation, Keys, Model},
    style::{FADE, MOST_TURN},
    variety::Trait,
};

pub(crate) struct Crowds {
    pub(crate) vrm: vrm::Crowd,
    pub(crate) live2d: live2d::Crowd,
}

impl Crowds {
    pub(super) fn new(simd: SimdLevel) -> Self {
        Self { vrm: vrm::Crowd::with_simd(simd), live2d: live2d::Crowd::with_simd(simd) }
    }

    /// Adds an actor's avatar of that turn, in its colours. Its user data is `number`.
    pub(super) fn spawn(
        &mut self,
        actor: &Actor,
        number: usize,
        turn: usize,
        spot: Vec3,
    ) -> Result<AvatarId> {
        match &actor.model {
            Model::Vrm(model) => {
                let (foot, scale) = (actor.figure.foot, actor.figure.scale);
                let heading =
                    Quat::from_rotation_y(MOST_TURN.to_radians() * Trait::Heading.signed(turn));
                let at = vrm::Placement::at((spot - heading * foot * scale).into());
                let placement =
                    vrm::Placement { rotation: heading.into(), scale: [scale; 3], ..at };
                let id = self.vrm.spawn(model, placement)?;
                let mut avatar = self.vrm.avatar_mut(id)?;
                let mut springs = vrm::SpringOptions::default();
                // Hair then moves as its author saw it, at any size.
                springs.follow_scale = true;
                avatar.set_spring_options(springs)?;
                avatar.set_user_data(number as u64);
                avatar.set_seed(number as u64);
                avatar.set_auto_blink(true);
                for (name, weight) in throng_samples::vrm::look(turn) {
                    model
                        .expression(name)
                        .map_or(Ok(()), |id| avatar.set_expression(id, weight))?;
                }
                Ok(id)
            }
            Model::Live2d(model) => {
                // Its card places it.
                let id = self.live2d.spawn(model, live2d::Placement::IDENTITY)?;
                let mut avatar = self.live2d.avatar_mut(id)?;
                avatar.set_user_data(number as u64);
                avatar.set_seed(number as u64);
                for (name, value) in throng_samples::live2d::look(turn) {
                    model.parameter(name).map_or(Ok(()), |id| avatar.hold_parameter(id, value))?;
                }
                Ok(id)
            }
        }
    }

    pub(super) fn despawn(&mut self, actor: &Actor, id: AvatarId) -> Result<()> {
        Ok(match actor.model {
            Model::Vrm(_) => self.vrm.despawn(id),
            Model::Live2d(_) => self.live2d.despawn(id),
        }?)
    }

    /// Puts a new avatar `phase` of the way through an animation, which repeats.
    pub(super) fn start(&mut self, id: AvatarId, animation: &Animation, phase: f32) -> Result<()> {
        let time = phase * animation.duration();
        match &animation.keys {
            Keys::Clip(clip) => {
                let mut avatar = self.vrm.avatar_mut(id)?;
                avatar.play(clip, vrm::Play::looped().starting_at(time))?;
                avatar.reset_springs();
            }
            Keys::Motion(motion, _) => {
                let mut avatar = self.live2d.avatar_mut(id)?;
                avatar.play(motion, live2d::Play::seamless_loop())?;
                // A motion's clock starts in the first update.
                avatar.update(0.0)?;
                avatar.update(time)?;
                avatar.reset_physics();
            }
        }
        Ok(())
    }

    /// Fades to an animation, which repeats. A clip starts `phase` of the way through.
    pub(super) fn fade_to(
        &mut self,
        id: AvatarId,
        animation: &Animation,
        phase: f32,
    ) -> Result<()> {
        match &animation.keys {
            Keys::Clip(clip) => {
                let play = vrm::Play::looped().starting_at(phase * clip.duration()).fading(FADE);
                self.vrm.avatar_mut(id)?.play(clip, play)?;
            }
            Keys::Motion(motion, _) => {
                let play = live2d::Play::seamless_loop().fading(FADE);
                self.live2d.avatar_mut(id)?.play(motion, play)?;
            }
        }
        Ok(())
    }

    /// Shows one of the actor's expressions in place of any other, or none.
    pub(super) fn express(
        &mut self,
        actor: &Actor,
        id: AvatarId,
        shown: Option<usize>,
    ) -> Result<()> {
        match &actor.model {
            Model::Vrm(model) => {
                let mut avatar = self.vrm.avatar_mut(id)?;
                for (index, name) in actor.expressions.iter().enumerate() {
                    let weight = f32::from(shown == Some(index));
                    model
                        .expression(name)
                        .map_or(Ok(()), |id| avatar.set_expression(id, weight))?;
                }
            }
            Model::Live2d(model) => {
                let mut avatar = self.live2d.avatar_mut(id)?;
                match shown {
                    Some(index) => avatar.set_expression(&model.expressions()[index])?,
                    None => avatar.unset_expression(),
                }
            }
        }
        Ok(())
    }
}
