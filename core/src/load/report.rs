//! Gathers the warnings of a load.

use std::fmt::Display;

use super::{Fault, Limits, LoadError, Warning, error::clipped};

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

#[cfg(test)]
mod tests {
    use super::*;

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
