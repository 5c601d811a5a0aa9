//! Writes physics.

use serde_json::{Value, json};

use super::cubism2_name;
use crate::write::moc::Design;

/// What a parameter does to the top of a pendulum.
#[derive(Clone, Copy, Debug)]
pub enum Push {
    /// Moves it sideways.
    Shift,
    /// Turns it.
    Tilt,
}

/// A weight on a string.
#[derive(Clone, Copy, Debug)]
pub struct Pendulum {
    /// The parameters that push it, each with its weight in percent.
    pub inputs: &'static [(&'static str, Push, u8)],
    /// The parameter that its angle goes to.
    pub output: &'static str,
    /// In Cubism 3's units. A longer one is slower.
    pub length: f32,
}

pub(super) fn physics3(pendulums: &[Pendulum]) -> Value {
    let link = |end: &str, id: &str, push: Push, weight: u8| {
        let kind = match push {
            Push::Shift => "X",
            Push::Tilt => "Angle",
        };
        let parameter = json!({"Target": "Parameter", "Id": id});
        json!({end: parameter, "Type": kind, "Weight": weight, "Reflect": false})
    };
    let particle = |radius: f32| {
        json!({
            "Position": {"X": 0, "Y": radius}, "Radius": radius,
            "Mobility": 0.95, "Delay": 0.8, "Acceleration": 1.5,
        })
    };
    let extent = json!({"Minimum": -10, "Default": 0, "Maximum": 10});
    let chains = pendulums.iter().map(|Pendulum { inputs, output, length }| {
        let inputs = inputs.iter().map(|&(id, push, weight)| link("Source", id, push, weight));
        let mut output = link("Destination", output, Push::Tilt, 100);
        (output["VertexIndex"], output["Scale"]) = (json!(1), json!(2.5));
        json!({
            "Input": Value::from_iter(inputs), "Output": [output],
            "Vertices": [particle(0.0), particle(*length)],
            "Normalization": {"Position": extent, "Angle": extent},
        })
    });
    let (count, inputs) = (pendulums.len(), pendulums.iter().flat_map(|each| each.inputs).count());
    let forces = json!({"Gravity": {"X": 0, "Y": -1}, "Wind": {"X": 0, "Y": 0}});
    let meta = json!({
        "PhysicsSettingCount": count, "TotalInputCount": inputs, "TotalOutputCount": count,
        "VertexCount": 2 * count, "Fps": 60, "EffectiveForces": forces,
    });
    json!({"Version": 3, "Meta": meta, "PhysicsSettings": Value::from_iter(chains)})
}

/// Cubism 2 does not normalise its inputs, so their scales come from the ranges in `design`.
pub(super) fn physics2(pendulums: &[Pendulum], design: &Design) -> Value {
    let source = |&(id, push, _): &(&str, Push, u8)| {
        let (kind, reach) = match push {
            Push::Shift => ("x", 0.15),
            Push::Tilt => ("angle", 24.0),
        };
        let greatest = f64::from(design.parameters[design.parameter(id)].range[1]);
        json!({"id": cubism2_name(id), "ptype": kind, "scale": reach / greatest, "weight": 1})
    };
    let hair = pendulums.iter().map(|Pendulum { inputs, output, length }| {
        json!({
            "setup": {"length": length / 40.0, "regist": 0.5, "mass": 0.14},
            "src": Value::from_iter(inputs.iter().map(source)),
            "targets": [{"id": cubism2_name(output), "ptype": "angle", "scale": 0.025, "weight": 1}],
        })
    });
    json!({"type": "Live2D Physics", "physics_hair": Value::from_iter(hair)})
}
