//! Small files that use every feature of their format once, for tests to break. They are not meant
//! to be looked at.

use glam::{Mat4, Quat};
use serde_json::{Value, json};

pub use super::optimised::optimised;
use super::{Element, Glb, humanoid, skeleton::skeleton};

/// A VRM 1.0 model.
#[must_use]
pub fn vrm1() -> Glb {
    let mut glb = humanoid();
    let (face, hair) = add_scene(&mut glb);
    let head = glb.bone("head");
    for constraint in [
        json!({"rotation": {"source": hair[0], "weight": 0.5}}),
        json!({"roll": {"source": head, "rollAxis": "Y"}}),
        json!({"aim": {"source": hair[2], "aimAxis": "NegativeZ"}}),
    ] {
        let extension = json!({"specVersion": "1.0", "constraint": constraint});
        glb.node(
            0,
            json!({"translation": [0.1, 0, 0], "extensions": {"VRMC_node_constraint": extension}}),
        );
    }
    let moved =
        json!({"KHR_texture_transform": {"offset": [0.5, 0], "scale": [2, 2], "rotation": 1}});
    glb.json["materials"][0]["extensions"] = json!({
        "KHR_materials_emissive_strength": {"emissiveStrength": 2},
        "VRMC_materials_mtoon": {
            "shadeColorFactor": [0.5, 0.5, 0.5], "outlineWidthMode": "worldCoordinates",
            "renderQueueOffsetNumber": 1, "matcapTexture": {"index": 0, "extensions": moved},
        },
    });
    let vrm = &mut glb.json["extensions"]["VRMC_vrm"];
    vrm["meta"]["thumbnailImage"] = 0.into();
    vrm["firstPerson"] = json!({"meshAnnotations": [{"node": face, "type": "auto"}]});
    vrm["lookAt"] =
        json!({"type": "bone", "rangeMapVerticalUp": {"inputMaxValue": 45, "outputScale": 8}});
    vrm["expressions"] = json!({
        "preset": {
            "blink": {"morphTargetBinds": [{"node": face, "index": 0, "weight": 1}]},
            "aa": {},
        },
        "custom": {"glow": {
            "isBinary": true, "overrideBlink": "block",
            "materialColorBinds": [{"material": 0, "type": "rimColor", "targetValue": [1, 0, 0, 1]}],
            "textureTransformBinds": [{"material": 0, "scale": [2, 2], "offset": [0.5, 0]}],
        }},
    });
    let plane = json!({"shape": {"plane": {"offset": [0, 0, 0], "normal": [0, 1, 0]}}});
    glb.json["extensions"]["VRMC_springBone"] = json!({
        "colliders": [
            {"node": head, "shape": {"sphere": {"offset": [0, 0, 0], "radius": 0.1}}},
            {"node": 1, "shape": {"capsule": {"offset": [0, 0, 0], "tail": [0, 0.3, 0], "radius": 0.1}}},
            {"node": 0, "extensions": {"VRMC_springBone_extended_collider": plane}},
        ],
        "colliderGroups": [{"colliders": [0, 1, 2]}],
        "springs": [{
            "center": 0, "colliderGroups": [0],
            "joints": ([0, 1, 3].map(|joint| json!({
                "node": hair[joint], "stiffness": 1, "dragForce": 0.4, "gravityPower": 0.5,
                "gravityDir": [0, -1, 0], "hitRadius": 0.02,
            }))),
        }],
    });
    let turn = Quat::from_rotation_x(1.0).to_array();
    add_track(&mut glb, (head, "rotation", "LINEAR"), &[[0.0, 0.0, 0.0, 1.0], turn]);
    add_track(&mut glb, (1, "scale", "STEP"), &[[1.0_f32; 3], [1.0, 2.0, 1.0]]);
    add_track(&mut glb, (hair[0], "translation", "CUBICSPLINE"), &[[0.1_f32; 3]; 6]);
    add_track(&mut glb, (face, "weights", "LINEAR"), &[0.0_f32, 1.0, 1.0, 0.0]);
    glb
}

