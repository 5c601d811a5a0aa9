//! Where the bytes of a model's files come from.

use std::{
    collections::BTreeMap,
    io::{self, Read},
    ops::Bound,
    path::PathBuf,
};

use super::{Fault, Limits, Zip};

/// The files of a model that has several. Only [`open`](Self::open) is needed.
///
/// The loaders ask only for paths within the source: relative, with `/` between their parts, and
/// with no `.`, `..` or drive among those.
pub trait Source {
    /// Opens the file at `path`.
    ///
    /// # Errors
    /// If it cannot be read; of the kind [`NotFound`](io::ErrorKind::NotFound) if there is none.
    fn open(&self, path: &str) -> io::Result<Box<dyn Read + '_>>;

    /// The size of the file at `path`, if it is known. With it, a file that is over a limit is
    /// refused before it is read.
    fn size(&self, _path: &str) -> Option<u64> {
        None
    }

    /// The names in `folder`, which is empty for the top and otherwise ends in `/`. So do the names
    /// of folders. With it, the loaders find a model by its content, and a file whose name is spelt
    /// in another letter case or encoding.
    fn list(&self, _folder: &str) -> Vec<String> {
        Vec::new()
    }

    /// Where the file or folder at `path` lies, with every link followed. With it, a model that
    /// several paths lead to is found once.
    #[doc(hidden)]
    fn real_path(&self, _path: &str) -> Option<PathBuf> {
        None
    }

    /// The zip that it is, whose packed size counts as that of the upload.
    #[doc(hidden)]
    fn as_zip(&self) -> Option<&Zip<'_>> {
        None
    }

    /// What errors and warnings call the file at `path`.
    fn name(&self, path: &str) -> String {
        path.to_owned()
    }
}

/// Files in memory, collected from `(path, bytes)` pairs.
#[derive(Clone, Debug, Default)]
pub struct MemorySource {
    files: BTreeMap<String, Vec<u8>>,
}

impl<P: Into<String>, B: Into<Vec<u8>>> FromIterator<(P, B)> for MemorySource {
    fn from_iter<I: IntoIterator<Item = (P, B)>>(files: I) -> Self {
        let files = files.into_iter().map(|(path, bytes)| (path.into(), bytes.into()));
        Self { files: files.collect() }
    }
}

impl Source for MemorySource {
    fn open(&self, path: &str) -> io::Result<Box<dyn Read + '_>> {
        let bytes = self.files.get(path);
        let bytes = bytes.ok_or_else(|| io::Error::new(io::ErrorKind::NotFound, "no such file"))?;
        Ok(Box::new(bytes.as_slice()))
    }

    fn size(&self, path: &str) -> Option<u64> {
        self.files.get(path).map(|bytes| bytes.len() as u64)
    }

    fn list(&self, folder: &str) -> Vec<String> {
        names_in(&self.files, folder)
    }
}

/// [`Source::list`] for files that are kept by their whole paths.
pub(super) fn names_in<T>(files: &BTreeMap<String, T>, folder: &str) -> Vec<String> {
    let paths = files.range::<str, _>((Bound::Included(folder), Bound::Unbounded));
    let below = paths.map_while(|(path, _)| path.strip_prefix(folder));
    let mut names: Vec<_> = below.filter_map(|rest| rest.split_inclusive('/').next()).collect();
    names.dedup();
    names.into_iter().map(String::from).collect()
}

/// Reads a file whose size may be unknown, or not what it is said to be.
pub(super) fn read_all(
    file: impl Read,
    size: Option<u64>,
    limits: &Limits,
) -> Result<Vec<u8>, Fault> {
    let size = size.unwrap_or(0);
    limits.check_file_size(size)?;
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(size as usize).map_err(io::Error::from)?;
    file.take(limits.file_bytes.saturating_add(1)).read_to_end(&mut bytes)?;
    limits.check_file_size(bytes.len() as u64)?;
    Ok(bytes)
}
