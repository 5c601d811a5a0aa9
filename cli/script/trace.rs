//! What `bake` prints.

use std::collections::BTreeMap;

use anyhow::Result;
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
    /// Runs it, and gives its recorded frames.
    pub(crate) fn trace(&self, performer: &mut dyn Performer) -> Result<Trace> {
        let default = [performer.default_section().to_owned()];
        let names = self.record.sections.as_deref().unwrap_or(&default);
        let mut frames = Vec::new();
        self.perform(performer, |frame, performer| {
            let sections =
                names.iter().map(|name| Ok((name.clone(), performer.section(name, self)?)));
            frames.push(Frame { frame, sections: sections.collect::<Result<_>>()? });
            Ok(())
        })?;
        Ok(Trace { frames })
    }
}
