//! Lays expressions over the parameters.

use super::{Values, lerp, room};
use crate::live2d::{
    Generation,
    rig::expression::{Change, Changes},
};

/// Applies one expression on top of whatever the parameters hold.
pub(crate) fn layer(expression: &Changes, weight: f32, parameters: &mut Values) {
    for &(parameter, change) in &expression.changes {
        let target = match change {
            Change::Add(term) => parameters.get(parameter) + term,
            Change::Multiply(factor) => parameters.get(parameter) * factor,
            Change::Overwrite(value) => value,
        };
        match expression.generation {
            Generation::Cubism2 => parameters.blend(parameter, target, weight),
            Generation::Cubism3 => parameters.blend_in_range(parameter, target, weight),
        }
    }
}

/// A parameter becomes `(base + term) · factor`.
#[derive(Clone, Copy, Default)]
pub(crate) struct Mix {
    base: f32,
    term: f32,
    factor: f32,
}

/// Cubism 3's cross-fade: each expression, oldest first, takes over from the mix of those before it
/// by its weight. The result counts by `strength`.
pub(crate) fn cross_fade<'a>(
    expressions: impl Iterator<Item = (&'a Changes, f32)>,
    strength: f32,
    parameters: &mut Values,
    space: &mut Vec<Mix>,
) {
    let mixes = room(space, parameters.values.len());
    mixes.fill(Mix { base: 0.0, term: 0.0, factor: 1.0 });
    for (index, (expression, weight)) in expressions.enumerate() {
        let weight = if index == 0 { 1.0 } else { weight };
        // As in Cubism, an older overwrite does not fade: it ends at once.
        for (mix, &base) in mixes.iter_mut().zip(&*parameters.values) {
            *mix = Mix {
                base,
                term: mix.term * (1.0 - weight),
                factor: lerp(mix.factor, 1.0, weight),
            };
        }
        for &(parameter, change) in &expression.changes {
            let mix = &mut mixes[parameter as usize];
            match change {
                Change::Add(term) => mix.term += term * weight,
                Change::Multiply(factor) => mix.factor += (factor - 1.0) * weight,
                Change::Overwrite(value) => mix.base = lerp(mix.base, value, weight),
            }
        }
    }
    for (parameter, mix) in (0..).zip(mixes) {
        parameters.blend_in_range(parameter, (mix.base + mix.term) * mix.factor, strength);
    }
}
