//! The faces that Pip can make, in metres, and her gaze.

use serde_json::{Value, json};

use super::materials::Material;

/// The terms of the curve that a lid's edge follows.
#[derive(Clone, Copy)]
pub(super) struct Lid {
    pub(super) level: f32,
    /// The height of an oval, and of a parabola on top of it.
    pub(super) round: f32,
    pub(super) arch: f32,
    /// Raises the outer half and lowers the inner.
    pub(super) slant: f32,
}

#[derive(Clone, Copy)]
pub(super) struct Eye {
    pub(super) upper: Lid,
    pub(super) lower: Lid,
    pub(super) size: f32,
}

impl Eye {
    pub(super) const OPEN: Self = Self::narrowed(0.0, 0.0, 0.0);

    const fn narrowed(above: f32, below: f32, slant: f32) -> Self {
        let upper = Lid { level: 0.0, round: 0.045, arch: -above, slant };
        Self { upper, lower: Lid { round: -0.038, arch: below, slant: 0.0, ..upper }, size: 1.0 }
    }

    const fn shut(level: f32, arch: f32) -> Self {
        let lid = Lid { level, round: 0.0, arch, slant: 0.0 };
        Self { upper: lid, lower: lid, size: 1.0 }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Brow {
    pub(super) level: f32,
    pub(super) arch: f32,
    /// Raises the outer end and lowers the inner.
    pub(super) slant: f32,
}

#[derive(Clone, Copy)]
pub(super) struct Mouth {
    pub(super) half_width: f32,
    /// How far each lip moves from the line between them.
    pub(super) up: f32,
    pub(super) down: f32,
    /// How far the corners rise.
    pub(super) smile: f32,
}

pub(super) struct Face {
    /// Left and right.
    pub(super) eyes: [Eye; 2],
    pub(super) brow: Brow,
    pub(super) mouth: Mouth,
}

const fn brow(level: f32, arch: f32, slant: f32) -> Brow {
    Brow { level, arch, slant }
}

const fn mouth(half_width: f32, up: f32, down: f32, smile: f32) -> Mouth {
    Mouth { half_width, up, down, smile }
}

const fn mood(eye: Eye, brow: Brow, mouth: Mouth) -> Face {
    Face { eyes: [eye; 2], brow, mouth }
}

pub(super) const REST: Face =
    mood(Eye::OPEN, brow(0.0, 0.007, -0.002), mouth(0.021, 0.0, 0.0, 0.008));
const SHUT: Eye = Eye::shut(-0.006, -0.016);
const WIDE: Eye = Eye { size: 1.1, ..Eye::OPEN };

/// Each morph target is named as the preset that drives it.
#[rustfmt::skip]
pub(super) const FACES: [(&str, Face); 13] = [
    ("blink",      Face { eyes: [SHUT, SHUT], ..REST }),
    ("blinkLeft",  Face { eyes: [SHUT, Eye::OPEN], ..REST }),
    ("blinkRight", Face { eyes: [Eye::OPEN, SHUT], ..REST }),
    ("aa",         Face { mouth: mouth(0.022, 0.009, 0.022, 0.003), ..REST }),
    ("ih",         Face { mouth: mouth(0.027, 0.002, 0.007, 0.005), ..REST }),
    ("ou",         Face { mouth: mouth(0.009, 0.007, 0.009, 0.0), ..REST }),
    ("ee",         Face { mouth: mouth(0.027, 0.005, 0.013, 0.005), ..REST }),
    ("oh",         Face { mouth: mouth(0.015, 0.012, 0.018, 0.0), ..REST }),
    ("happy",      mood(Eye::shut(-0.014, 0.028),          brow(-0.002, 0.01, -0.004), mouth(0.029, 0.006, 0.022, 0.01))),
    ("angry",      mood(Eye::narrowed(0.018, 0.005, 0.03), brow(-0.019, 0.0, 0.014),   mouth(0.016, 0.002, 0.002, -0.009))),
    ("sad",        mood(Eye::narrowed(0.014, 0.005, -0.024), brow(-0.008, -0.004, -0.012), mouth(0.016, 0.0, 0.0, -0.007))),
    ("relaxed",    mood(Eye::narrowed(0.012, 0.009, -0.008), brow(-0.003, 0.006, -0.006), mouth(0.026, 0.0, 0.0, 0.012))),
    ("surprised",  mood(WIDE,                              brow(0.008, 0.012, -0.003), mouth(0.013, 0.011, 0.017, 0.0))),
];

/// The gaze slides the picture of the iris, by this much of its texture.
const GAZE: [(&str, [f32; 2]); 4] = [
    ("lookLeft", [-0.12, 0.0]),
    ("lookRight", [0.12, 0.0]),
    ("lookUp", [0.0, 0.08]),
    ("lookDown", [0.0, -0.09]),
];

/// The preset expressions. `node` holds the mesh whose targets are [`FACES`].
pub(super) fn presets(node: usize) -> Value {
    let mut presets = json!({});
    for (index, (name, _)) in FACES.iter().enumerate() {
        presets[name] = json!({"morphTargetBinds": [{"node": node, "index": index, "weight": 1}]});
    }
    let iris = |offset: [f32; 2], scale: f32| json!([{"material": Material::Eyes as usize, "offset": offset, "scale": [scale, scale]}]);
    for (name, offset) in GAZE {
        presets[name]["textureTransformBinds"] = iris(offset, 1.0);
    }
    presets["surprised"]["textureTransformBinds"] = iris([-0.15; 2], 1.3);
    // Morphs add up, so a lid or a lip that a mood has moved would overshoot.
    for name in ["happy", "angry", "sad", "relaxed", "surprised"] {
        presets[name]["overrideBlink"] = "blend".into();
    }
    for name in ["happy", "surprised"] {
        presets[name]["overrideMouth"] = "blend".into();
    }
    presets
}

pub(super) fn look_at() -> Value {
    let mut look_at = json!({"type": "expression", "offsetFromHeadBone": [0.0, 0.11, 0.15]});
    for map in ["HorizontalInner", "HorizontalOuter", "VerticalDown", "VerticalUp"] {
        look_at[format!("rangeMap{map}")] = json!({"inputMaxValue": 40, "outputScale": 1});
    }
    look_at
}
