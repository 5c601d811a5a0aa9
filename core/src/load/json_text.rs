//! JSON text as editors and exporters really write it.

use std::borrow::Cow;

use serde_json::Value;

use super::{Fault, Report};

pub(super) fn parse(bytes: &[u8], report: &mut Report) -> Result<Value, Fault> {
    let text = decode(bytes, report);
    let text = text.trim_start_matches('\u{feff}').trim_end_matches(['\0', '\u{1a}', ' ']);
    serde_json::from_str(text)
        .or_else(|_| serde_json::from_str(&standardize(text, report)))
        .map_err(|error| Fault::invalid("not valid JSON", error))
}

/// Reads UTF-8 or UTF-16, and keeps any byte-order mark.
pub(crate) fn decode<'a>(bytes: &'a [u8], report: &mut Report) -> Cow<'a, str> {
    // JSON starts with an ASCII character, so a zero byte beside it gives UTF-16 away.
    let to_unit = match bytes {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => u16::from_le_bytes,
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => u16::from_be_bytes,
        _ => {
            if let Err(error) = str::from_utf8(bytes) {
                let place = format_args!("byte {}", error.valid_up_to());
                report.warn(place, "the text is not UTF-8; unreadable characters are replaced");
            }
            return String::from_utf8_lossy(bytes);
        }
    };
    let units: Vec<u16> = bytes.as_chunks().0.iter().map(|&pair| to_unit(pair)).collect();
    String::from_utf16_lossy(&units).into()
}

/// Rewrites what JSON forbids. Line numbers stay right, unless a string holds a raw line break.
fn standardize(text: &str, report: &mut Report) -> String {
    let mut out = String::with_capacity(text.len());
    let mut last_comma = None;
    let mut rest = text;
    while let Some(character) = rest.chars().next() {
        if let Some(comment) = leading_comment(rest) {
            out.extend(comment.matches('\n'));
            out.push(' ');
            rest = &rest[comment.len()..];
            continue;
        }
        if let Some(comma) = last_comma.filter(|_| matches!(character, ']' | '}')) {
            out.replace_range(comma..=comma, " ");
        }
        if !character.is_whitespace() {
            last_comma = (character == ',').then_some(out.len());
        }
        rest = if character == '"' {
            copy_string(&rest[1..], &mut out)
        } else if let Some(word) = NON_FINITE.iter().find(|&word| rest.starts_with(word)) {
            let place = format_args!("byte {}", text.len() - rest.len());
            report.warn(place, format_args!("{word} is not a JSON number; it is ignored"));
            out.push_str("null");
            &rest[word.len()..]
        } else {
            let odd_space = character.is_whitespace() && !character.is_ascii();
            out.push(if odd_space { ' ' } else { character });
            &rest[character.len_utf8()..]
        };
    }
    out
}

const NON_FINITE: [&str; 4] = ["NaN", "-NaN", "Infinity", "-Infinity"];

fn leading_comment(text: &str) -> Option<&str> {
    let length = match text.as_bytes() {
        [b'/', b'/', ..] => text.find(['\n', '\r']),
        [b'/', b'*', ..] => text[2..].find("*/").map(|end| end + 4),
        _ => return None,
    };
    Some(&text[..length.unwrap_or(text.len())])
}

/// Copies a string whose opening quote has been read, and returns the text after it.
fn copy_string<'a>(mut rest: &'a str, out: &mut String) -> &'a str {
    const ESCAPE: usize = r"\u0000".len();
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    out.push('"');
    while let Some(character) = rest.chars().next() {
        let length = match (character, unit(rest)) {
            (_, Some(0xd800..0xdc00)) if matches!(unit(&rest[ESCAPE..]), Some(0xdc00..0xe000)) => {
                2 * ESCAPE
            }
            (_, Some(0xd800..0xe000)) => {
                out.push(char::REPLACEMENT_CHARACTER);
                rest = &rest[ESCAPE..];
                continue;
            }
            (..' ', _) => {
                out.push_str(&format!("\\u{:04x}", u32::from(character)));
                rest = &rest[1..];
                continue;
            }
            ('\\', _) => 1 + rest[1..].chars().next().map_or(0, char::len_utf8),
            _ => character.len_utf8(),
        };
        out.push_str(&rest[..length]);
        rest = &rest[length..];
        if character == '"' {
            break;
        }
    }
    rest
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::parse_json;

    fn parsed(bytes: &[u8]) -> (Value, usize) {
        let mut report = Report::new("test");
        let value = parse(bytes, &mut report).unwrap();
        (value, report.finish(false).unwrap().len())
    }

    #[test]
    fn untidy_text_means_the_same_and_needs_no_warning() {
        let text = "\u{feff}{ // é\r\n\"a\": [1, 2e0, /* ] */ ],\u{a0}\"b,]\": \"//\\\"\", }\0\0";
        let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [text.as_bytes(), &little, &big, &little[2..], &big[2..]] {
            assert_eq!(parsed(bytes), (json!({"a": [1, 2.0], "b,]": "//\""}), 0));
        }
    }

    #[test]
    fn a_broken_string_costs_only_its_broken_characters() {
        let (value, warnings) = parsed(b"[\"a\nb\", \"\\ud83d!\", \"\\ud83d\\ude00\", \"\x83!\"]");
        assert_eq!(value, json!(["a\nb", "\u{fffd}!", "😀", "\u{fffd}!"]));
        assert_eq!(warnings, 1);
    }

    #[test]
    fn non_finite_numbers_become_null_outside_strings() {
        assert_eq!(parsed(br#"[NaN, -Infinity, "NaN"]"#), (json!([null, null, "NaN"]), 2));
    }

    #[test]
    fn errors_name_the_file_and_the_line() {
        let error = parse_json("a.json", b"{\n/* two\nlines */\n\"a\" 1}").unwrap_err().to_string();
        assert!(error.starts_with("a.json: not valid JSON: expected `:` at line 4"), "{error}");
        assert!(parse_json("a.json", &[b'['; 100_000]).is_err());
    }
}
