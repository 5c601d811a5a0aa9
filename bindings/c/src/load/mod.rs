//! Where files come from, and the options for loading them.

pub(crate) mod limits;
pub(crate) mod options;
pub(crate) mod reader;

pub(crate) mod clips;
mod paths;

use std::path::Path;

use throng_core::{Limits, Root, Source};

use self::{options::ThrongLoadOptions, reader::Reader};
use crate::boundary::prelude::*;

pub(crate) enum Input<'a> {
    Path(&'a Path),
    Bytes(&'a str, &'a [u8]),
    /// The path is confined.
    Reader(Reader, String),
}

impl<'a> Input<'a> {
    pub(crate) fn at(path: &'a Text, options: &ThrongLoadOptions) -> Result<Self> {
        Ok(match options.reader.given() {
            Some(reader) => {
                Self::Reader(Reader::new(reader.options()?)?, paths::confined(path.get("path")?)?)
            }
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

    /// Loads a file that refers to no other, by loaders that take neither a root nor a source.
    pub(crate) fn load_alone<T>(
        self,
        options: &ThrongLoadOptions,
        open: impl FnOnce(&Path) -> std::result::Result<T, throng_core::LoadError>,
        from_bytes: impl FnOnce(&str, &[u8]) -> std::result::Result<T, throng_core::LoadError>,
    ) -> Result<T> {
        let (root, limits): (Root, Limits) = (options.root()?, options.limits()?);
        Ok(match self {
            Self::Path(path) => root.check(path).and_then(|()| open(path)),
            Self::Bytes(name, bytes) => from_bytes(name, bytes),
            Self::Reader(reader, path) => {
                let path = if reader.size(&path).is_some() {
                    path
                } else {
                    paths::as_listed(&reader, &path)
                };
                from_bytes(&path, &reader.read_whole(&path, &limits)?)
            }
        }?)
    }
}
