//! What exporters leave in materials, and what hair and lashes rely on.

use serde_json::{Value, json};
use throng_core::vrm::Model;
use throng_fixtures::vrm::{Glb, humanoid};
use throng_vulkan::{Content, Lighting, headless::Output};

use crate::{models::*, stage::*};

/// The centre of a picture that has no light.
fn in_the_dark(stage: &mut Stage, model: &Model) -> [u8; 4] {
    let mut view = stage.flat(2.0);
    view.lighting = Lighting::new(&[], [0.0; 3]);
    stage.draw(&[Content::Vrm(&vrm_crowd(model, &[[0.0; 3]]))], view).centre()
}

#[test]
fn a_matcap_factor_shines_only_with_its_texture() {
    let mut stage = Stage::new([16, 16], Output::Srgb);
    for (texture, expected) in [
        (json!({"index": 0}), [1.0, 0.5, 1.0]),
        (Value::Null, [0.0; 3]),
        (json!({"index": 9}), [0.0; 3]),
    ] {
        let (mut glb, mut material) = (Glb::new(), toon(WHITE, 1.0));
        glb.texture([1, 1], |_, _| [255; 4]);
        material["extensions"]["VRMC_materials_mtoon"] = json!({"matcapFactor": [1, 0.5, 1], "matcapTexture": texture, "rimLightingMixFactor": 0});
        add_square(&mut glb, material);
        assert_light(
            in_the_dark(&mut stage, &vrm_from(&glb.bytes())),
            expected,
            &texture.to_string(),
        );
    }
}

/// A 0.x model of squares that glow half-transparently: their shader, queue, colour and z.
fn old_squares(squares: [(&str, i32, [f32; 3], f32); 2], writes_depth: [bool; 2]) -> Model {
    let mut glb = humanoid();
    let bones = glb.json["extensions"]["VRMC_vrm"]["humanoid"]["humanBones"].take();
    let bones = bones
        .as_object()
        .unwrap()
        .iter()
        .map(|(name, bone)| json!({"bone": name, "node": bone["node"]}));
    let materials = squares.into_iter().zip(writes_depth).map(|((shader, queue, [r, g, b], z), writes)| {
        add_square(&mut glb, json!({}));
        // The loader turns the model half round, so each square is turned to face the camera again.
        let node = glb.json["nodes"].as_array_mut().unwrap().last_mut().unwrap();
        (node["translation"], node["rotation"]) = (json!([0, 0, -z]), json!([0, 1, 0, 0]));
        json!({
            "shader": if writes && shader != "VRM/MToon" { format!("{shader}ZWrite") } else { shader.into() },
            "renderQueue": queue,
            "keywordMap": {"_ALPHABLEND_ON": true},
            "floatProperties": {"_ZWrite": u8::from(writes)},
            "vectorProperties": {"_Color": [r, g, b, 0.5], "_EmissionColor": [r, g, b, 1]},
        })
    });
    let materials: Value = materials.collect();
    let humanoid = json!({"humanBones": Value::from_iter(bones)});
    glb.json["extensions"] =
        json!({"VRM": {"humanoid": humanoid, "materialProperties": materials}});
    vrm_from(&glb.bytes())
}

#[test]
fn queues_and_depth_writes_hold_for_every_kind_of_blended_material() {
    const SHADERS: [&str; 2] = ["VRM/MToon", "VRM/UnlitTransparent"];
    let mut stage = Stage::new([16, 16], Output::Srgb);
    for (near, far) in SHADERS.into_iter().flat_map(|near| SHADERS.map(|far| (near, far))) {
        // The queues go against both the file's order and the distance.
        let squares = [(far, 2990, RED, -0.1), (near, 2980, GREEN, 0.1)];
        for (writes_depth, expected) in [
            ([false, false], [0.5, 0.25, 0.0]),
            ([false, true], [0.0, 0.5, 0.0]),
            ([true, true], [0.0, 0.5, 0.0]),
        ] {
            let pixel = in_the_dark(&mut stage, &old_squares(squares, writes_depth));
            assert_light(pixel, expected, &format!("{near} before {far}, {writes_depth:?}"));
        }
    }
}
