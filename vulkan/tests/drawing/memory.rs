//! The life of device memory: budgets, exhaustion, and giving it back.

use std::{alloc::System, env, fs, process::Command};

use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};
use throng_vulkan::{Content, Error, headless::Output};

use crate::{models::*, stage::*};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const MIB: u64 = 1 << 20;

fn limited(bytes: u64) -> Stage {
    Stage::with([16, 16], |settings| settings.renderer.memory_limit = bytes)
}

#[test]
fn running_out_of_memory_at_any_point_is_an_error_that_loses_nothing() {
    let small = vrm_crowd(&squares([toon(RED, 1.0)]), &[[0.0; 3]]);
    let (big, layered) = (striped(512), layered());
    let crowds = (vrm_crowd(&big, &[[0.0; 3]]), live2d_crowd(&layered, &[[0.0; 2]]));
    let mut failures = 0;
    // The limits fall on the texture, the mask atlas and each of the layers.
    for mebibytes in [1, 8, 20, 25, 33, 64] {
        let mut stage = limited(mebibytes * MIB);
        let view = stage.flat(1.0);
        stage.draw(&[Content::Vrm(&small)], view);
        let contents = [Content::Vrm(&crowds.0), Content::Live2d(&crowds.1)];
        let mut draw = || stage.host().draw(BLACK, &contents, &[view]);
        if let Some(error) = (0..10).find_map(|_| draw().err()) {
            assert!(matches!(error, Error::OutOfMemory), "{error}");
            failures += 1;
        }
        // With all of that still loaded, a smaller frame fits.
        assert_light(stage.draw(&[Content::Vrm(&small)], view).centre(), RED, "at once");
        [big.id(), layered.id()].into_iter().for_each(|id| stage.host().unload(id));
        for _ in 0..4 {
            assert_light(stage.draw(&[Content::Vrm(&small)], view).centre(), RED, "afterwards");
        }
    }
    assert_eq!(failures, 5);
}

#[test]
fn a_model_that_barely_fits_arrives_in_pieces_and_makes_way_for_the_next() {
    // Each takes 5⅓ MiB with its mipmaps, and 4 more to stage at once.
    let mut stage = limited(6 * MIB);
    let view = stage.flat(1.0);
    for model in [striped(1024), striped(1024)] {
        let crowd = vrm_crowd(&model, &[[0.0; 3]]);
        let mut draw = || stage.draw(&[Content::Vrm(&crowd)], view);
        let frames = (0..100).position(|_| draw().stats.waiting_models == 0).unwrap();
        assert!(frames > 4);
        assert_light(draw().centre(), [0.5, 0.0, 0.0], "the mean of the stripes");
        stage.host().unload(model.id());
    }
}

#[test]
fn an_idle_host_can_free_all_but_its_models() {
    let (mut stage, model) = (Stage::new([64, 64], Output::Unorm), layered());
    let (empty, view) = (stage.renderer().allocated_bytes(), stage.flat(1.0));
    let crowd = live2d_crowd(&model, &[[0.0; 2]]);
    let before = stage.draw(&[Content::Live2d(&crowd)], view);
    assert!(stage.renderer().allocated_bytes() > 16 * MIB);
    stage.host().trim().unwrap();
    assert!(stage.renderer().allocated_bytes() < MIB);
    let after = stage.draw(&[Content::Live2d(&crowd)], view);
    assert!(after.pixels == before.pixels && after.stats.uploaded_bytes == 0);
    stage.host().unload(model.id());
    stage.host().trim().unwrap();
    assert_eq!(stage.renderer().allocated_bytes(), empty);
}

#[test]
fn working_memory_shrinks_some_time_after_a_crowd_has_left() {
    let mut stage = Stage::new([64, 64], Output::Unorm);
    let (empty, view) = (stage.renderer().allocated_bytes(), stage.flat(200.0));
    let spots = Vec::from_iter((0..2000).map(|i| [(i % 50 * 2) as f32, (i / 50 * 2) as f32]));
    let (many, few) =
        (live2d_crowd(&layered(), &spots), live2d_crowd(&Collage::plain(RED), &[[0.0; 2]]));
    let mut run = |crowd, frames| {
        for _ in 0..frames {
            stage.host().draw(BLACK, &[Content::Live2d(crowd)], &[view]).unwrap();
        }
        stage.renderer().allocated_bytes() - empty
    };
    let peak = run(&many, 4);
    assert!(peak > 32 * MIB && run(&few, 100) >= peak);
    assert!(run(&few, 150) < MIB);
}

#[test]
fn all_levels_of_layers_keep_to_one_budget() {
    let mut collage = Collage::default();
    let deepest = (0..5).fold(None, |parent, _| collage.group(parent, 1.0, blended(10, 0)));
    collage.band([0.0, 0.5], RED, 1.0).object.part = deepest;
    let (deep, mut shallow) = (collage.crowd(), live2d_crowd(&Collage::plain(RED), &[[0.0; 2]; 9]));
    let ids = shallow.batches().next().unwrap().avatars().to_vec();
    for id in ids {
        shallow.avatar_mut(id).unwrap().set_opacity(0.99).unwrap();
    }
    let mut stage = Stage::with([1000, 1000], |settings| {
        (settings.output, settings.renderer.atlas_budget) = (Output::Unorm, 12 * MIB);
        settings.renderer.frames_in_flight = 1;
    });
    let (empty, view) = (stage.renderer().allocated_bytes(), stage.flat(1.0));
    for crowd in [&deep, &shallow, &deep] {
        let [_, picture] = [(); 2].map(|()| stage.draw(&[Content::Live2d(crowd)], view));
        assert_stored(picture.at(0.25, 0.5), [1.0, 0.0, 0.0, 1.0], "through the layers");
        assert!(picture.stats.layer_scale < 1.0);
        assert!(stage.renderer().allocated_bytes() - empty < 13 * MIB);
    }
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
    let (file, files) = (throng_fixtures::vrm::avatar(), throng_fixtures::live2d::avatar());
    let mut stage = Stage::new([32, 32], Output::Srgb);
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
        let heap = ALLOCATOR.stats();
        let heap = heap.bytes_allocated as i64 - heap.bytes_deallocated as i64;
        (stage.renderer().allocated_bytes(), heap, resident_kib())
    };
    let (empty, warm, (device, heap, resident)) = (rounds(0).0, rounds(20), rounds(200));
    assert_eq!(device, empty);
    assert!(heap - warm.1 < 200 * 8, "the heap grew from {} to {heap} bytes", warm.1);
    // This also counts meshopt, the driver and the layer, whose heaps settle slowly.
    assert!(resident - warm.2 < 2 << 10, "the process grew from {} to {resident} KiB", warm.2);
}
