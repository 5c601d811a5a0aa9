//! What a loader has to say about a file: warnings for its repairs, or one error.

use std::fmt::{self, Display, Write};

use super::Limits;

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

/// Why a file could not be loaded.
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

/// Collects the warnings of one load.
pub(crate) struct Report {
    file: String,
    warnings: Vec<Warning>,
    unlisted: usize,
    limits: Limits,
}

impl Report {
    /// A hostile file could otherwise turn each few bytes into a far larger warning.
    const MOST_WARNINGS: usize = 1000;

    pub(crate) fn new(file: &str, limits: &Limits) -> Self {
        Self { file: file.to_owned(), warnings: Vec::new(), unlisted: 0, limits: *limits }
    }

    pub(crate) fn limits(&self) -> &Limits {
        &self.limits
    }

    pub(crate) fn check_repairs(&self) -> Result<(), Fault> {
        self.limits.check_count("the number of repairs", self.warnings.len() + self.unlisted)
    }

    pub(crate) fn warn(&mut self, place: impl Display, problem: impl Display) {
        if self.warnings.len() == Self::MOST_WARNINGS {
            self.unlisted += 1;
            return;
        }
        let (place, problem) = (clipped(place), clipped(problem));
        self.warnings.push(Warning { file: self.file.clone(), place, problem });
    }

    pub(crate) fn file(&self) -> &str {
        &self.file
    }

    /// Warns that the thing at fault is left out.
    pub(crate) fn skip(&mut self, fault: Fault) {
        match fault {
            Fault::Invalid { place, problem } => {
                self.warn(place, format_args!("{problem}; it is ignored"))
            }
            other => self.warn("left out", other),
        }
    }

    /// Turns the fault of an optional thing into a warning. A limit still ends the load.
    pub(crate) fn tolerate<T>(&mut self, result: Result<T, Fault>) -> Result<Option<T>, Fault> {
        match result {
            Err(fault @ Fault::OverLimit { .. }) => Err(fault),
            result => Ok(result.map_err(|fault| self.skip(fault)).ok()),
        }
    }

    /// Runs `load` with its warnings and its fault put down to `file`.
    pub(crate) fn in_file<T>(
        &mut self,
        file: &str,
        load: impl FnOnce(&mut Self) -> Result<T, Fault>,
    ) -> Result<T, LoadError> {
        let outer = std::mem::replace(&mut self.file, file.to_owned());
        let loaded = load(self);
        self.file = outer;
        loaded.map_err(|fault| fault.in_file(file))
    }

    /// The warnings or, if loading is `strict`, the first of them as an error.
    pub(crate) fn finish(mut self, strict: bool) -> Result<Vec<Warning>, LoadError> {
        self.check_repairs().map_err(|fault| fault.in_file(&self.file))?;
        if let Some(first) = self.warnings.first().filter(|_| strict) {
            // A warning ends with the repair, which a refusal does not make.
            let problem = first.problem.rsplit_once("; ").map_or(&*first.problem, |parts| parts.0);
            return Err(Fault::invalid(&first.place, problem).in_file(&first.file));
        }
        if self.unlisted > 0 {
            let problem = format!("{} more repairs are not listed", self.unlisted);
            self.warnings.push(Warning { file: self.file, place: "elsewhere".into(), problem });
        }
        Ok(self.warnings)
    }
}

/// A message, which may quote a name of any length, cut to a length that anyone would read.
fn clipped(text: impl Display) -> String {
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

/// Prints text from a file on one line, with all escaped that could steer a terminal or forge a log.
///
/// Errors and warnings print so by themselves. A model's names are as its file has them.
///
/// ```
/// assert_eq!(throng_core::Printable("顔\u{1b}[2J\n").to_string(), r"顔\u{1b}[2J\n");
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Printable<T>(pub T);

impl<T: Display> Display for Printable<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Line and paragraph separators, and what turns the direction of writing.
        let steers = |c| matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        self.0.to_string().chars().try_for_each(|c| match c.is_control() || steers(c) {
            true => write!(f, "{}", c.escape_default()),
            false => f.write_char(c),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_are_escaped() {
        let error = Fault::invalid("node \u{1b}[2J", "two\nlines").in_file("a\r.vrm");
        assert_eq!(error.to_string(), r"a\r.vrm: node \u{1b}[2J: two\nlines");
    }

    #[test]
    fn strict_loading_fails_on_the_file_that_needed_a_repair() {
        let mut report = Report::new("outer", &Limits::default());
        let repair = |report: &mut Report| {
            report.warn("here", "odd; it is ignored");
            Ok(())
        };
        report.in_file("inner", repair).unwrap();
        assert_eq!(report.finish(true).unwrap_err().to_string(), "inner: here: odd");
    }

    #[test]
    fn warnings_are_bounded_and_the_rest_counted() {
        let mut report = Report::new("file", &Limits::default());
        (0..1500).for_each(|index| report.warn(index, "odd"));
        let warnings = report.finish(false).unwrap();
        assert_eq!(warnings.len(), 1001);
        assert_eq!(warnings[1000].problem, "500 more repairs are not listed");
    }
}
