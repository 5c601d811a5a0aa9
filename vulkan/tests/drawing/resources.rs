//! Uploads, limits and the life of device memory.

use std::{env, fs, process::Command};

use serde_json::json;
use throng_core::vrm;
use throng_samples::{live2d::png, vrm::Glb};
use throng_vulkan::{Content, Error, headless::Output};

use crate::{models::*, stage::*};

/// A square with a texture of so many texels a side, in one-texel stripes of black and white.
fn striped(side: u32) -> vrm::Model {
    textured(&png([side; 2], |u, _| [255 * ((u * side as f32) as u32 % 2) as u8, 0, 0, 255]))
}

fn textured(png: &[u8]) -> vrm::Model {
    let (mut glb, mut material) = (Glb::new(), toon(WHITE, 1.0));
    let view = glb.view(png);
    let image = glb.push("images", json!({"bufferView": view, "mimeType": "image/png"}));
    material["pbrMetallicRoughness"]["baseColorTexture"] =
        json!({"index": glb.push("textures", json!({"source": image}))});
    add_square(&mut glb, material);
    vrm_from(&glb.bytes())
}

#[test]
fn uploads_keep_to_their_budget_and_a_model_appears_whole() {
    const BUDGET: usize = 30_000;
    let (solid, flat) = (vrm_sample(), live2d_sample());
    let crowds = (vrm_crowd(&solid, &[[-0.5, -0.8, 0.0]]), live2d_crowd(&flat, &[[0.5, 0.0]]));
    let contents = [Content::Vrm(&crowds.0), Content::Live2d(&crowds.1)];
    let mut stage = Stage::new([96, 96], Output::Srgb);
    let at_once = stage.draw(&contents, stage.flat(2.0));

    let mut stage = Stage::with([96, 96], |settings| {
        (settings.renderer.upload_budget, settings.renderer.frames_in_flight) = (BUDGET as u64, 3);
        settings.renderer.force_staging = true;
    });
    let (view, mut total) = (stage.flat(2.0), 0);
    while !stage.renderer().is_ready(flat.id()) {
        let stats = stage.host().draw(BLACK, &contents, &[view]).unwrap();
        assert!((1..=BUDGET).contains(&stats.uploaded_bytes));
        let ready = [solid.id(), flat.id()].into_iter().filter(|&id| stage.renderer().is_ready(id));
        assert_eq!(stats.avatars, ready.count());
        total += stats.uploaded_bytes;
    }
    assert!(total == at_once.stats.uploaded_bytes && total > 10 * BUDGET);
    assert_eq!(stage.draw(&contents, view).pixels, at_once.pixels);
}

#[test]
fn a_model_can_be_unloaded_halfway_through_its_upload() {
    let (model, mut stage) =
        (striped(256), Stage::with([16, 16], |settings| settings.renderer.upload_budget = 100_000));
    let (crowd, view) = (vrm_crowd(&model, &[[0.0; 3]]), stage.flat(1.0));
    stage.draw(&[Content::Vrm(&crowd)], view);
    stage.host().unload(model.id());
    assert_eq!(stage.draw(&[], view).stats.uploaded_bytes, 0);
    let drawn = [(); 3].map(|()| stage.draw(&[Content::Vrm(&crowd)], view).stats.avatars);
    assert_eq!(drawn, [0, 0, 1]);
}

#[test]
fn a_capped_texture_is_smaller_and_as_bright() {
    let crowd = vrm_crowd(&striped(256), &[[0.0; 3]]);
    let mut stage = Stage::with([256, 256], |settings| settings.renderer.max_texture_side = 100);
    let picture = stage.draw(&[Content::Vrm(&crowd)], stage.flat(1.0));
    assert!((64 * 64 * 4..2 * 64 * 64 * 4).contains(&picture.stats.uploaded_bytes));
    assert_light(picture.centre(), [0.5, 0.0, 0.0], "the mean of the stripes");
}

