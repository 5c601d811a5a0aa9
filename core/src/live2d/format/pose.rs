//! Poses, which show one part of each group: `pose3.json` and Cubism 2's `pose.json`.

use serde::Deserialize;

use super::{Generation, Names, Number, fade_seconds, parse_json};
use crate::load::{Fault, Report, json};

pub(crate) struct Pose {
    pub(crate) generation: Generation,
    pub(crate) fade_seconds: f32,
    pub(crate) groups: Vec<Vec<Member>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Member {
    #[serde(rename = "id", alias = "Id")]
    pub(crate) part: String,
    /// Parts that take this one's opacity.
    #[serde(rename = "link", alias = "Link")]
    pub(crate) links: Names,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct File {
    #[serde(rename = "FadeInTime")]
    fade_in_time: Option<Number>,
    #[serde(rename = "Groups")]
    groups: Vec<Vec<Member>>,
    parts_visible: Vec<Cubism2Group>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Cubism2Group {
    group: Vec<Member>,
}

pub(crate) fn read(bytes: &[u8], report: &mut Report) -> Result<Pose, Fault> {
    const DEFAULT_FADE_SECONDS: f32 = 0.5;
    let value = parse_json(bytes, report)?;
    let generation = Generation::of(&value, &["Groups"], &["parts_visible"]);
    let generation = generation.ok_or(Fault::WrongKind("a Live2D pose"))?;
    let File { fade_in_time, mut groups, parts_visible } = json::read(value, "", report)?;
    groups.extend(parts_visible.into_iter().map(|entry| entry.group));
    let fade_seconds = fade_seconds(fade_in_time).unwrap_or(DEFAULT_FADE_SECONDS);
    Ok(Pose { generation, fade_seconds, groups })
}
