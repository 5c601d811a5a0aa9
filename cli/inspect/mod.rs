//! `throng inspect`: what a model holds and costs, so that a server can judge an upload.

mod live2d;
mod vrm;

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use serde::Serialize;
use serde_json::{Value, json};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region};
use throng_core::{AvatarId, Error, Family, Printable, Warning};

use crate::{
    input::{ModelName, RootOption},
    output,
};

#[derive(Args)]
pub(crate) struct Options {
    /// A file, a folder or a zip, or sample:vrm or sample:live2d
    model: PathBuf,
    #[command(flatten)]
    root: RootOption,
    /// Refuse a model that needs any repair, or has an image that cannot be decoded
    #[arg(long)]
    strict: bool,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Summary {
    family: &'static str,
    version: String,
    name: Option<String>,
    /// Only VRM files state one.
    licence: Value,
    contents: Value,
    cost: Value,
    #[serde(serialize_with = "warnings_as_json")]
    warnings: Vec<Warning>,
}

fn warnings_as_json<S: serde::Serializer>(all: &[Warning], to: S) -> Result<S::Ok, S::Error> {
    let objects = all.iter().map(|Warning { file, place, problem, .. }| {
        json!({"file": file, "place": place, "problem": problem})
    });
    to.collect_seq(objects)
}

pub(crate) fn run(options: &Options) -> Result<()> {
    let name = ModelName::new(&options.model, &options.root);
    let summary = match name.family()? {
        Family::Vrm => vrm::summary(&name, options.strict)?,
        Family::Live2d => live2d::summary(&name, options.strict)?,
    };
    match options.json {
        true => output::print_json(&summary),
        false => output::print(&summary.lines().join("\n")),
    }
}

/// What `make` gives, and the bytes that this keeps on the heap.
fn weighed<T>(make: impl FnOnce() -> Result<T>) -> Result<(T, usize)> {
    let region = Region::new(&INSTRUMENTED_SYSTEM);
    let (made, change) = (make()?, region.change());
    Ok((made, change.bytes_allocated.saturating_sub(change.bytes_deallocated)))
}

/// What one more avatar adds. The first few also pay for what their crowd shares.
fn avatar_bytes(mut spawn: impl FnMut() -> Result<AvatarId, Error>) -> Result<usize> {
    const GROUP: usize = 4;
    let mut spawn_group = || Ok((0..GROUP).try_for_each(|_| spawn().map(drop))?);
    spawn_group()?;
    Ok(weighed(spawn_group)?.1 / GROUP)
}

impl Summary {
    fn lines(&self) -> Vec<String> {
        let mut lines = vec![match &self.name {
            Some(name) => format!("{name} ({})", self.version),
            None => self.version.clone(),
        }];
        let sections =
            [("licence", &self.licence), ("contents", &self.contents), ("cost", &self.cost)];
        for (title, section) in sections {
            let Some(members) = section.as_object() else { continue };
            lines.push(format!("{title}:"));
            let width = members.keys().map(String::len).max().unwrap_or(0).min(40);
            lines.extend(
                members.iter().map(|(key, value)| format!("  {key:width$}  {}", shown(key, value))),
            );
        }
        lines.push(format!("warnings: {}", self.warnings.len()));
        lines.extend(self.warnings.iter().map(|warning| format!("  {warning}")));
        lines.iter().map(|line| Printable(line).to_string()).collect()
    }
}

fn shown(key: &str, value: &Value) -> String {
    const MOST_NAMES: usize = 8;
    match value {
        Value::String(text) => text.clone(),
        Value::Number(bytes) if key.ends_with("_bytes") => {
            match bytes.as_f64().unwrap_or(0.0) / 1024.0 {
                kibibytes @ ..1024.0 => format!("{kibibytes:.1} KiB"),
                kibibytes => format!("{:.1} MiB", kibibytes / 1024.0),
            }
        }
        Value::Array(size) if size.len() == 2 && size[0].is_number() => {
            format!("{}×{}", size[0], size[1])
        }
        Value::Array(items) if items.is_empty() => "none".into(),
        Value::Array(items) => {
            let names = items
                .iter()
                .take(MOST_NAMES)
                .map(|item| shown("", item.get("name").unwrap_or(item)));
            let names = names.collect::<Vec<_>>().join(", ");
            if items.len() > MOST_NAMES {
                format!("{names}, … ({} in all)", items.len())
            } else {
                names
            }
        }
        other => other.to_string(),
    }
}