/// A VRM 0.x model.
#[must_use]
pub fn vrm0() -> Glb {
    let (mut glb, bones) = skeleton();
    let (_, hair) = add_scene(&mut glb);
    glb.node(hair[0], json!({"translation": [0.05, -0.05, 0]}));
    let bones = bones.iter().filter(|(name, _)| !name.contains("Thumb"));
    let bones: Value =
        bones.map(|(name, bone)| json!({"bone": name, "node": bone["node"]})).collect();
    let vector = json!({"x": 0, "y": -0.1, "z": 0.05});
    let values = ["_Color", "_MainTex_ST"].map(|property| {
        json!({"materialName": "skin", "propertyName": property, "targetValue": [1, 0.5, 0.5, 1]})
    });
    glb.json["extensions"] = json!({"VRM": {
        "meta": {"title": "Pip", "author": "throng", "licenseName": "CC0", "texture": 0},
        "humanoid": {"humanBones": bones},
        "firstPerson": {
            "firstPersonBoneOffset": vector, "lookAtTypeName": "BlendShape",
            "lookAtVerticalUp": {"xRange": 90, "yRange": 1},
            "meshAnnotations": [{"mesh": 0, "firstPersonFlag": "ThirdPersonOnly"}],
        },
        "blendShapeMaster": {"blendShapeGroups": [
            {"name": "Up", "presetName": "lookup", "binds": [{"mesh": 0, "index": 1, "weight": 100}]},
            {"name": "Glow", "presetName": "unknown", "materialValues": values},
        ]},
        "secondaryAnimation": {
            "boneGroups": [{
                "bones": [hair[0]], "stiffiness": 1, "gravityPower": 1, "gravityDir": vector,
                "center": -1, "hitRadius": 0.02, "colliderGroups": [0],
            }],
            "colliderGroups": [{"node": 1, "colliders": [{"offset": vector, "radius": 0.1}]}],
        },
        "materialProperties": [
            {
                "shader": "VRM/MToon", "renderQueue": 2500, "keywordMap": {"_ALPHABLEND_ON": true},
                "floatProperties": {"_ZWrite": 1, "_OutlineWidthMode": 1, "_OutlineColorMode": 1},
                "vectorProperties": {"_Color": [1, 1, 1, 0.5], "_MainTex": [0, 0, 1, 1]},
                "textureProperties": {"_MainTex": 0, "_BumpMap": 0, "_SphereAdd": 0},
            },
            {"shader": "VRM/UnlitCutout", "floatProperties": {"_Cutoff": 0.25}},
        ],
    }});
    glb
}

/// A `.vrma` file that moves the hips, an arm, an expression and the gaze.
#[must_use]
pub fn vrma() -> Glb {
    let (mut glb, bones) = skeleton();
    let [mouth, gaze] = [(); 2].map(|()| glb.node(None, json!({})));
    glb.json["extensions"]["VRMC_vrm_animation"] = json!({
        "specVersion": "1.0",
        "humanoid": {"humanBones": bones},
        "expressions": {"preset": {"blink": {"node": mouth}}},
        "lookAt": {"node": gaze},
    });
    add_gesture(&mut glb);
    add_track(&mut glb, (mouth, "translation", "CUBICSPLINE"), &[[0.5_f32; 3]; 6]);
    add_track(&mut glb, (gaze, "rotation", "STEP"), &[Quat::from_rotation_y(0.3).to_array(); 2]);
    glb
}

/// A clip on a skinned skeleton with Mixamo's names.
#[must_use]
pub fn mixamo() -> Glb {
    let (mut glb, bones) = skeleton();
    add_gesture(&mut glb);
    let joints: Vec<_> = (0..bones.len()).collect();
    let bind =
        |&node| Mat4::from_translation(-super::skeleton::position(&glb, node)).to_cols_array();
    let binds: Vec<_> = joints.iter().map(bind).collect();
    let binds = glb.accessor(&binds);
    glb.push("skins", json!({"joints": joints, "inverseBindMatrices": binds}));
    let renamed =
        [("UpperLeg", "UpLeg"), ("LowerLeg", "Leg"), ("UpperArm", "Arm"), ("LowerArm", "ForeArm")];
    for name in bones.keys() {
        let node = glb.bone(name);
        let name =
            renamed.iter().fold(name.clone(), |name, (vrm, mixamo)| name.replace(vrm, mixamo));
        glb.json["nodes"][node]["name"] = format!("mixamorig:{name}").into();
    }
    glb
}

fn add_gesture(glb: &mut Glb) {
    let (arm, raised) = (glb.bone("leftUpperArm"), Quat::from_rotation_z(0.4).to_array());
    add_track(glb, (0, "translation", "LINEAR"), &[[0.0_f32, 0.9, 0.0], [0.1, 0.8, 0.2]]);
    add_track(glb, (arm, "rotation", "LINEAR"), &[[0.0, 0.0, 0.0, 1.0], raised]);
}

