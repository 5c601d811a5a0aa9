//! Expressions: `exp3.json` and Cubism 2's `exp.json`.

use std::collections::HashSet;

use serde::Deserialize;

use super::{
    Generation, Number, fade_milliseconds, fade_seconds,
    mandatory::{IGNORED, Mandatory},
    parse_json, read_members,
    spelling::read_cubism3,
};
use crate::load::{Fault, Report};

pub(crate) struct Expression {
    pub(crate) generation: Generation,
    /// In and out, in seconds.
    pub(crate) fades: [Option<f32>; 2],
    /// By parameter name, in the order in which they apply.
    pub(crate) changes: Vec<(String, Change)>,
}

#[derive(Clone, Copy)]
pub(crate) enum Change {
    Add(f32),
    Multiply(f32),
    Overwrite(f32),
}

const MANDATORY: &[Mandatory] = &[
    Mandatory { path: &["Parameters", "[]"], members: &["Value"], repair: IGNORED },
    Mandatory { path: &["params", "[]"], members: &["val"], repair: IGNORED },
];

pub(crate) fn read(bytes: &[u8], report: &mut Report) -> Result<Expression, Fault> {
    let value = parse_json(bytes, report)?;
    // A neutral expression lists nothing, and is known by its type or its fades.
    let kind = value.get("Type").or(value.get("type"));
    let is_other =
        kind.is_some_and(|kind| kind != "Live2D Expression") || value.get("Groups").is_some();
    let neutral = Generation::of(
        &value,
        &["Type", "FadeInTime", "FadeOutTime"],
        &["type", "fade_in", "fade_out"],
    );
    let neutral = neutral.filter(|_| !is_other);
    match Generation::of(&value, &["Parameters"], &["params"]).or(neutral) {
        Some(Generation::Cubism3) => Ok(read_cubism3::<Cubism3>(value, MANDATORY, report)?.into()),
        Some(Generation::Cubism2) => Ok(read_members::<Cubism2>(value, MANDATORY, report)?.into()),
        None => Err(Fault::WrongKind("a Live2D expression")),
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct Cubism3 {
    fade_in_time: Option<Number>,
    fade_out_time: Option<Number>,
    parameters: Vec<Cubism3Change>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct Cubism3Change {
    id: String,
    value: Option<Number>,
    blend: Option<Blend>,
}

#[derive(Deserialize)]
enum Blend {
    #[serde(alias = "add")]
    Add,
    #[serde(alias = "mult")]
    Multiply,
    #[serde(alias = "set")]
    Overwrite,
}

impl From<Cubism3> for Expression {
    fn from(file: Cubism3) -> Self {
        let mut seen = HashSet::new();
        let first_of_each =
            file.parameters.into_iter().filter(|entry| seen.insert(entry.id.clone()));
        let changes = first_of_each.filter_map(|Cubism3Change { id, value, blend }| {
            let change = match blend.unwrap_or(Blend::Add) {
                Blend::Add => Change::Add,
                Blend::Multiply => Change::Multiply,
                Blend::Overwrite => Change::Overwrite,
            };
            Some((id, change(value?.0)))
        });
        Self {
            generation: Generation::Cubism3,
            fades: [file.fade_in_time, file.fade_out_time].map(fade_seconds),
            changes: changes.collect(),
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Cubism2 {
    fade_in: Option<Number>,
    fade_out: Option<Number>,
    params: Vec<Cubism2Change>,
}

/// `val` is the parameter's value in the expression, and `def` its value without.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Cubism2Change {
    id: String,
    val: Option<Number>,
    def: Number,
    calc: Option<Blend>,
}

impl From<Cubism2> for Expression {
    fn from(file: Cubism2) -> Self {
        let changes = file.params.into_iter().rev().filter_map(|entry| {
            let (value, default) = (entry.val?.0, entry.def.0);
            let change = match entry.calc.unwrap_or(Blend::Add) {
                Blend::Add => Change::Add(value - default),
                Blend::Multiply if default == 0.0 => Change::Multiply(value),
                Blend::Multiply => Change::Multiply(value / default),
                Blend::Overwrite => Change::Overwrite(value),
            };
            Some((entry.id, change))
        });
        let fade = |time| fade_milliseconds(time).filter(|&time| time > 0.0);
        Self {
            generation: Generation::Cubism2,
            fades: [file.fade_in, file.fade_out].map(fade),
            changes: changes.collect(),
        }
    }
}
