//! A steady frame neither allocates nor frees.
//!
//! The allocator counts for the whole process, so this file has no harness, whose threads allocate.

use std::alloc::System;

use stats_alloc::{INSTRUMENTED_SYSTEM, Region, Stats, StatsAlloc};
use throng_core::{Audio, vrm};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const DT: f32 = 1.0 / 60.0;
const AVATARS: usize = 200;

fn main() {
    for threads in [1, 3] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        // A thread allocates as it starts, and when it first looks for work.
        pool.broadcast(|_| rayon::yield_now());
        pool.install(vrm_crowd);
    }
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

fn vrm_crowd() {
    let options = vrm::LoadOptions::default();
    let models = [(); 2].map(|()| {
        vrm::Model::from_bytes("avatar", &throng_samples::vrm::avatar(), &options).unwrap()
    });
    let walk = vrm::Clip::from_bytes("walk", &throng_samples::vrm::walk(), &options).unwrap();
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
    assert_steady("VRM", || {
        placements.iter_mut().for_each(|placement| placement.translation[2] += DT);
        crowd.set_placements(&ids, &placements).unwrap();
        crowd
            .update_with(DT, |avatar| avatar.set_gaze(vrm::Gaze::Target([0.0, 1.0, 9.0])).unwrap())
            .unwrap();
        events += crowd.drain_events().count();
    });
    assert!(events >= AVATARS);
}
