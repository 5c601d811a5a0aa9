//! What VRM drawing has beyond the reference pictures.

use std::f32::consts::TAU;

use serde_json::json;
use throng_core::vrm::{Crowd, Model, Placement};
use throng_fixtures::vrm::Glb;
use throng_vulkan::{Camera, Content, DebugView, Fog, Light, Lighting, headless::Output};

use crate::{models::*, stage::*};

fn white_square() -> Crowd {
    vrm_crowd(&squares([toon(WHITE, 1.0)]), &[[0.0; 3]])
}

#[test]
fn lights_add_up_and_point_lights_fade() {
    let point = |z, color, range| Light::Point { position: [0.0, 0.0, z], color, range };
    let lights = [
        point(2.0, RED, f32::INFINITY),
        point(1.0, GREEN, 2f32.sqrt()),
        point(3.0, WHITE, 2.5),
        point(-1.0, WHITE, f32::INFINITY),
        Light::Directional { direction: [0.0, 0.0, 5.0], color: [0.1, 0.0, 0.4] },
    ];
    let mut stage = Stage::new([65, 65], Output::Srgb);
    let mut view = stage.flat(2.0);
    view.lighting = Lighting::new(&lights, [0.0; 3]);
    assert_light(
        stage.draw(&[Content::Vrm(&white_square())], view).centre(),
        [0.35, 0.75, 0.4],
        "lit",
    );
}

#[test]
fn fog_goes_by_depth() {
    let (mut stage, crowd) = (Stage::new([32, 32], Output::Srgb), white_square());
    let mut view =
        stage.seen_by(Camera::perspective([0.0, 0.0, 4.0], [0.0; 3], 0.5, 1.0, [0.1, 20.0]));
    let linear = Fog::Linear { color: RED, start: 3.0, end: 7.0 };
    for (fog, clear) in
        [(linear, 0.75), (Fog::ExponentialSquared { color: RED, density: 0.25 }, (-1f32).exp())]
    {
        view.lighting.fog = Some(fog);
        assert_light(
            stage.draw(&[Content::Vrm(&crowd)], view).centre(),
            [1.0, clear, clear],
            "fogged",
        );
    }
}

#[test]
fn debug_views_show_normals_light_and_uvs() {
    let (mut stage, crowd) = (Stage::new([50, 50], Output::Srgb), white_square());
    let mut view = stage.flat(1.0);
    view.lighting =
        Lighting::new(&[Light::Directional { direction: [0.0, 0.0, 1.0], color: BLUE }], [0.3; 3]);
    for (debug, expected) in [
        (DebugView::Normals, [0.5, 0.5, 1.0]),
        (DebugView::LitRate, BLUE),
        (DebugView::Uv, [0.25, 0.75, 0.0]),
    ] {
        view.debug = debug;
        assert_light(
            stage.draw(&[Content::Vrm(&crowd)], view).at(0.25, 0.75),
            expected,
            &format!("{debug:?}"),
        );
    }
}

#[test]
fn a_tint_multiplies_the_colour_and_the_alpha_of_blended_materials() {
    let mut stage = Stage::new([32, 32], Output::Srgb);
    for (alpha, expected) in [(1.0, [1.0, 0.5, 0.0]), (0.8, [0.4, 0.2, 0.0])] {
        let mut crowd = Crowd::new();
        let id = crowd.spawn(&squares([toon(WHITE, alpha)]), Placement::IDENTITY).unwrap();
        crowd.avatar_mut(id).unwrap().set_tint([1.0, 0.5, 0.0, 0.5]).unwrap();
        assert_light(
            stage.draw(&[Content::Vrm(&crowd)], stage.flat(2.0)).centre(),
            expected,
            "tinted",
        );
    }
}

