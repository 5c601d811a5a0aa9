//! A model's files from Python: a mapping, a function that reads them, a folder or a zip.

use std::{
    collections::BTreeSet,
    io::{self, Cursor, ErrorKind, Read},
    path::{Path, PathBuf},
    sync::OnceLock,
};

use pyo3::{
    exceptions::{PyFileNotFoundError, PyKeyError, PyOSError},
    prelude::*,
    types::PyMapping,
};
use throng_core::{Folder, Limits, LoadError, Root, Source, Zip};

use crate::{
    convert::{Object, expected},
    error::{Failure, Result},
    load::{Bytes, load},
};

/// Runs a loader on the `source` argument of a call. `limits` are for the list of a zip's files.
pub(crate) fn load_from<T: Send>(
    source: &Object<'_>,
    (root, limits): (&Root, &Limits),
    loader: impl FnOnce(&dyn Source) -> std::result::Result<T, LoadError> + Send,
) -> Result<T> {
    if *root != Root::default() {
        return Err(Failure::invalid("a source is its own root, so root= does not go with one"));
    }
    let py = source.py();
    let (read, paths) = if let Ok(files) = source.cast::<PyMapping>() {
        (source.getattr("__getitem__")?, files.keys()?.extract()?)
    } else if source.is_callable() {
        (source.clone(), Vec::new())
    } else if let Ok(Bytes(zip)) = source.extract() {
        return load(py, || loader(&Zip::from_bytes("bytes", zip, limits)?));
    } else {
        let wanted = |_| expected("a mapping, a function, a folder or a zip as the source", source);
        let path: PathBuf = source.extract().map_err(wanted)?;
        return load(py, || {
            if path.is_file() {
                loader(&Zip::open(path, limits)?)
            } else {
                loader(&Folder::new(path))
            }
        });
    };
    let reader = Reader { read: read.unbind(), paths, raised: OnceLock::new() };
    let loaded = load(py, || loader(&reader));
    reader.raised.into_inner().map_or(loaded, |raised| Err(raised.into()))
}

/// The same for one file that a model names, such as a sound, so `path` may be a `Path`.
pub(crate) fn load_file_from<T: Send>(
    source: &Object<'_>,
    path: &Path,
    limits: &Limits,
    loader: impl FnOnce(&dyn Source, &str) -> std::result::Result<T, LoadError> + Send,
) -> Result<T> {
    load_from(source, (&Root::default(), limits), |source| loader(source, &path.to_string_lossy()))
}

struct Reader {
    read: Py<PyAny>,
    /// All that there are, if that is known.
    paths: Vec<String>,
    /// An exception that is not about the file. A loader would make a mere warning of it.
    raised: OnceLock<PyErr>,
}

impl Reader {
    fn call<T>(&self, call: impl FnOnce(Python<'_>) -> Result<T>) -> io::Result<T> {
        if self.raised.get().is_some() {
            return Err(io::Error::other("the reader has failed"));
        }
        Python::attach(|py| call(py).map_err(|failure| self.explain(py, failure.into())))
    }

    fn explain(&self, py: Python<'_>, error: PyErr) -> io::Error {
        if error.is_instance_of::<PyFileNotFoundError>(py) || error.is_instance_of::<PyKeyError>(py)
        {
            return io::Error::new(ErrorKind::NotFound, "there is no such file");
        }
        let explained = io::Error::other(error.to_string());
        if !error.is_instance_of::<PyOSError>(py) {
            let _ = self.raised.set(error);
        }
        explained
    }
}

impl Source for Reader {
    fn open(&self, path: &str) -> io::Result<Box<dyn Read + '_>> {
        self.call(|py| -> Result<Box<dyn Read>> {
            let opened = self.read.bind(py).call1((path,))?;
            Ok(if opened.hasattr("read")? {
                Box::new(File { reader: self, file: opened.unbind() })
            } else {
                Box::new(Cursor::new(opened.extract::<Bytes>()?.0))
            })
        })
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let inside = self.paths.iter().filter_map(|path| path.strip_prefix(folder));
        let names: BTreeSet<_> =
            inside.filter_map(|path| path.split_inclusive('/').next()).collect();
        names.into_iter().map(str::to_owned).collect()
    }
}

/// A binary file object. It is read piece by piece, so that the limits hold.
struct File<'a> {
    reader: &'a Reader,
    file: Py<PyAny>,
}

impl Read for File<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Bytes(piece) = self
            .reader
            .call(|py| self.file.bind(py).call_method1("read", (buffer.len(),))?.extract())?;
        let too_long = || io::Error::other("read() gave more than it was asked for");
        buffer.get_mut(..piece.len()).ok_or_else(too_long)?.copy_from_slice(&piece);
        Ok(piece.len())
    }
}

impl Drop for File<'_> {
    fn drop(&mut self) {
        Python::attach(|py| {
            // What has been read stands, whether or not the file can be closed.
            let _ = self.file.call_method0(py, "close");
        });
    }
}
