//! Typed reading of JSON in which one unusable value costs that value and not the file.

use std::fmt::Display;

use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_path_to_error::{Path, Segment};

use super::{Fault, LoadError, Report, json_text};

/// Each repair reads the value again, so their number is bounded to keep loading linear.
const MOST_REPAIRS: usize = 256;

/// Parses JSON with the tolerance that the loaders have, and prints it again as standard JSON.
///
/// It accepts UTF-16, byte-order marks, comments and trailing commas. Null members are dropped, and
/// whole numbers lose their point. Anything that would have to be guessed, such as `NaN` or bytes in
/// another encoding, is an error. `name` is what errors call it.
///
/// # Errors
/// If the text is not JSON even so.
pub fn parse_json(name: &str, bytes: &[u8]) -> Result<String, LoadError> {
    let mut report = Report::new(name);
    let value = report.in_file(name, |report| parse(bytes, report))?;
    report.finish(true)?;
    Ok(value.to_string())
}

/// Parses JSON text. Null members are dropped, and whole numbers such as `3.0` become integers.
pub(crate) fn parse(bytes: &[u8], report: &mut Report) -> Result<Value, Fault> {
    let mut value = json_text::parse(bytes, report)?;
    normalize(&mut value);
    Ok(value)
}

/// The parser's own depth limit bounds the recursion.
fn normalize(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(normalize),
        Value::Object(members) => members.retain(|_, member| {
            normalize(member);
            !member.is_null()
        }),
        Value::Number(number) if number.is_f64() => {
            let whole = number.as_f64().filter(|n| n.fract() == 0.0 && n.abs() <= u32::MAX.into());
            if let Some(whole) = whole {
                *number = (whole as i64).into();
            }
        }
        _ => {}
    }
}

/// Reads `value` as a `T`. What does not fit is left out with a warning, so it takes its default.
///
/// A list keeps its numbering: an unusable object in it becomes an empty one, and failing that null.
/// If its type accepts neither, the whole list goes. `place` says where `value` is in its file.
pub(crate) fn read<T: DeserializeOwned>(
    mut value: Value,
    place: impl Display,
    report: &mut Report,
) -> Result<T, Fault> {
    let mut repairs = 0;
    loop {
        let error = match serde_path_to_error::deserialize(&value) {
            Ok(typed) => return Ok(typed),
            Err(error) => error,
        };
        let inner_place = match (place.to_string(), error.path().iter().next()) {
            (place, None) if place.is_empty() => "top level".to_owned(),
            (place, None) => place,
            (place, Some(Segment::Map { .. })) if !place.is_empty() => {
                format!("{place}.{}", error.path())
            }
            (place, _) => format!("{place}{}", error.path()),
        };
        repairs += 1;
        if repairs > MOST_REPAIRS || !discard(&mut value, error.path()) {
            return Err(Fault::invalid(inner_place, error.inner()));
        }
        report.warn(inner_place, format_args!("{}; it is ignored", error.inner()));
    }
}

/// Discards the value at `path`, or else its nearest ancestor. False if only the root is left.
fn discard(root: &mut Value, path: &Path) -> bool {
    let path: Vec<&Segment> = path.iter().collect();
    (0..path.len()).rev().any(|depth| {
        let parent = path[..depth].iter().try_fold(&mut *root, |value, segment| match segment {
            Segment::Seq { index } => value.get_mut(index),
            Segment::Map { key } | Segment::Enum { variant: key } => value.get_mut(key),
            Segment::Unknown => None,
        });
        match (parent, path[depth]) {
            (Some(Value::Object(members)), Segment::Map { key }) => members.remove(key).is_some(),
            (Some(Value::Array(items)), Segment::Seq { index }) => match items.get_mut(*index) {
                None | Some(Value::Null) => false,
                Some(item) => {
                    let tried_empty = item.as_object().is_some_and(|members| members.is_empty());
                    *item =
                        if tried_empty { Value::Null } else { Value::Object(Default::default()) };
                    true
                }
            },
            _ => false,
        }
    })
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;

    use super::*;

    #[derive(Debug, Default, Deserialize, PartialEq)]
    #[serde(default)]
    struct Item {
        count: u32,
        color: Option<[f32; 3]>,
        items: Vec<Item>,
    }

    fn read_text<T: DeserializeOwned>(text: &str) -> (Result<T, Fault>, Vec<String>) {
        let mut report = Report::new("file");
        let typed =
            parse(text.as_bytes(), &mut report).and_then(|value| read(value, "top", &mut report));
        (typed, report.finish(false).unwrap().into_iter().map(|warning| warning.place).collect())
    }

    #[test]
    fn a_bad_value_costs_only_itself() {
        let text = r#"{"count": 2.0, "color": null, "items": [7, {"count": "x"}, {"count": 5, "color": [1]}]}"#;
        let (item, places) = read_text::<Item>(text);
        let items = vec![Item::default(), Item::default(), Item { count: 5, ..Item::default() }];
        assert_eq!(item.unwrap(), Item { count: 2, color: None, items });
        assert_eq!(places, ["top.items[0]", "top.items[1].count", "top.items[2].color"]);
    }

    #[test]
    fn a_bad_number_in_a_list_never_shifts_its_neighbours() {
        let (item, _) = read_text::<Item>(r#"{"count": 1, "color": [1, "x", 3, 4]}"#);
        assert_eq!(item.unwrap(), Item { count: 1, ..Item::default() });
    }

    #[test]
    fn an_unusable_root_is_an_error() {
        assert!(read_text::<Item>("3").0.unwrap_err().to_string().starts_with("top: invalid type"));
    }
}
