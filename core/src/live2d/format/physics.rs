//! Physics: the chains of a `physics3.json`, or the pendulums of Cubism 2's `physics.json`.

use serde::Deserialize;

use super::{
    Generation, Number,
    mandatory::{IGNORED, Mandatory, ZERO},
    parse_json, read_members,
    spelling::read_cubism3,
};
use crate::load::{Fault, Report};

pub(crate) enum Physics {
    Chains(Chains),
    Pendulums(Vec<Pendulum>),
}

/// The rig warns of the others, since it cannot use their 0.
const MANDATORY: &[Mandatory] = &[
    zero_without(&["PhysicsSettings", "[]", "Input", "[]"], &["Weight"]),
    zero_without(&["PhysicsSettings", "[]", "Output", "[]"], &["Scale", "Weight"]),
    zero_without(&["PhysicsSettings", "[]", "Vertices", "[]"], PARTICLE),
    zero_without(&["PhysicsSettings", "[]", "Normalization", "Position"], EXTENT),
    zero_without(&["PhysicsSettings", "[]", "Normalization", "Angle"], EXTENT),
    zero_without(&["physics_hair", "[]", "setup"], &["regist"]),
    zero_without(SOURCES, &["scale", "weight"]),
    zero_without(TARGETS, &["scale", "weight"]),
    Mandatory { path: SOURCES, members: &["ptype"], repair: IGNORED },
    Mandatory { path: TARGETS, members: &["ptype"], repair: IGNORED },
];
const PARTICLE: &[&str] = &["Mobility", "Delay", "Acceleration", "Radius"];
const EXTENT: &[&str] = &["Minimum", "Default", "Maximum"];
const SOURCES: &[&str] = &["physics_hair", "[]", "src", "[]"];
const TARGETS: &[&str] = &["physics_hair", "[]", "targets", "[]"];

const fn zero_without(path: &'static [&str], members: &'static [&str]) -> Mandatory {
    Mandatory { path, members, repair: ZERO }
}

pub(crate) fn read(bytes: &[u8], report: &mut Report) -> Result<Physics, Fault> {
    let value = parse_json(bytes, report)?;
    match Generation::of(&value, &["PhysicsSettings"], &["physics_hair"]) {
        Some(Generation::Cubism3) => read_cubism3(value, MANDATORY, report).map(Physics::Chains),
        Some(Generation::Cubism2) => {
            Ok(Physics::Pendulums(read_members::<Cubism2>(value, MANDATORY, report)?.physics_hair))
        }
        None => Err(Fault::WrongKind("Live2D physics")),
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub(crate) struct Chains {
    pub(crate) meta: Meta,
    pub(crate) physics_settings: Vec<Chain>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub(crate) struct Meta {
    pub(crate) fps: Number,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub(crate) struct Chain {
    pub(crate) input: Vec<Link>,
    pub(crate) output: Vec<Link>,
    /// The first is the root.
    pub(crate) vertices: Vec<Particle>,
    pub(crate) normalization: Normalization,
}

/// An input or an output of a chain.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub(crate) struct Link {
    #[serde(rename = "Source", alias = "Destination")]
    pub(crate) parameter: Reference,
    pub(crate) r#type: Option<Quantity>,
    /// In percent.
    pub(crate) weight: Number,
    pub(crate) reflect: bool,
    pub(crate) vertex_index: Number,
    pub(crate) scale: Number,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub(crate) struct Reference {
    pub(crate) id: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
pub(crate) enum Quantity {
    #[serde(alias = "x")]
    X,
    #[serde(alias = "y")]
    Y,
    #[serde(alias = "angle")]
    Angle,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub(crate) struct Particle {
    pub(crate) mobility: Number,
    pub(crate) delay: Number,
    pub(crate) acceleration: Number,
    pub(crate) radius: Number,
}

/// What the range of an input parameter maps to.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub(crate) struct Normalization {
    pub(crate) position: Extent,
    pub(crate) angle: Extent,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub(crate) struct Extent {
    pub(crate) minimum: Number,
    pub(crate) default: Number,
    pub(crate) maximum: Number,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Cubism2 {
    physics_hair: Vec<Pendulum>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Pendulum {
    pub(crate) setup: Setup,
    pub(crate) src: Vec<PendulumLink<Quantity>>,
    pub(crate) targets: Vec<PendulumLink<Swing>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Setup {
    pub(crate) length: Number,
    #[serde(rename = "regist")]
    pub(crate) resistance: Number,
    pub(crate) mass: Number,
}

#[derive(Deserialize)]
pub(crate) struct PendulumLink<T> {
    #[serde(default)]
    pub(crate) id: String,
    pub(crate) ptype: Option<T>,
    #[serde(default)]
    pub(crate) scale: Number,
    #[serde(default)]
    pub(crate) weight: Number,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
pub(crate) enum Swing {
    #[serde(rename = "angle")]
    Angle,
    #[serde(rename = "angle_v")]
    AngularVelocity,
}