#[test]
fn a_damaged_image_is_named_once_and_drawn_white() {
    let whole = png([64; 2], |u, v| [(255.0 * u * v) as u8, 0, 0, 255]);
    let crowd = vrm_crowd(&textured(&whole[..whole.len() / 2]), &[[0.0; 3]]);
    let mut stage = Stage::new([16, 16], Output::Srgb);
    let (contents, view) = ([Content::Vrm(&crowd)], stage.flat(1.0));
    let error = stage.host().draw(BLACK, &contents, &[view]).unwrap_err();
    assert!(matches!(error, Error::Image(_)) && error.to_string().contains("test.vrm"), "{error}");
    assert_light(stage.draw(&contents, view).centre(), WHITE, "in its place");
}

#[test]
fn running_out_of_memory_at_any_point_is_an_error_that_loses_nothing() {
    let small = vrm_crowd(&squares([toon(RED, 1.0)]), &[[0.0; 3]]);
    let (big, layered) = (striped(512), layered());
    let crowds = (vrm_crowd(&big, &[[0.0; 3]]), live2d_crowd(&layered, &[[0.0; 2]]));
    let mut failures = 0;
    // The limits fall on the texture, its staging buffer, the mask atlas and each of the layers.
    for mebibytes in [1, 2, 8, 20, 25, 33, 64] {
        let mut stage =
            Stage::with([16, 16], |settings| settings.renderer.memory_limit = mebibytes << 20);
        let view = stage.flat(1.0);
        stage.draw(&[Content::Vrm(&small)], view);
        if let Err(error) = stage.host().draw(
            BLACK,
            &[Content::Vrm(&crowds.0), Content::Live2d(&crowds.1)],
            &[view],
        ) {
            assert!(matches!(error, Error::OutOfMemory), "{error}");
            failures += 1;
        }
        [big.id(), layered.id()].into_iter().for_each(|id| stage.host().unload(id));
        for _ in 0..4 {
            assert_light(stage.draw(&[Content::Vrm(&small)], view).centre(), RED, "afterwards");
        }
    }
    assert_eq!(failures, 6);
}

#[test]
#[cfg(target_os = "linux")]
fn loading_drawing_and_unloading_200_times_leaves_memory_flat() {
    // Other tests would disturb the process's size, so this one runs again in a process of its own.
    const ALONE: &str = "THRONG_TEST_ALONE";
    if env::var_os(ALONE).is_none() {
        let name = std::thread::current().name().unwrap().to_owned();
        let output = Command::new(env::current_exe().unwrap())
            .args([&name, "--exact"])
            .env(ALONE, "1")
            .output()
            .unwrap();
        let said = String::from_utf8_lossy(&output.stdout);
        return assert!(said.contains("1 passed"), "{said}");
    }
    let resident_kib = || {
        let status = fs::read_to_string("/proc/self/status").unwrap();
        let mut words = status.split_whitespace().skip_while(|&word| word != "RssAnon:");
        words.nth(1).unwrap().parse::<i64>().unwrap()
    };
    let (file, files) = (throng_samples::vrm::avatar(), throng_samples::live2d::avatar());
    let mut stage = Stage::with([32, 32], |settings| settings.renderer.simplify_meshes = false);
    let view = stage.flat(2.0);
    let mut rounds = |count: usize| {
        for _ in 0..count {
            let (solid, flat) = (vrm_from(&file), live2d_from(files.clone()));
            let crowds = (vrm_crowd(&solid, &[[0.0; 3]]), live2d_crowd(&flat, &[[0.0; 2]]));
            let stats = stage
                .host()
                .draw(BLACK, &[Content::Vrm(&crowds.0), Content::Live2d(&crowds.1)], &[view])
                .unwrap();
            assert_eq!(stats.avatars, 2);
            [solid.id(), flat.id()].into_iter().for_each(|id| stage.host().unload(id));
        }
        (0..3).for_each(|_| drop(stage.draw(&[], view)));
        (stage.renderer().allocated_bytes(), resident_kib())
    };
    let (empty, (_, warm), (device, host)) = (rounds(0).0, rounds(20), rounds(200));
    assert_eq!(device, empty);
    // The two models take more than a mebibyte each round.
    assert!(host - warm < 16 << 10, "the process grew from {warm} to {host} KiB");
}