#[test]
fn a_normal_map_follows_the_tangents_or_else_the_uvs() {
    let mut stage = Stage::new([32, 32], Output::Srgb);
    let cases = [
        (None, [0.8, 0.74, 0.82]),
        (Some([0.0f32, 1.0, 0.0, 1.0]), [0.26, 0.8, 0.82]),
        (Some([0.0, 1.0, 0.0, -1.0]), [0.74, 0.8, 0.82]),
    ];
    for (tangent, expected) in cases {
        let (mut glb, mut material) = (Glb::new(), toon(WHITE, 1.0));
        // The normal (0.6, 0.48, 0.64).
        material["normalTexture"] =
            json!({"index": glb.texture([1, 1], |_, _| [204, 189, 209, 255])});
        let mesh = add_square(&mut glb, material);
        if let Some(tangent) = tangent {
            let (normals, tangents) =
                (glb.accessor(&[[0.0f32, 0.0, 1.0]; 4]), glb.accessor(&[tangent; 4]));
            let attributes = &mut glb.json["meshes"][mesh]["primitives"][0]["attributes"];
            (attributes["NORMAL"], attributes["TANGENT"]) = (normals.into(), tangents.into());
        }
        let (crowd, mut view) = (vrm_crowd(&vrm_from(&glb.bytes()), &[[0.0; 3]]), stage.flat(2.0));
        view.debug = DebugView::Normals;
        assert_light(
            stage.draw(&[Content::Vrm(&crowd)], view).centre(),
            expected,
            &format!("{tangent:?}"),
        );
    }
}

#[test]
fn uv_animation_keeps_its_precision_for_weeks() {
    let mut material = toon(WHITE, 1.0);
    material["extensions"]["VRMC_materials_mtoon"]["uvAnimationScrollXSpeedFactor"] = 1.into();
    let mut crowd = vrm_crowd(&squares([material]), &[[0.0; 3]]);
    let mut stage = Stage::new([50, 50], Output::Srgb);
    let mut view = stage.flat(1.0);
    view.debug = DebugView::Uv;
    // An `f32` counts only quarter seconds by then.
    [4e6, 0.1].into_iter().for_each(|dt| crowd.update(dt).unwrap());
    assert_light(
        stage.draw(&[Content::Vrm(&crowd)], view).at(0.25, 0.75),
        [0.35, 0.75, 0.0],
        "scrolled",
    );
}

#[test]
fn a_scrolling_texture_never_jumps() {
    let mut stage = Stage::new([128, 128], Output::Srgb);
    // Repeating, mirrored and clamped.
    for wrap in [10497, 33648, 33071] {
        let (mut glb, mut material) = (Glb::new(), toon(WHITE, 1.0));
        let wave = |at: f32| (128.0 + 100.0 * (at * TAU).sin()) as u8;
        let texture = glb.texture([64, 64], |u, v| [wave(u), wave(v), (255.0 * u) as u8, 255]);
        glb.json["textures"][texture]["sampler"] =
            glb.push("samplers", json!({"wrapS": wrap})).into();
        let transform = json!({"KHR_texture_transform": {"scale": [0.3, 0.7], "rotation": 0.4}});
        material["pbrMetallicRoughness"]["baseColorTexture"] =
            json!({"index": texture, "extensions": transform});
        let mtoon = &mut material["extensions"]["VRMC_materials_mtoon"];
        mtoon["uvAnimationScrollXSpeedFactor"] = 0.13.into();
        mtoon["uvAnimationScrollYSpeedFactor"] = (-0.07).into();
        mtoon["uvAnimationRotationSpeedFactor"] = 0.11.into();
        add_square(&mut glb, material);
        let model = vrm_from(&glb.bytes());
        // The shaders count time in laps of 4,096 s.
        for laps in [1.0, 1000.0] {
            let mut crowd = vrm_crowd(&model, &[[0.0; 3]]);
            [4096.0 * laps - 1.0, 0.999].into_iter().for_each(|dt| crowd.update(dt).unwrap());
            let before = stage.draw(&[Content::Vrm(&crowd)], stage.flat(1.25));
            crowd.update(0.002).unwrap();
            let after = stage.draw(&[Content::Vrm(&crowd)], stage.flat(1.25));
            let jumped = before.share_unlike(&after, 8);
            assert!(jumped < 0.03, "wrap {wrap}, after {laps} laps: {jumped}");
        }
    }
}

