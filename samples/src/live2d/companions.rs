//! The files around the sample avatar's moc, in the formats of both generations.

use std::f32::consts::{PI, TAU};

use serde_json::{Value, json};

use super::{Files, figure, texture};

/// The path of the settings among the files of every model here.
pub const SETTINGS: &str = "model.json";
const MOC: &str = "model.moc";
const TEXTURE: &str = "texture.png";

/// The sample avatar for Cubism 3. It has the motions `Idle` and `Wave`, the expressions `smile` and
/// `shy`, physics, a pose and hit areas.
#[must_use]
pub fn avatar() -> Files {
    let path = |name: &str, kind: &str| format!("{name}.{kind}3.json");
    let motions = MOTIONS
        .iter()
        .map(|motion| (motion.name.to_owned(), json!([{"File": path(motion.name, "motion")}])));
    let settings = json!({
        "Version": 3,
        "FileReferences": {
            "Moc": "model.moc3", "Textures": [TEXTURE],
            "Physics": path("model", "physics"), "Pose": path("model", "pose"),
            "Motions": Value::from_iter(motions),
            "Expressions": EXPRESSIONS.map(|(name, _)| json!({"Name": name, "File": path(name, "exp")})),
        },
        "Groups": [
            {"Target": "Parameter", "Name": "EyeBlink", "Ids": ["ParamEyeLOpen", "ParamEyeROpen"]},
            {"Target": "Parameter", "Name": "LipSync", "Ids": ["ParamMouthOpenY"]},
        ],
        "HitAreas": HIT_AREAS.map(|(name, mesh)| json!({"Name": name, "Id": mesh})),
    });
    let group = ORNAMENTS.map(|part| json!({"Id": part, "Link": []}));
    let pose = json!({"Type": "Live2D Pose", "Groups": [group]});
    let mut files = vec![
        file(SETTINGS, &settings),
        ("model.moc3".into(), figure::design().moc3(3)),
        (TEXTURE.into(), texture::atlas()),
        file(&path("model", "physics"), &physics3()),
        file(&path("model", "pose"), &pose),
    ];
    files
        .extend(MOTIONS.iter().map(|motion| file(&path(motion.name, "motion"), &motion.motion3())));
    files.extend(EXPRESSIONS.map(|(name, changes)| {
        let changes = changes.map(|(id, value)| json!({"Id": id, "Value": value, "Blend": "Add"}));
        file(&path(name, "exp"), &json!({"Type": "Live2D Expression", "Parameters": changes}))
    }));
    files
}

/// The same avatar for Cubism 2, whose parameters are spelt like `PARAM_ANGLE_X`.
#[must_use]
pub fn avatar_cubism2() -> Files {
    let mut design = figure::design();
    design
        .parameters
        .iter_mut()
        .for_each(|parameter| parameter.name = cubism2_name(&parameter.name));
    let motions = MOTIONS
        .iter()
        .map(|motion| (motion.name.to_owned(), json!([{"file": format!("{}.mtn", motion.name)}])));
    let settings = json!({
        "model": MOC, "textures": [TEXTURE], "physics": "physics.json", "pose": "pose.json",
        "motions": Value::from_iter(motions),
        "expressions": EXPRESSIONS.map(|(name, _)| json!({
            "name": name, "file": format!("{name}.exp.json"),
        })),
        "hit_areas": HIT_AREAS.map(|(name, mesh)| json!({"name": name, "id": mesh})),
    });
    let pendulums = HAIR.map(|(output, length)| {
        json!({
            "setup": {"length": length / 40.0, "regist": 0.5, "mass": 0.14},
            "src": [{"id": "PARAM_ANGLE_X", "ptype": "x", "scale": 0.005, "weight": 1},
                    {"id": "PARAM_ANGLE_Z", "ptype": "angle", "scale": 0.8, "weight": 1}],
            "targets": [{"id": cubism2_name(output), "ptype": "angle", "scale": 0.025, "weight": 1}],
        })
    });
    let mut files = vec![
        file(SETTINGS, &settings),
        (MOC.into(), design.moc(11)),
        (TEXTURE.into(), texture::atlas()),
        file("physics.json", &json!({"type": "Live2D Physics", "physics_hair": pendulums})),
        file(
            "pose.json",
            &json!({"parts_visible": [{"group": ORNAMENTS.map(|part| json!({"id": part}))}]}),
        ),
    ];
    files.extend(
        MOTIONS.iter().map(|motion| (format!("{}.mtn", motion.name), motion.mtn().into_bytes())),
    );
    files.extend(EXPRESSIONS.map(|(name, changes)| {
        let changes = changes.map(|(id, value)| json!({"id": cubism2_name(id), "val": value}));
        file(&format!("{name}.exp.json"), &json!({"type": "Live2D Expression", "params": changes}))
    }));
    files
}

