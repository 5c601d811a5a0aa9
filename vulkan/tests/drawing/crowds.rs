//! Many avatars at once: none disturbs another, and calls stay few.

use glam::Quat;
use throng_core::{live2d, vrm};
use throng_vulkan::{
    Camera, Content, Features, Light, Lighting,
    headless::{Output, Settings},
};

use crate::{models::*, stage::*};

const CELL: usize = 72;
const GRID: [u32; 2] = [10 * CELL as u32, 5 * CELL as u32];
const SUN: [Light; 1] = [Light::Directional { direction: [0.75, 0.5, 0.45], color: [0.9; 3] }];

/// The centre of a cell, in a view that is 5 units high.
fn cell(number: usize) -> [f32; 2] {
    [(number % 10) as f32 - 4.5, 2.0 - (number / 10) as f32]
}

/// Takes the ways that a poor or a discrete device would, and splits the frame over many buffers.
fn humble(settings: &mut Settings) {
    settings.renderer.features = Features::default();
    settings.renderer.force_staging = true;
    settings.renderer.specialize_shaders = Some(false);
    settings.renderer.max_frame_buffer = 0;
}

/// `draw` shows the given avatars, each in its own cell.
fn assert_cells_match(output: Output, draw: impl Fn(&mut Stage, &[usize]) -> Picture) {
    let (mut stage, all) = (Stage::new(GRID, output), Vec::from_iter(0..50));
    stage.background = GREY;
    let together = draw(&mut stage, &all);
    assert_eq!(together.stats.avatars, 50);
    for number in 0..50 {
        let crop =
            |picture: &Picture| picture.crop([number % 10 * CELL, number / 10 * CELL], [CELL; 2]);
        crop(&draw(&mut stage, &[number])).assert_like(&crop(&together), &format!("cell {number}"));
    }

    let mut stage = Stage::with(GRID, |settings| {
        settings.output = output;
        humble(settings);
    });
    stage.background = GREY;
    let plain = draw(&mut stage, &all);
    together.assert_like(&plain, "with no optional feature");
}

#[test]
fn each_of_50_mixed_vrm_avatars_looks_as_it_does_alone() {
    let sample = vrm_sample();
    let ghost = repainted(&sample, |material| {
        (material.alpha_mode, material.base_color[3], material.per_avatar) =
            (vrm::AlphaMode::Blend, 0.7, true);
    });
    let dyed = repainted(&sample, |material| {
        (material.alpha_mode, material.per_avatar) =
            (vrm::AlphaMode::Mask { cutoff: 0.5 }, material.name != "skin");
    });
    let walk =
        vrm::Clip::from_bytes("walk", &throng_fixtures::vrm::walk(), &Default::default()).unwrap();
    let spawn = |crowd: &mut vrm::Crowd, number: usize| {
        let (model, [x, y], share) =
            ([&sample, &ghost, &dyed][number % 3], cell(number), number as f32 / 50.0);
        let scale = [if number % 4 == 1 { -0.55 } else { 0.55 }, 0.55, 0.55];
        let rotation = Quat::from_rotation_y(6.0 * share).into();
        let id = crowd
            .spawn(model, vrm::Placement { translation: [x, y - 0.45, 0.0], rotation, scale })
            .unwrap();
        let mut avatar = crowd.avatar_mut(id).unwrap();
        avatar.play(&walk, vrm::Play::looped().starting_at(7.0 * share)).unwrap();
        avatar.reset_springs();
        avatar.set_tint([1.0, 1.0 - share / 2.0, 1.0, 1.0]).unwrap();
        avatar.set_expression(model.expression("blink").unwrap(), (number % 2) as f32).unwrap();
        for &material in model.per_avatar_materials() {
            let color = [share, material as f32 / 7.0, 1.0 - share, 0.7];
            avatar.set_material_color(material, vrm::MaterialColor::Base, color).unwrap();
        }
    };
    assert_cells_match(Output::Srgb, |stage, numbers| {
        let mut crowd = vrm::Crowd::new();
        numbers.iter().for_each(|&number| spawn(&mut crowd, number));
        (0..3).for_each(|_| crowd.update(0.05).unwrap());
        let mut view = stage.flat(5.0);
        view.lighting = Lighting::new(&SUN, [0.1; 3]);
        stage.draw(&[Content::Vrm(&crowd)], view)
    });
}

#[test]
fn each_of_50_mixed_live2d_avatars_looks_as_it_does_alone() {
    let models =
        [live2d_sample(), live2d_from(throng_fixtures::live2d::avatar_cubism2()), layered()];
    let spawn = |crowd: &mut live2d::Crowd, number: usize| {
        let (model, share) = (&models[number % 3], number as f32 / 50.0);
        let scale = 0.8 / model.canvas().bounds.size()[1];
        let mut placement =
            live2d::Placement::at(cell(number)).with_scale(scale).with_rotation(0.2 * share);
        placement.mirror = number % 4 == 1;
        let id = crowd.spawn(model, placement).unwrap();
        let mut avatar = crowd.avatar_mut(id).unwrap();
        avatar.set_seed(number as u64);
        avatar.set_opacity(if number % 5 == 2 { 0.6 } else { 1.0 }).unwrap();
        if let Some(motion) =
            model.motion_groups().iter().find_map(|group| group.motions[0].as_ref())
        {
            avatar.play(motion, live2d::Play::looped()).unwrap();
        }
        [0.0, 1.0 + 4.0 * share].into_iter().for_each(|dt| avatar.update(dt).unwrap());
    };
    assert_cells_match(Output::Unorm, |stage, numbers| {
        let mut crowd = live2d::Crowd::new();
        numbers.iter().for_each(|&number| spawn(&mut crowd, number));
        stage.draw(&[Content::Live2d(&crowd)], stage.flat(5.0))
    });
}

