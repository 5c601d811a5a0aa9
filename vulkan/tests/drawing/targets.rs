//! The kinds of pass and view that a host can ask for.

use serde_json::json;
use throng_fixtures::vrm::Glb;
use throng_vulkan::{
    Camera, Card, Content, Error, Light,
    headless::{Headless, Output, Settings},
};

use crate::{models::*, stage::*};

fn camera() -> Camera {
    Camera::perspective([0.3, 1.0, 3.5], [0.0, 0.8, 0.0], 0.5, 1.0, [0.5, 20.0])
}

#[test]
fn reverse_z_changes_no_pixel() {
    let crowd = vrm_crowd(&vrm_sample(), &[[0.0; 3], [0.2, 0.0, -0.5]]);
    let [plain, reversed] =
        [(false, camera()), (true, camera().reverse_z())].map(|(reverse_z, camera)| {
            let mut stage = Stage::with([200, 200], |settings| settings.reverse_z = reverse_z);
            stage.draw(&[Content::Vrm(&crowd)], stage.seen_by(camera))
        });
    plain.assert_like(&reversed, "reversed");
}

#[test]
fn a_host_changes_its_picture_and_keeps_its_models() {
    let crowd = vrm_crowd(&vrm_sample(), &[[0.0; 3]]);
    let draw = |stage: &mut Stage| {
        let view = stage.seen_by(camera());
        let stats = stage.host().draw(GREY, &[Content::Vrm(&crowd)], &[view]).unwrap();
        (stage.host().pixels().unwrap().to_vec(), stats.uploaded_bytes)
    };
    let (expected, _) = draw(&mut Stage::with([48, 32], |settings| settings.samples = 4));

    let mut stage = Stage::new([8, 8], Output::Unorm);
    draw(&mut stage);
    stage.host().set_picture([48, 32], Output::Srgb, 4).unwrap();
    assert!(stage.host().pixels().is_err(), "nothing has been drawn into the new picture");
    for (size, samples) in [([0, 8], 1), ([u32::MAX; 2], 1), ([8, 8], 3)] {
        assert!(stage.host().set_picture(size, Output::Hdr, samples).is_err());
    }
    assert!(draw(&mut stage) == (expected, 0));
}

#[test]
fn both_families_keep_their_colours_on_either_kind_of_target() {
    let solid = vrm_crowd(&squares([toon([0.2, 0.5, 0.8], 1.0)]), &[[-0.5, 0.0, 0.0]]);
    let mut collage = Collage::default();
    collage.band([0.5, 1.0], [0.2, 0.5, 0.8], 1.0);
    for output in [Output::Srgb, Output::Unorm] {
        let mut stage = Stage::new([32, 32], output);
        let picture =
            stage.draw(&[Content::Vrm(&solid), Content::Live2d(&collage.crowd())], stage.flat(1.0));
        assert_light(picture.at(0.25, 0.5), [0.2, 0.5, 0.8], "VRM colours are linear");
        assert_stored(picture.at(0.75, 0.5), [0.2, 0.5, 0.8, 1.0], "Live2D colours are encoded");
    }
}

#[test]
fn multisampling_softens_edges_against_a_transparent_background() {
    // The square's edges run through the middle of pixels.
    let solid = vrm_crowd(&squares([toon([0.2, 0.5, 0.8], 1.0)]), &[[0.125, 0.0, 0.0]]);
    let mut collage = Collage::default();
    collage.band([0.125, 1.125], [0.48, 0.735, 0.906], 1.0);
    let (mut stage, flat) = (Stage::with([8, 8], |settings| settings.samples = 4), collage.crowd());
    stage.background = CLEAR;
    for content in [Content::Vrm(&solid), Content::Live2d(&flat)] {
        let picture = stage.draw(&[content], stage.flat(2.0));
        assert_eq!([picture.at(0.1, 0.5)[3], picture.centre()[3]], [0, 255]);
        let straight = stage.host().straight_pixels().unwrap();
        assert_stored(straight.as_chunks().0[4 * 8 + 2], [0.48, 0.735, 0.906, 0.5], "an edge");
    }
}

