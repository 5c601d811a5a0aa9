//! The table of parameters, and the names by which other files refer to them and to parts.

use std::collections::HashMap;

use crate::live2d::{
    Generation,
    format::moc::{self, Moc},
};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Range {
    pub(crate) min: f32,
    pub(crate) max: f32,
}

impl Range {
    pub(crate) const UNIT: Self = Self { min: 0.0, max: 1.0 };

    /// Turns NaN into the minimum, so that no write can poison an avatar.
    #[inline(always)]
    pub(crate) fn clamp(self, value: f32) -> f32 {
        let value = if value > self.min { value } else { self.min };
        if value < self.max { value } else { self.max }
    }
}

/// The moc's own parameters come first. Those after them hold state for other files, such as the
/// switches of a pose.
pub(crate) struct Parameters {
    /// What a write is clamped to.
    pub(crate) ranges: Vec<Range>,
    /// The same as the moc has them, which differs only for those that may wrap round.
    pub(crate) declared_ranges: Vec<Range>,
    pub(crate) defaults: Vec<f32>,
    pub(crate) declared: usize,
    pub(crate) generation: Generation,
    by_name: HashMap<String, u32>,
    part_by_name: HashMap<String, u32>,
}

impl Parameters {
    /// With `unbounded_repeats`, a write may take a repeating parameter past its range.
    pub(crate) fn new(moc: &Moc, unbounded_repeats: bool) -> Self {
        let part_names = moc.parts.iter().map(|part| part.object.name.clone());
        let mut table = Self {
            ranges: Vec::new(),
            declared_ranges: Vec::new(),
            defaults: Vec::new(),
            declared: moc.declared_parameters,
            generation: moc.generation,
            by_name: HashMap::new(),
            part_by_name: part_names.zip(0..).collect(),
        };
        for parameter in &moc.parameters {
            let index = table.push(parameter) as usize;
            if parameter.repeats && unbounded_repeats {
                table.ranges[index] = Range { min: f32::MIN / 2.0, max: f32::MAX / 2.0 };
            }
        }
        table
    }

    fn push(&mut self, parameter: &moc::Parameter) -> u32 {
        let (index, range) = (self.len() as u32, Range { min: parameter.min, max: parameter.max });
        self.ranges.push(range);
        self.declared_ranges.push(range);
        self.defaults.push(range.clamp(parameter.default));
        self.by_name.entry(parameter.name.clone()).or_insert(index);
        index
    }

    pub(crate) fn len(&self) -> usize {
        self.ranges.len()
    }

    /// How many of the parameters each frame starts from their saved values. In Cubism 3, the
    /// undeclared ones keep their live values instead.
    pub(crate) fn restored(&self) -> usize {
        match self.generation {
            Generation::Cubism2 => self.len(),
            Generation::Cubism3 => self.declared,
        }
    }

    pub(crate) fn find(&self, name: &str) -> Option<u32> {
        self.by_name.get(name).copied()
    }

    pub(crate) fn find_or_add(&mut self, name: &str) -> u32 {
        self.find(name).unwrap_or_else(|| self.push(&moc::Parameter::undeclared(name)))
    }

    pub(crate) fn find_part(&self, name: &str) -> Option<u32> {
        self.part_by_name.get(name).copied()
    }

    /// The name of the parameter through which motions ask a pose to show `part`.
    pub(crate) fn switch_name(&self, part: &str) -> String {
        match self.generation {
            Generation::Cubism2 => format!("VISIBLE:{part}"),
            Generation::Cubism3 => part.into(),
        }
    }
}
