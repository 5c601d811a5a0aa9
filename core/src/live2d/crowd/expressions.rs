//! An avatar's expressions: one that is set, and any number stacked on top.

use super::fade::{Fade, enqueue};
use crate::live2d::{
    Expression, Generation,
    kernels::{
        Values,
        expression::{Mix, cross_fade, layer},
        motion::ease,
    },
    rig::expression::Changes,
};

#[derive(Clone, Default)]
pub(super) struct Expressions {
    /// Oldest first. The last is the one that is set, and takes over from the others.
    queue: Vec<Showing>,
    stack: Vec<Showing>,
    /// What a passing expression gives way to.
    lasting: Option<Expression>,
    seconds_left: Option<f64>,
}

#[derive(Clone)]
struct Showing {
    expression: Expression,
    fade: Fade,
}

impl Showing {
    fn new(expression: &Expression) -> Self {
        Self { expression: expression.clone(), fade: Fade::NEW }
    }

    fn changes(&self) -> &Changes {
        &self.expression.0.changes
    }

    fn weight(&self) -> f32 {
        self.fade.progress.weight(self.changes().fades)
    }

    fn fade_out(&mut self) {
        self.fade.interrupt(self.changes().generation, self.changes().fades[1]);
    }

    fn finish_update(&mut self) {
        self.fade.finish_update(self.changes().fades[1]);
    }
}

impl Expressions {
    /// With `seconds`, it passes after that time.
    pub(super) fn set(&mut self, expression: &Expression, seconds: Option<f32>) {
        self.queue.iter_mut().for_each(Showing::fade_out);
        enqueue(&mut self.queue, Showing::new(expression));
        self.seconds_left = seconds.map(f64::from);
        match seconds {
            // The way back is taken during an update, which must not allocate.
            Some(_) => self.queue.reserve(1),
            None => self.lasting = Some(expression.clone()),
        }
    }

    pub(super) fn stack(&mut self, expression: &Expression) {
        if !self.stacked().any(|stacked| stacked == expression) {
            self.stack.push(Showing::new(expression));
        }
    }

    pub(super) fn remove(&mut self, expression: &Expression) {
        self.lasting.take_if(|lasting| lasting == expression);
        if self.current() == Some(expression) {
            self.seconds_left = None;
            match self.lasting.take() {
                Some(lasting) => self.set(&lasting, None),
                // Those that it was taking over from go on fading out with it.
                None => drop(self.stack.splice(..0, self.queue.drain(..))),
            }
        }
        self.stack
            .iter_mut()
            .filter(|entry| entry.expression == *expression)
            .for_each(Showing::fade_out);
    }

    pub(super) fn reset(&mut self) {
        *self = Self { stack: std::mem::take(&mut self.stack), ..Self::default() };
    }

    pub(super) fn current(&self) -> Option<&Expression> {
        self.queue.last().map(|entry| &entry.expression)
    }

    pub(super) fn stacked(&self) -> impl Iterator<Item = &Expression> {
        self.stack
            .iter()
            .filter(|entry| !entry.fade.is_interrupted())
            .map(|entry| &entry.expression)
    }

    /// With no `parameters`, only time passes.
    pub(super) fn update(
        &mut self,
        generation: Generation,
        dt: f32,
        mut parameters: Option<&mut Values>,
        space: &mut Vec<Mix>,
    ) {
        match generation {
            Generation::Cubism2 => apply_in_turn(&mut self.queue, dt, parameters.as_deref_mut()),
            Generation::Cubism3 => {
                apply_mixed(&mut self.queue, dt, parameters.as_deref_mut(), space)
            }
        }
        apply_in_turn(&mut self.stack, dt, parameters);

        self.seconds_left = self.seconds_left.map(|left| left - f64::from(dt));
        if self.seconds_left.take_if(|left| *left <= 0.0).is_some() {
            match self.lasting.take() {
                Some(lasting) => self.set(&lasting, None),
                None => self.queue.clear(),
            }
        }
    }
}

fn apply_in_turn(entries: &mut Vec<Showing>, dt: f32, mut parameters: Option<&mut Values>) {
    entries.retain_mut(|entry| {
        entry.fade.advance(dt);
        if let Some(parameters) = &mut parameters {
            layer(entry.changes(), entry.weight(), parameters);
        }
        entry.finish_update();
        !entry.fade.is_over()
    });
}

fn apply_mixed(
    entries: &mut Vec<Showing>,
    dt: f32,
    parameters: Option<&mut Values>,
    space: &mut Vec<Mix>,
) {
    for entry in &mut *entries {
        entry.fade.advance(dt);
    }
    match (entries.as_slice(), parameters) {
        ([], _) => return,
        (_, None) => {}
        ([only], Some(parameters)) => layer(only.changes(), only.weight(), parameters),
        (several, Some(parameters)) => {
            let faded_in =
                |entry: &Showing| ease(entry.fade.progress.since_start, entry.changes().fades[0]);
            let strength = several.iter().map(faded_in).sum::<f32>().min(1.0);
            let weighted = several.iter().map(|entry| (entry.changes(), entry.weight()));
            cross_fade(weighted, strength, parameters, space);
        }
    }
    entries.iter_mut().for_each(Showing::finish_update);
    if entries.last().is_some_and(|newest| newest.weight() >= 1.0) {
        entries.drain(..entries.len() - 1);
    }
}
