//! Puts the avatar together.

use glam::Mat4;
use serde_json::{Value, json};

use super::{Glb, body, face, humanoid, materials, skeleton::position, springs};

/// A VRM 1.0 file: a skinned figure 1.57 m tall with every humanoid bone, outlined MToon materials,
/// hair and skirt springs with sphere and capsule colliders, eyes that follow the gaze, and the
/// expressions `blink`, `aa` and `happy`.
#[must_use]
pub fn avatar() -> Vec<u8> {
    let mut glb = humanoid();
    let chains = springs::add(&mut glb);
    let skin = skin_every_node(&mut glb);
    let materials = materials::add(&mut glb);

    let surfaces = [
        (body::skin(&glb), materials.skin),
        (body::hair(&glb, &chains), materials.hair),
        (body::blouse(&glb), materials.blouse),
        (body::skirt(&glb, &chains), materials.skirt),
        (body::boots(&glb), materials.boots),
    ];
    let primitives = surfaces.map(|(surface, material)| surface.write(&mut glb, material));
    let body = glb.push("meshes", json!({"name": "body", "primitives": primitives}));
    glb.node(None, json!({"name": "body", "mesh": body, "skin": skin}));
    let face = face::mesh(&mut glb, &materials);
    let face = glb.node(None, json!({"name": "face", "mesh": face, "skin": skin}));

    let vrm = &mut glb.json["extensions"]["VRMC_vrm"];
    vrm["expressions"] = expressions(face);
    vrm["lookAt"] = look_at();
    glb.bytes()
}

fn skin_every_node(glb: &mut Glb) -> usize {
    let joints: Vec<_> = (0..glb.json["nodes"].as_array().map_or(0, Vec::len)).collect();
    let inverse_bind = |&node: &usize| Mat4::from_translation(-position(glb, node)).to_cols_array();
    let matrices: Vec<_> = joints.iter().map(inverse_bind).collect();
    let matrices = glb.accessor(&matrices);
    glb.push("skins", json!({"joints": joints, "inverseBindMatrices": matrices}))
}

fn expressions(face: usize) -> Value {
    let mut presets = json!({});
    for (index, name) in face::TARGETS.into_iter().enumerate() {
        presets[name] =
            json!({"morphTargetBinds": [{"node": face, "index": index, "weight": 1.0}]});
    }
    // Smiling eyes are already shut.
    presets["happy"]["overrideBlink"] = "blend".into();
    json!({"preset": presets})
}

fn look_at() -> Value {
    let range = json!({"inputMaxValue": 90.0, "outputScale": 10.0});
    json!({
        "type": "bone",
        "offsetFromHeadBone": [0.0, 0.09, 0.05],
        "rangeMapHorizontalInner": range,
        "rangeMapHorizontalOuter": range,
        "rangeMapVerticalDown": range,
        "rangeMapVerticalUp": range,
    })
}