#[test]
fn a_shadow_pass_writes_the_depth_of_all_that_is_solid_enough() {
    let (mut glb, mut material) = (Glb::new(), toon(WHITE, 1.0));
    let left_half = glb.texture([16, 1], |u, _| [255, 255, 255, if u < 0.5 { 255 } else { 0 }]);
    material["pbrMetallicRoughness"]["baseColorTexture"] = json!({"index": left_half});
    material["alphaMode"] = "MASK".into();
    add_square(&mut glb, material);
    let mut stage = Stage::new([16, 16], Output::Depth);
    let flat = live2d_crowd(&live2d_sample(), &[[0.0; 2]]);
    let cases = [
        (squares([toon(WHITE, 1.0)]), [0.25, 0.25]),
        (vrm_from(&glb.bytes()), [0.25, 1.0]),
        (squares([toon(WHITE, 0.7)]), [0.25, 0.25]),
        (squares([toon(WHITE, 0.3)]), [1.0, 1.0]),
    ];
    for (model, expected) in cases {
        let crowd = vrm_crowd(&model, &[[0.0, 0.0, 0.5]]);
        let picture = stage.draw(&[Content::Vrm(&crowd), Content::Live2d(&flat)], stage.flat(1.0));
        assert_eq!([0.25, 0.75].map(|x| f32::from_ne_bytes(picture.at(x, 0.5))), expected);
    }
}

#[test]
fn each_of_several_views_looks_as_it_does_alone() {
    let solid = vrm_crowd(&vrm_sample(), &[[0.0; 3]]);
    let (flat, layered) =
        (live2d_crowd(&live2d_sample(), &[[0.3, 0.0]]), live2d_crowd(&layered(), &[[-0.4, 0.3]]));
    let contents = [Content::Vrm(&solid), Content::Live2d(&flat), Content::Live2d(&layered)];
    let looks: [(_, &[usize]); 4] = [
        (camera(), &[0]),
        (Camera::flat([0.0, 0.5], [2.5; 2]), &[0, 1, 2]),
        (Camera::flat([0.0, 0.2], [1.0; 2]), &[1, 2]),
        (Camera::flat([-0.4, 0.3], [1.2; 2]), &[2]),
    ];
    let (mut single, mut split) =
        (Stage::new([96, 96], Output::Srgb), Stage::new([192, 192], Output::Srgb));
    let corner = |index: usize| [index % 2 * 96, index / 2 * 96];
    let views: [_; 4] = std::array::from_fn(|index| {
        let mut view = split.seen_by(looks[index].0);
        (view.origin, view.size, view.only) =
            (corner(index).map(|at| at as u32), [96, 96], Some(looks[index].1));
        view
    });
    let together = split.draw_views(&contents, &views);
    for (index, (camera, only)) in looks.into_iter().enumerate() {
        let shown: Vec<_> = only.iter().map(|&content| contents[content]).collect();
        let alone = single.draw(&shown, single.seen_by(camera));
        alone.assert_like(&together.crop(corner(index), [96, 96]), &format!("view {index}"));
    }
}

#[test]
fn nonsense_is_refused_and_the_last_picture_stays() {
    let (mut stage, crowd) =
        (Stage::new([64, 64], Output::Unorm), live2d_crowd(&live2d_sample(), &[[0.0; 2]]));
    let (good, contents) = (stage.flat(1.0), [Content::Live2d(&crowd)]);
    let before = stage.draw(&contents, good);

    let lights = [Light::Directional { direction: WHITE, color: WHITE }; 17];
    let mut bad = [good; 5];
    bad[0].camera.view[3] = f32::NAN;
    bad[1].origin = [u32::MAX, 0];
    bad[2].only = Some(&[1]);
    bad[3].lighting.lights = &lights;
    bad[4].detail_px = -1.0;
    for view in bad {
        assert!(matches!(stage.host().draw(GREY, &contents, &[view]), Err(Error::Invalid(_))));
    }
    let stranger =
        live2d_crowd(&live2d_sample(), &[[0.0; 2]]).batches().next().unwrap().avatars()[0];
    let cards = [Card::new(stranger, camera().view)];
    assert!(matches!(
        stage.host().draw(GREY, &[Content::Cards(&crowd, &cards)], &[good]),
        Err(Error::Invalid(_))
    ));
    assert_eq!(stage.host().pixels().unwrap(), before.pixels.as_flattened());
    before.assert_like(&stage.draw(&contents, good), "afterwards");

    for (size, samples) in
        [([0, 8], 1), ([1 << 20, 8], 1), ([8, 8], 3), ([8, 8], 0), ([8, 8], 1 << 10)]
    {
        let mut settings = Settings::new(size);
        settings.samples = samples;
        assert!(matches!(Headless::new(&settings), Err(Error::Invalid(_) | Error::Unsupported(_))));
    }
}

#[test]
fn a_dry_run_plans_the_same_frame_and_draws_nothing() {
    let crowd = vrm_crowd(&vrm_sample(), &[[0.0; 3]]);
    let [wet, dry] = [false, true].map(|dry_run| {
        let mut stage = Stage::with([32, 32], |settings| settings.dry_run = dry_run);
        stage.draw(&[Content::Vrm(&crowd)], stage.seen_by(camera()))
    });
    assert!(wet.stats == dry.stats && wet.covered() > 0 && dry.covered() == 0);
}
