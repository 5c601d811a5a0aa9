//! Scripts: a model, events by frame, and what to record. `docs/command.md` has the format.

mod live2d;
mod trace;
mod vrm;

use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Map, Value};
use throng_core::{Family, Limits, Root, SimdLevel};

use self::trace::Section;
use crate::output;

#[derive(Clone, Copy)]
pub(crate) enum AnyCrowd<'a> {
    Vrm(&'a throng_core::vrm::Crowd),
    Live2d(&'a throng_core::live2d::Crowd),
}

/// The gain of a `lip_sync` event that gives none.
const SPEECH_GAIN: f32 = 3.0;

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
    #[serde(skip)]
    root: Root,
    model: PathBuf,
    dt: f32,
    pub(crate) frames: u32,
    #[serde(default)]
    options: Map<String, Value>,
    #[serde(default)]
    events: Vec<Event>,
    #[serde(default)]
    pub(crate) record: Record,
    #[serde(default)]
    view: Map<String, Value>,
    #[serde(flatten)]
    unknown: Map<String, Value>,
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
    /// The files that it names must lie within `root`.
    pub(crate) fn open(path: &Path, root: Root) -> Result<Self> {
        // It may be a pipe, and that may have no end.
        const MOST_BYTES: u64 = 64 << 20;
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes))
            .with_context(|| path.display().to_string())?;
        ensure!(
            bytes.len() as u64 <= MOST_BYTES,
            "{}: it is over {MOST_BYTES} bytes",
            path.display()
        );
        Self::from_bytes(path, &bytes, root)
    }

    pub(crate) fn from_bytes(path: &Path, bytes: &[u8], root: Root) -> Result<Self> {
        let name = path.display().to_string();
        let json = throng_core::parse_json(&name, bytes)?;
        Ok(Self { path: path.to_owned(), root, ..Self::from_json(&json).context(name)? })
    }

    fn from_json(json: &str) -> Result<Self> {
        let script: Self = serde_path_to_error::deserialize(serde_json::from_str::<Value>(json)?)?;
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

    /// Where a path that the script names lies. One that was written on Windows has backslashes.
    fn resolve(&self, path: &Path) -> Result<PathBuf> {
        let folder = self.path.parent().unwrap_or(Path::new(""));
        let path = Some(folder.join(path))
            .filter(|path| path.exists())
            .unwrap_or_else(|| folder.join(path.to_string_lossy().replace('\\', "/")));
        self.root.check(&path)?;
        Ok(path)
    }

    /// The script's avatar, in the middle of a crowd of `size`.
    pub(crate) fn performer(&self, size: usize, simd: SimdLevel) -> Result<Box<dyn Performer>> {
        let model = self.resolve(&self.model)?;
        self.warn_of_unused_parts();
        match Family::of(&model, &self.root, &Limits::default())? {
            Family::Vrm => vrm::performer(self, &model, size, simd),
            Family::Live2d => live2d::performer(self, &model, size, simd),
        }
    }

    fn warn_of_unused_parts(&self) {
        let warn = |problem| output::note(format_args!("warning: {}: {problem}", self.name()));
        for member in self.unknown.keys() {
            warn(format!("the member {member:?} is unknown"));
        }
        if let Some(index) = self.events.iter().position(|event| event.frame >= self.frames) {
            warn(format!("events[{index}] comes after the last frame"));
        }
    }

    fn options<T: DeserializeOwned>(&self) -> Result<T> {
        serde_path_to_error::deserialize(&self.options)
            .with_context(|| format!("{}: options", self.name()))
    }

    pub(crate) fn view<T: DeserializeOwned>(&self) -> Result<T> {
        serde_path_to_error::deserialize(&self.view)
            .with_context(|| format!("{}: view", self.name()))
    }

    /// Runs every frame, and after each calls `watch` with its number and its `dt`.
    pub(crate) fn perform(
        &self,
        performer: &mut dyn Performer,
        mut watch: impl FnMut(u32, f32, &dyn Performer) -> Result<()>,
    ) -> Result<()> {
        let mut events: Vec<_> = self.events.iter().enumerate().collect();
        events.sort_by_key(|(_, event)| event.frame);
        let mut events = events.into_iter().peekable();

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
            watch(frame, dt, performer)?;
        }
        Ok(())
    }
}
