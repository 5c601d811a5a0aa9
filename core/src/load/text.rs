//! Text and file names in the encodings that editors and archivers use.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{
    BIG5, EUC_KR, Encoding, GBK, IBM866, SHIFT_JIS, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252,
};

use super::Report;

/// What Windows uses where models are made. The last one reads any bytes, and loses none.
const LEGACY: [&Encoding; 5] = [SHIFT_JIS, GBK, BIG5, EUC_KR, WINDOWS_1252];

/// Reads Unicode in any form, and else a legacy encoding, with a warning. Any byte-order mark stays.
pub(crate) fn decode<'a>(bytes: &'a [u8], report: &mut Report) -> Cow<'a, str> {
    let wide = |to_unit: fn([u8; 4]) -> u32| {
        let units = bytes.as_chunks().0.iter().map(|&unit| char::from_u32(to_unit(unit)));
        units.map(|unit| unit.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
    };
    // Every format starts with an ASCII character, so zeros beside it give the wide forms away.
    match bytes {
        [0xff, 0xfe, 0, 0, ..] | [1..=0x7f, 0, 0, 0, ..] => wide(u32::from_le_bytes),
        [0, 0, 0xfe, 0xff, ..] | [0, 0, 0, 1..=0x7f, ..] => wide(u32::from_be_bytes),
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => UTF_16LE.decode_without_bom_handling(bytes).0,
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => UTF_16BE.decode_without_bom_handling(bytes).0,
        _ => str::from_utf8(bytes).map(Cow::from).unwrap_or_else(|error| {
            let (text, encoding) = decode_legacy(bytes);
            let problem = format_args!("the text is not UTF-8; it is read as {}", encoding.name());
            report.warn(format_args!("byte {}", error.valid_up_to()), problem);
            text.into()
        }),
    }
}

/// Exporters also copy one legacy string into a UTF-8 file, which must not spoil the others.
fn decode_legacy(bytes: &[u8]) -> (String, &'static Encoding) {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    // No encoding has these bytes inside a character.
    let pieces = bytes.split_inclusive(|byte| matches!(byte, b'"' | b'\n'));
    let encoding = guess(pieces.clone());
    (pieces.map(|piece| decode_piece(piece, encoding)).collect(), encoding)
}

/// The encoding of those pieces that are not UTF-8.
pub(super) fn guess<'a>(pieces: impl Iterator<Item = &'a [u8]>) -> &'static Encoding {
    /// Detection is slow, and sure long before.
    const SAMPLE_BYTES: usize = 1 << 14;
    let legacy = pieces.filter(|piece| str::from_utf8(piece).is_err());
    let sample = legacy.flat_map(|piece| piece.iter().chain(b"\n"));
    let sample: Vec<u8> = sample.take(SAMPLE_BYTES).copied().collect();
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&sample, false);
    let detected = detector.guess(None, Utf8Detection::Deny);
    let known = Some(detected).filter(|detected| LEGACY.contains(detected));
    let read = |encoding: &'static Encoding| encoding.decode_without_bom_handling(&sample);
    let mut fitting = known.into_iter().chain(LEGACY.into_iter().filter(|&one| !read(one).1));
    // A short name gives the detector too little, and taking the second half of a kanji for a
    // backslash cannot be mended later.
    let best = match sample.array_windows().any(may_end_in_backslash) {
        true => fitting.min_by_key(|&encoding| read(encoding).0.matches('\\').count()),
        false => fitting.next(),
    };
    best.unwrap_or(WINDOWS_1252)
}

/// Whether the first two bytes are more likely one character than a Western letter and an escape.
fn may_end_in_backslash(bytes: &[u8; 3]) -> bool {
    match bytes {
        [0x81..=0x9f, b'\\', _] => true,
        [0xa0..=0xff, b'\\', next] => !br#""\/nrtu"#.contains(next),
        _ => false,
    }
}

/// UTF-8 if the bytes are that, and else `encoding`.
pub(super) fn decode_piece<'a>(bytes: &'a [u8], encoding: &'static Encoding) -> Cow<'a, str> {
    let read = |encoding: &'static Encoding| {
        encoding.decode_without_bom_handling_and_without_replacement(bytes)
    };
    read(UTF_8).or_else(|| read(encoding)).or_else(|| read(WINDOWS_1252)).unwrap_or_default()
}

/// A file's name on disk. It is only matched, so any encoding will do that loses nothing.
pub(super) fn decode_name(bytes: &[u8]) -> String {
    decode_piece(bytes, GBK).into_owned()
}

/// What a name becomes when it is written in one encoding and read in another. So a reference finds
/// its file even if either was decoded wrongly, by us or by the tool that unpacked it.
pub(super) fn respellings(name: &str) -> impl Iterator<Item = String> {
    let encodings = || LEGACY.into_iter().chain([IBM866, UTF_8]);
    let written = encodings().map(|encoding| encoding.encode(name));
    let written = written.filter_map(|(bytes, _, lossy)| (!lossy).then_some(bytes));
    written.chain(in_code_page_850(name).map(Cow::from)).flat_map(move |bytes| {
        encodings().filter_map(move |encoding| {
            Some(encoding.decode_without_bom_handling_and_without_replacement(&bytes)?.into_owned())
        })
    })
}

/// Windows writes Western names into a zip so. Code page 437 has its common letters at the same places.
fn in_code_page_850(name: &str) -> Option<Vec<u8>> {
    const UPPER_HALF: &str = "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜø£Ø×ƒáíóúñÑªº¿®¬½¼¡«»░▒▓│┤ÁÂÀ©╣║╗╝¢¥┐\
                              └┴┬├─┼ãÃ╚╔╩╦╠═╬¤ðÐÊËÈıÍÎÏ┘┌█▄¦Ì▀ÓßÔÒõÕµþÞÚÛÙýÝ¯´\u{ad}±‗¾¶§÷¸°¨·¹³²■\u{a0}";
    let upper = |letter| UPPER_HALF.chars().zip(128..=255).find(|pair| pair.0 == letter);
    name.chars().map(|c| if c.is_ascii() { Some(c as u8) } else { Some(upper(c)?.1) }).collect()
}
