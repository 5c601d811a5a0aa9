//! Writes zip archives. It checks no name, so that tests can write hostile ones too.

use std::{error::Error, io::Write};

use flate2::{Compression, write::DeflateEncoder};
use rawzip::{
    CompressionMethod, Header, ZipArchiveWriter, extra_fields::ExtraFieldId, path::EntryPath,
};

/// A deflated zip of `(path, bytes)` pairs. Each path goes in as the bytes that it is, with no flag
/// for its encoding.
///
/// # Panics
/// If a path is too long for the format.
pub fn zip(files: impl IntoIterator<Item = (impl AsRef<[u8]>, impl AsRef<[u8]>)>) -> Vec<u8> {
    zip_with_unicode_paths(files.into_iter().map(|(path, bytes)| (path, None, bytes)))
}

/// The same, where a file may have a second path in Info-ZIP's field for one in UTF-8.
///
/// # Panics
/// If a path is too long for the format.
pub fn zip_with_unicode_paths<'a>(
    files: impl IntoIterator<Item = (impl AsRef<[u8]>, Option<&'a str>, impl AsRef<[u8]>)>,
) -> Vec<u8> {
    let write = || -> Result<_, Box<dyn Error>> {
        let mut archive = ZipArchiveWriter::new(Vec::new());
        for (path, unicode, bytes) in files {
            let mut file = archive.new_file(EntryPath::verbatim(path.as_ref()));
            if let Some(unicode) = unicode {
                let checksum = rawzip::crc32(path.as_ref()).to_le_bytes();
                let field = [&[1][..], &checksum, unicode.as_bytes()].concat();
                file = file.extra_field(
                    ExtraFieldId::INFO_ZIP_UNICODE_PATH,
                    &field,
                    Header::default(),
                )?;
            }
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
