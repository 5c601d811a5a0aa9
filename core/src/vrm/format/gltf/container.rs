//! The GLB container.

use crate::{
    Fault,
    load::{Report, json},
};

pub(super) const KIND: &str = "a VRM or glTF file";

const HEADER_BYTES: usize = 12;
const CHUNK_HEADER_BYTES: usize = 8;

pub(super) struct Chunks<'a> {
    pub(super) json: &'a [u8],
    pub(super) binary: Option<&'a [u8]>,
}

/// Splits a GLB. Text that starts like a JSON object, or a comment, is all JSON.
pub(super) fn split<'a>(bytes: &'a [u8], report: &mut Report) -> Result<Chunks<'a>, Fault> {
    if !bytes.starts_with(b"glTF") {
        let all_json =
            json::starts_like_object(bytes).then_some(Chunks { json: bytes, binary: None });
        return all_json.ok_or(Fault::WrongKind(KIND));
    }
    let [_, version, length] = words(bytes, 0, "the header")?;
    if version != 2 {
        return Err(Fault::Unsupported(format!("GLB version {version}")));
    }

    let mut chunks = Chunks { json: &[], binary: None };
    let mut start = HEADER_BYTES;
    // Whatever follows the two known chunks is not read. The declared length only says if one is due.
    let is_due =
        |start| start < if start > length as usize { bytes.len() } else { length as usize };
    while chunks.json.is_empty() || (chunks.binary.is_none() && is_due(start)) {
        let [size, kind] = words(bytes, start, "a chunk's header")?;
        let end = (start + CHUNK_HEADER_BYTES) as u64 + u64::from(size);
        if end > bytes.len() as u64 {
            return Err(Fault::truncated("a chunk", end, bytes.len()));
        }
        let content = &bytes[start + CHUNK_HEADER_BYTES..end as usize];
        match &kind.to_le_bytes() {
            b"JSON" if chunks.json.is_empty() => chunks.json = content,
            b"BIN\0" => chunks.binary = Some(content),
            _ => {}
        }
        start = end as usize;
    }
    if !(start..=bytes.len()).contains(&(length as usize)) {
        report.warn(
            "the header",
            format_args!("it declares {length} bytes, but the chunks are whole"),
        );
    }
    Ok(chunks)
}

fn words<const N: usize>(bytes: &[u8], start: usize, place: &str) -> Result<[u32; N], Fault> {
    let end = start + 4 * N;
    let found =
        bytes.get(start..end).ok_or_else(|| Fault::truncated(place, end as u64, bytes.len()))?;
    Ok(std::array::from_fn(|index| u32::from_le_bytes(found.as_chunks().0[index])))
}
