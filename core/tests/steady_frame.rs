//! A steady frame neither allocates nor frees.
//!
//! The allocator counts for the whole process, so this file has no harness, whose threads allocate.

use std::alloc::System;

use stats_alloc::{INSTRUMENTED_SYSTEM, Region, Stats, StatsAlloc};
use throng_core::{Audio, MemorySource, live2d, vrm};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const DT: f32 = 1.0 / 60.0;
const AVATARS: usize = 200;

fn main() {
    for threads in [1, 3] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        // A thread allocates as it starts, and when it first looks for work.
        pool.broadcast(|_| rayon::yield_now());
        pool.install(|| vrm_crowd(false, |crowd| crowd.update_with(DT, look).unwrap()));
        pool.install(|| vrm_crowd(true, |crowd| crowd.update_with(DT, look).unwrap()));
        pool.install(|| live2d_crowd(false, |crowd| crowd.update_with(DT, sway).unwrap()));
        pool.install(|| live2d_crowd(true, |crowd| crowd.update_with(DT, sway).unwrap()));
    }
    vrm_crowd(true, |crowd| {
        crowd.tasks(DT, 5.try_into().unwrap()).unwrap().for_each(|task| task.run_with(look));
    });
    live2d_crowd(true, |crowd| {
        crowd.tasks(DT, 5.try_into().unwrap()).unwrap().for_each(|task| task.run_with(sway));
    });
    let global_pool = rayon::ThreadPoolBuilder::new().build_global();
    assert!(global_pool.is_ok(), "the host's own tasks started rayon's pool");
    println!("steady frames allocate nothing: ok");
}

/// Runs a few frames to warm up, and then two seconds under watch.
fn assert_steady(family: &str, mut frame: impl FnMut()) {
    (0..3).for_each(|_| frame());
    let region = Region::new(ALLOCATOR);
    (0..120).for_each(|_| frame());
    assert_eq!(region.change(), Stats::default(), "{family}");

    drop(std::hint::black_box(Box::new(1)));
    assert_eq!(region.change().allocations, 1, "the counter counts");
}

fn look(avatar: &mut vrm::AvatarMut<'_>) {
    avatar.set_gaze(vrm::Gaze::Target([0.0, 1.0, 9.0])).unwrap();
}

fn vrm_crowd(has_detail: bool, update: impl Fn(&mut vrm::Crowd)) {
    let options = vrm::LoadOptions::default();
    let models = [(); 2].map(|()| {
        vrm::Model::from_bytes("avatar", &throng_fixtures::vrm::avatar(), &options).unwrap()
    });
    let walk = vrm::Clip::from_bytes("walk", &throng_fixtures::vrm::walk(), &options).unwrap();
    let speech = Audio::from_samples(&[0.5; 100], 1, 100).unwrap();

    let mut crowd = vrm::Crowd::new();
    crowd
        .set_colliders(&[vrm::Collider::Plane { point: [0.0, 0.7, 0.0], normal: [0.0, 1.0, 0.0] }])
        .unwrap();
    let ids: Vec<_> = (0..AVATARS)
        .map(|number| crowd.spawn(&models[number % 2], vrm::Placement::IDENTITY).unwrap())
        .collect();
    for (number, &id) in ids.iter().enumerate() {
        let mut avatar = crowd.avatar_mut(id).unwrap();
        avatar.play(&walk, vrm::Play::looped()).unwrap();
        avatar.set_auto_blink(true);
        match number % 4 {
            0 => avatar.play(&walk, vrm::Play::once().fading(0.5)).unwrap(),
            1 => {
                avatar.set_reach(vrm::Limb::LeftArm, Some(vrm::Reach::to([0.3, 1.0, 0.3]))).unwrap()
            }
            2 => avatar.speak(&speech, 3.0).unwrap(),
            _ => {
                let mut springs = vrm::SpringOptions::default();
                springs.fixed_step = Some(0.01);
                avatar.set_spring_options(springs).unwrap();
            }
        }
    }

    let (mut placements, mut events) = (vec![vrm::Placement::IDENTITY; AVATARS], 0);
    let mut random = fastrand::Rng::with_seed(1);
    assert_steady("VRM", || {
        placements.iter_mut().for_each(|placement| placement.translation[2] += DT);
        crowd.set_placements(&ids, &placements).unwrap();
        if has_detail {
            let importance = random.choice([0.0, 3.0, 50.0, 100.0, 900.0]);
            crowd.enable_detail();
            crowd
                .avatar_mut(ids[random.usize(..AVATARS)])
                .unwrap()
                .set_importance(importance)
                .unwrap();
        }
        update(&mut crowd);
        events += crowd.drain_events().count();
    });
    assert!(events >= AVATARS);

    ids[1..].iter().for_each(|&id| crowd.despawn(id).unwrap());
    let (region, palettes) = (Region::new(ALLOCATOR), (AVATARS / 2 - 1) * models[0].palette_len());
    crowd.shrink_to_fit();
    let freed = region.change().bytes_deallocated - region.change().bytes_allocated;
    assert!(freed > palettes * size_of::<vrm::Matrix>());
}

