//! The neck, the legs and the hands, and the tubes that sleeves and socks are made of too.

use glam::{Vec3, vec3};

use super::{
    shapes::sweep,
    skeleton::PIP,
    textures::{PLAIN_SKIN, SHADED_SKIN},
};
use crate::write::{
    Glb,
    vrm::{FINGERS, Ring, SIDES, Surface},
};

/// One of [`SIDES`]: the prefix of its bones, and the sign of their x.
pub(super) type Side = (&'static str, f32);

/// A ring of a limb: the bone that it follows, how far past that bone it lies, and its radius.
pub(super) type Stop = (&'static str, f32, f32);

const THIGH: [Stop; 5] = [
    ("UpperLeg", -0.02, 0.056),
    ("UpperLeg", 0.1, 0.057),
    ("UpperLeg", 0.2, 0.048),
    ("LowerLeg", 0.02, 0.044),
    ("LowerLeg", 0.06, 0.043),
];

/// Along the hand from the wrist: the distance, half the thickness and half the width.
const PALM: [[f32; 3]; 5] = [
    [-0.02, 0.018, 0.02],
    [0.005, 0.016, 0.021],
    [0.03, 0.016, 0.032],
    [0.056, 0.012, 0.033],
    [0.067, 0.0, 0.0],
];

/// A round tube along the left bones' `axis`, or its mirror image.
pub(super) fn limb(glb: &Glb, (side, sign): Side, axis: Vec3, stops: &[Stop]) -> Surface {
    let ring = |&(bone, along, radius): &Stop| Ring {
        centre: (PIP.at(bone) + axis * along) * vec3(sign, 1.0, 1.0),
        radii: [radius; 2],
        joint: glb.bone(&format!("{side}{bone}")),
    };
    sweep(&Vec::from_iter(stops.iter().map(ring)), Vec3::Z, [8, stops.len() as u16 - 1])
}

pub(super) fn skin(glb: &Glb) -> Surface {
    let neck = [("head", 0.02), ("neck", -0.02)].map(|(bone, up)| Ring {
        centre: PIP.at(bone) + Vec3::Y * up,
        radii: [0.035; 2],
        joint: glb.bone(bone),
    });
    let limbs = SIDES.map(|side| [limb(glb, side, Vec3::NEG_Y, &THIGH), hand(glb, side)]);
    let limbs: Surface = limbs.into_iter().flatten().collect();
    [limbs.painted(PLAIN_SKIN), sweep(&neck, Vec3::Z, [10, 1]).painted(SHADED_SKIN)]
        .into_iter()
        .collect()
}

fn hand(glb: &Glb, (side, sign): Side) -> Surface {
    let (mirror, wrist) = (vec3(sign, 1.0, 1.0), glb.bone(&format!("{side}Hand")));
    let palm = PALM.map(|[along, thickness, width]| Ring {
        centre: (PIP.at("Hand") + Vec3::X * along) * mirror,
        radii: [thickness, width],
        joint: wrist,
    });
    let fingers = FINGERS.into_iter().zip(PIP.fingers).map(|((finger, bones), place)| {
        let [first, step] = place.map(Vec3::from);
        let joints = bones.map(|bone| glb.bone(&format!("{side}{finger}{bone}")));
        let radius = if finger == "Thumb" { 0.0108 } else { 0.0092 };
        // The joint, steps from the first bone, and the share of the radius.
        let stops = [
            (wrist, -0.6, 1.0),
            (joints[0], 0.8, 1.0),
            (joints[1], 1.8, 0.96),
            (joints[2], 2.65, 0.8),
            (joints[2], 3.0, 0.0),
        ];
        let rings = stops.map(|(joint, steps, share)| Ring {
            centre: (first + step * steps) * mirror,
            radii: [radius * share; 2],
            joint,
        });
        sweep(&rings, Vec3::Y, [5, 4])
    });
    fingers.chain([sweep(&palm, Vec3::Z, [8, 4])]).collect()
}