#[test]
fn a_bright_blended_material_is_clipped_before_it_blends_unless_the_target_is_hdr() {
    let mut material = toon(WHITE, 0.25);
    material["emissiveFactor"] = json!([1, 1, 1]);
    let crowd = vrm_crowd(&squares([material]), &[[0.0; 3]]);
    let pixel = |output| {
        let mut stage = Stage::new([1, 1], output);
        stage.draw(&[Content::Vrm(&crowd)], stage.flat(0.5)).pixels
    };
    assert_light(pixel(Output::Srgb)[0], [0.25; 3], "sRGB");
    assert_stored(pixel(Output::Unorm)[0], [0.25, 0.25, 0.25, 1.0], "UNORM");
    let [low, high, ..] = pixel(Output::Hdr)[0];
    const HALF_AS_F16: u16 = 0x3800;
    assert!(u16::from_ne_bytes([low, high]).abs_diff(HALF_AS_F16) < 4);
}

#[test]
fn a_single_sided_mesh_keeps_its_front_however_its_node_is_mirrored() {
    let mut glb = Glb::new();
    let colors = [RED, GREEN, BLUE];
    colors.into_iter().for_each(|color| _ = add_square(&mut glb, toon(color, 1.0)));
    // Red stays still, green is mirrored in the file, and blue hangs from green.
    glb.json["scenes"][0]["nodes"] = json!([0, 1]);
    glb.json["nodes"][1] =
        json!({"mesh": 1, "translation": [0, -1, 0], "scale": [-1, 1, 1], "children": [2]});
    glb.json["nodes"][2]["translation"] = json!([0, -1, 0]);
    let mut document = vrm_from(&glb.bytes()).document().clone();
    document.nodes[1..].iter_mut().for_each(|node| node.posable = true);
    let (model, mut crowd) =
        (Model::from_document(document, &Default::default()).unwrap(), Crowd::new());
    for column in 0..8u8 {
        let scale = |bit: u8| [if column >> bit & 1 == 1 { -1.0 } else { 1.0 }, 1.0, 1.0];
        let placement =
            Placement { scale: scale(0), ..Placement::at([f32::from(column) - 3.5, 1.0, 0.0]) };
        let id = crowd.spawn(&model, placement).unwrap();
        (1..3).for_each(|node| {
            crowd.avatar_mut(id).unwrap().set_node_scale(node.into(), scale(node)).unwrap()
        });
    }
    crowd.update(0.1).unwrap();
    let mut stage = Stage::new([64, 24], Output::Srgb);
    let picture = stage.draw(&[Content::Vrm(&crowd)], stage.flat(3.0));
    for (column, row) in (0..8).flat_map(|column| (0..3).map(move |row| (column, row))) {
        let pixel = picture.at((column as f32 + 0.5) / 8.0, (row as f32 + 0.5) / 3.0);
        assert_light(pixel, colors[row], &format!("column {column}"));
    }
}

#[test]
fn a_mirrored_avatar_or_camera_gives_the_mirror_image() {
    let (model, mut stage) = (vrm_sample(), Stage::new([128, 128], Output::Srgb));
    let mut draw = |avatar: f32, camera: f32| {
        let mut crowd = Crowd::new();
        let placement =
            Placement { scale: [avatar, 1.0, 1.0], ..Placement::at([0.2 * avatar, -0.8, 0.0]) };
        crowd.spawn(&model, placement).unwrap();
        let mut view = stage.flat(2.0);
        view.camera.view[0] = camera;
        stage.draw(&[Content::Vrm(&crowd)], view)
    };
    let plain = draw(1.0, 1.0);
    plain.assert_like(&draw(-1.0, 1.0).mirrored(), "a mirrored avatar");
    plain.assert_like(&draw(1.0, -1.0).mirrored(), "a mirrored camera");
    plain.assert_like(&draw(-1.0, -1.0), "both");
}

#[test]
fn only_the_viewer_loses_its_head() {
    let crowd = vrm_crowd(&vrm_sample(), &[[-1.0, -0.8, 0.0], [1.0, -0.8, 0.0]]);
    let mut stage = Stage::new([128, 64], Output::Srgb);
    let mut view = stage.flat(2.0);
    view.first_person = Some(crowd.batches().next().unwrap().avatars()[0]);
    let picture = stage.draw(&[Content::Vrm(&crowd)], view);
    let shows = |x, y| picture.at(x, y) != picture.pixels[0];
    assert_eq!([shows(0.25, 0.2), shows(0.25, 0.4), shows(0.75, 0.2)], [false, true, true]);
}
