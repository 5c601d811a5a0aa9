//! Members that a format demands. A file loads without them, but never in silence.

use std::fmt::Display;

use serde_json::Value;

use crate::load::Report;

/// The members that the objects at one place must have.
pub(super) struct Mandatory {
    /// From the top level. `[]` stands for each item of a list, which itself may be absent.
    pub(super) path: &'static [&'static str],
    pub(super) members: &'static [&'static str],
    /// What is done without one.
    pub(super) repair: &'static str,
}

pub(super) const ZERO: &str = "0 is used";
pub(super) const IGNORED: &str = "the entry is ignored";

pub(super) fn warn_of_missing(file: &Value, rules: &[Mandatory], report: &mut Report) {
    rules.iter().for_each(|rule| rule.check(file, rule.path, &"", report));
}

impl Mandatory {
    fn check(&self, value: &Value, path: &[&str], place: &dyn Display, report: &mut Report) {
        let dot = if path.len() == self.path.len() { "" } else { "." };
        match (path, value) {
            (["[]", rest @ ..], Value::Array(items)) => {
                // The reader warns of an item that is no object.
                for (index, item) in items.iter().enumerate().filter(|(_, item)| item.is_object()) {
                    self.check(item, rest, &format_args!("{place}[{index}]"), report);
                }
            }
            (["[]", ..], _) => {}
            ([key, rest @ ..], Value::Object(_) | Value::Null) => {
                self.check(&value[key], rest, &format_args!("{place}{dot}{key}"), report);
            }
            ([], Value::Object(_) | Value::Null) => {
                for member in self.members.iter().filter(|&member| value.get(member).is_none()) {
                    let problem = format_args!("it is missing; {}", self.repair);
                    report.warn(format_args!("{place}.{member}"), problem);
                }
            }
            _ => {}
        }
    }
}
