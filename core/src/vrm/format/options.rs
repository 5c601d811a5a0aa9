//! How a host opens a file.

use super::gltf::Gltf;
use crate::{
    Fault, Limits, LoadError, Root, Warning,
    load::{Input, Report, Wanted},
};

/// How to load a model or a clip.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LoadOptions {
    /// Fail on anything that would be a warning.
    pub strict: bool,
    /// The most that a file may ask for.
    pub limits: Limits,
    /// The folder that references may not leave. Default: the model's own.
    pub root: Root,
    /// Leave a 0.x model facing -Z, with poses in those axes. By default it is turned to face +Z, so
    /// that a pose or a placement means the same for both versions.
    pub keep_file_axes: bool,
}

impl LoadOptions {
    /// Opens a glTF and lets `read` take from it.
    pub(crate) fn read<T>(
        &self,
        input: Input<'_>,
        wanted: Wanted,
        read: impl FnOnce(&mut Gltf<'_>, &mut Report) -> Result<T, Fault>,
    ) -> Result<(T, Vec<Warning>), LoadError> {
        input.open(wanted, &self.root, &self.limits, |file| {
            let mut report = file.files.report(file.name);
            let value = report.in_file(file.name, |report| {
                read(&mut Gltf::open(file.bytes, file.files, report)?, report)
            })?;
            Ok((value, report.finish(self.strict)?))
        })
    }
}
