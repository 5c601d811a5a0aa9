//! What exporters and optimisers really write, one quirk to a file.

use glam::{Quat, Vec3};
use serde_json::{Value, json};
use throng_core::vrm::{Bone, LoadOptions, Model, Play};
use throng_fixtures::vrm::{Glb, specimens};

use crate::{
    loading::{chunks, edited, error, triangle},
    support::{DT, Solo, assert_turn, bits, load, strict},
};

/// A GLB of these chunks, with no padding.
fn container(chunks: &[(&[u8; 4], &[u8])]) -> Vec<u8> {
    let chunks = chunks
        .iter()
        .map(|(kind, data)| [&(data.len() as u32).to_le_bytes(), &kind[..], data].concat());
    let body = chunks.collect::<Vec<_>>().concat();
    [&b"glTF\x02\0\0\0"[..], &(12 + body.len() as u32).to_le_bytes(), &body].concat()
}

fn load_bytes(bytes: &[u8]) -> Model {
    let model = Model::from_bytes("test.vrm", bytes, &LoadOptions::default()).unwrap();
    assert_eq!(model.geometry().vertices(), load(&triangle()).geometry().vertices());
    model
}

#[test]
fn untidy_text_in_the_json_chunk_loads() {
    let bytes = triangle().bytes();
    let (json, binary) = chunks(&bytes);
    let text = json.to_string();
    for (old, new, name, warnings) in [
        (r#"{"accessors""#, "\u{feff}{\"accessors\"".as_bytes(), "Pip", 0),
        (r#""min":[0.0,"#, br#""min":[NaN,"#, "Pip", 1),
        (r#""count":3"#, br#""count":1,"count":3e0"#, "Pip", 0),
        (r#""material":0}"#, br#""material":0,},"#, "Pip", 0),
        ("Pip", b"\x83\x5c\x83\x89\x82\xcc\x95\x5c\x8f\xee", "ソラの表情", 1),
        ("Pip", b"two\nlines", "two\nlines", 0),
        ("Pip", br"\u9854 \ud83d", "顔 \u{fffd}", 0),
    ] {
        let (before, after) = text.split_once(old).unwrap();
        let text = [before.as_bytes(), new, after.as_bytes(), b"\0\0"].concat();
        let model = load_bytes(&container(&[(b"JSON", &text), (b"BIN\0", binary)]));
        assert_eq!(model.meta().unwrap().name(), name);
        assert_eq!(model.warnings().len().min(1), warnings, "{old}: {:?}", model.warnings());
    }
}

#[test]
fn an_untidy_container_loads() {
    let bytes = triangle().bytes();
    let (json, binary) = chunks(&bytes);
    let text = json.to_string() + " ";
    let odd = container(&[
        (b"JSON", text.as_bytes()),
        (b"ODD\0", b"x"),
        (b"BIN\0", binary),
        (b"MORE", b""),
    ]);
    assert_eq!(load_bytes(&[&odd, &b"trailing"[..]].concat()).warnings(), []);
    let mut too_long = bytes.clone();
    too_long[8..12].copy_from_slice(&(bytes.len() as u32 + 8).to_le_bytes());
    assert_eq!(load_bytes(&too_long).warnings()[0].place, "the header");
}

#[test]
fn numbers_may_have_any_component_type() {
    fn skinned(joints: impl FnOnce(&mut Glb) -> usize) -> Vec<[u16; 4]> {
        let mut glb = triangle();
        glb.json["meshes"][0]["primitives"][0]["attributes"] = json!({
            "POSITION": glb.accessor(&[[0_i16, 0, 0], [-2, 0, 0], [0, 3, 0]]),
            "WEIGHTS_0": glb.accessor(&[[9_u8, 0, 0, 0]; 3]),
            "JOINTS_0": joints(&mut glb),
        });
        glb.push("skins", json!({"joints": [1, 0]}));
        glb.json["nodes"][0]["translation"] = json!([0, 0, 0]);
        glb.json["nodes"][1]["translation"] = json!([0, 0, 0]);
        glb.json["nodes"].as_array_mut().unwrap().last_mut().unwrap()["skin"] = 0.into();
        let model = Model::from_bytes("test.vrm", &glb.bytes(), &strict()).unwrap();
        let vertices = model.geometry().vertices();
        assert_eq!(
            [vertices[1].position, vertices[2].position],
            [[-2.0, 0.0, 0.0], [0.0, 3.0, 0.0]]
        );
        vertices.iter().map(|vertex| vertex.joints).collect()
    }
    let plain = skinned(|glb| glb.accessor(&[[1_u8, 0, 0, 0]; 3]));
    assert_ne!(plain, skinned(|glb| glb.accessor(&[[0_u8; 4]; 3])));
    assert_eq!(plain, skinned(|glb| glb.accessor(&[[1_u32, 0, 0, 0]; 3])));
    assert_eq!(plain, skinned(|glb| glb.accessor(&[[1.0_f32, 0.0, 0.0, 0.0]; 3])));
}

#[test]
fn empty_things_mean_nothing() {
    let mut glb = triangle();
    let zeros = json!({"type": "VEC2", "componentType": 5126, "count": 3});
    let view = json!({"bufferView": 0, "componentType": 5121});
    let none = json!({"type": "VEC3", "componentType": 5126, "count": 0, "bufferView": 0});
    let [zeros, none] = [zeros, none].map(|accessor| glb.push("accessors", accessor));
    glb.json["accessors"][0]["sparse"] = json!({"count": 0, "indices": view, "values": view});
    let primitives = &mut glb.json["meshes"][0]["primitives"];
    primitives[0]["attributes"]["TEXCOORD_0"] = zeros.into();
    primitives[0]["targets"] = json!([]);
    primitives.as_array_mut().unwrap().push(json!({"attributes": {"POSITION": none}}));
    glb.push("animations", json!({"channels": [{"sampler": 0, "target": {"path": "pointer"}}]}));
    glb.push("images", json!({"uri": "unused.ktx2"}));
    assert_eq!(load_bytes(&glb.bytes()).warnings(), []);
}

#[test]
fn what_cannot_be_read_is_named_and_the_rest_is_shown() {
    let stray =
        json!([{"attributes": {"POSITION": 0}, "material": 0}, {"attributes": {"POSITION": 99}}]);
    for (pointer, value, place) in [
        ("/meshes/0/primitives", stray, "accessors[99]"),
        ("/images", json!([{}]), "images[0]"),
        (
            "/textures",
            json!([{"extensions": {"KHR_texture_basisu": {"source": 0}}}]),
            "materials[0]",
        ),
        ("/skins", json!({"first": {}}), "skins"),
        ("/skins", json!([{"joints": [0], "inverseBindMatrices": 0}]), "accessors[0]"),
        ("/extensions/VRMC_springBone", json!([1]), "extensions.VRMC_springBone"),
        ("/extensions/VRMC_vrm/specVersion", json!("1.0-draft"), "extensions.VRMC_vrm"),
    ] {
        let model = load_bytes(&edited(pointer, value).bytes());
        assert_eq!(model.warnings()[0].place, place);
    }
    let old = br#"{"asset": {"version": "1.0"}, "nodes": {"root": {}}}"#;
    assert_eq!(error(old), "bad.vrm: glTF 1.0 is not supported");
    let required = json!(["KHR_texture_basisu", "VRM", "KHR_draco_mesh_compression"]);
    assert!(
        error(&edited("/extensionsRequired", required).bytes())
            .ends_with("KHR_texture_basisu or KHR_draco_mesh_compression is not supported")
    );
}

#[test]
fn missing_morph_entries_are_zero_and_extra_ones_are_ignored() {
    for (weights, names, expected) in [
        (json!([0.5]), json!(["a", "b", "c"]), ([0.5, 0.0], ["a", "b"])),
        (json!([0.5, 0.25, 1]), json!(["a"]), ([0.5, 0.25], ["a", ""])),
    ] {
        let mut glb = triangle();
        let primitive = |targets| json!({"attributes": {"POSITION": 0}, "targets": vec![json!({"POSITION": 0}); targets]});
        glb.json["meshes"][0] = json!({
            "primitives": [primitive(1), primitive(2)], "weights": weights, "extras": {"targetNames": names},
        });
        let model = load(&glb);
        assert!(model.morphs().map(|(_, name)| name).eq(expected.1));
        let mut solo = Solo::new(&model);
        solo.run(1, DT);
        assert_eq!(solo.get().morph_weights(), expected.0);
    }
}

fn outputs(glb: &Glb) -> (Vec<u32>, usize) {
    let model = load(glb);
    let mut solo = Solo::new(&model);
    model.expressions().for_each(|(id, _)| solo.set().set_expression(id, 0.4).unwrap());
    solo.run(5, DT);
    (bits(&solo.get()), model.warnings().len())
}

#[test]
fn a_dangling_or_repeated_reference_changes_nothing_else() {
    let (new, old) = ("/extensions/VRMC_", "/extensions/VRM/");
    let hair =
        specimens::vrm0().json["extensions"]["VRM"]["secondaryAnimation"]["boneGroups"][0]["bones"]
            [0]
        .take();
    let below = json!(hair.as_u64().unwrap() + 1);
    for (prefix, list, item) in [
        (new, "springBone/springs/0/colliderGroups", json!(9)),
        (new, "springBone/colliderGroups/0/colliders", json!(9)),
        (new, "springBone/springs/0/joints", json!({"node": 999})),
        (new, "vrm/expressions/preset/blink/morphTargetBinds", json!({"node": 0, "index": 0})),
        (new, "vrm/expressions/custom/glow/textureTransformBinds", json!({"material": 9})),
        (new, "vrm/firstPerson/meshAnnotations", json!({"node": 999, "type": "both"})),
        (old, "blendShapeMaster/blendShapeGroups/0/binds", json!({"mesh": 9, "index": 0})),
        (old, "firstPerson/meshAnnotations", json!({"mesh": 9})),
        (old, "secondaryAnimation/boneGroups/0/bones", json!(999)),
        (old, "secondaryAnimation/boneGroups/0/bones", hair),
        (old, "secondaryAnimation/boneGroups/0/bones", below),
    ] {
        let mut glb = if prefix == new { specimens::vrm1() } else { specimens::vrm0() };
        let (expected, warnings) = outputs(&glb);
        glb.json
            .pointer_mut(&format!("{prefix}{list}"))
            .unwrap()
            .as_array_mut()
            .unwrap()
            .push(item);
        assert_eq!(outputs(&glb), (expected, warnings + 1), "{list}");
    }
}

#[test]
fn every_optional_member_may_be_absent_however_that_is_spelt() {
    for absent in [Value::Null, json!({}), json!([]), json!(""), json!(-1)] {
        for (mut glb, name) in [(specimens::vrm1(), "VRMC_vrm"), (specimens::vrm0(), "VRM")] {
            let members = glb.json["extensions"][name].as_object_mut().unwrap().iter_mut();
            members
                .filter(|(name, _)| *name != "humanoid")
                .for_each(|(_, value)| *value = absent.clone());
            assert_eq!(load(&glb).bone_node(Bone::Hips), Some(0), "{name}: {absent}");
        }
    }
}

#[test]
fn thousands_of_bad_values_each_cost_only_themselves() {
    let mut glb = Glb::new();
    crate::support::hang_chain(&mut glb, None, 3000, json!({}));
    let joints = glb.json["extensions"]["VRMC_springBone"]["springs"][0]["joints"].as_array_mut();
    for (number, joint) in joints.unwrap().iter_mut().enumerate() {
        (joint["dragForce"], joint["stiffness"]) = (json!(format!("{number} %")), json!(number));
    }
    let model = load(&glb);
    let last = model.spring_joints()[2999].settings;
    assert_eq!((last.stiffness, last.drag), (2999.0, 0.5));
    assert_eq!(model.warnings()[1000].problem, "2001 more repairs are not listed");
}

#[test]
fn a_tail_is_found_through_the_nodes_that_a_spring_skips() {
    let mut glb = Glb::new();
    let top = glb.node(None, json!({"translation": [5, 6, 7], "scale": [3, 3, 3]}));
    let turned = glb.node(top, json!({"translation": [1, 0, 0], "rotation": [0, 0, 1, 1]}));
    let end = glb.node(turned, json!({"translation": [2, 0, 0]}));
    glb.json["extensions"]["VRMC_springBone"] =
        json!({"springs": [{"joints": [{"node": top}, {"node": end}]}]});
    assert!(
        Vec3::from(load(&glb).spring_joints()[0].tail).abs_diff_eq(Vec3::new(1.0, 2.0, 0.0), 1e-6)
    );
}

#[test]
fn an_optimised_file_gives_what_was_packed() {
    let bytes = specimens::optimised().bytes();
    let renamed = String::from_utf8(chunks(&bytes).0.to_string().into())
        .unwrap()
        .replace("EXT_meshopt", "KHR_meshopt");
    for bytes in
        [&bytes, &container(&[(b"JSON", renamed.as_bytes()), (b"BIN\0", chunks(&bytes).1)])]
    {
        let model = Model::from_bytes("packed.vrm", bytes, &strict()).unwrap();
        let mut solo = Solo::new(&model);
        solo.set().set_morph(model.morphs().next().unwrap().0, 1.0).unwrap();
        solo.set().play(&model.clips()[0], Play::once()).unwrap();
        solo.run(1, 2.0);
        assert_turn(solo.rotation(Bone::Hips), Quat::from_rotation_y(90_f32.to_radians()));

        let (geometry, posed) = (model.geometry(), crate::geometry::posed_vertices(&solo.get()));
        let corners = geometry.indices().iter().map(|&index| posed[index as usize].to_array());
        let [a, b, c, d] =
            [[0.0, 0.25], [0.5, 0.25], [0.0, 0.75], [0.5, 0.75]].map(|[x, y]| [x, y, 0.0]);
        assert_eq!(corners.collect::<Vec<_>>(), [a, b, c, c, b, d]);
        assert!(
            geometry
                .vertices()
                .iter()
                .all(|vertex| Vec3::from(vertex.normal).abs_diff_eq(Vec3::Z, 1e-6))
        );
        let image = model.images()[model.textures()[0].image.unwrap()].as_ref().unwrap();
        assert_eq!(
            (image.media_type(), image.decode().unwrap().rgba),
            ("image/webp", [10, 20, 30, 255].repeat(4))
        );
    }
}

#[test]
fn a_packed_view_that_is_damaged_is_never_misread() {
    for (member, value) in
        [("filter", json!("NEW")), ("byteLength", json!(5)), ("byteStride", json!(3))]
    {
        let mut glb = specimens::optimised();
        glb.json["bufferViews"][1]["extensions"]["EXT_meshopt_compression"][member] = value;
        assert!(error(&glb.bytes()).starts_with("bad.vrm: bufferViews[1]: it cannot be unpacked"));
    }
}

#[test]
fn a_lossy_webp_keeps_its_colours_and_its_alpha() {
    let mut glb = triangle();
    glb.json["images"][0] = json!({"bufferView": glb.view(&throng_fixtures::lossy_webp())});
    let pixels = load(&glb).images()[0].as_ref().unwrap().decode().unwrap();
    assert_eq!(pixels.size, [16, 16]);
    for (pixel, expected) in [(17, [200, 60, 40, 255]), (238, [40, 90, 200, 128])] {
        let found = &pixels.rgba[4 * pixel..][..4];
        assert!(
            found.iter().zip(expected).all(|(found, expected)| found.abs_diff(expected) <= 3),
            "{found:?}"
        );
    }
}
