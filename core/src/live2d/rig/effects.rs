//! The parameters that blinking, breathing, looking and talking move.

use super::parameters::Parameters;
use crate::live2d::Generation;

pub(crate) struct Effects {
    pub(crate) eyes: Vec<u32>,
    pub(crate) mouths: Vec<u32>,
    pub(crate) sways: Vec<Sway>,
    pub(crate) follows: Vec<Follow>,
    /// The longest that the eyes stay open, in seconds.
    pub(crate) longest_blink_wait: f32,
    /// How far the gaze can move in one update.
    pub(crate) top_gaze_speed: f32,
}

/// A sine wave that breathing adds to a parameter, or puts in its place.
pub(crate) struct Sway {
    pub(crate) parameter: u32,
    pub(crate) offset: f32,
    pub(crate) peak: f32,
    pub(crate) frequency: f64,
    pub(crate) replaces: bool,
}

/// What a gaze at `(x, y)` adds to a parameter: `gains` times x, y and their product.
pub(crate) struct Follow {
    pub(crate) parameter: u32,
    pub(crate) gains: [f32; 3],
}

/// A standard parameter's names in Cubism 3 and in Cubism 2.
type Names = [&'static str; 2];
const ANGLE_X: Names = ["ParamAngleX", "PARAM_ANGLE_X"];
const ANGLE_Y: Names = ["ParamAngleY", "PARAM_ANGLE_Y"];
const ANGLE_Z: Names = ["ParamAngleZ", "PARAM_ANGLE_Z"];
const BODY_ANGLE_X: Names = ["ParamBodyAngleX", "PARAM_BODY_ANGLE_X"];
const EYE_BALL_X: Names = ["ParamEyeBallX", "PARAM_EYE_BALL_X"];
const EYE_BALL_Y: Names = ["ParamEyeBallY", "PARAM_EYE_BALL_Y"];
const BREATH: Names = ["ParamBreath", "PARAM_BREATH"];

const FOLLOWS: [(Names, [f32; 3]); 6] = [
    (ANGLE_X, [30.0, 0.0, 0.0]),
    (ANGLE_Y, [0.0, 30.0, 0.0]),
    (ANGLE_Z, [0.0, 0.0, -30.0]),
    (BODY_ANGLE_X, [10.0, 0.0, 0.0]),
    (EYE_BALL_X, [1.0, 0.0, 0.0]),
    (EYE_BALL_Y, [0.0, 1.0, 0.0]),
];

/// The peak, and the period in seconds.
const SWAYS: [(Names, f32, f64); 4] = [
    (ANGLE_X, 7.5, 6.5345),
    (ANGLE_Y, 4.0, 3.5345),
    (ANGLE_Z, 5.0, 5.5345),
    (BODY_ANGLE_X, 2.0, 15.5345),
];
const BREATH_PERIOD: f64 = 3.2345;

impl Effects {
    /// Cubism 2 settings list no `eyes` or `mouths`; its models use the standard names.
    pub(crate) fn new(parameters: &Parameters, eyes: &[String], mouths: &[String]) -> Self {
        let cubism2 = parameters.generation == Generation::Cubism2;
        let find = |names: Names| parameters.find(names[usize::from(cubism2)]);
        let group = |listed: &[String], standard: &[&str]| match listed {
            [] if cubism2 => standard.iter().filter_map(|name| parameters.find(name)).collect(),
            _ => listed.iter().filter_map(|name| parameters.find(name)).collect(),
        };
        let sway = |names, offset, peak, period: f64, replaces| {
            Some(Sway {
                parameter: find(names)?,
                offset,
                peak,
                frequency: period.recip(),
                replaces,
            })
        };
        let chest = if cubism2 { 0.5 } else { 0.25 };
        let sways = SWAYS.map(|(names, peak, period)| sway(names, 0.0, peak, period, false));
        let breath = sway(BREATH, chest, chest, BREATH_PERIOD, cubism2);
        let follows = FOLLOWS.map(|(names, gains)| Some(Follow { parameter: find(names)?, gains }));
        Self {
            eyes: group(eyes, &["PARAM_EYE_L_OPEN", "PARAM_EYE_R_OPEN"]),
            mouths: group(mouths, &["PARAM_MOUTH_OPEN_Y"]),
            sways: sways.into_iter().flatten().chain(breath).collect(),
            follows: follows.into_iter().flatten().collect(),
            longest_blink_wait: if cubism2 { 8.0 } else { 7.0 },
            top_gaze_speed: if cubism2 { 8.0 / 45.0 } else { 4.0 / 30.0 },
        }
    }
}
