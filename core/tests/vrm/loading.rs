//! Untidy files load with warnings, and broken ones fail with a clear error.

use serde_json::{Value, json};
use throng_core::{
    Fault,
    vrm::{Bone, Clip, LoadOptions, Meta, Model, Preview},
};
use throng_fixtures::vrm::{Glb, humanoid};

use crate::support::{DT, Solo, append, hang_chain, load, strict};

pub(crate) fn triangle() -> Glb {
    let mut glb = humanoid();
    let positions = glb.accessor(&[[0.0_f32, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]);
    let texture = glb.texture([2, 2], |_, _| [255; 4]);
    glb.push(
        "materials",
        json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": texture}}}),
    );
    glb.push(
        "meshes",
        json!({"primitives": [{"attributes": {"POSITION": positions}, "material": 0}]}),
    );
    glb.node(None, json!({"mesh": 0}));
    glb
}

/// Sets the value at a JSON pointer whose parent exists.
pub(crate) fn edited(pointer: &str, value: Value) -> Glb {
    let mut glb = triangle();
    let (parent, name) = pointer.rsplit_once('/').unwrap();
    glb.json.pointer_mut(parent).unwrap()[name] = value;
    glb
}

pub(crate) fn error(bytes: &[u8]) -> String {
    Model::from_bytes("bad.vrm", bytes, &LoadOptions::default()).unwrap_err().to_string()
}

/// The JSON and the binary chunk of a GLB.
pub(crate) fn chunks(bytes: &[u8]) -> (Value, &[u8]) {
    let length = u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
    (serde_json::from_slice(&bytes[20..20 + length]).unwrap(), &bytes[28 + length..])
}

#[test]
fn quirks_that_mean_nothing_load_in_silence() {
    for (pointer, value) in [
        ("/meshes/0/primitives/0/attributes/NORMAL", json!(-1)),
        ("/meshes/0/primitives/0/attributes/_ODD", json!(0)),
        ("/meshes/0/primitives/0/indices", json!(-1)),
        ("/meshes/0/primitives/0/targets", json!([{"POSITION": -1}])),
        ("/meshes/0/primitives/0/material", json!(0.0)),
        ("/materials/0/normalTexture", json!({})),
        ("/materials/0/emissiveTexture", json!({"index": -1})),
        ("/materials/0/emissiveFactor", json!([0, 0, 0, 1])),
        ("/bufferViews/0/byteStride", json!(0)),
        ("/bufferViews/0/target", json!(0)),
        ("/accessors/0/min", Value::Null),
        ("/images/0/mimeType", Value::Null),
        ("/samplers", json!([{"magFilter": 1}])),
        ("/scenes", json!([{}])),
        ("/extensionsRequired", json!(["VRMC_vrm", "KHR_mesh_quantization"])),
    ] {
        let model = Model::from_bytes(pointer, &edited(pointer, value).bytes(), &strict()).unwrap();
        assert_eq!(model.geometry().indices().len(), 3, "{pointer}");
        assert!(model.materials()[0].base_color_texture.is_some(), "{pointer}");
    }
}

#[test]
fn an_unusable_value_costs_only_itself_and_is_named() {
    for (pointer, value, place) in [
        ("/nodes/1/matrix", json!([]), "nodes[1].matrix"),
        ("/nodes/1/rotation", json!([0, 0, 0, 0]), "nodes[1]"),
        ("/nodes/1/scale", json!([1e300, 1, 1]), "nodes[1]"),
        ("/nodes/1/skin", json!(7), "nodes[1]"),
        ("/nodes/5/children", json!([0]), "nodes[0]"),
        ("/materials/0/alphaMode", json!("GLASS"), "materials[0].alphaMode"),
        ("/materials/0/normalTexture", json!({"index": 9}), "materials[0]"),
        ("/images/0/bufferView", json!(0), "images[0]"),
        ("/meshes/0/primitives/0/attributes/NORMAL", json!(99), "accessors[99]"),
        ("/extensions/VRMC_vrm/meta/authors", json!("me"), "extensions.VRMC_vrm.meta.authors"),
        ("/extensions/VRMC_vrm/humanoid/humanBones/jaw", json!({"node": 999}), "humanoid.jaw"),
        (
            "/extensions/VRMC_springBone",
            json!({"springs": [{"joints": [{"node": 999}]}]}),
            "springs[0]",
        ),
    ] {
        let glb = edited(pointer, value);
        let model = load(&glb);
        assert_eq!(
            (model.warnings()[0].file.as_str(), model.warnings()[0].place.as_str()),
            ("test.vrm", place)
        );
        assert_eq!(
            (model.geometry().indices().len(), model.bone_node(Bone::Hips)),
            (3, Some(0)),
            "{pointer}"
        );
        assert!(
            Model::from_bytes("test.vrm", &glb.bytes(), &strict())
                .unwrap_err()
                .to_string()
                .contains(place)
        );
    }
}

#[test]
fn errors_name_the_file_and_the_cause() {
    let whole = triangle().bytes();
    assert_eq!(error(b"\x89PNG\r\n"), "bad.vrm: not a VRM or glTF file");
    assert_eq!(error(b"{}"), "bad.vrm: not a VRM or glTF file");
    assert_eq!(error(&throng_fixtures::vrm::walk()), "bad.vrm: not a model, but an animation");
    assert!(
        (4..whole.len())
            .step_by(7)
            .all(|length| error(&whole[..length]).starts_with("bad.vrm: truncated: "))
    );
    assert!(
        error(&edited("/accessors/0/count", json!(4)).bytes())
            .contains("accessors[0] needs 48 bytes, but there are 36")
    );
    assert!(
        error(&edited("/extensionsRequired", json!(["KHR_draco_mesh_compression"])).bytes())
            .contains("KHR_draco_mesh_compression is not supported")
    );
    assert!(
        error(
            &edited(
                "/accessors",
                json!([{"type": "VEC3", "componentType": 5126, "count": 4_000_000_000_u32}])
            )
            .bytes()
        )
        .contains("over the limit")
    );
    let not_a_clip = Clip::from_bytes("still.vrma", &whole, &LoadOptions::default()).unwrap_err();
    assert!(matches!(not_a_clip.fault(), Fault::WrongKind(_)) && not_a_clip.file() == "still.vrma");
}

#[test]
fn a_constraint_cycle_is_cut_and_named_or_refused() {
    let mut glb = Glb::new();
    for (name, source) in [("tick", 1), ("tock", 0), ("bystander", 0)] {
        glb.node(None, json!({"name": name, "extensions": {"VRMC_node_constraint": {"constraint": {"rotation": {"source": source}}}}}));
    }
    let model = load(&glb);
    let [warning] = model.warnings() else { panic!("{:?}", model.warnings()) };
    let refusal = Model::from_bytes("test.vrm", &glb.bytes(), &strict()).unwrap_err();
    for text in [warning.to_string(), refusal.to_string()] {
        assert!(
            text.contains("cycle")
                && text.contains("\"tick\"")
                && text.contains("\"tock\"")
                && !text.contains("bystander"),
            "{text}"
        );
    }
    let mut solo = Solo::new(&model);
    solo.run(2, DT);
    assert_eq!(solo.world(2), glam::Affine3A::IDENTITY);
}

#[test]
fn a_chain_that_carries_its_own_collider_swings_with_a_warning() {
    let mut glb = Glb::new();
    let chain = hang_chain(&mut glb, None, 3, json!({"colliderGroups": [0]}));
    let springs = &mut glb.json["extensions"]["VRMC_springBone"];
    append(
        &mut springs["colliders"],
        json!({"node": chain[1], "shape": {"sphere": {"radius": 0.02, "offset": [0, 0, 0.2]}}}),
    );
    append(&mut springs["colliderGroups"], json!({"colliders": [0]}));
    let mut solo = Solo::new(&load(&glb));
    assert!(solo.get().model().warnings()[0].problem.contains("a frame ago"));
    let before = solo.tails();
    solo.run(30, DT);
    assert!((0.001..0.1).contains(&crate::support::furthest(&before, &solo.tails())));
}

#[test]
fn a_preview_needs_no_usable_mesh() {
    let mut glb = edited("/accessors/0/count", json!(1000));
    glb.json["extensions"]["VRMC_vrm"]["meta"] =
        json!({"name": "shown", "thumbnailImage": 0, "allowRedistribution": true});
    let preview = Preview::from_bytes("test.vrm", &glb.bytes(), &strict()).unwrap();
    assert!(
        matches!(&preview.meta, Meta::V1(meta) if meta.allow_redistribution && meta.name == "shown")
    );
    assert_eq!(preview.thumbnail.unwrap().decode().unwrap().rgba, [255; 16]);
}

#[test]
fn a_very_deep_hierarchy_needs_no_recursion() {
    let mut glb = Glb::new();
    let chain = hang_chain(&mut glb, None, 20_000, json!({}));
    let mut solo = Solo::new(&load(&glb));
    solo.run(1, DT);
    assert!(solo.position(chain[20_000]).y < -1000.0);
}

#[test]
fn a_number_that_is_not_finite_costs_only_what_it_belongs_to() {
    let mut glb = humanoid();
    let corners = [[0.0_f32, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [f32::NAN; 3]];
    let attributes = json!({
        "POSITION": glb.accessor(&corners),
        "TEXCOORD_0": glb.accessor(&[[0.5_f32, f32::INFINITY]; 4]),
        "JOINTS_0": glb.accessor(&[[0_u16, 1, 0, 0]; 4]),
        "WEIGHTS_0": glb.accessor(&[[0.5_f32, 0.5, f32::NAN, 0.0]; 4]),
    });
    let primitives = [json!(glb.accessor(&[0_u16, 1, 2, 1, 2, 3])), json!(999)]
        .map(|indices| json!({"attributes": attributes, "indices": indices}));
    let binds = glb.accessor(&[glam::Mat4::IDENTITY.to_cols_array(), [f32::NAN; 16]]);
    glb.push("skins", json!({"joints": [0, 1], "inverseBindMatrices": binds}));
    glb.push("meshes", json!({"primitives": primitives}));
    glb.node(None, json!({"mesh": 0, "skin": 0}));

    let model = load(&glb);
    assert_eq!(
        (model.warnings().len(), model.geometry().indices().len()),
        (5, 3),
        "{:?}",
        model.warnings()
    );
    assert!(
        model
            .geometry()
            .vertices()
            .iter()
            .all(|vertex| vertex.uvs[0] == [0.5, 0.0] && vertex.weights == [1.0, 0.0, 0.0, 0.0])
    );
}

#[test]
fn sparse_morph_targets_cost_only_what_they_move() {
    let mut glb = triangle();
    let sparse = json!({
        "count": 1,
        "indices": {"bufferView": glb.view(&[2]), "componentType": 5121},
        "values": {"bufferView": glb.view(bytemuck::cast_slice(&[0.0_f32, 0.0, 1.0]))},
    });
    let target = glb.push(
        "accessors",
        json!({"type": "VEC3", "componentType": 5126, "count": 100_000_000, "sparse": sparse}),
    );
    glb.json["meshes"][0]["primitives"][0]["targets"] =
        json!(vec![json!({"POSITION": target, "NORMAL": target}); 50]);
    let model = load(&glb);
    assert_eq!(
        model.geometry().vertices().iter().map(|vertex| vertex.morphs).collect::<Vec<_>>(),
        [[0, 0], [0, 0], [0, 50]]
    );
    assert!(
        model
            .geometry()
            .morphs()
            .iter()
            .all(|morph| morph.position == [0.0, 0.0, 1.0] && morph.normal == morph.position)
    );
}
