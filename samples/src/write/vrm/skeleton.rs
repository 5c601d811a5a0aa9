//! All 55 humanoid bones in a T-pose that faces +Z. No bone has a rest rotation.

use glam::{Mat4, Vec3, vec3};
use serde_json::{Map, Value, json};

use crate::write::Glb;

/// Each bone's name and parent.
const TRUNK: [(&str, &str); 7] = [
    ("hips", ""),
    ("spine", "hips"),
    ("chest", "spine"),
    ("upperChest", "chest"),
    ("neck", "upperChest"),
    ("head", "neck"),
    ("jaw", "head"),
];

/// A parent with a capital is on the same side.
const LIMBS: [(&str, &str); 9] = [
    ("Eye", "head"),
    ("UpperLeg", "hips"),
    ("LowerLeg", "UpperLeg"),
    ("Foot", "LowerLeg"),
    ("Toes", "Foot"),
    ("Shoulder", "upperChest"),
    ("UpperArm", "Shoulder"),
    ("LowerArm", "UpperArm"),
    ("Hand", "LowerArm"),
];

/// Each finger's name, and the names of its bones.
pub const FINGERS: [(&str, [&str; 3]); 5] = [
    ("Thumb", ["Metacarpal", "Proximal", "Distal"]),
    ("Index", PHALANGES),
    ("Middle", PHALANGES),
    ("Ring", PHALANGES),
    ("Little", PHALANGES),
];
const PHALANGES: [&str; 3] = ["Proximal", "Intermediate", "Distal"];

/// The prefix of a side's bones, and the sign of their x.
pub const SIDES: [(&str, f32); 2] = [("left", 1.0), ("right", -1.0)];

/// Where the bones of the trunk and of the left side are, in model space.
pub struct Proportions {
    /// Every bone but the fingers', by its name without a side.
    pub bones: [(&'static str, [f32; 3]); 16],
    /// For each of [`FINGERS`], its first bone and the step to each next one.
    pub fingers: [[[f32; 3]; 2]; 5],
}

impl Proportions {
    /// # Panics
    /// If `bone` is not among [`bones`](Self::bones).
    #[must_use]
    pub fn at(&self, bone: &str) -> Vec3 {
        let found = self.bones.iter().find(|(name, _)| *name == bone);
        found.unwrap_or_else(|| panic!("no bone {bone:?}")).1.into()
    }

    /// A VRM 1.0 model with meta and every humanoid bone, and nothing else.
    #[must_use]
    pub fn humanoid(&self) -> Glb {
        let (mut glb, bones) = self.skeleton();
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
    #[must_use]
    pub fn skeleton(&self) -> (Glb, Map<String, Value>) {
        let (mut glb, mut bones) = (Glb::new(), Map::new());
        let mut add = |name: &str, parent: &str, position: Vec3| {
            let parent = (!parent.is_empty()).then(|| glb.bone(parent));
            bones.insert(name.into(), json!({"node": add_joint(&mut glb, name, parent, position)}));
        };
        for (name, parent) in TRUNK {
            add(name, parent, self.at(name));
        }
        for (side, sign) in SIDES {
            let mirror = vec3(sign, 1.0, 1.0);
            for (name, parent) in LIMBS {
                let parent_side = if parent.starts_with(char::is_uppercase) { side } else { "" };
                add(
                    &format!("{side}{name}"),
                    &format!("{parent_side}{parent}"),
                    mirror * self.at(name),
                );
            }
            for ((finger, segments), place) in FINGERS.into_iter().zip(self.fingers) {
                let [first, step] = place.map(Vec3::from);
                let mut parent = format!("{side}Hand");
                for (number, segment) in segments.into_iter().enumerate() {
                    let name = format!("{side}{finger}{segment}");
                    add(&name, &parent, mirror * (first + step * number as f32));
                    parent = name;
                }
            }
        }
        (glb, bones)
    }
}

/// Adds a node at a position in model space.
pub fn add_joint(glb: &mut Glb, name: &str, parent: Option<usize>, at: Vec3) -> usize {
    let origin = parent.map_or(Vec3::ZERO, |parent| position(glb, parent));
    glb.node(parent, json!({"name": name, "translation": (at - origin).to_array()}))
}

/// A node's rest position in model space.
pub fn position(glb: &Glb, node: usize) -> Vec3 {
    let nodes = glb.json["nodes"].as_array().map_or(&[][..], Vec::as_slice);
    let is_parent =
        |other: &Value| other["children"].as_array().is_some_and(|c| c.contains(&node.into()));
    let origin = nodes.iter().position(is_parent).map_or(Vec3::ZERO, |up| position(glb, up));
    let axis = |index: usize| nodes[node]["translation"][index].as_f64().unwrap_or(0.0) as f32;
    origin + vec3(axis(0), axis(1), axis(2))
}

/// Adds a skin whose joints are all the nodes so far.
pub fn skin_every_node(glb: &mut Glb) -> usize {
    let joints: Vec<_> = (0..glb.json["nodes"].as_array().map_or(0, Vec::len)).collect();
    let inverse_bind = |&node: &usize| Mat4::from_translation(-position(glb, node)).to_cols_array();
    let matrices: Vec<_> = joints.iter().map(inverse_bind).collect();
    let matrices = glb.accessor(&matrices);
    glb.push("skins", json!({"joints": joints, "inverseBindMatrices": matrices}))
}
