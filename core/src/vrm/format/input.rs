//! The ways in which a host hands over a file.

use std::{borrow::Cow, path::Path};

use super::gltf::Gltf;
use crate::{
    Fault, Folder, Limits, LoadError, MemorySource, Source, Warning,
    load::{Report, read_file},
};

/// How to load a model or a clip.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct LoadOptions {
    /// Fail on anything that would be a warning.
    pub strict: bool,
    /// The most that a file may ask for.
    pub limits: Limits,
    /// Leave a 0.x model facing -Z, with poses in those axes. By default it is turned to face +Z, so
    /// that a pose or a placement means the same for both versions.
    pub keep_file_axes: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum Input<'a> {
    File(&'a Path),
    Bytes { name: &'a str, bytes: &'a [u8] },
    Source { source: &'a dyn Source, path: &'a str },
}

/// The files beside `path` in a source.
struct Beside<'a> {
    source: &'a dyn Source,
    folder: &'a str,
}

impl Source for Beside<'_> {
    fn open(&self, path: &str) -> std::io::Result<Box<dyn std::io::Read + '_>> {
        self.source.open(&[self.folder, path].concat())
    }

    fn name(&self, path: &str) -> String {
        self.source.name(&[self.folder, path].concat())
    }
}

impl Input<'_> {
    /// Opens the glTF and lets `read` take from it.
    pub(crate) fn read<T>(
        self,
        options: &LoadOptions,
        read: impl FnOnce(&mut Gltf<'_>, &mut Report) -> Result<T, Fault>,
    ) -> Result<(T, Vec<Warning>), LoadError> {
        let limits = &options.limits;
        let (name, bytes, beside): (_, _, Box<dyn Source>) = match self {
            Self::File(path) => {
                let folder = Folder::new(path.parent().unwrap_or(path));
                (
                    path.display().to_string(),
                    read_file(path, limits).map(Cow::from),
                    Box::new(folder),
                )
            }
            Self::Bytes { name, bytes } => {
                (name.to_owned(), Ok(bytes.into()), Box::new(MemorySource::default()))
            }
            Self::Source { source, path } => {
                let folder = &path[..path.rfind('/').map_or(0, |slash| slash + 1)];
                (
                    source.name(path),
                    source.read(path, limits).map(Cow::from),
                    Box::new(Beside { source, folder }),
                )
            }
        };
        let mut report = Report::new(&name);
        let value = report.in_file(&name, |report| {
            let bytes = bytes?;
            limits.check_file_size(bytes.len() as u64)?;
            read(&mut Gltf::open(&bytes, &*beside, limits, report)?, report)
        })?;
        Ok((value, report.finish(options.strict)?))
    }
}
