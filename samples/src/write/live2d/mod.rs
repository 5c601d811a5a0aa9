//! Writes whole Live2D models: a design, and the files around its moc in both generations.

mod motion;
mod package;
mod physics;
mod sketch;

pub use motion::{Curve, Motion};
pub use package::{Expression, Package, SETTINGS, bare_package};
pub use physics::{Pendulum, Push};
pub use sketch::{Area, Bend, Parent, STILL, Sketch, area};

/// `ParamAngleX` as `PARAM_ANGLE_X`.
fn cubism2_name(name: &str) -> String {
    let words =
        name.chars().flat_map(|c| [c.is_uppercase().then_some('_'), Some(c.to_ascii_uppercase())]);
    words.flatten().skip(1).collect()
}