fn sway(avatar: &mut live2d::AvatarMut<'_>) {
    avatar.set_user_data(avatar.user_data() + 1);
    let sway = (avatar.user_data() as f32 * DT).sin();
    avatar.set_gaze([sway, 0.0]).unwrap();
    let part = avatar.model().parts()[0].id;
    avatar.set_part_color(part, live2d::Tint::Screen, Some([sway.abs(); 3])).unwrap();
    avatar.hold_parameter(avatar.model().parameters()[0].id, sway).unwrap();
}

fn live2d_crowd(has_detail: bool, update: impl Fn(&mut live2d::Crowd)) {
    use throng_fixtures::live2d::{SETTINGS, avatar, avatar_cubism2, package, random_design};
    let models = [avatar(), avatar_cubism2(), package(random_design(1, 6).moc3(6))].map(|files| {
        let source: MemorySource = files.into_iter().collect();
        live2d::Model::from_source(&source, SETTINGS, &live2d::LoadOptions::default()).unwrap()
    });
    let speech = Audio::from_samples(&[0.5; 100], 1, 100).unwrap();

    let (mut crowd, mut ids) = (live2d::Crowd::new(), Vec::new());
    for (number, model) in models.iter().cycle().take(AVATARS).enumerate() {
        let id = crowd.spawn(model, live2d::Placement::IDENTITY).unwrap();
        let mut avatar = crowd.avatar_mut(id).unwrap();
        ids.push(id);
        avatar.set_user_data(60 * number as u64);
        // With detail, nobody is simulated before the allocator is watched.
        avatar.set_importance(Some(0.0)).unwrap();
        avatar.speak(&speech, 3.0).unwrap();
        // One motion fades out, and one expression passes, while the allocator is watched.
        for group in model.motion_groups() {
            avatar.play_random(Some(&group.name), live2d::Play::looped()).unwrap();
        }
        if let [lasting, passing] = model.expressions() {
            avatar.set_expression(lasting).unwrap();
            avatar.set_expression_for(passing, 1.5).unwrap();
        }
    }

    let (mut random, mut frames, mut events) = (fastrand::Rng::with_seed(1), 0, 0);
    assert_steady("Live2D", || {
        frames += 1;
        if has_detail {
            crowd.enable_detail();
            let importance = random.choice([3.0, 50.0, 100.0, 900.0]).filter(|_| frames > 3);
            let id = ids[random.usize(..AVATARS)];
            crowd.set_importances(&[id], &[importance.or(Some(0.0))]).unwrap();
        }
        update(&mut crowd);
        events += crowd.drain_events().count();
    });
    assert!(events >= AVATARS);
}
