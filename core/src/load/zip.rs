//! The files in a zip archive. Nothing is unpacked but what is read, and never to disk.

use std::{
    collections::BTreeMap,
    fmt,
    io::{self, Read},
    path::Path,
};

use rawzip::{
    CompressionMethod, FileReader, MAX_CENTRAL_DIRECTORY_RECORD_SIZE, ReaderAt, ZipArchive,
    ZipArchiveEntryWayfinder, ZipFileHeaderRecord, ZipLocator, extra_fields::ExtraFieldId,
};

use super::{
    Fault, Limits, LoadError, Source, folder::open_regular_file, inflate::Inflater, reference,
    source::names_in, text,
};

type Bytes<'a> = Box<dyn ReaderAt + Send + Sync + 'a>;

/// The files in a zip archive. The loaders open one by themselves; this is for a host that picks
/// among several models, or that reads a model's sounds.
pub struct Zip<'a> {
    name: String,
    archive: ZipArchive<Bytes<'a>>,
    entries: BTreeMap<String, Entry>,
    size: u64,
    repeated_path: Option<String>,
}

struct Entry {
    place: ZipArchiveEntryWayfinder,
    checksum: u32,
    method: CompressionMethod,
    is_encrypted: bool,
    is_link: bool,
}

impl Entry {
    fn new(record: &ZipFileHeaderRecord<'_>) -> Self {
        Self {
            place: record.wayfinder(),
            checksum: record.crc32(),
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

    /// The same from its bytes, borrowed or owned. `name` is what errors call it.
    ///
    /// # Errors
    /// If they are no zip, or over a limit.
    pub fn from_bytes(
        name: &str,
        bytes: impl AsRef<[u8]> + Send + Sync + 'a,
        limits: &Limits,
    ) -> Result<Self, LoadError> {
        Self::new(name, bytes.as_ref().len() as u64, Box::new(io::Cursor::new(bytes)), limits)
            .map_err(|fault| fault.in_file(name))
    }

    fn new(name: &str, size: u64, bytes: Bytes<'a>, limits: &Limits) -> Result<Self, Fault> {
        let damaged = |error| Fault::invalid("not a whole zip", error);
        let buffer = &mut vec![0; MAX_CENTRAL_DIRECTORY_RECORD_SIZE];
        let archive = ZipLocator::new().locate_in_reader(bytes, buffer, size);
        let archive = archive.map_err(|(_, error)| damaged(error))?;

        let (mut records, mut listed, mut unzipped) = (archive.entries(buffer), Vec::new(), 0_u64);
        while let Some(record) = records.next_entry().map_err(damaged)? {
            listed.push((raw_path(&record), Entry::new(&record)));
            limits.check_count("the number of files", listed.len())?;
            unzipped = unzipped.saturating_add(record.uncompressed_size_hint());
        }
        let limit = limits.unzipped_bytes.min(limits.expanded(size));
        Fault::check_limit("the unzipped size in bytes", unzipped, limit)?;

        // Many tools set the flag for UTF-8 wrongly or not at all, so the bytes alone decide.
        let encoding = text::guess(listed.iter().map(|(path, _)| path.as_slice()));
        let (mut entries, mut repeated_path) = (BTreeMap::new(), None);
        for (path, entry) in listed {
            let Some(path) = entry_path(&text::decode_piece(&path, encoding)) else { continue };
            let checksum = entry.checksum;
            if entries.insert(path.clone(), entry).is_some_and(|old| old.checksum != checksum) {
                repeated_path = Some(path);
            }
        }
        Ok(Self { name: name.into(), entries, archive, size, repeated_path })
    }

    /// A path at which another tool may find another file.
    pub(super) fn repeated_path(&self) -> Option<&str> {
        self.repeated_path.as_deref()
    }

    pub(super) fn packed_size(&self) -> u64 {
        self.size
    }
}

/// Some archivers add the path in UTF-8, after a version and the checksum of the legacy one.
fn raw_path(record: &ZipFileHeaderRecord<'_>) -> Vec<u8> {
    let legacy = record.file_path().as_bytes();
    let prefix = [&[1][..], &rawzip::crc32(legacy).to_le_bytes()].concat();
    let mut fields =
        record.extra_fields().filter(|(id, _)| *id == ExtraFieldId::INFO_ZIP_UNICODE_PATH);
    fields.find_map(|(_, field)| field.strip_prefix(&*prefix)).unwrap_or(legacy).into()
}

/// None for a folder, and for an entry that would be unpacked outside the archive's own folder.
fn entry_path(name: &str) -> Option<String> {
    let path = reference::resolve("", name.trim_start_matches(['/', '\\'])).ok()?;
    (!name.ends_with(['/', '\\']) && reference::stays_inside(&path)).then_some(path)
}

impl Source for Zip<'_> {
    fn open(&self, path: &str) -> io::Result<Box<dyn Read + '_>> {
        let entry = self.entries.get(path);
        let entry =
            entry.ok_or_else(|| io::Error::new(io::ErrorKind::NotFound, "not in the zip"))?;
        entry.check().map_err(io::Error::other)?;
        let data = self.archive.get_entry(entry.place).map_err(io::Error::other)?;
        // Empty blocks take time and give nothing, and any number of entries can share them.
        let most = entry.place.uncompressed_size_hint().saturating_mul(2).saturating_add(1024);
        let packed = data.reader().take(most);
        // The verifier fails as soon as more arrives than the entry declares.
        Ok(match entry.method {
            CompressionMethod::STORE => Box::new(data.verifying_reader(packed)),
            _ => Box::new(data.verifying_reader(Inflater::new(packed))),
        })
    }

    fn size(&self, path: &str) -> Option<u64> {
        self.entries.get(path).map(|entry| entry.place.uncompressed_size_hint())
    }

    fn list(&self, folder: &str) -> Vec<String> {
        names_in(&self.entries, folder)
    }

    fn as_zip(&self) -> Option<&Zip<'_>> {
        Some(self)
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
