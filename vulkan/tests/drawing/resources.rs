//! Uploads, and their budget and limits.

use throng_fixtures::live2d::png;
use throng_vulkan::{Content, Error, headless::Output};

use crate::{models::*, stage::*};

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
