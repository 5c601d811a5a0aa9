//! One animation of a VRM clip file. The core loads the first or all.

use std::io::{self, Read};

use throng_core::{Source, Zip, vrm};

use super::Input;
use crate::boundary::prelude::*;

pub(crate) fn vrm_clip(
    input: Input<'_>,
    index: u32,
    options: &vrm::LoadOptions,
) -> Result<vrm::Clip> {
    let clips = match input {
        Input::Path(path) if index == 0 => vec![vrm::Clip::open_with(path, options)?],
        Input::Path(path) => vrm::Clip::open_all(path, options)?,
        Input::Reader(reader, path) => vrm::Clip::all_from_source(&reader, &path, options)?,
        Input::Bytes(name, bytes) if index == 0 => {
            vec![vrm::Clip::from_bytes(name, bytes, options)?]
        }
        Input::Bytes(name, bytes @ [b'P', b'K', ..]) => {
            let zip = Zip::from_bytes(name, bytes, &options.limits)?;
            vrm::Clip::all_from_source(&zip, "", &for_packed(bytes.len(), options))?
        }
        Input::Bytes(name, bytes) => {
            vrm::Clip::all_from_source(&OneFile { name, bytes }, OneFile::PATH, options)?
        }
    };
    item(&clips, index, "animation").cloned()
}

/// The core takes a source's files as the upload, which would let a zip expand twice over.
fn for_packed(size: usize, options: &vrm::LoadOptions) -> vrm::LoadOptions {
    let mut options = options.clone();
    let limits = &mut options.limits;
    let expanded = (size as u64).saturating_mul(limits.expansion.into()).saturating_add(64 << 20);
    limits.decoded_bytes = limits.decoded_bytes.min(expanded);
    options
}

/// The host's bytes as a source. Their name need not be a path.
struct OneFile<'a> {
    name: &'a str,
    bytes: &'a [u8],
}

impl OneFile<'_> {
    const PATH: &'static str = "<bytes>";
}

impl Source for OneFile<'_> {
    fn open(&self, path: &str) -> io::Result<Box<dyn Read + '_>> {
        match path {
            Self::PATH => Ok(Box::new(self.bytes)),
            _ => Err(io::Error::new(io::ErrorKind::NotFound, "no such file")),
        }
    }

    fn size(&self, path: &str) -> Option<u64> {
        (path == Self::PATH).then_some(self.bytes.len() as u64)
    }

    fn name(&self, path: &str) -> String {
        if path == Self::PATH { self.name } else { path }.into()
    }
}
