//! Where the bytes of a model's files come from.

use std::{
    collections::BTreeMap,
    fs,
    io::{self, Read},
    path::{Path, PathBuf},
};

use super::{Fault, Limits};

/// The files of a model that has several.
pub trait Source {
    /// Opens the file at `path`, which is relative to the source and has `/` between its parts.
    ///
    /// # Errors
    /// If there is no such file, or it cannot be read.
    fn open(&self, path: &str) -> io::Result<Box<dyn Read + '_>>;

    /// The path of the only file that differs from `path` in letter case alone. Models that were
    /// made on Windows get that wrong unnoticed. By default there is none.
    fn find_ignoring_case(&self, _path: &str) -> Option<String> {
        None
    }

    /// What errors and warnings call the file at `path`.
    fn name(&self, path: &str) -> String {
        path.to_owned()
    }
}

impl dyn Source + '_ {
    pub(crate) fn read(&self, path: &str, limits: &Limits) -> Result<Vec<u8>, Fault> {
        read_within_limit(self.open(path)?, limits)
    }
}

/// Files in a folder on disk.
#[derive(Clone, Debug)]
pub struct Folder {
    path: PathBuf,
}

impl Folder {
    /// The folder at `path`.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into() }
    }
}

impl Source for Folder {
    fn open(&self, path: &str) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(open_regular_file(&self.path.join(path))?))
    }

    fn find_ignoring_case(&self, path: &str) -> Option<String> {
        path.split('/').try_fold(String::new(), |found, step| {
            let folder = Path::new(".").join(&self.path).join(&found);
            let step = if folder.join(step).exists() {
                step.to_owned()
            } else {
                let entries = fs::read_dir(folder).ok()?.flatten();
                only_match(entries.filter_map(|entry| entry.file_name().into_string().ok()), step)?
            };
            Some(if found.is_empty() { step } else { format!("{found}/{step}") })
        })
    }

    fn name(&self, path: &str) -> String {
        self.path.join(path).display().to_string()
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
        let bytes = self.files.get(path).ok_or(io::ErrorKind::NotFound)?;
        Ok(Box::new(bytes.as_slice()))
    }

    fn find_ignoring_case(&self, path: &str) -> Option<String> {
        only_match(self.files.keys().cloned(), path)
    }
}

fn only_match(names: impl Iterator<Item = String>, wanted: &str) -> Option<String> {
    let wanted = wanted.to_lowercase();
    let mut matches = names.filter(|name| name.to_lowercase() == wanted);
    matches.next().filter(|_| matches.next().is_none())
}

pub(crate) fn read_file(path: &Path, limits: &Limits) -> Result<Vec<u8>, Fault> {
    let file = open_regular_file(path)?;
    limits.check_file_size(file.metadata()?.len())?;
    read_within_limit(file, limits)
}

/// Opening a pipe can block for ever, and a device can be endless.
fn open_regular_file(path: &Path) -> io::Result<fs::File> {
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("not a regular file"));
    }
    fs::File::open(path)
}

fn read_within_limit(reader: impl Read, limits: &Limits) -> Result<Vec<u8>, Fault> {
    let mut bytes = Vec::new();
    reader.take(limits.file_bytes.saturating_add(1)).read_to_end(&mut bytes)?;
    limits.check_file_size(bytes.len() as u64)?;
    Ok(bytes)
}
