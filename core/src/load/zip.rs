//! The files in a zip archive. Nothing is unpacked but what is read, and never to disk.

use std::{
    collections::BTreeMap,
    fmt,
    io::{self, Read},
    path::Path,
};

use flate2::read::DeflateDecoder;
use rawzip::{
    CompressionMethod, FileReader, MAX_CENTRAL_DIRECTORY_RECORD_SIZE, ReaderAt, ZipArchive,
    ZipArchiveEntryWayfinder, ZipFileHeaderRecord, ZipLocator,
};

use super::{
    Fault, Limits, LoadError, Source, folder::open_regular_file, reference, source::names_in, text,
};

type Bytes<'a> = Box<dyn ReaderAt + Send + Sync + 'a>;

/// The files in a zip archive. The loaders open one by themselves; this is for a host that picks
/// among several models, or that reads a model's sounds.
pub struct Zip<'a> {
    name: String,
    archive: ZipArchive<Bytes<'a>>,
    entries: BTreeMap<String, Entry>,
    size: u64,
}

struct Entry {
    place: ZipArchiveEntryWayfinder,
    method: CompressionMethod,
    is_encrypted: bool,
    is_link: bool,
}

impl Entry {
    fn new(record: &ZipFileHeaderRecord<'_>) -> Self {
        Self {
            place: record.wayfinder(),
            method: record.compression_method(),
            is_encrypted: record.flags().is_encrypted(),
            is_link: record.mode().is_symlink(),
        }
    }

    fn check(&self) -> Result<(), Fault> {
        let feature = match self.method {
            _ if self.is_encrypted => "a zip with a password".into(),
            _ if self.is_link => "a link in a zip".into(),
            CompressionMethod::STORE | CompressionMethod::DEFLATE => return Ok(()),
            method => format!("the zip compression {method}"),
        };
        Err(Fault::Unsupported(feature))
    }
}

pub(super) fn is_zip(start: &[u8]) -> bool {
    matches!(start, [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] | [b'P', b'K', 7, 8, ..])
}

impl<'a> Zip<'a> {
    /// Reads the list of files in the zip at `path`.
    ///
    /// # Errors
    /// If it is unreadable, no zip, or over a limit.
    pub fn open(path: impl AsRef<Path>, limits: &Limits) -> Result<Self, LoadError> {
        let name = path.as_ref().display().to_string();
        let open = || {
            let file = open_regular_file(path.as_ref())?;
            Self::new(&name, file.metadata()?.len(), Box::new(FileReader::from(file)), limits)
        };
        open().map_err(|fault| fault.in_file(&name))
    }

    /// The same from its bytes. `name` is what errors call it.
    ///
    /// # Errors
    /// If they are no zip, or over a limit.
    pub fn from_bytes(name: &str, bytes: &'a [u8], limits: &Limits) -> Result<Self, LoadError> {
        Self::new(name, bytes.len() as u64, Box::new(bytes), limits)
            .map_err(|fault| fault.in_file(name))
    }

    fn new(name: &str, size: u64, bytes: Bytes<'a>, limits: &Limits) -> Result<Self, Fault> {
        let damaged = |error| Fault::invalid("not a whole zip", error);
        let buffer = &mut vec![0; MAX_CENTRAL_DIRECTORY_RECORD_SIZE];
        let archive = ZipLocator::new().locate_in_reader(bytes, buffer, size);
        let archive = archive.map_err(|(_, error)| damaged(error))?;

        let (mut records, mut listed, mut unzipped) = (archive.entries(buffer), Vec::new(), 0_u64);
        while let Some(record) = records.next_entry().map_err(damaged)? {
            listed.push((record.file_path().as_bytes().to_vec(), Entry::new(&record)));
            limits.check_count("the number of files", listed.len())?;
            unzipped = unzipped.saturating_add(record.uncompressed_size_hint());
        }
        let limit = limits.unzipped_bytes.min(limits.expanded(size));
        Fault::check_limit("the unzipped size in bytes", unzipped, limit)?;

        // Many tools set the flag for UTF-8 wrongly or not at all, so the bytes alone decide.
        let encoding = text::guess(listed.iter().map(|(path, _)| path.as_slice()));
        let entries = listed.into_iter().filter_map(|(path, entry)| {
            Some((entry_path(&text::decode_piece(&path, encoding))?, entry))
        });
        Ok(Self { name: name.into(), entries: entries.collect(), archive, size })
    }

    pub(super) fn packed_size(&self) -> u64 {
        self.size
    }
}

/// None for a folder, and for an entry that would be unpacked outside the archive's own folder.
fn entry_path(name: &str) -> Option<String> {
    let path = reference::resolve("", name.trim_start_matches(['/', '\\'])).ok()?;
    (!name.ends_with(['/', '\\']) && reference::stays_inside(&path)).then_some(path)
}

impl Source for Zip<'_> {
    fn open(&self, path: &str) -> io::Result<Box<dyn Read + '_>> {
        let entry = self.entries.get(path).ok_or(io::ErrorKind::NotFound)?;
        entry.check().map_err(io::Error::other)?;
        let data = self.archive.get_entry(entry.place).map_err(io::Error::other)?;
        // The verifier fails as soon as more arrives than the entry declares.
        Ok(match entry.method {
            CompressionMethod::STORE => Box::new(data.verifying_reader(data.reader())),
            _ => Box::new(data.verifying_reader(DeflateDecoder::new(data.reader()))),
        })
    }

    fn size(&self, path: &str) -> Option<u64> {
        self.entries.get(path).map(|entry| entry.place.uncompressed_size_hint())
    }

    fn list(&self, folder: &str) -> Vec<String> {
        names_in(&self.entries, folder)
    }

    fn name(&self, path: &str) -> String {
        if path.is_empty() { self.name.clone() } else { format!("{}/{path}", self.name) }
    }
}

impl fmt::Debug for Zip<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Zip({:?}, {} files)", self.name, self.entries.len())
    }
}
