//! What `bake` prints.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use serde::Serialize;

use super::{Performer, Script};

pub(crate) type Section = BTreeMap<String, Entry>;

/// A value of a section. Numbers stay `f32`, so they print with just the digits that round-trip.
#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum Entry {
    Integer(i64),
    Number(f32),
    Numbers(Vec<f32>),
    Text(String),
    Texts(Vec<String>),
}

#[derive(Serialize)]
struct Frame {
    frame: u32,
    #[serde(flatten)]
    sections: BTreeMap<String, Section>,
}

#[derive(Serialize)]
pub(crate) struct Trace {
    frames: Vec<Frame>,
}

impl Script {
    /// Runs it, and gives its recorded frames. `advance` hears of every frame.
    pub(crate) fn trace(&self, performer: &mut dyn Performer, advance: impl Fn()) -> Result<Trace> {
        let default = [performer.default_section().to_owned()];
        let names = self.record.sections.as_deref().unwrap_or(&default);
        let mut recorded = self.record.frames.clone().unwrap_or_else(|| vec![self.frames - 1]);
        recorded.sort_unstable();
        let mut frames = Vec::new();
        self.perform(performer, |frame, _, performer| {
            if recorded.binary_search(&frame).is_ok() {
                let sections: Result<_> = names
                    .iter()
                    .map(|name| Ok((name.clone(), performer.section(name, self)?)))
                    .collect();
                let sections = sections.with_context(|| format!("{}: record", self.name()))?;
                frames.push(Frame { frame, sections });
            }
            advance();
            Ok(())
        })?;
        Ok(Trace { frames })
    }
}
