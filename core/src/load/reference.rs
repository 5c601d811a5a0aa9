//! The paths by which one file names another.

use super::Fault;

/// No file system that models are made on takes more.
const MOST_PATH_BYTES: usize = 1024;

/// The path of `reference` from `folder`, with `/` between its parts and any `..` at its start.
pub(super) fn resolve(folder: &str, reference: &str) -> Result<String, Fault> {
    if reference.len() > MOST_PATH_BYTES {
        return Err(Fault::invalid("path", "it is too long"));
    }
    let reference = with_slashes(reference);
    // Two slashes at the start name another computer.
    if reference.starts_with("//") || reference.contains("://") {
        return Err(Fault::invalid("path", "it is a network address, and nothing is fetched"));
    }
    let is_absolute = reference.starts_with('/');
    let folder = if is_absolute || has_drive(&reference) { "" } else { folder };
    let mut steps = Vec::new();
    for step in folder.split('/').chain(reference.split('/')) {
        match step {
            "" | "." => {}
            ".." if steps.last().is_some_and(|&last| last != "..") => drop(steps.pop()),
            step => steps.push(step),
        }
    }
    Ok([if is_absolute { "/" } else { "" }, &steps.join("/")].concat())
}

/// Whether a [resolved](resolve) path lies below where it starts, on any system.
pub(super) fn stays_inside(path: &str) -> bool {
    // Windows drops the spaces at the end of a name.
    let climbs = |step: &str| step.trim_end() == "..";
    !(path.starts_with('/') || has_drive(path) || path.split('/').any(climbs))
}

fn has_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic())
}

/// Windows has backslashes. One that was typed into JSON undoubled may have become an escape.
fn with_slashes(reference: &str) -> String {
    let spellings = [('\\', "/"), ('\t', "/t"), ('\n', "/n"), ('\r', "/r"), ('\u{8}', "/b")];
    let plain = reference.replace('\u{c}', "/f");
    spellings.into_iter().fold(plain, |path, (typed, meant)| path.replace(typed, meant))
}

/// All of a path up to and with its last `/`.
pub(super) fn folder_of(path: &str) -> &str {
    &path[..path.rfind('/').map_or(0, |slash| slash + 1)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_paths_below_the_top_stay_inside() {
        for (reference, path, inside) in [
            (r".\art\\face.png", "a/b/art/face.png", true),
            ("art\tail.png", "a/b/art/tail.png", true),
            ("../../x/./y", "x/y", true),
            ("x/../../../../y", "../y", false),
            ("../../.. /y", ".. /y", false),
            ("/a/b/y", "/a/b/y", false),
            (r"C:\y", "C:/y", false),
            ("../../C:y", "C:y", false),
        ] {
            let found = resolve("a/b/", reference).unwrap();
            assert_eq!((found.as_str(), stays_inside(&found)), (path, inside));
        }
    }
}
