//! What goes around the moc: expressions, physics, the pose, hit areas and display names.

use super::{looks::Dyeing, motions::motions, rig};
use crate::write::live2d::{
    Expression, Package, Pendulum,
    Push::{self, Shift, Tilt},
};

#[rustfmt::skip]
const EXPRESSIONS: &[Expression] = &[
    ("smile", &[
        ("ParamMouthForm", 1.0), ("ParamMouthOpenY", 0.5), ("ParamBrowY", 0.3),
        ("ParamEyeLOpen", -1.0), ("ParamEyeLSmile", 1.0), ("ParamEyeROpen", -1.0), ("ParamEyeRSmile", 1.0),
    ]),
    ("shy", &[
        ("ParamCheek", 1.0), ("ParamBrowAngle", 0.6), ("ParamEyeBallX", -0.7), ("ParamEyeBallY", -0.4),
        ("ParamAngleY", -12.0),
    ]),
    ("surprised", &[
        ("ParamMouthForm", -1.5), ("ParamMouthOpenY", 0.9), ("ParamBrowY", 1.0), ("ParamAngleY", 8.0),
    ]),
    ("sad", &[
        ("ParamMouthForm", -1.5), ("ParamBrowAngle", 1.0), ("ParamEyeBallY", -0.5),
        ("ParamEyeLOpen", -0.1), ("ParamEyeROpen", -0.1), ("ParamAngleY", -16.0),
    ]),
    ("angry", &[
        ("ParamMouthForm", -1.5), ("ParamBrowAngle", -1.0), ("ParamBrowY", -0.8), ("ParamCheek", 0.5),
        ("ParamEyeLOpen", -0.25), ("ParamEyeROpen", -0.25),
    ]),
    ("wink", &[
        ("ParamMouthForm", 1.0), ("ParamMouthOpenY", 0.5), ("ParamEyeLOpen", -1.0), ("ParamEyeLSmile", 1.0),
    ]),
];

type Inputs = &'static [(&'static str, Push, u8)];
const HEAD: Inputs = &[
    ("ParamAngleX", Shift, 50),
    ("ParamAngleZ", Tilt, 80),
    ("ParamBodyAngleX", Shift, 30),
    ("ParamBodyAngleZ", Tilt, 50),
];
const BODY: Inputs = &[("ParamBodyAngleX", Shift, 40), ("ParamBodyAngleZ", Tilt, 50)];
/// Physics knows no up and down, so a hop pushes a pendulum sideways, and the rig turns its swing back.
const HOP: Inputs = &[("ParamHop", Shift, 28)];

const PENDULUMS: [Pendulum; 5] = [
    Pendulum { inputs: HEAD, output: "ParamHairFront", length: 6.0 },
    Pendulum { inputs: HEAD, output: "ParamHairSide", length: 10.0 },
    Pendulum { inputs: HEAD, output: "ParamHairBack", length: 15.0 },
    Pendulum { inputs: BODY, output: "ParamSkirt", length: 9.0 },
    Pendulum { inputs: HOP, output: "ParamBounce", length: 8.0 },
];

const PART_NAMES: &[(&str, &str)] = &[
    ("PartBackHair", "Back hair"),
    ("PartLegs", "Legs"),
    ("PartBody", "Dress"),
    ("PartFace", "Face"),
    ("PartFrontHair", "Front hair"),
    ("PartBrows", "Brows"),
    ("PartBow", "Hair bow"),
    ("PartFlower", "Hair flower"),
    ("PartHands", "Hands"),
];

pub(super) fn package(dyeing: Dyeing) -> Package {
    let (design, texture) = rig::build(dyeing);
    Package {
        design,
        texture,
        motions: motions(),
        expressions: EXPRESSIONS,
        pendulums: PENDULUMS.into(),
        pose: &["PartBow", "PartFlower"],
        hit_areas: &[("Head", "Face"), ("Body", "Dress")],
        part_names: PART_NAMES,
    }
}
