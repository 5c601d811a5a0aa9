//! Starting and stopping one avatar's motions and expressions.

use super::{AvatarMut, Play, expressions::Expressions};
use crate::{
    Error,
    live2d::{Expression, Motion, MotionGroup},
};

/// Motions and expressions. Each starts in the next update, at its own time 0 whatever `dt` is.
impl<'a> AvatarMut<'a> {
    /// Starts a motion and fades out the others. False if its priority is too low for that.
    pub fn play(&mut self, motion: &Motion, play: Play) -> Result<bool, Error> {
        motion.check_model(self.model.id())?;
        play.check()?;
        let state = &mut *self.row.state;
        Ok(state.motions.start(motion, play, &mut state.events))
    }

    /// Plays a motion that is drawn by the avatar's seed from `group`, or else from a group that is
    /// drawn first. None if its priority is too low. It fails if there is no motion to draw.
    pub fn play_random(
        &mut self,
        group: Option<&str>,
        play: Play,
    ) -> Result<Option<&'a Motion>, Error> {
        play.check()?;
        let motions = |group: &'a MotionGroup| group.motions.iter().flatten();
        let groups = self.model.motion_groups().iter().filter(|other| {
            group.is_none_or(|name| other.name == name) && motions(other).next().is_some()
        });
        let motion = self.choose(groups).and_then(|group| self.choose(motions(group)));
        let motion = motion.ok_or(Error::Missing("motion"))?;
        Ok(self.play(motion, play)?.then_some(motion))
    }

    /// Fades out all motions.
    pub fn fade_out_motions(&mut self) {
        self.row.state.motions.fade_out();
    }

    /// Drops all motions at once, with no event. The parameters stay where they are.
    pub fn stop(&mut self) {
        self.row.state.motions.stop();
    }

    /// Fades to an expression from the one that is set.
    pub fn set_expression(&mut self, expression: &Expression) -> Result<(), Error> {
        self.expressions(expression)?.set(expression, None);
        Ok(())
    }

    /// The same for a time. Then it fades back to the last lasting expression, or ends at once if
    /// there is none.
    pub fn set_expression_for(
        &mut self,
        expression: &Expression,
        seconds: f32,
    ) -> Result<(), Error> {
        Error::check_not_negative("duration", seconds)?;
        self.expressions(expression)?.set(expression, Some(seconds));
        Ok(())
    }

    /// Sets one of the model's expressions that is drawn by the avatar's seed. It fails if there is
    /// none.
    pub fn set_random_expression(&mut self) -> Result<&'a Expression, Error> {
        let expression = self.choose_expression()?;
        self.set_expression(expression).map(|()| expression)
    }

    /// The same [for a time](Self::set_expression_for).
    pub fn set_random_expression_for(&mut self, seconds: f32) -> Result<&'a Expression, Error> {
        Error::check_not_negative("duration", seconds)?;
        let expression = self.choose_expression()?;
        self.set_expression_for(expression, seconds).map(|()| expression)
    }

    /// Fades in an expression on top of the others, unless it is stacked already. It stays when
    /// another is set, as a change of costume should.
    pub fn stack_expression(&mut self, expression: &Expression) -> Result<(), Error> {
        self.expressions(expression)?.stack(expression);
        Ok(())
    }

    /// Fades out an expression that is set or stacked. One that was set for a time gives way early.
    pub fn remove_expression(&mut self, expression: &Expression) -> Result<(), Error> {
        self.expressions(expression)?.remove(expression);
        Ok(())
    }

    /// Drops the expression that is set, at once. Stacked ones stay.
    pub fn unset_expression(&mut self) {
        self.row.state.expressions.reset();
    }

    /// Drops all expressions at once, stacked ones too.
    pub fn reset_expressions(&mut self) {
        self.row.state.expressions = Expressions::default();
    }

    fn expressions(&mut self, expression: &Expression) -> Result<&mut Expressions, Error> {
        expression.check_model(self.model.id())?;
        Ok(&mut self.row.state.expressions)
    }

    fn choose_expression(&mut self) -> Result<&'a Expression, Error> {
        self.choose(self.model.expressions().iter()).ok_or(Error::Missing("expression"))
    }

    /// Draws 32 bits on every platform, so that a seed means the same on all.
    fn choose<T>(&mut self, mut items: impl Iterator<Item = T> + Clone) -> Option<T> {
        let count = Some(items.clone().count() as u32).filter(|&count| count > 0)?;
        items.nth(self.row.state.random.u32(..count) as usize)
    }
}
