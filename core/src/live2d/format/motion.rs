//! Motions: `motion3.json`, and what a `.mtn` is lowered to.

use serde::Deserialize;

use super::{
    Generation, Number, fade_seconds,
    mandatory::{Mandatory, ZERO},
    mtn, parse_json,
    spelling::read_cubism3,
};
use crate::load::{Fault, Report, text};

/// Times are in seconds.
pub(crate) struct Motion {
    pub(crate) generation: Generation,
    pub(crate) duration: f64,
    /// The length of one lap of a loop; positive.
    pub(crate) period: f64,
    pub(crate) marked_as_loop: bool,
    /// In and out.
    pub(crate) fades: [Option<f32>; 2],
    pub(crate) curves: Vec<Curve>,
    pub(crate) events: Vec<(f32, String)>,
}

pub(crate) struct Curve {
    pub(crate) target: Target,
    pub(crate) name: String,
    /// In and out, in place of the motion's.
    pub(crate) fades: [Option<f32>; 2],
    pub(crate) first: Key,
    /// Each starts where the one before ends.
    pub(crate) segments: Vec<Segment>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub(crate) enum Target {
    Model,
    Parameter,
    PartOpacity,
}

#[derive(Clone, Copy)]
pub(crate) struct Key {
    pub(crate) time: f32,
    pub(crate) value: f32,
}

#[derive(Clone, Copy)]
pub(crate) struct Segment {
    pub(crate) path: Path,
    pub(crate) end: Key,
}

#[derive(Clone, Copy)]
pub(crate) enum Path {
    Linear,
    /// Linear, unless the step is so large a share of the parameter's range that it is a cut.
    LinearOrCut,
    /// Handles at a third and two thirds of the time, with these values.
    Cubic([f32; 2]),
    Bezier([Key; 2]),
    Stepped,
    InverseStepped,
}

pub(crate) const DEFAULT_FPS: f64 = 30.0;

const MANDATORY: &[Mandatory] = &[
    Mandatory {
        path: &["Meta"],
        members: &["Duration"],
        repair: "the motion ends at its last key",
    },
    Mandatory { path: &["UserData", "[]"], members: &["Time"], repair: ZERO },
];

pub(crate) fn read(bytes: &[u8], report: &mut Report) -> Result<Motion, Fault> {
    let text = text::decode(bytes, report);
    let text = text.trim_start_matches('\u{feff}');
    if !text.trim_start().starts_with(['{', '[', '/']) {
        return mtn::read(text, report);
    }
    let value = parse_json(text.as_bytes(), report)?;
    if value.get("Curves").is_none() && value.pointer("/Meta/Duration").is_none() {
        return Err(Fault::WrongKind(KIND));
    }
    Ok(read_cubism3::<File>(value, MANDATORY, report)?.lower(report))
}

pub(super) const KIND: &str = "a Live2D motion (motion3.json or .mtn)";

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct File {
    meta: Meta,
    curves: Vec<FileCurve>,
    user_data: Vec<UserEvent>,
}

/// The counts that stand here too are wrong in most third-party files, and are not read.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct Meta {
    duration: Option<Number>,
    fps: Number,
    r#loop: bool,
    are_beziers_restricted: bool,
    fade_in_time: Option<Number>,
    fade_out_time: Option<Number>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct FileCurve {
    target: Option<Target>,
    id: String,
    fade_in_time: Option<Number>,
    fade_out_time: Option<Number>,
    segments: Vec<Option<Number>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct UserEvent {
    time: Number,
    value: String,
}

impl File {
    fn lower(self, report: &mut Report) -> Motion {
        let Self { meta, curves: listed, user_data } = self;
        let mut curves = Vec::<Curve>::new();
        for (index, curve) in listed.into_iter().enumerate() {
            let place = format!("Curves[{index}]");
            let Some(curve) = curve.lower(meta.are_beziers_restricted, &place, report) else {
                report.warn(place, "the curve has no target or no keys; it is ignored");
                continue;
            };
            if curves.last().is_some_and(|last| curve.target < last.target) {
                let problem = "targets must come in the order Model, Parameter, PartOpacity; \
                               like Cubism, this ignores the curve and all after it";
                report.warn(place, problem);
                break;
            }
            curves.push(curve);
        }
        let last_key = curves.iter().filter_map(|curve| Some(curve.segments.last()?.end.time));
        let duration = meta.duration.map_or_else(|| last_key.fold(0.0, f32::max), |given| given.0);
        let duration = f64::from(duration.max(0.0));
        let fps = Some(f64::from(meta.fps.0)).filter(|fps| (1e-3..1e6).contains(fps));
        Motion {
            generation: Generation::Cubism3,
            duration,
            period: duration + fps.unwrap_or(DEFAULT_FPS).recip(),
            marked_as_loop: meta.r#loop,
            fades: [meta.fade_in_time, meta.fade_out_time].map(fade_seconds),
            curves,
            events: user_data.into_iter().map(|event| (event.time.0, event.value)).collect(),
        }
    }
}

impl FileCurve {
    fn lower(self, restricted: bool, place: &str, report: &mut Report) -> Option<Curve> {
        let numbers: Vec<f32> = self.segments.iter().map_while(|&number| Some(number?.0)).collect();
        if numbers.len() < self.segments.len() {
            report.warn(place, "a number is missing; the curve ends there");
        }
        let (&[time, value], mut rest) = numbers.split_first_chunk()?;
        let mut segments = Vec::new();
        while !rest.is_empty() {
            let Some((segment, after)) = next_segment(rest, restricted) else {
                report.warn(
                    place,
                    "a segment is incomplete or of no known kind; the curve ends there",
                );
                break;
            };
            segments.push(segment);
            rest = after;
        }
        Some(Curve {
            target: self.target?,
            name: self.id,
            fades: [self.fade_in_time, self.fade_out_time].map(fade_seconds),
            first: Key { time, value },
            segments,
        })
    }
}

/// A segment is its kind, any handles, and its end.
fn next_segment(numbers: &[f32], restricted: bool) -> Option<(Segment, &[f32])> {
    let key = |time, value| Key { time, value };
    let (path, rest) = match *numbers {
        [0.0, ref rest @ ..] => (Path::Linear, rest),
        [1.0, _, a, _, b, ref rest @ ..] if restricted => (Path::Cubic([a, b]), rest),
        [1.0, s, a, t, b, ref rest @ ..] => (Path::Bezier([key(s, a), key(t, b)]), rest),
        [2.0, ref rest @ ..] => (Path::Stepped, rest),
        [3.0, ref rest @ ..] => (Path::InverseStepped, rest),
        _ => return None,
    };
    let (&[time, value], rest) = rest.split_first_chunk()?;
    Some((Segment { path, end: key(time, value) }, rest))
}
