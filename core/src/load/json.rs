//! Typed reading of JSON in which one unusable value costs that value and not the file.

use std::fmt::{self, Display};

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{
    Fault, Limits, LoadError, Report,
    json_faults::{self, Misfit, Step},
    json_text,
};

/// Parses JSON with the tolerance that the loaders have, and prints it again as standard JSON.
///
/// It accepts UTF-16, byte-order marks, comments and trailing commas. Null members are dropped, and
/// whole numbers lose their point. Anything that would have to be guessed, such as `NaN` or bytes in
/// another encoding, is an error. `name` is what errors call it.
///
/// # Errors
/// If the text is not JSON even so.
// It serves the command's scripts, and is no promise.
pub fn parse_json(name: &str, bytes: &[u8]) -> Result<String, LoadError> {
    let mut report = Report::new(name, &Limits::default());
    let value = report.in_file(name, |report| parse(bytes, report))?;
    report.finish(true)?;
    Ok(value.to_string())
}

/// Whether the first visible character opens an object, or a comment.
pub(crate) fn starts_like_object(bytes: &[u8]) -> bool {
    // Byte-order marks and the zero bytes of UTF-16 are not ASCII graphics.
    matches!(bytes.iter().take(1024).find(|byte| byte.is_ascii_graphic()), Some(b'{' | b'/'))
}

/// Parses JSON text. Null members are dropped, and whole numbers such as `3.0` become integers.
pub(crate) fn parse(bytes: &[u8], report: &mut Report) -> Result<Value, Fault> {
    report.limits().check_parsed_size(parsed_size(bytes))?;
    let mut value = json_text::parse(bytes, report)?;
    let depth = normalize(&mut value);
    Fault::check_limit("the nesting of the JSON", depth.into(), report.limits().nesting.into())?;
    Ok(value)
}

/// About the memory that the values take: up to 80 times their text.
pub(super) fn parsed_size(bytes: &[u8]) -> u64 {
    let size = |byte: &u8| match byte {
        b'{' => 640,
        b'[' => 128,
        b',' | b':' => 32,
        b'"' => 16,
        _ => 0,
    };
    bytes.iter().map(size).sum()
}

/// Gives the depth. The parser's own limit on that bounds the recursion.
fn normalize(value: &mut Value) -> u32 {
    match value {
        Value::Array(items) => return 1 + items.iter_mut().map(normalize).max().unwrap_or(0),
        Value::Object(members) => {
            members.retain(|_, member| !member.is_null());
            return 1 + members.values_mut().map(normalize).max().unwrap_or(0);
        }
        Value::Number(number) if number.is_f64() => {
            let whole = number.as_f64().filter(|n| n.fract() == 0.0 && n.abs() <= u32::MAX.into());
            if let Some(whole) = whole {
                *number = (whole as i64).into();
            }
        }
        _ => {}
    }
    0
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
    /// What a repair leaves behind can be refused in turn, up to three times at each depth.
    const MOST_ROUNDS: usize = 32;
    let mut rounds = 0;
    loop {
        let error = match T::deserialize(&value) {
            Ok(typed) => return Ok(typed),
            Err(error) => error,
        };
        report.check_repairs()?;
        let misfits = json_faults::find::<T>(&value, report.limits().objects as usize);
        rounds += 1;
        if misfits.is_empty() || rounds > MOST_ROUNDS {
            return Err(Fault::invalid(Place(&place, &[]), error));
        }
        for Misfit { path, error } in misfits {
            if !discard(&mut value, &path) {
                return Err(Fault::invalid(Place(&place, &path), error));
            }
            report.warn(Place(&place, &path), format_args!("{error}; it is ignored"));
        }
    }
}

/// A place in a file, and a path on from there.
struct Place<'a, P>(&'a P, &'a [Step]);

impl<P: Display> Display for Place<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = match (self.0.to_string().as_str(), self.1) {
            ("", []) => return f.write_str("top level"),
            ("", [Step::Key(first), rest @ ..]) => f.write_str(first).map(|()| rest)?,
            (place, path) => f.write_str(place).map(|()| path)?,
        };
        path.iter().try_for_each(|step| step.fmt(f))
    }
}

/// Discards the value at `path`, or else its nearest ancestor. False if only the root is left.
fn discard(root: &mut Value, path: &[Step]) -> bool {
    (0..path.len()).rev().any(|depth| {
        let parent = path[..depth].iter().try_fold(&mut *root, |value, step| match step {
            Step::Index(index) => value.get_mut(index),
            Step::Key(key) => value.get_mut(key),
        });
        match (parent, &path[depth]) {
            (Some(Value::Object(members)), Step::Key(key)) => drop(members.remove(key)),
            (Some(Value::Array(items)), Step::Index(index)) => match items.get_mut(*index) {
                None | Some(Value::Null) => return false,
                Some(item) if item.as_object().is_some_and(|all| all.is_empty()) => {
                    *item = Value::Null
                }
                Some(item) => *item = Value::Object(Default::default()),
            },
            // It went with an earlier one.
            _ => {}
        }
        true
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
        let mut report = Report::new("file", &Limits::default());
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
    fn any_number_of_bad_values_is_repaired() {
        let item = |count| format!(r#"{{"color": "c{count}", "count": {count}, "items": [7]}}"#);
        let items: Vec<_> = (0..20_000).map(item).collect();
        let (item, _) = read_text::<Item>(&format!(r#"{{"items": [{}]}}"#, items.join(",")));
        let expected = |count| Item { count, color: None, items: vec![Item::default()] };
        assert!(item.unwrap().items.into_iter().eq((0..20_000).map(expected)));
    }

    #[test]
    fn an_unusable_root_is_an_error() {
        assert!(read_text::<Item>("3").0.unwrap_err().to_string().starts_with("top: invalid type"));
    }
}
