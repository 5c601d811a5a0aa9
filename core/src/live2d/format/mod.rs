//! Every Live2D file, parsed and checked. Cubism 2 files are lowered into the same plain data as
//! their successors, and each reader tells the generations apart by content.

mod blend;
pub(super) mod expression;
pub(super) mod labels;
mod mandatory;
pub(super) mod moc;
mod moc2;
mod moc3;
mod moc_check;
pub(super) mod motion;
mod mtn;
pub(super) mod physics;
pub(super) mod pose;
pub(super) mod settings;
mod spelling;

pub use blend::{AlphaBlend, Blend, ColorBlend};
use mandatory::{Mandatory, warn_of_missing};
use serde::{
    Deserialize, Deserializer,
    de::{DeserializeOwned, Error},
};
use serde_json::Value;

use crate::load::{Fault, Report, json};

/// The line of Cubism that a file belongs to. The two differ in details of their behaviour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Generation {
    /// Cubism 2: `.moc`, `model.json` and `.mtn`.
    Cubism2,
    /// Cubism 3 to 5.3: `.moc3`, `model3.json` and `motion3.json`.
    Cubism3,
}

impl Generation {
    /// Tells a JSON file's generation by the members that only one of them has.
    fn of(json: &Value, cubism3: &[&str], cubism2: &[&str]) -> Option<Self> {
        let has_any = |members: &[&str]| members.iter().any(|member| json.get(member).is_some());
        has_any(cubism3).then_some(Self::Cubism3).or(has_any(cubism2).then_some(Self::Cubism2))
    }
}

/// A JSON number that is finite as an `f32`. Hand-edited files also put numbers in quotes.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Number(pub(super) f32);

impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let number = match Value::deserialize(deserializer)? {
            Value::Number(number) => number.as_f64().map(|number| number as f32),
            Value::String(text) => text.trim().parse().ok(),
            _ => None,
        };
        let finite = number.filter(|number| number.is_finite());
        finite.map(Self).ok_or_else(|| D::Error::custom("expected a finite number"))
    }
}

/// A list of names or paths. An unusable one is empty, so that it costs only itself.
#[derive(Default, Deserialize)]
#[serde(from = "Vec<Option<String>>")]
pub(super) struct Names(pub(super) Vec<String>);

impl From<Vec<Option<String>>> for Names {
    fn from(names: Vec<Option<String>>) -> Self {
        Self(names.into_iter().map(Option::unwrap_or_default).collect())
    }
}

/// Parses JSON in which an empty text, as editing tools leave for any kind of value, means absent.
fn parse_json(bytes: &[u8], report: &mut Report) -> Result<Value, Fault> {
    /// The parser's own depth limit bounds the recursion.
    fn drop_blanks(value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(drop_blanks),
            Value::Object(members) => members.retain(|_, member| {
                drop_blanks(member);
                member.as_str() != Some("")
            }),
            _ => {}
        }
    }
    let mut value = json::parse(bytes, report)?;
    drop_blanks(&mut value);
    Ok(value)
}

fn read_members<T: DeserializeOwned>(
    value: Value,
    mandatory: &[Mandatory],
    report: &mut Report,
) -> Result<T, Fault> {
    warn_of_missing(&value, mandatory, report);
    json::read(value, "", report)
}

/// A fade time in seconds. A negative one stands for none given.
fn fade_seconds(time: Option<Number>) -> Option<f32> {
    time.map(|time| time.0).filter(|&time| time >= 0.0)
}

/// The same for a Cubism 2 time, which is in milliseconds.
fn fade_milliseconds(time: Option<Number>) -> Option<f32> {
    fade_seconds(time).map(|time| time / 1000.0)
}
