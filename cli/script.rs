//! Scripts: a model, events by frame, and what to record. `docs/command.md` has the format.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Map, Value};

use crate::{family::AnyCrowd, trace::Section};

/// The gain of a `lip_sync` event that gives none.
pub(crate) const SPEECH_GAIN: f32 = 3.0;

/// A scripted avatar of either family, in its crowd.
pub(crate) trait Performer {
    fn apply(&mut self, event: &Event, script: &Script) -> Result<()>;
    fn advance(&mut self, frame: u32, dt: f32) -> Result<()>;
    fn section(&self, name: &str, script: &Script) -> Result<Section>;
    /// The section to record when the script names none.
    fn default_section(&self) -> &'static str;
    /// The crowd, in which only the scripted avatar is visible.
    fn crowd(&self) -> AnyCrowd<'_>;
}

#[derive(Deserialize)]
#[serde(expecting = "a script")]
pub(crate) struct Script {
    #[serde(skip)]
    path: PathBuf,
    model: PathBuf,
    dt: f32,
    frames: u32,
    #[serde(default)]
    options: Map<String, Value>,
    #[serde(default)]
    events: Vec<Event>,
    #[serde(default)]
    pub(crate) record: Record,
    #[serde(default)]
    view: Map<String, Value>,
}

#[derive(Deserialize)]
pub(crate) struct Event {
    frame: u32,
    #[serde(flatten)]
    action: Map<String, Value>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Record {
    frames: Option<Vec<u32>>,
    pub(crate) sections: Option<Vec<String>>,
    /// Where the hit sections test.
    pub(crate) points: Vec<[f32; 2]>,
}

impl Event {
    /// Reads the event as an enum that is tagged by `do`.
    pub(crate) fn action<A: DeserializeOwned>(&self) -> Result<A> {
        Ok(A::deserialize(&self.action)?)
    }

    fn new_dt(&self) -> Result<Option<f32>> {
        #[derive(Deserialize)]
        struct SetDt {
            dt: f32,
        }
        let sets_dt = self.action.get("do").is_some_and(|name| name == "set_dt");
        sets_dt.then(|| checked_dt(self.action::<SetDt>()?.dt)).transpose()
    }
}

fn checked_dt(dt: f32) -> Result<f32> {
    ensure!(dt.is_finite() && dt >= 0.0, "dt is {dt}, but must be 0 or more");
    Ok(dt)
}

impl Script {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let bytes = fs::read(path).with_context(|| name.clone())?;
        let json = throng_core::parse_json(&name, &bytes)?;
        Self::from_json(path, &json).context(name)
    }

    fn from_json(path: &Path, json: &str) -> Result<Self> {
        let value: Value = serde_json::from_str(json)?;
        let script = Self { path: path.to_owned(), ..serde_path_to_error::deserialize(value)? };
        checked_dt(script.dt)?;
        ensure!(script.frames > 0, "frames must be 1 or more");
        if let Some(frame) = script.record.frames.iter().flatten().find(|&&f| f >= script.frames) {
            anyhow::bail!("record: there is no frame {frame}; the last is {}", script.frames - 1);
        }
        Ok(script)
    }

    pub(crate) fn name(&self) -> String {
        self.path.display().to_string()
    }

    /// Where a path that the script names lies.
    pub(crate) fn resolve(&self, path: &Path) -> PathBuf {
        self.path.parent().unwrap_or(Path::new("")).join(path)
    }

    pub(crate) fn model(&self) -> PathBuf {
        self.resolve(&self.model)
    }

    pub(crate) fn events(&self) -> &[Event] {
        &self.events
    }

    pub(crate) fn options<T: DeserializeOwned>(&self) -> Result<T> {
        serde_path_to_error::deserialize(&self.options)
            .with_context(|| format!("{}: options", self.name()))
    }

    pub(crate) fn view<T: DeserializeOwned>(&self) -> Result<T> {
        serde_path_to_error::deserialize(&self.view)
            .with_context(|| format!("{}: view", self.name()))
    }

    /// Runs every frame, and calls `record` after each that the script records.
    pub(crate) fn perform(
        &self,
        performer: &mut dyn Performer,
        mut record: impl FnMut(u32, &dyn Performer) -> Result<()>,
    ) -> Result<()> {
        let mut events: Vec<_> = self.events.iter().enumerate().collect();
        events.sort_by_key(|(_, event)| event.frame);
        let mut events = events.into_iter().peekable();
        let mut recorded = self.record.frames.clone().unwrap_or_else(|| vec![self.frames - 1]);
        recorded.sort_unstable();

        let mut dt = self.dt;
        for frame in 0..self.frames {
            while let Some((index, event)) = events.next_if(|(_, event)| event.frame == frame) {
                let place = || format!("{}: events[{index}]", self.name());
                match event.new_dt().with_context(place)? {
                    Some(new_dt) => dt = new_dt,
                    None => performer.apply(event, self).with_context(place)?,
                }
            }
            performer
                .advance(frame, dt)
                .with_context(|| format!("{}: frame {frame}", self.name()))?;
            if recorded.binary_search(&frame).is_ok() {
                record(frame, performer).with_context(|| format!("{}: record", self.name()))?;
            }
        }
        Ok(())
    }
}
