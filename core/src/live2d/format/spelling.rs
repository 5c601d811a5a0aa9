//! Cubism 3's keys in another letter case, as other tools and people type them.

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Mandatory, read_members};
use crate::load::{Fault, Report};

const KEYS: &str = "Acceleration Angle AreBeziersRestricted Blend Curves Default Delay Destination \
    DisplayInfo Duration Expressions FadeInTime FadeOutTime File Fps Groups HitAreas Id Ids Input \
    Layout Loop Maximum Meta Minimum Mobility Moc Motions Name Normalization Output Physics Pose \
    Position Radius Reflect Scale Segments Sound Source Target Textures Time Type UserData Value \
    VertexIndex Vertices Weight";

/// Reads a Cubism 3 file. Such a key would otherwise pass for an unknown one, and be lost in silence.
pub(super) fn read_cubism3<T: DeserializeOwned>(
    mut value: Value,
    mandatory: &[Mandatory],
    report: &mut Report,
) -> Result<T, Fault> {
    respell(&mut value, &KEYS.split(' ').collect::<Vec<_>>(), report);
    read_members(value, mandatory, report)
}

/// The limit on nesting bounds the recursion.
fn respell(value: &mut Value, keys: &[&str], report: &mut Report) {
    let members = match value {
        Value::Array(items) => {
            return items.iter_mut().for_each(|item| respell(item, keys, report));
        }
        Value::Object(members) => members,
        _ => return,
    };
    let meant = |typed: &String| {
        let key = keys.iter().find(|key| key.eq_ignore_ascii_case(typed))?;
        (!members.contains_key(*key)).then(|| (typed.clone(), *key))
    };
    for (typed, key) in members.keys().filter_map(meant).collect::<Vec<_>>() {
        report.warn(&typed, format_args!("the letter case is wrong; it is read as {key}"));
        let member = members.remove(&typed).unwrap_or_default();
        members.insert(key.into(), member);
    }
    for (key, member) in members {
        match member.as_object_mut().filter(|_| key == "Motions") {
            // The names of groups are the author's own.
            Some(groups) => groups.values_mut().for_each(|group| respell(group, keys, report)),
            None => respell(member, keys, report),
        }
    }
}
