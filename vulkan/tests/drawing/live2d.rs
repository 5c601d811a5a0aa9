//! What Live2D drawing has beyond the reference pictures.

use glam::Mat4;
use throng_core::live2d::{Crowd, Placement};
use throng_fixtures::live2d::Compositing;
use throng_vulkan::{Camera, Card, Content, Features, headless::Output};

use crate::{models::*, stage::*};

#[test]
fn classic_modes_see_the_background_with_and_without_dual_source_blending() {
    let mut collage = Collage::default();
    for mode in 0..3 {
        let left = f32::from(mode) / 3.0;
        collage.band([left, left + 0.33], [0.8, 0.4, 0.0], 0.5).compositing = blended(mode, 0);
    }
    for features in [Features::ALL, Features::default()] {
        let mut stage = Stage::with([30, 30], |settings| {
            (settings.output, settings.renderer.features) = (Output::Unorm, features)
        });
        stage.background = [1.0, 1.0, 1.0, 0.5];
        let picture = stage.draw(&[Content::Live2d(&collage.crowd())], stage.flat(1.0));
        assert_stored(picture.at(0.15, 0.5), [0.65, 0.45, 0.25, 0.75], "normal");
        assert_stored(picture.at(0.5, 0.5), [0.9, 0.7, 0.5, 0.5], "add");
        assert_stored(picture.at(0.85, 0.5), [0.45, 0.35, 0.25, 0.5], "multiply");
    }
}

#[test]
fn a_fade_keeps_hidden_layers_hidden() {
    let mut collage = Collage::default();
    collage.band([0.0, 0.6], RED, 1.0);
    collage.band([0.4, 1.0], BLUE, 1.0).object.keyed.forms[0].screen = [0.0, 0.5, 0.0];
    let mut crowd = Crowd::new();
    let id = crowd.spawn(&collage.model(), Placement::IDENTITY).unwrap();
    crowd.avatar_mut(id).unwrap().set_opacity(0.4).unwrap();
    let mut stage = Stage::new([32, 32], Output::Unorm);
    stage.background = CLEAR;
    let picture = stage.draw(&[Content::Live2d(&crowd)], stage.flat(1.0));
    assert_stored(picture.at(0.2, 0.5), [0.4, 0.0, 0.0, 0.4], "alone");
    assert_stored(picture.centre(), [0.0, 0.2, 0.4, 0.4], "where they overlap");
}

#[test]
fn a_layer_is_sharp_wherever_its_avatar_lies() {
    let mut stage = Stage::new([1500, 200], Output::Unorm);
    let mut crowd = Crowd::new();
    let placement = Placement::at([0.1, -2.0]).with_scale(9.0).with_rotation(0.3);
    let id = crowd.spawn(&live2d_sample(), placement).unwrap();
    let [direct, layered] = [1.0, 0.9999].map(|opacity| {
        crowd.avatar_mut(id).unwrap().set_opacity(opacity).unwrap();
        stage.draw(&[Content::Live2d(&crowd)], stage.flat(1.0))
    });
    assert_eq!([direct.stats.layer_passes, layered.stats.layer_passes], [0, 1]);
    direct.assert_like(&layered, "through a layer");
}

#[test]
fn a_group_is_faded_masked_and_hidden_as_one() {
    let mut collage = Collage::default();
    collage.patch([0.0, 0.0], [1.0, 0.5], WHITE, 0.0);
    let outer = collage.group(None, 0.5, Compositing { inverted_mask: true, ..masked_by(0) });
    collage.band([0.0, 0.75], RED, 1.0).object.part = outer;
    let inner = collage.group(outer, 0.5, blended(0, 0));
    collage.band([0.25, 0.75], GREEN, 1.0).object.part = inner;
    collage.band([0.5, 0.75], BLUE, 1.0).object.part = inner;
    let hidden = collage.group(None, 0.0, blended(0, 0));
    collage.band([0.0, 1.0], WHITE, 1.0).object.part = hidden;

    let mut stage = Stage::new([32, 32], Output::Unorm);
    let picture = stage.draw(&[Content::Live2d(&collage.crowd())], stage.flat(1.0));
    let expected = [[0.5, 0.0, 0.0, 1.0], [0.25, 0.25, 0.0, 1.0], [0.25, 0.0, 0.25, 1.0], BLACK];
    for (x, expected) in [0.1, 0.4, 0.6, 0.9].into_iter().zip(expected) {
        assert_stored(picture.at(x, 0.75), expected, "outside the mask");
        assert_stored(picture.at(x, 0.25), BLACK, "inside the mask");
    }
}

