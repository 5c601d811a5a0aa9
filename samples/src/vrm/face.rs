//! The eyes and the mouth: small ovals that float on the head, and their morph targets.

use std::f32::consts::PI;

use glam::{Vec2, Vec3, vec2};
use serde_json::{Value, json};

use super::{
    Glb,
    body::{HEAD_CENTRE, HEAD_RADII},
    materials::Materials,
    skeleton::SIDES,
    surface::{Binding, Surface},
};

/// An oval's height, and how far its ends bend up.
#[derive(Clone, Copy)]
struct Shape {
    height: f32,
    bend: f32,
}

struct Face {
    eyes: Shape,
    mouth: Shape,
}

const OPEN: Shape = Shape { height: 0.028, bend: 0.0 };
const CLOSED: Shape = Shape { height: 0.003, bend: 0.005 };
const REST: Face = Face { eyes: OPEN, mouth: CLOSED };

/// Each morph target is named as the preset that drives it.
pub(super) const TARGETS: [&str; 3] = ["blink", "aa", "happy"];
const FACES: [Face; 3] = [
    Face { eyes: CLOSED, mouth: CLOSED },
    Face { eyes: OPEN, mouth: Shape { height: 0.016, bend: 0.0 } },
    Face {
        eyes: Shape { height: 0.004, bend: -0.012 },
        mouth: Shape { height: 0.009, bend: 0.01 },
    },
];

pub(super) fn mesh(glb: &mut Glb, materials: &Materials) -> usize {
    let primitives = [primitive(glb, materials.eyes, eyes), primitive(glb, materials.mouth, mouth)];
    let mesh =
        json!({"name": "face", "primitives": primitives, "extras": {"targetNames": TARGETS}});
    glb.push("meshes", mesh)
}

fn primitive(glb: &mut Glb, material: usize, build: fn(&Glb, &Face) -> Surface) -> Value {
    let rest = build(glb, &REST);
    let mut primitive = rest.write(glb, material);
    let target = |face| {
        let moved = build(glb, face).positions.into_iter().zip(&rest.positions);
        let deltas: Vec<_> =
            moved.map(|(to, &from)| (Vec3::from(to) - Vec3::from(from)).to_array()).collect();
        json!({"POSITION": glb.accessor(&deltas)})
    };
    primitive["targets"] = FACES.iter().map(target).collect();
    primitive
}

fn eyes(glb: &Glb, face: &Face) -> Surface {
    let mut eyes = Surface::default();
    for (side, sign) in SIDES {
        let joint = glb.bone(&format!("{side}Eye"));
        oval(&mut eyes, vec2(sign * 0.052, -0.018), 0.021, face.eyes, joint);
    }
    eyes
}

fn mouth(glb: &Glb, face: &Face) -> Surface {
    let mut mouth = Surface::default();
    oval(&mut mouth, vec2(0.0, -0.075), 0.017, face.mouth, glb.bone("head"));
    mouth
}

fn oval(surface: &mut Surface, centre: Vec2, width: f32, shape: Shape, joint: usize) {
    surface.patch([10, 4], |u, v| {
        let (round, across) = (u * PI).sin_cos();
        let up = shape.height * (1.0 - 2.0 * v) * round + shape.bend * across * across;
        let flat = centre + vec2(-across * width, up);
        let depth = (1.0 - (flat / HEAD_RADII.truncate()).length_squared()).sqrt() * HEAD_RADII.z;
        (HEAD_CENTRE + flat.extend(depth + 0.004), Binding::to(joint))
    });
}