#[test]
fn detail_follows_a_scale_below_the_root() {
    let model = vrm_sample();
    let hips = model.bone_node(vrm::Bone::Hips).unwrap();
    let mut stage = Stage::new([512, 512], Output::Srgb);
    let [plain, enlarged, distant] =
        [(1.0, 4.0), (8.0, 32.0), (1.0, 32.0)].map(|(scale, height)| {
            let mut crowd = vrm::Crowd::new();
            let id = crowd.spawn(&model, vrm::Placement::IDENTITY).unwrap();
            crowd.avatar_mut(id).unwrap().set_node_scale(hips, [scale; 3]).unwrap();
            crowd.update(0.0).unwrap();
            let mut view = stage.flat(height);
            view.detail_px = 1.0;
            stage.host().draw([0.0; 4], &[Content::Vrm(&crowd)], &[view]).unwrap().triangles
        });
    let least = plain * 9 / 10;
    assert!(enlarged >= least && distant < least, "{enlarged} and {distant} triangles for {plain}");
}

#[test]
fn a_thousand_avatars_take_no_more_calls_or_passes_than_ten() {
    let (opaque, flat, layered) =
        (squares([toon(RED, 1.0), toon(BLUE, 1.0)]), live2d_sample(), layered());
    let mut stage = Stage::new([1280, 720], Output::Srgb);
    let [few, many] = [10, 1000].map(|count| {
        let spots: Vec<_> = (0..count)
            .map(|i| [(i % 40) as f32 * 2.0 - 39.0, (i / 40) as f32 * 1.6 - 19.0])
            .collect();
        let solid =
            vrm_crowd(&opaque, &spots.iter().map(|&[x, y]| [x, y, 0.0]).collect::<Vec<_>>());
        let (flat, layered) = (live2d_crowd(&flat, &spots), live2d_crowd(&layered, &spots));
        [Content::Vrm(&solid), Content::Live2d(&flat), Content::Live2d(&layered)].map(|content| {
            let stats = stage.draw(&[content], stage.flat(45.0)).stats;
            assert_eq!(stats.avatars, count);
            (stats.draw_calls, stats.mask_passes, stats.layer_passes)
        })
    });
    assert_eq!(few, many);
    assert_eq!(many[..2], [(2, 0, 0), (2, 1, 0)]);
}

#[test]
fn a_crowd_that_outgrows_one_buffer_looks_the_same() {
    let spot = |i: usize| [(i % 80) as f32 * 2.0 - 79.0, (i / 80) as f32 * 2.0 - 79.0, 0.0];
    let crowd = vrm_crowd(&squares([toon(RED, 1.0)]), &Vec::from_iter((0..6400).map(spot)));
    let [whole, split] = [Stage::new([320; 2], Output::Srgb), Stage::with([320; 2], humble)]
        .map(|mut stage| stage.draw(&[Content::Vrm(&crowd)], stage.flat(160.0)));
    assert!(whole.stats.draw_calls == 1 && split.stats.draw_calls > 1);
    assert!(whole.covered() == 4 * 6400 && whole.pixels == split.pixels);
}

#[test]
fn gaps_in_a_crowd_move_nobody() {
    let model = vrm_sample();
    let spawn = |crowd: &mut vrm::Crowd, number: usize| {
        let [x, y] = cell(number % 50);
        // Only the last 50 are in view, less every third, and so past the first task of the culling.
        let x = if number < 550 || number % 3 == 1 { x + 20.0 } else { x };
        let placement = vrm::Placement { scale: [0.5; 3], ..vrm::Placement::at([x, y - 0.4, 0.0]) };
        let id = crowd.spawn(&model, placement).unwrap();
        let weight = f32::from(number.is_multiple_of(7));
        crowd
            .avatar_mut(id)
            .unwrap()
            .set_expression(model.expression("blink").unwrap(), weight)
            .unwrap();
    };
    let mut stage = Stage::new(GRID, Output::Srgb);
    let [gapped, dense] =
        [Vec::from_iter(0..600), Vec::from_iter((550..600).filter(|number| number % 3 != 1))].map(
            |numbers| {
                let mut crowd = vrm::Crowd::new();
                numbers.into_iter().for_each(|number| spawn(&mut crowd, number));
                crowd.update(0.0).unwrap();
                stage.draw(&[Content::Vrm(&crowd)], stage.flat(5.0))
            },
        );
    assert!(gapped.stats.avatars == 33 && gapped.pixels == dense.pixels);
}

