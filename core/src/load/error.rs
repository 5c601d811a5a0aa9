//! What a loader has to say about a file: warnings for its repairs, or one error.

use std::fmt::{self, Display, Write};

use super::Printable;

/// A file that could not be loaded. It prints as one line: the file's name, then the cause.
#[derive(Debug, thiserror::Error)]
#[error("{}: {}", Printable(.file), Printable(.fault))]
pub struct LoadError {
    file: String,
    fault: Box<Fault>,
}

impl LoadError {
    /// The name of the file at fault, which may be one that the model refers to.
    #[must_use]
    pub fn file(&self) -> &str {
        &self.file
    }

    /// What is wrong with it.
    #[must_use]
    pub fn fault(&self) -> &Fault {
        &self.fault
    }
}

/// Why a file could not be loaded. Its texts are for people, and may be reworded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// The file could not be read.
    #[error("{0}")]
    Io(std::io::Error),
    /// The file is not of the named kind.
    #[error("not {0}")]
    WrongKind(&'static str),
    /// The file ends too early.
    #[error("truncated: {place} needs {needed} bytes, but there are {available}")]
    #[non_exhaustive]
    Truncated {
        /// What was being read.
        place: String,
        /// The bytes that it needs.
        needed: u64,
        /// The bytes that exist.
        available: u64,
    },
    /// The file holds something that leaves nothing to show. Strict loading reports repairs so too.
    #[error("{place}: {problem}")]
    #[non_exhaustive]
    Invalid {
        /// Where in the file.
        place: String,
        /// What is wrong there.
        problem: String,
    },
    /// The file needs the named feature, which this library lacks.
    #[error("{0} is not supported")]
    Unsupported(String),
    /// A path leads outside the [`Root`](crate::Root).
    #[error("it lies outside the root {root}, which `LoadOptions::root` or `--root` can widen")]
    #[non_exhaustive]
    OutsideRoot {
        /// The root's whole path.
        root: String,
    },
    /// A folder or a zip holds several files of the wanted kind, at these paths within it.
    #[error("{} files fit, so name one of them: {}", .0.len(), some_of(.0))]
    Several(Vec<String>),
    /// The file is past one of the [`Limits`](crate::Limits).
    #[error("{what} is {found}, over the limit of {limit}")]
    #[non_exhaustive]
    OverLimit {
        /// The quantity.
        what: &'static str,
        /// Its value, or as much of it as was counted.
        found: u64,
        /// The most that is allowed.
        limit: u64,
    },
}

fn some_of(paths: &[String]) -> String {
    const MOST_SHOWN: usize = 50;
    let more = if paths.len() > MOST_SHOWN { ", …" } else { "" };
    paths[..paths.len().min(MOST_SHOWN)].join(", ") + more
}

/// A [`Source`](crate::Source) of ours passes its own faults on as I/O errors.
impl From<std::io::Error> for Fault {
    fn from(error: std::io::Error) -> Self {
        error.downcast().unwrap_or_else(Self::Io)
    }
}

impl Fault {
    pub(crate) fn invalid(place: impl Display, problem: impl Display) -> Self {
        Self::Invalid { place: clipped(place), problem: clipped(problem) }
    }

    pub(crate) fn ensure(holds: bool, place: impl Display, problem: &str) -> Result<(), Self> {
        if holds { Ok(()) } else { Err(Self::invalid(place, problem)) }
    }

    pub(crate) fn truncated(place: impl Display, needed: u64, available: usize) -> Self {
        Self::Truncated { place: place.to_string(), needed, available: available as u64 }
    }

    pub(crate) fn check_limit(what: &'static str, found: u64, limit: u64) -> Result<(), Self> {
        if found <= limit { Ok(()) } else { Err(Self::OverLimit { what, found, limit }) }
    }

    pub(crate) fn in_file(self, file: &str) -> LoadError {
        LoadError { file: file.to_owned(), fault: Box::new(self) }
    }
}

/// A repair that a loader made. It prints as one line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    /// The file's name.
    pub file: String,
    /// Where in the file.
    pub place: String,
    /// What is wrong there, and what was done about it.
    pub problem: String,
}

impl Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { file, place, problem } = self;
        write!(f, "{}: {}: {}", Printable(file), Printable(place), Printable(problem))
    }
}

/// A message, which may quote a name of any length, cut to a length that anyone would read.
pub(super) fn clipped(text: impl Display) -> String {
    const MOST_BYTES: usize = 2000;
    struct Clipped(String);
    impl Write for Clipped {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            let end = text.floor_char_boundary(MOST_BYTES - self.0.len());
            self.0.push_str(&text[..end]);
            if end == text.len() { Ok(()) } else { Err(fmt::Error) }
        }
    }
    let mut clipped = Clipped(String::new());
    let is_whole = write!(clipped, "{text}").is_ok();
    clipped.0 + if is_whole { "" } else { "…" }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_are_escaped() {
        let error = Fault::invalid("node \u{1b}[2J", "two\nlines").in_file("a\r.vrm");
        assert_eq!(error.to_string(), r"a\r.vrm: node \u{1b}[2J: two\nlines");
    }
}
