//! Files on disk, and the root that references may not leave.

use std::{
    collections::HashMap,
    fs,
    io::{self, Read},
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
};

use super::{Fault, LoadError, Source, text};

/// The folder on disk that a model's references may not leave, by `..`, an absolute path or a link.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Root {
    /// The folder that is opened, or that holds the file that is opened.
    #[default]
    ModelFolder,
    /// This folder. What is opened must lie in it too.
    At(PathBuf),
    /// None. It is for a user's own files, and never for a stranger's.
    Anywhere,
}

impl Root {
    /// Checks a path that the host is about to open by other means. Only [`At`](Self::At) refuses any.
    ///
    /// # Errors
    /// If it leads outside the root, or the root does not exist.
    pub fn check(&self, path: impl AsRef<Path>) -> Result<(), LoadError> {
        let (Self::At(root), path) = (self, path.as_ref()) else { return Ok(()) };
        confine(path, root).map_err(|fault| fault.in_file(&path.display().to_string()))
    }
}

/// Judges the nearest ancestor that exists, so that an error never tells what lies outside.
fn confine(path: &Path, root: &Path) -> Result<(), Fault> {
    let real = |path: &Path| Path::new(".").join(path).canonicalize();
    let root = real(root).map_err(|error| Fault::invalid(root.display(), error))?;
    match path.ancestors().find_map(|ancestor| real(ancestor).ok()) {
        Some(found) if found.starts_with(&root) => Ok(()),
        _ => Err(Fault::OutsideRoot { root: root.display().to_string() }),
    }
}

/// The files in a folder on disk. A link that leads out of it is refused.
#[derive(Debug)]
pub struct Folder {
    path: PathBuf,
    root: Option<PathBuf>,
    /// Where the listed paths lie whose names on disk are not UTF-8.
    aliases: Mutex<HashMap<String, PathBuf>>,
}

impl Folder {
    /// The folder at `path`.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self::within(path.into(), &Root::ModelFolder)
    }

    pub(super) fn within(path: PathBuf, root: &Root) -> Self {
        let root = match root {
            Root::ModelFolder => Some(path.clone()),
            Root::At(root) => Some(root.clone()),
            Root::Anywhere => None,
        };
        Self { path, root, aliases: Mutex::default() }
    }

    fn aliases(&self) -> MutexGuard<'_, HashMap<String, PathBuf>> {
        self.aliases.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn locate(&self, path: &str) -> io::Result<PathBuf> {
        let alias = self.aliases().get(path).cloned();
        let place = Path::new(".").join(alias.unwrap_or_else(|| self.path.join(path)));
        if let Some(root) = &self.root {
            confine(&place, root).map_err(io::Error::other)?;
        }
        Ok(place)
    }

    fn name_of(&self, entry: &fs::DirEntry, folder: &str) -> String {
        let (place, name) = (entry.path(), entry.file_name());
        let is_folder = |kind: fs::FileType| kind.is_dir() || kind.is_symlink() && place.is_dir();
        let end = if entry.file_type().is_ok_and(is_folder) { "/" } else { "" };
        let name = text::decode_name(name.as_encoded_bytes()) + end;
        if place.to_str().is_none() {
            self.aliases().insert(format!("{folder}{name}"), place);
        }
        name
    }
}

impl Source for Folder {
    fn open(&self, path: &str) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(open_regular_file(&self.locate(path)?)?))
    }

    fn size(&self, path: &str) -> Option<u64> {
        let metadata = self.locate(path).and_then(fs::metadata).ok()?;
        metadata.is_file().then_some(metadata.len())
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let entries = self.locate(folder).and_then(fs::read_dir).into_iter().flatten().flatten();
        entries.map(|entry| self.name_of(&entry, folder)).collect()
    }

    fn real_path(&self, path: &str) -> Option<PathBuf> {
        self.locate(path).and_then(fs::canonicalize).ok()
    }

    fn name(&self, path: &str) -> String {
        let place = if path.is_empty() { self.path.clone() } else { self.path.join(path) };
        place.display().to_string()
    }
}

/// Opening a pipe can block for ever, and a device can be endless.
pub(super) fn open_regular_file(path: &Path) -> io::Result<fs::File> {
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("not a regular file"));
    }
    fs::File::open(path)
}

pub(super) fn first_bytes(path: &Path) -> Option<[u8; 4]> {
    let mut start = [0; 4];
    open_regular_file(path).and_then(|mut file| file.read_exact(&mut start)).ok().map(|()| start)
}
