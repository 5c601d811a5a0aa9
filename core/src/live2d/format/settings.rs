//! `model3.json` and Cubism 2's `model.json`, which list a model's other files.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{
    Generation, Names, Number, fade_milliseconds, fade_seconds, moc, parse_json,
    spelling::read_cubism3,
};
use crate::load::{Fault, Report, json};

/// Paths are as the file spells them.
#[derive(Default)]
pub(crate) struct Settings {
    pub(crate) moc: String,
    pub(crate) textures: Vec<String>,
    pub(crate) physics: Option<String>,
    pub(crate) pose: Option<String>,
    pub(crate) display_names: Option<String>,
    pub(crate) user_data: Option<String>,
    pub(crate) expressions: Vec<ExpressionEntry>,
    pub(crate) motions: BTreeMap<String, Vec<MotionEntry>>,
    pub(crate) eyes: Vec<String>,
    pub(crate) mouths: Vec<String>,
    pub(crate) hit_areas: Vec<HitArea>,
    pub(crate) layout: Layout,
    pub(crate) initial_parameters: Vec<(String, f32)>,
    pub(crate) initial_opacities: Vec<(String, f32)>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct ExpressionEntry {
    #[serde(alias = "Name")]
    pub(crate) name: String,
    #[serde(alias = "File")]
    pub(crate) file: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct MotionEntry {
    #[serde(alias = "File")]
    pub(crate) file: String,
    #[serde(alias = "Sound")]
    pub(crate) sound: String,
    #[serde(rename = "FadeInTime")]
    fade_in_seconds: Option<Number>,
    #[serde(rename = "FadeOutTime")]
    fade_out_seconds: Option<Number>,
    fade_in: Option<Number>,
    fade_out: Option<Number>,
}

impl MotionEntry {
    pub(crate) fn of_file(file: String) -> Self {
        Self { file, ..Self::default() }
    }

    /// The times in and out that replace the motion's own, in seconds.
    pub(crate) fn fades(&self) -> [Option<f32>; 2] {
        [(self.fade_in_seconds, self.fade_in), (self.fade_out_seconds, self.fade_out)].map(
            |(seconds, milliseconds)| fade_seconds(seconds).or(fade_milliseconds(milliseconds)),
        )
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct HitArea {
    #[serde(alias = "Name")]
    pub(crate) name: String,
    #[serde(rename = "id", alias = "Id")]
    pub(crate) drawable: String,
}

/// Sizes and positions in a view. Files spell the names in several styles.
#[derive(Default, Deserialize)]
pub(crate) struct Layout(BTreeMap<String, Number>);

impl Layout {
    /// `name` is in lower case, with no separators.
    pub(crate) fn get(&self, name: &str) -> Option<f32> {
        let matches = |key: &String| key.replace('_', "").eq_ignore_ascii_case(name);
        self.0.iter().find(|(key, _)| matches(key)).map(|(_, value)| value.0)
    }
}

pub(crate) fn read(bytes: &[u8], report: &mut Report) -> Result<Settings, Fault> {
    const KIND: &str = "a Live2D model's settings (model3.json or model.json)";
    if moc::is_moc(bytes) {
        let problem = "it names no textures; open the model3.json or model.json beside it";
        return Err(Fault::invalid("a bare moc file", problem));
    }
    let value = parse_json(bytes, report)?;
    let mut settings = match Generation::of(&value, &["FileReferences"], &["model"]) {
        Some(Generation::Cubism3) => Settings::from(read_cubism3::<Cubism3>(value, &[], report)?),
        Some(Generation::Cubism2) => json::read::<Cubism2>(value, "", report)?.lower(report),
        None => return Err(Fault::WrongKind(KIND)),
    };
    Fault::ensure(!settings.moc.is_empty(), "top level", "no moc file is named")?;
    settings.check(report)?;
    Ok(settings)
}

impl Settings {
    /// Every file that a load may read, as often as it is listed.
    pub(crate) fn references(&self) -> impl Iterator<Item = &String> {
        let single = [&self.physics, &self.pose, &self.display_names, &self.user_data];
        let motions = self.motions.values().flatten().map(|entry| &entry.file);
        let expressions = self.expressions.iter().map(|entry| &entry.file);
        let needed = self.textures.iter().chain([&self.moc]);
        needed.chain(single.into_iter().flatten()).chain(motions).chain(expressions)
    }

    fn check(&mut self, report: &mut Report) -> Result<(), Fault> {
        /// Each curve of each motion is held against them.
        const MOST_MEMBERS: usize = 256;
        /// Each motion keeps the name of its group.
        const MOST_NAME_BYTES: usize = 4096;
        let motions = self.motions.values().map(Vec::len).sum();
        report.limits().check_animations("the number of motions", motions)?;
        report.limits().check_animations("the number of expressions", self.expressions.len())?;
        let short = self.motions.keys().all(|name| name.len() <= MOST_NAME_BYTES);
        Fault::ensure(short, "motions", "the name of a group is too long")?;
        for (name, members) in [("EyeBlink", &mut self.eyes), ("LipSync", &mut self.mouths)] {
            if members.len() > MOST_MEMBERS {
                report.warn(
                    name,
                    format_args!("it has over {MOST_MEMBERS} ids; the rest are ignored"),
                );
                members.truncate(MOST_MEMBERS);
            }
        }
        Ok(())
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct Cubism3 {
    file_references: FileReferences,
    groups: Vec<ParameterGroup>,
    hit_areas: Vec<HitArea>,
    layout: Layout,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct FileReferences {
    moc: String,
    textures: Names,
    physics: Option<String>,
    pose: Option<String>,
    display_info: Option<String>,
    user_data: Option<String>,
    expressions: Vec<ExpressionEntry>,
    motions: BTreeMap<String, Vec<MotionEntry>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct ParameterGroup {
    name: String,
    ids: Names,
}

impl From<Cubism3> for Settings {
    fn from(Cubism3 { file_references: files, groups, hit_areas, layout }: Cubism3) -> Self {
        let group = |name| {
            let group = groups.iter().find(|group| group.name == name);
            group.map(|group| group.ids.0.clone()).unwrap_or_default()
        };
        Self {
            moc: files.moc,
            textures: files.textures.0,
            physics: files.physics,
            pose: files.pose,
            display_names: files.display_info,
            user_data: files.user_data,
            expressions: files.expressions,
            motions: files.motions,
            eyes: group("EyeBlink"),
            mouths: group("LipSync"),
            hit_areas,
            layout,
            ..Self::default()
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Cubism2 {
    model: String,
    textures: Names,
    physics: Option<String>,
    pose: Option<String>,
    expressions: Vec<ExpressionEntry>,
    motions: BTreeMap<String, Vec<MotionEntry>>,
    hit_areas: Vec<HitArea>,
    layout: Layout,
    init_param: Vec<InitialValue>,
    init_params: Vec<InitialValue>,
    init_parts_visible: Vec<InitialValue>,
    init_opacities: Vec<InitialValue>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct InitialValue {
    id: String,
    #[serde(alias = "val")]
    value: Option<Number>,
}

impl Cubism2 {
    fn lower(self, report: &mut Report) -> Settings {
        let mut values = |spellings: [Vec<InitialValue>; 2]| {
            let entries =
                spellings.into_iter().flatten().filter_map(|InitialValue { id, value }| {
                    if value.is_none() {
                        report.warn(
                            format_args!("initial value of {id:?}"),
                            "it is missing; the entry is ignored",
                        );
                    }
                    Some((id, value?.0))
                });
            entries.collect()
        };
        Settings {
            moc: self.model,
            textures: self.textures.0,
            physics: self.physics,
            pose: self.pose,
            expressions: self.expressions,
            motions: self.motions,
            hit_areas: self.hit_areas,
            layout: self.layout,
            initial_parameters: values([self.init_param, self.init_params]),
            initial_opacities: values([self.init_parts_visible, self.init_opacities]),
            ..Settings::default()
        }
    }
}
