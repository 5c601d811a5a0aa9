//! Where files come from, and the options for loading them.

pub(crate) mod limits;
pub(crate) mod options;
pub(crate) mod reader;

use std::path::Path;

use throng_core::{LoadError, Source};

use self::{options::ThrongLoadOptions, reader::Reader};
use crate::boundary::prelude::*;

type Loaded<T> = std::result::Result<T, LoadError>;

pub(crate) enum Input<'a> {
    Path(&'a Path),
    Bytes(&'a str, &'a [u8]),
    Reader(Reader, &'a str),
}

impl<'a> Input<'a> {
    pub(crate) fn at(path: &'a Text, options: &ThrongLoadOptions) -> Result<Self> {
        Ok(match options.reader.given() {
            Some(reader) => Self::Reader(Reader::new(reader.options()?)?, path.get("path")?),
            None => Self::Path(path.path("path")?),
        })
    }

    /// # Safety
    /// As for [`array`].
    pub(crate) unsafe fn bytes(
        name: &'a Text,
        bytes: *const std::ffi::c_void,
        count: usize,
    ) -> Result<Self> {
        // SAFETY: passed on to the caller.
        Ok(Self::Bytes(name.get("name")?, unsafe { array(bytes.cast(), count, "bytes")? }))
    }

    /// Runs the one of the core's three loaders that fits. Some of those know of no root.
    pub(crate) fn load<T>(
        self,
        options: &ThrongLoadOptions,
        open: impl FnOnce(&Path) -> Loaded<T>,
        from_bytes: impl FnOnce(&str, &[u8]) -> Loaded<T>,
        from_source: impl FnOnce(&dyn Source, &str) -> Loaded<T>,
    ) -> Result<T> {
        Ok(match self {
            Self::Path(path) => options.root()?.check(path).and_then(|()| open(path)),
            Self::Bytes(name, bytes) => from_bytes(name, bytes),
            Self::Reader(reader, path) => from_source(&reader, path),
        }?)
    }
}
