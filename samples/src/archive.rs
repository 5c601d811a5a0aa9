//! Writes zip archives. It checks no name, so that tests can write hostile ones too.

use std::{error::Error, io::Write};

use flate2::{Compression, write::DeflateEncoder};
use rawzip::{CompressionMethod, ZipArchiveWriter, path::EntryPath};

/// A deflated zip of `(path, bytes)` pairs. Each path goes in as the bytes that it is, with no flag
/// for its encoding.
///
/// # Panics
/// If a path is too long for the format.
pub fn zip(files: impl IntoIterator<Item = (impl AsRef<[u8]>, impl AsRef<[u8]>)>) -> Vec<u8> {
    let write = || -> Result<_, Box<dyn Error>> {
        let mut archive = ZipArchiveWriter::new(Vec::new());
        for (path, bytes) in files {
            let file = archive.new_file(EntryPath::verbatim(path.as_ref()));
            let (mut entry, config) =
                file.compression_method(CompressionMethod::DEFLATE).start()?;
            let mut writer = config.wrap(DeflateEncoder::new(&mut entry, Compression::fast()));
            writer.write_all(bytes.as_ref())?;
            let (encoder, descriptor) = writer.finish()?;
            encoder.finish()?;
            entry.finish(descriptor)?;
        }
        Ok(archive.finish()?)
    };
    write().expect("the paths fit")
}
