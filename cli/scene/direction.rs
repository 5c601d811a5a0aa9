//! Tells members what to play and show. A call for `only` one member is for all if that is none.

use anyhow::Result;

use super::{
    Animation, Member, Scene,
    style::{FADE, GREETING},
    variety::Trait,
};

impl Scene {
    /// Gives the name of what the first of them now plays, if any has an animation.
    pub(crate) fn next_animation(&mut self, only: Option<usize>) -> Result<Option<String>> {
        let leaders = self.leaders(only, |member| member.animation);
        let mut name = None;
        for number in self.numbers(only) {
            let member = &mut self.members[number];
            let animations = &self.cast[member.actor].animations;
            if let Some(next) = (leaders[member.actor] + 1).checked_rem(animations.len()) {
                member.animation = next;
                name.get_or_insert_with(|| animations[next].name.clone());
                self.resume(number)?;
            }
        }
        Ok(name)
    }

    /// Gives the name of what the first of them now shows. After a model's last one comes none.
    pub(crate) fn next_expression(&mut self, only: Option<usize>) -> Result<Option<String>> {
        let leaders = self.leaders(only, |member| member.expression);
        let mut name = None;
        for number in self.numbers(only) {
            let member = &mut self.members[number];
            let actor = &self.cast[member.actor];
            let next = leaders[member.actor].map_or(0, |index| index + 1);
            member.expression = (next < actor.expressions.len()).then_some(next);
            name = name.or_else(|| actor.expressions.get(next).cloned());
            self.crowds.express(actor, member.id, member.expression)?;
        }
        Ok(name)
    }

    /// For each actor, a state of the avatar that its others fall in with.
    fn leaders<T: Clone>(&self, only: Option<usize>, state: fn(&Member) -> T) -> Vec<T> {
        match only {
            Some(number) => vec![state(&self.members[number]); self.cast.len()],
            None => self.members.iter().take(self.cast.len()).map(state).collect(),
        }
    }

    /// Makes all whom an animation fits play it. So will actors that join later.
    pub(crate) fn teach(&mut self, animation: Animation) -> Result<()> {
        let learned: Vec<_> = self.cast.iter_mut().map(|actor| actor.learn(&animation)).collect();
        self.lessons.push(animation);
        for number in self.numbers(None) {
            let member = &mut self.members[number];
            if learned[member.actor] {
                member.animation = self.cast[member.actor].usual_animation(member.turn);
                self.resume(number)?;
            }
        }
        Ok(())
    }

    /// Makes a member answer a click on a part, and gives the name of what it plays.
    pub(crate) fn greet(&mut self, number: usize, part: &str) -> Result<Option<String>> {
        let member = &self.members[number];
        let actor = &self.cast[member.actor];
        let Some(greeting) = actor.greeting(part) else { return Ok(None) };
        self.crowds.fade_to(member.id, greeting, 0.0)?;
        self.crowds.express(
            actor,
            member.id,
            actor.expression(GREETING.1).or(member.expression),
        )?;
        self.greeters.retain(|&(other, _)| other != number);
        self.greeters.push((number, (greeting.duration() - FADE).max(FADE)));
        Ok(Some(greeting.name.clone()))
    }

    pub(super) fn end_greetings(&mut self, dt: f32) -> Result<()> {
        self.greeters.iter_mut().for_each(|(_, left)| *left -= dt);
        while let Some(&(number, _)) = self.greeters.iter().find(|(_, left)| *left <= 0.0) {
            self.resume(number)?;
        }
        Ok(())
    }

    /// Takes a member to its own animation and expression.
    fn resume(&mut self, number: usize) -> Result<()> {
        self.greeters.retain(|&(other, _)| other != number);
        let member = &self.members[number];
        let actor = &self.cast[member.actor];
        if let Some(animation) = actor.animations.get(member.animation) {
            self.crowds.fade_to(member.id, animation, Trait::Phase.share(member.turn))?;
        }
        self.crowds.express(actor, member.id, member.expression)
    }
}
