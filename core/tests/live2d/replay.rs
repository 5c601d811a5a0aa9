//! The same bits, however a frame is split and however often it is played.

use std::{num::NonZeroUsize, time::Duration};

use throng_core::{
    Audio, AvatarId,
    live2d::{AvatarMut, Crowd, Event, Model, Placement, Play, Tint},
};

use crate::support::*;

/// A crowd's history, which follows from a seed.
#[derive(Clone)]
struct Story {
    random: fastrand::Rng,
    models: [Model; 2],
    ids: Vec<AvatarId>,
}

impl Story {
    fn begin(seed: u64) -> (Self, Crowd) {
        let (random, mut crowd) = (fastrand::Rng::with_seed(seed), Crowd::new());
        let mut story = Self { random, models: both_samples(), ids: Vec::new() };
        crowd.enable_detail();
        crowd.reserve(&story.models[0], 50).unwrap();
        (0..100).for_each(|_| story.spawn(&mut crowd));
        (story, crowd)
    }

    fn spawn(&mut self, crowd: &mut Crowd) {
        let id =
            crowd.spawn(self.random.choice(&self.models).unwrap(), Placement::IDENTITY).unwrap();
        crowd.avatar_mut(id).unwrap().set_seed(self.random.u64(..));
        self.ids.push(id);
    }

    fn act(&mut self, avatar: &mut AvatarMut) {
        let (random, part) = (&mut self.random, avatar.model().parts()[0].id);
        avatar.set_importance(random.choice([0.0, 3.0, 30.0, 100.0, 200.0, 900.0])).unwrap();
        match random.u8(..6) {
            0 => _ = avatar.play_random(None, Play::looped()).unwrap(),
            1 => _ = avatar.set_random_expression_for(0.1).unwrap(),
            2 => avatar.speak(&Audio::from_samples(&[0.1, 0.9], 1, 8).unwrap(), 1.0).unwrap(),
            3 => avatar
                .set_part_color(part, Tint::Screen, random.bool().then_some([0.5; 3]))
                .unwrap(),
            _ => {}
        }
    }

    /// Gives each frame's events and outputs.
    fn go_on(
        &mut self,
        crowd: &mut Crowd,
        frames: usize,
        update: impl Fn(&mut Crowd),
    ) -> Vec<(Vec<Event>, Vec<u8>)> {
        let frame = |_| {
            crowd.despawn(self.ids.swap_remove(self.random.usize(..self.ids.len()))).unwrap();
            self.spawn(crowd);
            for _ in 0..20 {
                let id = self.ids[self.random.usize(..self.ids.len())];
                self.act(&mut crowd.avatar_mut(id).unwrap());
            }
            let last = Duration::from_micros(self.random.u64(700..900));
            crowd.enable_detail().keep_budget(Duration::from_millis(1), last);
            update(crowd);
            let outputs = self.ids.iter().flat_map(|&id| bits(crowd.avatar(id).unwrap())).collect();
            // Some stay undrained, and so get into the snapshot.
            (crowd.drain_events().take(2).collect(), outputs)
        };
        (0..frames).map(frame).collect()
    }
}

fn glance(avatar: &mut AvatarMut<'_>) {
    avatar.set_gaze([0.5, 0.25]).unwrap();
}

fn update(crowd: &mut Crowd) {
    crowd.update_with(DT, glance).unwrap();
}

#[test]
fn a_snapshot_replays_bit_for_bit_in_any_crowd() {
    let (mut story, mut crowd) = Story::begin(1);
    story.go_on(&mut crowd, 13, update);
    let (snapshot, bookmark) = (crowd.snapshot(), story.clone());
    let first = story.go_on(&mut crowd, 20, update);
    assert!(first.iter().all(|(events, _)| !events.is_empty()) && first[0].1 != first[1].1);

    for mut crowd in [crowd, Crowd::new()] {
        crowd.restore(&snapshot);
        let mut again = bookmark.clone();
        assert!(again.go_on(&mut crowd, 20, update) == first);
        assert_eq!(again.ids, story.ids);
    }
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
                tasks.into_iter().rev().for_each(|task| _ = scope.spawn(|| task.run_with(glance)));
            });
        });
        assert!(found == expected, "with {most} tasks");
    }
}

#[test]
fn events_that_a_drain_did_not_reach_wait_for_the_next() {
    let model = sample();
    let mut solo = Solo::new(&model);
    for _ in 0..3 {
        solo.control().play(model.motion("Idle", 0).unwrap(), Play::once()).unwrap();
    }
    solo.run(1);
    assert_eq!([1, 1, 5, 5].map(|most| solo.crowd.drain_events().take(most).count()), [1, 1, 1, 0]);
}
