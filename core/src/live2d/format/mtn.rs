//! Cubism 2 motions: lines of `NAME=value,value,…` with one value per frame.

use super::{
    Generation,
    motion::{Curve, DEFAULT_FPS, KIND, Key, Motion, Path, Segment, Target},
};
use crate::load::{Fault, Report};

pub(super) fn read(text: &str, report: &mut Report) -> Result<Motion, Fault> {
    // The shortest key is a digit and a comma.
    report.limits().check_parsed_size(text.len() as u64 * size_of::<Segment>() as u64 / 2)?;
    let mut fps = DEFAULT_FPS;
    let mut tracks = Vec::new();
    let text = text.trim_end_matches(['\0', '\u{1a}']).replace("\r\n", "\n");
    for (index, line) in text.split(['\n', '\r']).enumerate() {
        let place = format_args!("line {}", index + 1);
        report.limits().check_count("the number of curves", tracks.len())?;
        report.check_repairs()?;
        let line = line.split('#').next().unwrap_or_default().trim();
        match line.split_once('=').map(|(name, values)| (name.trim(), numbers(values))) {
            None if line.is_empty() => {}
            Some(("$fps", Some(rate))) if rate[0] > 5.0 && rate[0] < 121.0 => fps = rate[0].into(),
            Some(("$fps", _)) => report.warn(place, "the rate is not from 6 to 120; it is ignored"),
            // The editor's fade times, which give way to those of the model's settings.
            Some((name, _)) if name.starts_with('$') => {}
            Some((name, Some(values))) => tracks.push((name, values)),
            _ => report.warn(place, "expected NAME=number,number,…; the line is ignored"),
        }
    }
    if tracks.is_empty() && !text.contains("$fps") && !text.starts_with("# Live2D") {
        return Err(Fault::WrongKind(KIND));
    }
    let frames = tracks.iter().map(|(_, values)| values.len()).max().unwrap_or(0);
    Ok(Motion {
        generation: Generation::Cubism2,
        duration: (1000.0 * frames as f64 / fps).trunc() / 1000.0,
        period: frames.max(1) as f64 / fps,
        marked_as_loop: false,
        fades: [None; 2],
        curves: tracks.iter().filter_map(|(name, values)| curve(name, values, fps)).collect(),
        events: Vec::new(),
    })
}

/// At least one finite number, and nothing else.
fn numbers(text: &str) -> Option<Vec<f32>> {
    let words = text.split(|c: char| c == ',' || c.is_whitespace()).filter(|word| !word.is_empty());
    let numbers = words.map(|word| word.parse().ok().filter(|number: &f32| number.is_finite()));
    numbers.collect::<Option<Vec<_>>>().filter(|numbers| !numbers.is_empty())
}

fn curve(name: &str, values: &[f32], fps: f64) -> Option<Curve> {
    let (target, name, path) = match name.split_once(':') {
        Some(("LAYOUT", _)) => return None,
        Some(("VISIBLE", part)) => (Target::PartOpacity, part, Path::Stepped),
        _ => (Target::Parameter, name, Path::LinearOrCut),
    };
    let mut keys = (0_u32..)
        .zip(values)
        .map(|(frame, &value)| Key { time: (f64::from(frame) / fps) as f32, value });
    let first = keys.next()?;
    let segments = keys.map(|end| Segment { path, end }).collect();
    Some(Curve { target, name: name.into(), fades: [None; 2], first, segments })
}
