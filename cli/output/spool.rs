//! Replaces a file whole or not at all.

use std::{
    fs::File,
    io::{self, Seek},
    path::{Path, PathBuf},
};

/// Gathers a file's bytes on disk under no name, so that not even a killed run leaves any behind.
pub(super) struct Spool {
    file: File,
    destination: PathBuf,
    /// None for a pipe or a device, which a rename would replace.
    folder: Option<PathBuf>,
}

impl Spool {
    pub(super) fn new(path: &Path) -> io::Result<Self> {
        // With a link, the user means what lies behind it.
        let destination = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        if destination.is_dir() {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        let is_special = destination.metadata().is_ok_and(|metadata| !metadata.is_file());
        let folder = destination.parent().filter(|_| !is_special).map(Path::to_owned);
        let file = match &folder {
            // The error's own text names the temporary file, which means nothing to the user.
            Some(folder) => tempfile::tempfile_in(folder).map_err(|error| error.kind())?,
            None => tempfile::tempfile()?,
        };
        Ok(Self { file, destination, folder })
    }

    pub(super) fn writer(&self) -> io::Result<File> {
        self.file.try_clone()
    }

    pub(super) fn deliver(mut self) -> io::Result<()> {
        self.file.rewind()?;
        let Some(folder) = self.folder else {
            return io::copy(&mut self.file, &mut File::create(self.destination)?).map(drop);
        };
        let mut named = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        io::copy(&mut self.file, named.as_file_mut())?;
        if let Ok(old) = self.destination.metadata() {
            named.as_file().set_permissions(old.permissions())?;
        }
        // Some file systems report a full disk only now, and a crash must not leave an empty file.
        named.as_file().sync_data()?;
        named.persist(self.destination)?;
        Ok(())
    }
}