fn file(path: &str, json: &Value) -> (String, Vec<u8>) {
    (path.into(), format!("{json:#}\n").into_bytes())
}

fn cubism2_name(name: &str) -> String {
    let words =
        name.chars().flat_map(|c| [c.is_uppercase().then_some('_'), Some(c.to_ascii_uppercase())]);
    words.flatten().skip(1).collect()
}

const HIT_AREAS: [(&str, &str); 2] = [("Head", "Face"), ("Body", "Dress")];
const ORNAMENTS: [&str; 2] = ["PartBow", "PartFlower"];
const EXPRESSIONS: [(&str, [(&str, f32); 2]); 2] = [
    ("smile", [("ParamMouthForm", 1.0), ("ParamMouthOpenY", 0.5)]),
    ("shy", [("ParamCheek", 1.0), ("ParamEyeBallY", -0.75)]),
];
/// What each lock of hair moves, and its length.
const HAIR: [(&str, f32); 2] = [("ParamHairFront", 6.0), ("ParamHairSide", 14.0)];

fn physics3() -> Value {
    let link = |end: &str, id: &str, kind: &str, weight: u8| {
        let parameter = json!({"Target": "Parameter", "Id": id});
        json!({end: parameter, "Type": kind, "Weight": weight, "Reflect": false})
    };
    let extent = json!({"Minimum": -10, "Default": 0, "Maximum": 10});
    let chains = HAIR.map(|(parameter, length)| {
        let mut output = link("Destination", parameter, "Angle", 100);
        (output["VertexIndex"], output["Scale"]) = (json!(1), json!(2.5));
        let particle = |radius: f32| {
            json!({
                "Position": {"X": 0, "Y": radius}, "Radius": radius,
                "Mobility": 0.95, "Delay": 0.8, "Acceleration": 1.5,
            })
        };
        json!({
            "Input": [link("Source", "ParamAngleX", "X", 60), link("Source", "ParamAngleZ", "Angle", 100),
                      link("Source", "ParamBodyAngleX", "X", 40)],
            "Output": [output],
            "Vertices": [particle(0.0), particle(length)],
            "Normalization": {"Position": extent, "Angle": extent},
        })
    });
    let forces = json!({"Gravity": {"X": 0, "Y": -1}, "Wind": {"X": 0, "Y": 0}});
    let meta = json!({
        "PhysicsSettingCount": 2, "TotalInputCount": 6, "TotalOutputCount": 2, "VertexCount": 4,
        "Fps": 60, "EffectiveForces": forces,
    });
    json!({"Version": 3, "Meta": meta, "PhysicsSettings": chains})
}

