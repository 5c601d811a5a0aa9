//! Text for people and for the host: display names (`cdi3.json`) and user data (`userdata3.json`).

use serde::Deserialize;

use super::parse_json;
use crate::load::{Fault, Report, json};

/// Either file. They share no member.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub(crate) struct Labels {
    pub(crate) parameters: Vec<Label>,
    pub(crate) parameter_groups: Vec<Label>,
    pub(crate) parts: Vec<Label>,
    pub(crate) combined_parameters: Vec<Vec<String>>,
    pub(crate) user_data: Vec<Label>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub(crate) struct Label {
    pub(crate) id: String,
    pub(crate) group_id: String,
    #[serde(rename = "Name", alias = "Value")]
    pub(crate) text: String,
}

pub(crate) fn read(bytes: &[u8], report: &mut Report) -> Result<Labels, Fault> {
    let value = parse_json(bytes, report)?;
    if !value.is_object() {
        return Err(Fault::WrongKind("Live2D display names or user data"));
    }
    json::read(value, "", report)
}
