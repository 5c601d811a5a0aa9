//! The paths that a reader is asked for. The core does the same for a model's references.

use throng_core::{Printable, Source};

use crate::boundary::prelude::*;

/// The path with `/` between its parts and no `.` or `..` among them, if it stays inside on any
/// system.
pub(super) fn confined(path: &str) -> Result<String> {
    let outside = || {
        let message = format_args!("{}: it leads outside the reader's files", Printable(path));
        Failure::new(ThrongStatus::OUTSIDE_ROOT, message)
    };
    let mut steps = Vec::new();
    for step in path.split(['/', '\\']) {
        // Windows drops the spaces at the end of a name.
        match step.trim_end() {
            ".." => drop(steps.pop().ok_or_else(outside)?),
            _ if matches!(step, "" | ".") => {}
            _ => steps.push(step),
        }
    }
    let plain = steps.join("/");
    let has_drive = matches!(plain.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic());
    if has_drive || path.starts_with(['/', '\\']) || path.contains("://") {
        return Err(outside());
    }
    Ok(plain)
}

/// The path as the source lists it, if it does so in just one other letter case.
pub(super) fn as_listed(source: &dyn Source, path: &str) -> String {
    path.split_inclusive('/').fold(String::new(), |folder, step| {
        let (mut names, wanted) = (source.list(&folder), step.to_lowercase());
        names.retain(|name| name.to_lowercase() == wanted);
        folder + if let [only] = &names[..] { only } else { step }
    })
}