/// Two keys, a second apart, in the first animation.
fn add_track<T: Element>(
    glb: &mut Glb,
    (node, path, interpolation): (usize, &str, &str),
    values: &[T],
) {
    let (input, output) = (glb.accessor(&[0.0_f32, 1.0]), glb.accessor(values));
    if glb.json["animations"].is_null() {
        glb.push("animations", json!({"name": "specimen", "samplers": [], "channels": []}));
    }
    let animation = &mut glb.json["animations"][0];
    let sampler = json!({"input": input, "output": output, "interpolation": interpolation});
    let sampler = super::glb::append(&mut animation["samplers"], sampler);
    let channel = json!({"sampler": sampler, "target": {"node": node, "path": path}});
    super::glb::append(&mut animation["channels"], channel);
}

/// Adds two materials, a mesh, and a chain under the head. Gives the mesh's node and the chain.
fn add_scene(glb: &mut Glb) -> (usize, [usize; 4]) {
    let mut above = glb.bone("head");
    let hair = [(); 4].map(|()| {
        above = glb.node(above, json!({"translation": [0, -0.1, -0.05]}));
        above
    });
    glb.texture([2, 2], |_, _| [255; 4]);
    glb.json["textures"][0]["sampler"] = 0.into();
    glb.push(
        "samplers",
        json!({"magFilter": 9728, "minFilter": 9986, "wrapS": 33071, "wrapT": 33648}),
    );
    let pbr = json!({"baseColorTexture": {"index": 0}, "metallicRoughnessTexture": {"index": 0}});
    glb.push(
        "materials",
        json!({"name": "skin", "alphaMode": "BLEND", "pbrMetallicRoughness": pbr}),
    );
    glb.push("materials", json!({"alphaMode": "MASK", "extensions": {"KHR_materials_unlit": {}}}));

    let mesh = add_mesh(glb);
    let binds = [Mat4::IDENTITY, Mat4::from_rotation_x(0.5), Mat4::IDENTITY];
    let binds = glb.accessor(&binds.map(|matrix| matrix.to_cols_array()));
    let skin =
        glb.push("skins", json!({"joints": [0, hair[0], hair[2]], "inverseBindMatrices": binds}));
    let mirrored = Mat4::from_scale(glam::vec3(-1.0, 2.0, 1.0)).to_cols_array();
    glb.node(1, json!({"mesh": mesh, "matrix": mirrored, "weights": [0.5, 0]}));
    (glb.node(None, json!({"mesh": mesh, "skin": skin})), hair)
}

fn add_mesh(glb: &mut Glb) -> usize {
    let corners = [[0.0_f32, 1.0, 0.0], [0.3, 1.0, 0.0], [0.0, 1.3, 0.0], [0.3, 1.3, 0.1]];
    let (positions, colors) = (glb.accessor(&corners), glb.accessor(&[[200_u8; 4]; 4]));
    glb.json["accessors"][colors]["normalized"] = true.into();
    let attributes = json!({
        "POSITION": positions,
        "NORMAL": glb.accessor(&[[0.0_f32, 0.0, 1.0]; 4]),
        "TANGENT": glb.accessor(&[[1.0_f32, 0.0, 0.0, 1.0]; 4]),
        "TEXCOORD_0": glb.accessor(&[[0.5_f32; 2]; 4]),
        "COLOR_0": colors,
        "JOINTS_0": glb.accessor(&[[0_u16, 1, 2, 0]; 4]),
        "WEIGHTS_0": glb.accessor(&[[0.5_f32, 0.3, 0.2, 0.0]; 4]),
    });
    let sparse = json!({
        "count": 1,
        "indices": {"bufferView": glb.view(&[2]), "componentType": 5121},
        "values": {"bufferView": glb.view(bytemuck::cast_slice(&[0.0_f32, 0.0, 0.1]))},
    });
    let sparse = json!({"type": "VEC3", "componentType": 5126, "count": 4, "sparse": sparse});
    let sparse = glb.push("accessors", sparse);
    let targets = json!([{"POSITION": positions}, {"POSITION": sparse, "NORMAL": sparse}]);
    let indices = glb.accessor(&[0_u16, 1, 2, 2, 1, 3]);
    let primitives = json!([
        {"attributes": attributes, "targets": targets, "indices": indices, "material": 0},
        {"attributes": attributes, "targets": targets, "mode": 5, "material": 1},
        {"attributes": {"POSITION": positions}, "mode": 6},
    ]);
    glb.push(
        "meshes",
        json!({"primitives": primitives, "extras": {"targetNames": ["wide", "deep"]}}),
    )
}