/// A parameter, and its value from the start of a motion at 0 to the end at 1.
type Curve = (&'static str, fn(f32) -> f32);

struct Motion {
    name: &'static str,
    seconds: u32,
    curves: &'static [Curve],
    /// The one of [`ORNAMENTS`] that it wears.
    ornament: usize,
}

const MOTIONS: [Motion; 2] = [
    Motion {
        name: "Idle",
        seconds: 4,
        curves: &[
            ("ParamAngleX", |t| 22.0 * (TAU * t).sin()),
            ("ParamAngleY", |t| 10.0 * (2.0 * TAU * t).sin()),
            ("ParamAngleZ", |t| 20.0 * (2.0 * TAU * t).cos()),
            ("ParamBodyAngleX", |t| 9.0 * (TAU * t).sin()),
            ("ParamEyeBallX", |t| (TAU * t).sin()),
            ("ParamEyeLOpen", blink),
            ("ParamEyeROpen", blink),
            ("ParamMouthOpenY", |t| (3.0 * TAU * t).sin().max(0.0) * (PI * t).sin()),
            ("ParamArmL", |t| 0.1 + 0.7 * (TAU * t).sin().max(0.0).powi(2)),
            ("ParamArmR", |t| 0.1 + 0.7 * (TAU * t).sin().min(0.0).powi(2)),
        ],
        ornament: 0,
    },
    Motion {
        name: "Wave",
        seconds: 2,
        curves: &[
            ("ParamArmR", |t| {
                (PI * t).sin().sqrt().max(0.15) * (0.85 + 0.15 * (4.0 * TAU * t).sin())
            }),
            ("ParamAngleZ", |t| 18.0 * (PI * t).sin()),
            ("ParamMouthForm", |t| (PI * t).sin()),
        ],
        ornament: 1,
    },
];

fn blink(t: f32) -> f32 {
    ((t - 0.6).abs() * 30.0).min(1.0)
}

impl Motion {
    const FPS: u32 = 30;
    const FADE_SECONDS: f32 = 0.5;

    /// The time and the value at every `stride` frames, rounded as the editor does.
    fn keys(&self, curve: fn(f32) -> f32, stride: usize) -> impl Iterator<Item = [f64; 2]> {
        let frames = self.seconds * Self::FPS;
        (0..=frames).step_by(stride).map(move |frame| {
            [frame as f32 / Self::FPS as f32, curve(frame as f32 / frames as f32)]
                .map(|number| (f64::from(number) * 1000.0).round() / 1000.0)
        })
    }

    fn motion3(&self) -> Value {
        const LINEAR: f64 = 0.0;
        let parameters = self.curves.iter().map(|&(id, curve)| {
            let segments =
                self.keys(curve, 2).flat_map(|[time, value]| [LINEAR, time, value]).skip(1);
            json!({"Target": "Parameter", "Id": id, "Segments": segments.collect::<Vec<_>>()})
        });
        let ornaments = ORNAMENTS.iter().enumerate().map(|(index, id)| {
            let on = u8::from(index == self.ornament);
            json!({"Target": "PartOpacity", "Id": id, "Segments": [0, on, 0, self.seconds, on]})
        });
        let curves: Vec<_> = parameters.chain(ornaments).collect();
        let segments =
            self.curves.len() * (self.seconds * Self::FPS / 2) as usize + ORNAMENTS.len();
        let meta = json!({
            "Duration": self.seconds, "Fps": Self::FPS, "Loop": true, "AreBeziersRestricted": true,
            "FadeInTime": Self::FADE_SECONDS, "FadeOutTime": Self::FADE_SECONDS,
            "CurveCount": curves.len(), "TotalSegmentCount": segments,
            "TotalPointCount": segments + curves.len(),
            "UserDataCount": 1, "TotalUserDataSize": 6,
        });
        let halfway = json!({"Time": self.seconds / 2, "Value": "middle"});
        json!({"Version": 3, "Meta": meta, "Curves": curves, "UserData": [halfway]})
    }

    fn mtn(&self) -> String {
        let parameters = self.curves.iter().map(|&(id, curve)| {
            let values: Vec<_> =
                self.keys(curve, 1).skip(1).map(|[_, value]| value.to_string()).collect();
            format!("{}={}\r\n", cubism2_name(id), values.join(","))
        });
        let ornaments = ORNAMENTS.iter().enumerate();
        let ornaments = ornaments
            .map(|(index, id)| format!("VISIBLE:{id}={}\r\n", u8::from(index == self.ornament)));
        [format!("# Live2D Animator Motion Data\r\n$fps={}\r\n", Self::FPS)]
            .into_iter()
            .chain(parameters)
            .chain(ornaments)
            .collect()
    }
}