#[test]
fn back_faces_are_culled_in_meshes_and_masks_even_when_mirrored() {
    let mut collage = Collage::default();
    for (row, (is_back, double_sided)) in
        [(false, false), (true, false), (true, true)].into_iter().enumerate()
    {
        let (top, bottom) = (row as f32 / 3.0, (row + 1) as f32 / 3.0);
        for (left, opacity) in [(0.0, 1.0), (0.5, 0.0)] {
            let mesh = collage.patch([left, top], [left + 0.5, bottom], WHITE, opacity);
            mesh.double_sided = double_sided;
            if is_back {
                mesh.indices.reverse();
            }
        }
        collage.patch([0.5, top], [1.0, bottom], WHITE, 1.0).compositing = masked_by(3 * row + 1);
    }
    let (model, mut stage) = (collage.model(), Stage::new([30, 30], Output::Unorm));
    for placement in [Placement::IDENTITY, Placement::IDENTITY.with_mirror(true)] {
        let mut crowd = Crowd::new();
        crowd.spawn(&model, placement).unwrap();
        let picture = stage.draw(&[Content::Live2d(&crowd)], stage.flat(1.0));
        for x in [0.25, 0.75] {
            assert_eq!(
                [0.15, 0.5, 0.85].map(|y| picture.at(x, y)[0]),
                [255, 0, 255],
                "{placement:?}"
            );
        }
    }
}

#[test]
fn a_hundred_large_masks_lose_nothing_until_the_budget_shrinks() {
    const SIDE: usize = 2048;
    // Each mask lets through a stripe, three pixels wide, of a mesh that is 512 pixels square.
    let (mut collage, mut expected) = (Collage::default(), vec![0u8; SIDE]);
    let share = |pixels: usize| pixels as f32 / SIDE as f32;
    for number in 0..100 {
        let (left, stripe) = (15 * number, 15 * number + 200);
        collage.band([share(stripe), share(stripe + 3)], WHITE, 0.0);
        collage.patch([share(left), 0.25], [share(left + 512), 0.5], WHITE, 1.0).compositing =
            masked_by(2 * number);
        expected[stripe..stripe + 3].fill(255);
    }
    let crowd = collage.crowd();
    let draw = |atlas_budget: Option<u64>| {
        let mut stage = Stage::with([SIDE as u32; 2], |settings| {
            settings.output = Output::Unorm;
            settings.renderer.atlas_budget = atlas_budget.unwrap_or(settings.renderer.atlas_budget);
        });
        let row = stage.draw(&[Content::Live2d(&crowd)], stage.flat(1.0)).crop([0, 700], [SIDE, 1]);
        (row.pixels.iter().map(|pixel| pixel[0]).collect::<Vec<_>>(), row.stats)
    };
    let (sharp, stats) = draw(None);
    assert_eq!((stats.mask_passes, stats.mask_scale), (3, 1.0));
    assert_eq!(sharp, expected);

    let (soft, stats) = draw(Some(0));
    assert!(stats.mask_passes == 1 && stats.mask_scale < 1.0);
    assert!((0..100).all(|number| soft[15 * number + 201] > 200 && soft[15 * number + 208] == 0));
}

#[test]
fn a_view_shows_every_channel_and_page_of_the_mask_atlas() {
    // No two of these masks fit in one channel of a page. Each covers its top left quarter.
    let mut collage = Collage::default();
    for number in 0..5 {
        collage.patch([0.0; 2], [0.5; 2], WHITE, 0.0);
        collage.band([0.0, 1.0], WHITE, 0.01).compositing = masked_by(2 * number);
    }
    let (crowd, mut stage) = (collage.crowd(), Stage::new([1040, 1040], Output::Srgb));
    stage.background = GREY;
    let (scene, mut overlay) = (stage.flat(1.0), stage.flat(1.0));
    (overlay.origin, overlay.size) = ([30, 50], [160, 80]);
    (overlay.mask_atlas, overlay.only) = (true, Some([].as_slice()));

    let picture = stage.draw_views(&[Content::Live2d(&crowd)], &[scene, overlay]);
    assert_eq!((picture.stats.avatars, picture.stats.mask_passes), (1, 2));
    for cell in 0..8 {
        let (color, is_used) = ([RED, GREEN, BLUE, WHITE][cell % 4], cell < 5);
        let found = picture.crop([30 + cell % 4 * 40, 50 + cell / 4 * 40], [40, 40]);
        for (x, y) in [(0.45, 0.45), (0.55, 0.45), (0.45, 0.55)] {
            let level = if is_used && x < 0.5 && y < 0.5 { 1.0 } else { 0.25 };
            let [red, green, blue] = color.map(|value| level * value);
            assert_stored(found.at(x, y), [red, green, blue, 1.0], &format!("cell {cell}"));
        }
    }
    assert_eq!(stage.draw(&[Content::Live2d(&crowd)], overlay).covered(), 0, "no mask is in use");
}

