//! All 55 humanoid bones in a T-pose that faces +Z. No bone has a rest rotation.

use glam::{Vec3, vec3};
use serde_json::{Map, Value, json};

use super::Glb;

/// Name, parent and position in model space.
type Bone = (&'static str, &'static str, [f32; 3]);

const TRUNK: [Bone; 7] = [
    ("hips", "", [0.0, 0.84, 0.0]),
    ("spine", "hips", [0.0, 0.93, 0.0]),
    ("chest", "spine", [0.0, 1.04, 0.0]),
    ("upperChest", "chest", [0.0, 1.14, 0.0]),
    ("neck", "upperChest", [0.0, 1.25, 0.0]),
    ("head", "neck", [0.0, 1.31, 0.0]),
    ("jaw", "head", [0.0, 1.34, 0.03]),
];

/// The left side. A parent with a capital is on the same side.
const LIMBS: [Bone; 9] = [
    ("Eye", "head", [0.02, 1.41, 0.04]),
    ("UpperLeg", "hips", [0.07, 0.79, 0.0]),
    ("LowerLeg", "UpperLeg", [0.07, 0.44, 0.0]),
    ("Foot", "LowerLeg", [0.07, 0.08, 0.0]),
    ("Toes", "Foot", [0.07, 0.03, 0.09]),
    ("Shoulder", "upperChest", [0.03, 1.2, 0.0]),
    ("UpperArm", "Shoulder", [0.13, 1.19, 0.0]),
    ("LowerArm", "UpperArm", [0.35, 1.19, 0.0]),
    ("Hand", "LowerArm", [0.55, 1.19, 0.0]),
];

/// Name, the names of its bones, and the x and z of the first on the left hand.
pub(super) const FINGERS: [(&str, [&str; 3], [f32; 2]); 5] = [
    ("Thumb", ["Metacarpal", "Proximal", "Distal"], [0.57, 0.035]),
    ("Index", PHALANGES, [0.615, 0.021]),
    ("Middle", PHALANGES, [0.62, 0.007]),
    ("Ring", PHALANGES, [0.615, -0.007]),
    ("Little", PHALANGES, [0.61, -0.021]),
];
const PHALANGES: [&str; 3] = ["Proximal", "Intermediate", "Distal"];

/// The prefix of a side's bones, and the sign of their x.
pub(super) const SIDES: [(&str, f32); 2] = [("left", 1.0), ("right", -1.0)];

/// A VRM 1.0 model with meta and every humanoid bone, and nothing else. The hips are node 0, and
/// [`Glb::bone`] finds the others.
#[must_use]
pub(super) fn humanoid() -> Glb {
    let (mut glb, bones) = skeleton();
    glb.use_extension("VRMC_vrm");
    glb.json["extensions"]["VRMC_vrm"] = json!({
        "specVersion": "1.0",
        "meta": {
            "name": "Pip",
            "version": "1",
            "authors": ["throng"],
            "licenseUrl": "https://vrm.dev/licenses/1.0/",
            "avatarPermission": "everyone",
            "commercialUsage": "corporation",
            "creditNotation": "unnecessary",
            "allowRedistribution": true,
            "modification": "allowModificationRedistribution",
        },
        "humanoid": {"humanBones": bones},
    });
    glb
}

/// The nodes, and their `humanBones` map.
pub(super) fn skeleton() -> (Glb, Map<String, Value>) {
    let (mut glb, mut bones) = (Glb::new(), Map::new());
    let mut add = |name: &str, parent: &str, position: Vec3| {
        let parent = (!parent.is_empty()).then(|| glb.bone(parent));
        bones.insert(name.into(), json!({"node": add_joint(&mut glb, name, parent, position)}));
    };
    for (name, parent, position) in TRUNK {
        add(name, parent, position.into());
    }
    for (side, sign) in SIDES {
        for (name, parent, [x, y, z]) in LIMBS {
            let parent_side = if parent.starts_with(char::is_uppercase) { side } else { "" };
            add(&format!("{side}{name}"), &format!("{parent_side}{parent}"), vec3(sign * x, y, z));
        }
        for (finger, segments, [x, z]) in FINGERS {
            let mut parent = format!("{side}Hand");
            for (number, segment) in segments.into_iter().enumerate() {
                let name = format!("{side}{finger}{segment}");
                add(&name, &parent, vec3(sign * (x + 0.02 * number as f32), 1.19, z));
                parent = name;
            }
        }
    }
    (glb, bones)
}

/// Adds a node at a position in model space.
pub(super) fn add_joint(glb: &mut Glb, name: &str, parent: Option<usize>, at: Vec3) -> usize {
    let origin = parent.map_or(Vec3::ZERO, |parent| position(glb, parent));
    glb.node(parent, json!({"name": name, "translation": (at - origin).to_array()}))
}

/// A node's rest position in model space.
pub(super) fn position(glb: &Glb, node: usize) -> Vec3 {
    let nodes = glb.json["nodes"].as_array().map_or(&[][..], Vec::as_slice);
    let is_parent =
        |other: &Value| other["children"].as_array().is_some_and(|c| c.contains(&node.into()));
    let origin = nodes.iter().position(is_parent).map_or(Vec3::ZERO, |up| position(glb, up));
    let axis = |index: usize| nodes[node]["translation"][index].as_f64().unwrap_or(0.0) as f32;
    origin + vec3(axis(0), axis(1), axis(2))
}
