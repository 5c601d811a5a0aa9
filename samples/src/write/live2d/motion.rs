//! Writes motions.

use serde_json::{Value, json};

use super::cubism2_name;

/// A parameter, and its value from the start of a motion at 0 to the end at 1.
pub type Curve = (&'static str, fn(f32) -> f32);

/// A loop, with the user event `middle` in Cubism 3.
#[derive(Clone, Debug)]
pub struct Motion {
    /// The name of its group and its file.
    pub name: &'static str,
    /// Its length.
    pub seconds: u32,
    /// For Cubism 3, the length of both fades.
    pub fade_seconds: f32,
    /// For Cubism 3, how many frames lie from one key to the next.
    pub stride: usize,
    /// What it moves.
    pub curves: &'static [Curve],
    /// The parameters that it holds at one value.
    pub held: Vec<(&'static str, f32)>,
    /// Which part of the pose it shows.
    pub pose: usize,
}

impl Motion {
    const FPS: u32 = 30;

    /// The time and the value at every `stride` frames.
    fn keys(&self, curve: fn(f32) -> f32, stride: usize) -> impl Iterator<Item = [f64; 2]> {
        let frames = self.seconds * Self::FPS;
        (0..=frames).step_by(stride).map(move |frame| {
            [frame as f32 / Self::FPS as f32, curve(frame as f32 / frames as f32)].map(rounded)
        })
    }

    fn shown<'a>(&self, pose: &[&'a str]) -> impl Iterator<Item = (&'a str, u8)> {
        pose.iter().enumerate().map(|(index, &part)| (part, u8::from(index == self.pose)))
    }

    pub(super) fn motion3(&self, pose: &[&str]) -> Value {
        const LINEAR: f64 = 0.0;
        let moved = self.curves.iter().map(|&(id, curve)| {
            let keys = self.keys(curve, self.stride);
            let segments = keys.flat_map(|[time, value]| [LINEAR, time, value]).skip(1);
            json!({"Target": "Parameter", "Id": id, "Segments": segments.collect::<Vec<_>>()})
        });
        let level = |target: &str, id: &str, value: Value| json!({"Target": target, "Id": id, "Segments": [0, value, 0, self.seconds, value]});
        let held = self.held.iter().map(|&(id, at)| level("Parameter", id, rounded(at).into()));
        let shown = self.shown(pose).map(|(id, on)| level("PartOpacity", id, on.into()));
        let curves: Vec<_> = moved.chain(held).chain(shown).collect();
        let per_curve = (self.seconds * Self::FPS) as usize / self.stride;
        let segments = self.curves.len() * per_curve + self.held.len() + pose.len();
        let meta = json!({
            "Duration": self.seconds, "Fps": Self::FPS, "Loop": true, "AreBeziersRestricted": true,
            "FadeInTime": self.fade_seconds, "FadeOutTime": self.fade_seconds,
            "CurveCount": curves.len(), "TotalSegmentCount": segments,
            "TotalPointCount": segments + curves.len(),
            "UserDataCount": 1, "TotalUserDataSize": 6,
        });
        let halfway = json!({"Time": self.seconds / 2, "Value": "middle"});
        json!({"Version": 3, "Meta": meta, "Curves": curves, "UserData": [halfway]})
    }

    pub(super) fn mtn(&self, pose: &[&str]) -> String {
        let moved = self.curves.iter().map(|&(id, curve)| {
            let values: Vec<_> =
                self.keys(curve, 1).skip(1).map(|[_, value]| value.to_string()).collect();
            format!("{}={}\r\n", cubism2_name(id), values.join(","))
        });
        let held = self.held.iter().map(|(id, value)| format!("{}={value}\r\n", cubism2_name(id)));
        let shown = self.shown(pose).map(|(id, on)| format!("VISIBLE:{id}={on}\r\n"));
        let header = format!("# Live2D Animator Motion Data\r\n$fps={}\r\n", Self::FPS);
        [header].into_iter().chain(moved).chain(held).chain(shown).collect()
    }
}

/// To three decimals, as the editor does.
fn rounded(number: f32) -> f64 {
    (f64::from(number) * 1000.0).round() / 1000.0
}
