//! An expression bound to a model's parameters.

use super::{clip::DEFAULT_FADE_SECONDS, parameters::Parameters};
pub(crate) use crate::live2d::format::expression::Change;
use crate::live2d::{Generation, format::expression as file};

pub(crate) struct Changes {
    pub(crate) generation: Generation,
    /// In and out, in seconds.
    pub(crate) fades: [f32; 2],
    pub(crate) changes: Vec<(u32, Change)>,
}

impl Changes {
    /// Expressions are shared between models, so a parameter that this one lacks is no fault.
    pub(crate) fn new(file: &file::Expression, parameters: &Parameters) -> Self {
        let changes = file.changes.iter();
        Self {
            generation: file.generation,
            fades: file.fades.map(|fade| fade.unwrap_or(DEFAULT_FADE_SECONDS)),
            changes: changes
                .filter_map(|(name, change)| Some((parameters.find(name)?, *change)))
                .collect(),
        }
    }
}
