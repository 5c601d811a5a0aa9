//! The ways in which a host hands over a file: the same for every loader.

use std::path::Path;

use super::{
    Fault, Files, Folder, Limits, LoadError, MemorySource, Root, Source, Wanted, Zip,
    files::Origin,
    folder::{first_bytes, open_regular_file},
    reference,
    source::read_all,
    zip::is_zip,
};

#[derive(Clone, Copy)]
pub(crate) enum Input<'a> {
    /// A file, a folder, a zip, or a path that goes on inside a zip.
    File(&'a Path),
    /// A file that refers to no other, or a zip.
    Bytes { name: &'a str, bytes: &'a [u8] },
    /// A file or a folder in a source.
    Source { source: &'a dyn Source, path: &'a str },
    /// A file whose references start at the top of a source.
    Beside { name: &'a str, bytes: &'a [u8], source: &'a dyn Source },
}

/// The file that a loader starts from.
pub(crate) struct Opened<'a> {
    pub(crate) name: &'a str,
    pub(crate) bytes: &'a [u8],
    pub(crate) files: &'a Files<'a>,
}

impl Input<'_> {
    pub(crate) fn open<T>(
        self,
        wanted: Wanted,
        root: &Root,
        limits: &Limits,
        load: impl FnOnce(Opened<'_>) -> Result<T, LoadError>,
    ) -> Result<T, LoadError> {
        let opener = Opener { wanted, limits, by_path: matches!(self, Self::File(_)), load };
        match self {
            Self::File(path) => opener.path(path, root),
            Self::Bytes { name, bytes } if is_zip(bytes) => {
                opener.zip(&Zip::from_bytes(name, bytes, limits)?, "")
            }
            Self::Bytes { name, bytes } => {
                opener.file(name, bytes, Files::new(&MemorySource::default(), Origin::Host, limits))
            }
            Self::Source { source, path } => match source.as_zip() {
                Some(zip) => opener.zip(zip, path),
                None => opener.source(source, Origin::Host, path),
            },
            Self::Beside { name, bytes, source } => {
                let origin =
                    source.as_zip().map_or(Origin::Host, |zip| Origin::Zip(zip.packed_size()));
                opener.file(name, bytes, Files::new(source, origin, limits))
            }
        }
    }
}

struct Opener<'a, F> {
    wanted: Wanted,
    limits: &'a Limits,
    by_path: bool,
    load: F,
}

impl<T, F: FnOnce(Opened<'_>) -> Result<T, LoadError>> Opener<'_, F> {
    fn path(self, path: &Path, root: &Root) -> Result<T, LoadError> {
        root.check(path)?;
        if path.is_dir() {
            return self.source(&Folder::within(path.into(), root), Origin::Disk, "");
        }
        if let Some((zip, inside)) = split_at_zip(path) {
            let zip = Zip::open(zip, self.limits)?;
            return self.zip(&zip, &inside.to_string_lossy());
        }
        let name = path.display().to_string();
        let bytes = read_file(path, self.limits).map_err(|fault| fault.in_file(&name))?;
        let folder = Folder::within(path.parent().unwrap_or(path).into(), root);
        let files = Files::new(&folder, Origin::Disk, self.limits);
        self.file(&name, &bytes, files)
    }

    fn zip(self, zip: &Zip<'_>, path: &str) -> Result<T, LoadError> {
        let files = Files::new(zip, Origin::Zip(zip.packed_size()), self.limits);
        if let Some(path) = zip.repeated_path() {
            files.note(path, "the zip has two different files of that name; the last counts");
        }
        self.among(files, path)
    }

    fn source(self, source: &dyn Source, origin: Origin, path: &str) -> Result<T, LoadError> {
        let files = Files::new(source, origin, self.limits);
        self.among(files, path)
    }

    fn among(self, mut files: Files<'_>, path: &str) -> Result<T, LoadError> {
        let source = files.source;
        let path =
            self.settle(&mut files, path).map_err(|fault| fault.in_file(&source.name(path)))?;
        let name = source.name(&path);
        let bytes = files.read_path(&path).map_err(|fault| fault.in_file(&name))?;
        files.folder = reference::folder_of(&path).into();
        self.file(&name, &bytes, files)
    }

    /// The path of the file that `path` names, or of the wanted one if it names a folder.
    fn settle(&self, files: &mut Files<'_>, path: &str) -> Result<String, Fault> {
        let plain = files.path(path)?;
        let folder = if plain.is_empty() { plain } else { plain + "/" };
        files.folder = if folder.is_empty() || !files.source.list(&folder).is_empty() {
            folder
        } else if let Ok([only]) = <[_; 1]>::try_from(files.near_matches(&folder))
            && files.source.size(folder.trim_end_matches('/')).is_none()
        {
            only
        } else {
            return files.locate(path);
        };
        self.wanted.find(files)
    }

    fn file(self, name: &str, bytes: &[u8], mut files: Files<'_>) -> Result<T, LoadError> {
        self.limits.check_file_size(bytes.len() as u64).map_err(|fault| fault.in_file(name))?;
        files.by_path = self.by_path;
        files.count_own(bytes);
        (self.load)(Opened { name, bytes, files: &files })
    }
}

/// The zip that `path` names or leads into, and the rest of it.
fn split_at_zip(path: &Path) -> Option<(&Path, &Path)> {
    let file = path.ancestors().find(|place| place.exists())?;
    is_zip(&first_bytes(file)?).then_some((file, path.strip_prefix(file).ok()?))
}

fn read_file(path: &Path, limits: &Limits) -> Result<Vec<u8>, Fault> {
    let file = open_regular_file(path)?;
    read_all(&file, Some(file.metadata()?.len()), limits)
}