#[test]
fn cards_stand_among_vrm_avatars() {
    let mut collage = Collage::default();
    collage.band([0.0, 0.5], WHITE, 0.0);
    let mesh = collage.band([0.0, 1.0], GREEN, 1.0);
    (mesh.compositing, mesh.double_sided) = (masked_by(0), false);
    let mut cards = Crowd::new();
    let avatar = cards.spawn(&collage.model(), Placement::IDENTITY).unwrap();
    let mut stage = Stage::new([64, 64], Output::Srgb);
    let view = stage.seen_by(Camera::perspective([0.0, 0.0, 2.0], [0.0; 3], 0.5, 1.0, [0.1, 20.0]));

    let mut draw = |turn: f32, opacity: f32, alpha: f32, z: f32| {
        cards.avatar_mut(avatar).unwrap().set_opacity(opacity).unwrap();
        let transform = Mat4::from_rotation_y(turn).to_cols_array();
        let wall = vrm_crowd(&squares([toon(RED, alpha)]), &[[0.0, 0.0, z]]);
        let picture = stage.draw(
            &[Content::Cards(&cards, &[Card::new(avatar, transform)]), Content::Vrm(&wall)],
            view,
        );
        [picture.at(0.45, 0.5), picture.at(0.55, 0.5)]
    };
    let cases = [
        ("before a wall", (0.6, 1.0, 1.0, -0.6), [GREEN, RED]),
        ("from behind", (3.7, 1.0, 1.0, -0.6), [RED, GREEN]),
        ("behind a wall", (0.6, 1.0, 1.0, 0.6), [RED, RED]),
        ("fading, behind a wall", (0.6, 0.5, 1.0, 0.6), [RED, RED]),
        ("fading, before glass", (0.6, 0.5, 0.5, -0.6), [[0.25, 0.5, 0.0], [0.5, 0.0, 0.0]]),
        ("behind glass", (0.6, 1.0, 0.5, 0.6), [[0.5, 0.5, 0.0], [0.5, 0.0, 0.0]]),
    ];
    for (what, (turn, opacity, alpha, z), expected) in cases {
        let found = draw(turn, opacity, alpha, z);
        (0..2).for_each(|side| assert_light(found[side], expected[side], what));
    }
}

/// The values are those that live2d-py draws for this model.
#[test]
fn an_additive_mesh_glows_where_its_group_is_empty_unless_the_group_reads_the_target() {
    let mut stage = Stage::new([32, 32], Output::Unorm);
    stage.background = [0.2, 0.2, 0.2, 1.0];
    let (normal, add, multiply, screen) = (0, 1, 2, 10);
    for (mode, green) in [(normal, 0.6), (add, 0.6), (multiply, 0.0), (screen, 0.0)] {
        let mut collage = Collage::default();
        collage.band([0.0, 1.0], [0.0, 0.0, 0.6], 1.0);
        let group = collage.group(None, 1.0, blended(mode, 0));
        let glow = collage.band([0.0, 1.0], [0.0, 0.6, 0.0], 1.0);
        (glow.object.part, glow.compositing) = (group, blended(add, 0));
        let picture = stage.draw(&[Content::Live2d(&collage.crowd())], stage.flat(1.0));
        assert_stored(picture.centre(), [0.0, green, 0.6, 1.0], &format!("mode {mode}"));
    }
}

#[test]
fn a_mask_below_the_detail_threshold_is_not_drawn_and_covers_nothing() {
    let mut stage = Stage::new([20, 20], Output::Unorm);
    // A fifth of a pixel wide, around the centres of one column.
    let sliver = [0.52, 0.53];
    for (inverted_mask, detail_px, has_other_mask, expected) in [
        (false, 0.0, false, (1, 255)),
        (false, 0.3, false, (0, 0)),
        (false, 0.3, true, (1, 0)),
        (true, 0.0, false, (1, 0)),
        (true, 0.3, true, (1, 255)),
    ] {
        let mut collage = Collage::default();
        (0..2).for_each(|_| _ = collage.band([0.0, 1.0], WHITE, 0.0));
        collage.band(sliver, RED, 1.0).compositing = Compositing { inverted_mask, ..masked_by(0) };
        collage.band([0.0, 1.0], BLUE, f32::from(has_other_mask) / 100.0).compositing =
            masked_by(1);
        let mut view = stage.flat(1.0);
        view.detail_px = detail_px;
        let picture = stage.draw(&[Content::Live2d(&collage.crowd())], view);
        assert_eq!((picture.stats.mask_passes, picture.centre()[0] / 250 * 255), expected);
    }
}
