//! The same bits, however a frame is split and however often it is played.

use std::{num::NonZeroUsize, time::Duration};

use throng_core::{
    Audio, AvatarId,
    vrm::{AvatarMut, Clip, Crowd, Event, Model, Placement, Play, SpringOptions},
};
use throng_fixtures::vrm::humanoid;

use crate::support::{DT, bits, load, sample, walk};

/// A crowd's history, which follows from a seed.
#[derive(Clone)]
struct Story {
    random: fastrand::Rng,
    models: Vec<Model>,
    walk: Clip,
    ids: Vec<AvatarId>,
}

impl Story {
    fn begin(seed: u64) -> (Self, Crowd) {
        let models = vec![sample(), load(&humanoid()), sample(), load(&humanoid()), sample()];
        let random = fastrand::Rng::with_seed(seed);
        let (mut story, mut crowd) =
            (Self { random, models, walk: walk(), ids: Vec::new() }, Crowd::new());
        crowd.enable_detail();
        (0..150).for_each(|_| story.spawn(&mut crowd));
        (story, crowd)
    }

    fn spawn(&mut self, crowd: &mut Crowd) {
        // Some models have many avatars and some few, so that tasks end within and between them.
        let model = &self.models[(self.random.f32().powi(3) * 5.0) as usize];
        let id = crowd.spawn(model, Placement::IDENTITY).unwrap();
        let mut avatar = crowd.avatar_mut(id).unwrap();
        avatar.play(&self.walk, Play::looped().starting_at(self.random.f32())).unwrap();
        avatar.set_seed(self.random.u64(..));
        avatar.set_auto_blink(true);
        let mut springs = SpringOptions::default();
        springs.fixed_step = self.random.bool().then_some(0.01);
        avatar.set_spring_options(springs).unwrap();
        _ = avatar.speak(&Audio::from_samples(&[0.1, 0.9, 0.4, 0.2], 1, 8).unwrap(), 1.0);
        self.ids.push(id);
    }

    /// Gives each frame's events and outputs.
    fn go_on(
        &mut self,
        crowd: &mut Crowd,
        frames: usize,
        update: impl Fn(&mut Crowd),
    ) -> Vec<(Vec<Event>, Vec<u32>)> {
        let frame = |_| {
            crowd.despawn(self.ids.swap_remove(self.random.usize(..self.ids.len()))).unwrap();
            self.spawn(crowd);
            for _ in 0..20 {
                let importance = self.random.choice([0.0, 3.0, 30.0, 100.0, 200.0, 900.0]);
                let id = self.ids[self.random.usize(..self.ids.len())];
                crowd.avatar_mut(id).unwrap().set_importance(importance).unwrap();
            }
            let last = Duration::from_micros(self.random.u64(700..900));
            crowd.enable_detail().keep_budget(Duration::from_millis(1), last);
            update(crowd);
            let outputs =
                self.ids.iter().flat_map(|&id| bits(&crowd.avatar(id).unwrap())).collect();
            (crowd.drain_events().collect(), outputs)
        };
        (0..frames).map(frame).collect()
    }
}

fn stride(avatar: &mut AvatarMut<'_>) {
    let mut placement = avatar.placement();
    placement.translation[2] += DT;
    avatar.set_placement(placement).unwrap();
}

fn update(crowd: &mut Crowd) {
    crowd.update_with(DT, stride).unwrap();
}

#[test]
fn a_snapshot_replays_bit_for_bit_in_any_crowd() {
    let (mut story, mut crowd) = Story::begin(1);
    story.go_on(&mut crowd, 13, update);
    update(&mut crowd);
    let (snapshot, bookmark) = (crowd.snapshot(), story.clone());
    let first = story.go_on(&mut crowd, 20, update);
    assert!(first.iter().any(|(events, _)| !events.is_empty()) && first[0].1 != first[1].1);

    for mut crowd in [crowd, Crowd::new()] {
        crowd.restore(&snapshot);
        let mut again = bookmark.clone();
        assert!(again.go_on(&mut crowd, 20, update) == first);
        assert_eq!(again.ids, story.ids);
    }
}

#[test]
fn a_restore_refuses_later_handles_and_keeps_reserved_room() {
    let (model, mut crowd) = (sample(), Crowd::new());
    crowd.reserve(&model, 20).unwrap();
    let [stays, leaves] = [(); 2].map(|()| crowd.spawn(&model, Placement::IDENTITY).unwrap());
    crowd.despawn(leaves).unwrap();
    let (snapshot, place) = (crowd.snapshot(), crowd.avatar(stays).unwrap().palette().as_ptr());
    let later = [(); 2].map(|()| crowd.spawn(&model, Placement::IDENTITY).unwrap());
    crowd.restore(&snapshot);
    assert!(later.iter().all(|&id| !crowd.contains(id)));

    (1..20).for_each(|_| _ = crowd.spawn(&model, Placement::IDENTITY).unwrap());
    assert_eq!(crowd.avatar(stays).unwrap().palette().as_ptr(), place);
}

#[test]
fn the_hosts_tasks_give_the_bits_of_an_update_in_any_number_and_order() {
    let (story, mut crowd) = Story::begin(2);
    let snapshot = crowd.snapshot();
    let expected = story.clone().go_on(&mut crowd, 10, update);
    for most in [1, 2, 3, 7, 1000].map(|most| NonZeroUsize::new(most).unwrap()) {
        crowd.restore(&snapshot);
        let found = story.clone().go_on(&mut crowd, 10, |crowd| {
            let tasks: Vec<_> = crowd.tasks(DT, most).unwrap().collect();
            assert!((most.get().min(7)..=most.get()).contains(&tasks.len()));
            std::thread::scope(|scope| {
                tasks.into_iter().rev().for_each(|task| _ = scope.spawn(|| task.run_with(stride)));
            });
        });
        assert!(found == expected, "with {most} tasks");
    }
}

#[test]
fn tasks_are_of_about_equal_size_across_models() {
    let (models, mut crowd) = ([(); 6].map(|()| sample()), Crowd::new());
    for (model, count) in models.iter().zip([1, 170, 3, 2, 60, 4]) {
        (0..count).for_each(|_| _ = crowd.spawn(model, Placement::IDENTITY).unwrap());
    }
    for task in crowd.tasks(DT, NonZeroUsize::new(8).unwrap()).unwrap() {
        let mut avatars = 0_usize;
        task.run_with(|_| avatars += 1);
        assert_eq!(avatars, 30);
    }
}