#[test]
fn what_cannot_be_split_gets_a_buffer_of_its_own() {
    let mut stage = Stage::with([320; 2], |settings| settings.renderer.max_frame_buffer = 0);
    let spot = |i: usize| [(i % 160) as f32 - 79.5, (i / 160) as f32 - 79.5];
    let mut collage = Collage::default();
    collage.band([0.0, 1.0], RED, 1.0);
    let many = live2d_crowd(&collage.model(), &Vec::from_iter((1..14_001).map(spot)));
    let picture = stage.draw(&[Content::Live2d(&many)], stage.flat(160.0));
    assert_eq!((picture.stats.draw_records, picture.covered()), (14_000, 4 * 14_000));

    // Their positions alone take 320,000 bytes.
    (0..10_000).for_each(|_| _ = collage.patch([0.0; 2], [0.01; 2], BLUE, 1.0));
    let picture = stage.draw(&[Content::Live2d(&collage.crowd())], stage.flat(1.0));
    assert_light(picture.centre(), RED, "a large avatar");
    assert_light(picture.pixels[0], BLUE, "its last mesh");
}

#[test]
fn frames_that_overlap_on_the_device_raise_no_hazard() {
    let (solid, flat, layered) = (vrm_sample(), live2d_sample(), layered());
    let draw = |stage: &mut Stage, frame: usize| {
        // The crowds grow and shrink, so that buffers and pages are remade on the way.
        let spots =
            Vec::from_iter((0..[2, 50, 7][frame % 3]).map(|number| cell((number + frame) % 50)));
        let solids =
            vrm_crowd(&solid, &Vec::from_iter(spots.iter().take(5).map(|&[x, y]| [x, y, 0.0])));
        let flats = (live2d_crowd(&flat, &spots), live2d_crowd(&layered, &spots[1..]));
        let contents =
            [Content::Vrm(&solids), Content::Live2d(&flats.0), Content::Live2d(&flats.1)];
        let view = stage.flat(5.0);
        stage.host().draw(GREY, &contents, &[view]).unwrap();
        stage.host().unload([solid.id(), layered.id()][frame % 2]);
    };
    for force_staging in [false, true] {
        let mut stage = Stage::with([200, 100], |settings| {
            (settings.renderer.frames_in_flight, settings.renderer.force_staging) =
                (3, force_staging);
            settings.renderer.simplify_meshes = false;
        });
        draw(&mut stage, 10);
        let alone = stage.host().pixels().unwrap().to_vec();
        (0..=10).for_each(|frame| draw(&mut stage, frame));
        assert!(stage.host().pixels().unwrap_or_else(|error| panic!("{error}")) == alone);
    }
}

#[test]
fn avatars_out_of_view_or_hidden_cost_nothing() {
    let mut crowd =
        vrm_crowd(&vrm_sample(), &[[0.0; 3], [9.0, 0.0, 0.0], [0.0, 0.0, 9.0], [0.1, 0.0, 0.0]]);
    let hidden = crowd.batches().next().unwrap().avatars()[3];
    crowd.avatar_mut(hidden).unwrap().set_visible(false);
    let mut stage = Stage::new([64, 64], Output::Srgb);
    let view =
        stage.seen_by(Camera::perspective([0.0, 1.0, 4.0], [0.0, 1.0, 0.0], 0.5, 1.0, [0.1, 20.0]));
    assert_eq!(stage.draw(&[Content::Vrm(&crowd)], view).stats.avatars, 1);
}

#[test]
fn an_avatar_whose_pose_carries_it_into_view_is_drawn() {
    let (model, mut stage) = (vrm_sample(), Stage::new([64, 64], Output::Srgb));
    let mut crowd = vrm::Crowd::new();
    let id = crowd.spawn(&model, vrm::Placement::at([9.0, 0.0, 0.0])).unwrap();
    assert_eq!(stage.draw(&[Content::Vrm(&crowd)], stage.flat(4.0)).covered(), 0);
    crowd.avatar_mut(id).unwrap().set_hips_offset([-9.0, 0.0, 0.0]).unwrap();
    crowd.update(0.0).unwrap();
    assert!(stage.draw(&[Content::Vrm(&crowd)], stage.flat(4.0)).covered() > 50);
}

#[test]
fn small_avatars_shed_triangles_and_keep_their_looks() {
    let positions: Vec<_> = (0..8).map(|i| [2.0 * (i as f32 - 3.5), -0.8, 0.0]).collect();
    let crowd = vrm_crowd(&vrm_sample(), &positions);
    let mut stage = Stage::new([512, 64], Output::Srgb);
    let [full, coarse] = [0.0, 1.0 / 3.0].map(|detail_px| {
        let mut view = stage.flat(2.0);
        view.detail_px = detail_px;
        stage.draw(&[Content::Vrm(&crowd)], view)
    });
    assert!(coarse.stats.triangles < full.stats.triangles / 3, "{:?}", [coarse.stats, full.stats]);
    assert!(full.share_unlike(&coarse, 24) < 0.2, "{}", full.share_unlike(&coarse, 24));
}
