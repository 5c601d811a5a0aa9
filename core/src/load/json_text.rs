//! JSON text as editors and exporters really write it.

use serde_json::Value;

use super::{Fault, Report, text};

pub(super) fn parse(bytes: &[u8], report: &mut Report) -> Result<Value, Fault> {
    let text = text::decode(bytes, report);
    let is_padding = |c: char| c.is_whitespace() || matches!(c, '\0' | '\u{1a}');
    let text = text.trim_start_matches('\u{feff}').trim_end_matches(is_padding);
    serde_json::from_str(text)
        .or_else(|_| serde_json::from_str(&standardize(text, report)))
        .map_err(|error| Fault::invalid("not valid JSON", error))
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
        let place = text.len() - rest.len();
        let place = format_args!("byte {place}");
        rest = if character == '"' {
            copy_string(&rest[1..], &mut out, || {
                report.warn(
                    place,
                    "a backslash in this string starts no escape; it stands for itself",
                )
            })
        } else if is_in_word(character) {
            let (word, after) = rest.split_at(rest.find(|c| !is_in_word(c)).unwrap_or(rest.len()));
            match word.parse::<f64>() {
                // It may be spelt `.5`, `+1` or `1.`, which JSON forbids.
                Ok(number) if number.is_finite() => match word.parse::<i64>() {
                    Ok(whole) => out.push_str(&whole.to_string()),
                    Err(_) => out.push_str(&format!("{number:?}")),
                },
                Ok(_) => {
                    report.warn(place, format_args!("{word} is not a JSON number; it is ignored"));
                    out.push_str("null");
                }
                Err(_) => out.push_str(word),
            }
            after
        } else {
            let odd_space = character.is_whitespace() && !character.is_ascii();
            out.push(if odd_space { ' ' } else { character });
            &rest[character.len_utf8()..]
        };
    }
    out
}

fn is_in_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '+' | '-' | '.')
}

fn leading_comment(text: &str) -> Option<&str> {
    let length = match text.as_bytes() {
        [b'/', b'/', ..] => text.find(['\n', '\r']),
        [b'/', b'*', ..] => text[2..].find("*/").map(|end| end + 4),
        _ => return None,
    };
    Some(&text[..length.unwrap_or(text.len())])
}

/// Copies a string whose opening quote has been read, and returns the text after it.
fn copy_string<'a>(mut rest: &'a str, out: &mut String, mut on_stray: impl FnMut()) -> &'a str {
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
            ('\\', Some(_)) => 2,
            ('\\', _) if rest[1..].starts_with(['"', '\\', '/', 'b', 'f', 'n', 'r', 't']) => 2,
            ('\\', _) => {
                on_stray();
                out.push('\\');
                1
            }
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
    use crate::{Limits, parse_json};

    fn parsed(bytes: &[u8]) -> (Value, usize) {
        let mut report = Report::new("test", &Limits::default());
        let value = parse(bytes, &mut report).unwrap();
        (value, report.finish(false).unwrap().len())
    }

    #[test]
    fn untidy_text_means_the_same_and_needs_no_warning() {
        let text = "\u{feff}{ // é\r\n\"a\": [1, 2e0, /* ] */ ],\u{a0}\"b,]\": \"//\\\"\", }\0\0";
        let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        let wide: Vec<u8> = text.chars().flat_map(|c| u32::from(c).to_le_bytes()).collect();
        for bytes in [text.as_bytes(), &little, &big, &little[2..], &big[2..], &wide] {
            assert_eq!(parsed(bytes), (json!({"a": [1, 2.0], "b,]": "//\""}), 0));
        }
    }

    #[test]
    fn a_broken_string_costs_only_its_broken_characters() {
        let (value, warnings) = parsed(b"[\"a\nb\", \"\\ud83d!\", \"\\ud83d\\ude00\", \"c\\d\"]");
        assert_eq!((value, warnings), (json!(["a\nb", "\u{fffd}!", "😀", "c\\d"]), 1));
    }

    #[test]
    fn legacy_text_is_read_with_a_warning_and_spoils_no_other_string() {
        use encoding_rs::{GBK, SHIFT_JIS, WINDOWS_1252};
        for (encoding, title) in
            [(SHIFT_JIS, "表情のソース"), (GBK, "我的模型和表情"), (WINDOWS_1252, "Zoë's café")]
        {
            let bytes = [b"[\"", &*encoding.encode(title).0, "\", \"顔\"]".as_bytes()].concat();
            assert_eq!(parsed(&bytes), (json!([title, "顔"]), 1));
        }
    }

    #[test]
    fn numbers_may_be_spelt_loosely() {
        assert_eq!(parsed(b"[.5, +1, 2., 007, 1E+2]"), (json!([0.5, 1, 2.0, 7, 100.0]), 0));
        assert_eq!(parsed(b"[1e999, nan, true]"), (json!([null, null, true]), 2));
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
