//! Detail by importance, each avatar against a twin at full detail.

use glam::{Quat, Vec3};
use serde_json::json;
use throng_core::{
    Thresholds,
    vrm::{Bone, Collider, Gaze, Model, Placement, Play, SpringOptions},
};
use throng_fixtures::vrm::humanoid;

use crate::support::{
    DT, Solo, assert_near, bits, furthest, hang_chain, load, sample, thresholds, walk,
};

/// Two avatars that walk a circle alike. Only the first has detail on.
struct Twins {
    rated: Solo,
    full: Solo,
    time: f32,
}

impl Twins {
    fn new(model: &Model, importance: f32) -> Self {
        let [mut rated, full] = [(); 2].map(|()| {
            let mut solo = Solo::new(model);
            solo.set().play(&walk(), Play::looped()).unwrap();
            solo.set().set_auto_blink(true);
            solo
        });
        rated.crowd.enable_detail();
        rated.set().set_importance(Some(importance)).unwrap();
        Self { rated, full, time: 0.0 }
    }

    fn with_fixed_step(mut self, step: Option<f32>) -> Self {
        let mut options = SpringOptions::default();
        options.fixed_step = step;
        self.both().into_iter().for_each(|solo| solo.set().set_spring_options(options).unwrap());
        self
    }

    fn smooth_down_to(mut self, importance: f32) -> Self {
        let mut thresholds = Thresholds::VRM;
        thresholds.smooth = importance;
        self.rated.crowd.enable_detail().set_thresholds(thresholds).unwrap();
        self
    }

    fn both(&mut self) -> [&mut Solo; 2] {
        [&mut self.rated, &mut self.full]
    }

    fn rate(&mut self, importance: f32) {
        self.rated.set().set_importance(Some(importance)).unwrap();
    }

    /// Gives the furthest that a bone, and a spring's tail, moved in one frame: the rated avatar's
    /// over its twin's. Both are measured from the root, whose travel would hide a jump.
    fn run(&mut self, frames: usize) -> [f32; 2] {
        let mut jumps = [[0.0_f32; 2]; 2];
        for _ in 0..frames {
            self.time += DT;
            let (sin, cos) = (self.time / 3.0).sin_cos();
            let placement = Placement {
                rotation: Quat::from_rotation_y(self.time / 3.0).into(),
                ..Placement::at([3.0 - 3.0 * cos, 0.0, 3.0 * sin])
            };
            for (solo, jumps) in self.both().into_iter().zip(&mut jumps) {
                let before = from_root(solo);
                solo.set().set_placement(placement).unwrap();
                solo.run(1, DT);
                for ((jump, before), after) in jumps.iter_mut().zip(before).zip(from_root(solo)) {
                    *jump = jump.max(furthest(&before, &after));
                }
            }
        }
        [0, 1].map(|kind| jumps[0][kind] / jumps[1][kind])
    }
}

fn bones(solo: &Solo) -> Vec<Vec3> {
    let nodes = Bone::ALL.iter().filter_map(|&bone| solo.get().model().bone_node(bone));
    nodes.map(|node| solo.position(node)).collect()
}

/// The bones and the tails, in the space of the root that the outputs show.
fn from_root(solo: &Solo) -> [Vec<Vec3>; 2] {
    let to_root = crate::support::affine(solo.get().palette()[0]).inverse();
    [bones(solo), solo.tails()]
        .map(|points| points.into_iter().map(|point| to_root.transform_point3(point)).collect())
}

#[test]
fn an_important_avatar_loses_nothing() {
    for step in [None, Some(0.01)] {
        let mut twins = Twins::new(&sample(), 256.0).with_fixed_step(step);
        for _ in 0..20 {
            twins.run(3);
            assert_eq!(bits(&twins.rated.get()), bits(&twins.full.get()));
        }
    }
}

#[test]
fn the_rate_halves_with_the_importance() {
    let model = sample();
    let rates = [(256.0, 1), (255.0, 2), (127.0, 4), (63.0, 8), (8.0, 8), (7.9, 16), (1e-9, 64)];
    for (importance, interval) in rates {
        let mut twins = Twins::new(&model, importance);
        twins.run(2);
        assert_eq!(twins.rated.get().update_interval(), Some(interval), "at {importance}");
    }
}

#[test]
fn between_keys_the_pose_moves_smoothly_and_the_placement_is_never_late() {
    let model = sample();
    for (importance, interval) in [(200.0, 2), (100.0, 4), (50.0, 8)] {
        let mut twins = Twins::new(&model, importance).smooth_down_to(48.0);
        twins.run(60);
        let [bones, tails] = twins.run(120);
        assert!(bones < 1.05 && tails < 1.3, "{bones} and {tails} at {importance}");

        let mut history = Vec::new();
        for _ in 0..40 {
            twins.run(1);
            let [root, wanted] =
                twins.both().map(|solo| Vec3::from(solo.get().palette()[0].map(|row| row[3])));
            assert_near(root, wanted);
            history.push(from_root(&twins.full)[0].clone());
            if let Some(late) = history.len().checked_sub(interval) {
                // A straight line misses a curve by the square of its length.
                let miss = furthest(&from_root(&twins.rated)[0], &history[late]);
                assert!(miss < 0.0015 * (interval * interval) as f32, "{miss} m at {importance}");
            }
        }
    }
}

#[test]
fn no_change_of_level_makes_a_jump() {
    let (model, mut random) = (sample(), fastrand::Rng::with_seed(6));
    for step in [None, Some(0.01)] {
        let mut twins = Twins::new(&model, 300.0).with_fixed_step(step).smooth_down_to(48.0);
        twins.run(60);
        for _ in 0..30 {
            twins.rate(*random.choice(&[48.0, 70.0, 130.0, 1000.0]).unwrap());
            let [bones, tails] = twins.run(random.usize(60..80));
            // A late pose catches up at twice its speed.
            assert!(
                (0.7..2.1).contains(&bones) && tails < 2.1,
                "{bones} and {tails} with {step:?}"
            );
        }
    }
}

#[test]
fn an_avatar_that_moves_in_steps_catches_up_in_at_most_two_of_them() {
    for (importance, stride) in [(40.0, 2.0), (20.0, 4.0), (10.0, 8.0), (5.0, 16.0)] {
        for frames in 60..68 {
            let mut twins = Twins::new(&sample(), importance);
            twins.run(frames);
            twins.rate(f32::INFINITY);
            let [jump, _] = twins.run(70);
            assert!((0.99..=2.0 * stride).contains(&jump), "{jump} from {importance}");
            assert_eq!(bones(&twins.rated), bones(&twins.full));
        }
    }
}

#[test]
fn an_importance_that_hovers_at_a_threshold_keeps_one_level() {
    let mut twins = Twins::new(&sample(), 260.0);
    for frame in 0..40 {
        twins.rate(if frame % 4 < 2 { 260.0 } else { 240.0 });
        twins.run(1);
        assert_eq!(bits(&twins.rated.get()), bits(&twins.full.get()));
    }
}

#[test]
fn a_teleport_neither_blows_hanging_hair_nor_turns_an_avatar_inside_out() {
    let mut twins = Twins::new(&sample(), 0.0);
    twins.run(300);
    twins.rate(5.0);
    let far = Placement::at([50.0, 0.0, 0.0]);
    twins.rated.set().teleport(far).unwrap();
    twins.rated.run(1, DT);
    let woken = from_root(&twins.rated)[1].clone();
    twins.rated.run(32, 0.0);
    twins.rated.run(32, 1e-7);
    assert!(furthest(&woken, &from_root(&twins.rated)[1]) < 1e-3);

    twins.rated.set().teleport(Placement { scale: [-1.0, 1.0, 1.0], ..far }).unwrap();
    assert_eq!(twins.rated.get().palette()[0][0][0], -1.0, "a teleport shows at once");
}

#[test]
fn a_fixed_step_longer_than_an_interval_is_kept() {
    let [mut rated, mut full] = [200.0, 256.0].map(|importance| {
        let mut solo = Solo::new(&sample());
        let mut options = SpringOptions::default();
        options.fixed_step = Some(0.1);
        solo.set().set_spring_options(options).unwrap();
        solo.set().set_importance(Some(importance)).unwrap();
        solo.crowd.enable_detail();
        solo.crowd.set_wind([0.2, 0.0, 0.0]).unwrap();
        solo
    });
    let at_rest = full.tails();
    [&mut rated, &mut full].into_iter().for_each(|solo| solo.run(60, DT / 4.0));
    assert!(furthest(&rated.tails(), &full.tails()) < 0.05 * furthest(&at_rest, &full.tails()));
}

#[test]
fn a_sleeper_keeps_its_clocks_and_events_and_is_not_drawn() {
    let mut twins = Twins::new(&sample(), 300.0);
    let mut travelling = Play::looped();
    travelling.root_motion = true;
    for solo in twins.both() {
        solo.set().play(&walk(), travelling).unwrap();
        solo.set()
            .play(&walk(), Play::once().on_layer(1, throng_core::vrm::BoneMask::FACE))
            .unwrap();
        solo.run(5, DT);
    }
    twins.rated.set().set_importance(None).unwrap();
    twins.rated.set().set_visible(false);
    let (last_shown, mut events) = (bits(&twins.rated.get()), 0);
    for _ in 0..300 {
        let [rated, full] = twins.both().map(|solo| {
            solo.run(1, DT);
            let (count, avatar) = (solo.crowd.drain_events().count(), solo.get());
            (count, avatar.placement(), avatar.instance().time, avatar.playback(0).unwrap().time())
        });
        assert_eq!(rated, full);
        events += rated.0;
    }
    assert!(events >= 3);
    assert_eq!(bits(&twins.rated.get()), last_shown);

    twins.rated.set().set_visible(true);
    assert!(!twins.rated.get().instance().is_visible(), "its outputs are still old");
    twins.rated.run(1, DT);
    assert!(twins.rated.get().instance().is_visible());
}

#[test]
fn a_sleeper_returns_in_the_right_pose_and_its_hair_does_not_jump() {
    let model = sample();
    for (importance, step) in [(1000.0, None), (1000.0, Some(0.01)), (100.0, None), (50.0, None)] {
        for frames_asleep in [1, 7, 9, 100, 400] {
            let mut twins =
                Twins::new(&model, importance).with_fixed_step(step).smooth_down_to(48.0);
            twins.run(60);
            twins.rate(0.0);
            twins.run(frames_asleep);
            twins.rate(importance);
            twins.run(1);
            assert!(furthest(&twins.rated.tails(), &twins.full.tails()) < 0.1);
            assert!(furthest(&bones(&twins.rated), &bones(&twins.full)) < 1e-4);
            let [bones, tails] = twins.run(70);
            assert!(
                bones < 1.05 && tails < 2.0,
                "{bones} and {tails} after {frames_asleep} at {importance}"
            );
        }
    }
}

/// A chain that a floor at the height of its root keeps from hanging.
fn over_a_floor(lost: impl Fn(&mut Thresholds)) -> Solo {
    let mut glb = humanoid();
    hang_chain(&mut glb, None, 3, json!({}));
    let mut solo = Solo::new(&load(&glb));
    solo.crowd
        .set_colliders(&[Collider::Plane { point: [0.0; 3], normal: [0.0, 1.0, 0.0] }])
        .unwrap();
    solo.crowd.enable_detail().set_thresholds(thresholds(lost)).unwrap();
    solo.set().set_importance(Some(1.0)).unwrap();
    solo
}

#[test]
fn collisions_drop_out_alone_and_come_back_gently() {
    let lowest = |solo: &Solo| solo.tails().iter().map(|tail| tail.y).fold(f32::MAX, f32::min);
    let mut solo = over_a_floor(|lost| lost.collisions = 2.0);
    let at_rest = solo.tails();
    solo.run(120, DT);
    assert!(lowest(&solo) < -0.15 && furthest(&at_rest, &solo.tails()) > 0.005);

    solo.set().set_importance(Some(2.0)).unwrap();
    for _ in 0..240 {
        let before = solo.tails();
        solo.run(1, DT);
        // All at once, the last tail would jump by 0.2 m.
        assert!(furthest(&before, &solo.tails()) < 0.06);
    }
    assert!(lowest(&solo) > -0.001);
}

#[test]
fn springs_drop_out_alone_and_ease_to_where_they_would_come_to_hang() {
    let [mut solo, mut full] = [1.0, 0.0].map(|threshold| {
        let mut solo = over_a_floor(|lost| lost.springs = threshold);
        solo.crowd.set_colliders(&[]).unwrap();
        solo.crowd.set_wind([-1.0, 0.0, 0.0]).unwrap();
        solo.run(30, DT);
        solo.crowd.set_wind([0.5, 0.0, 0.0]).unwrap();
        solo
    });
    full.run(600, DT);
    assert!(furthest(&solo.tails(), &full.tails()) > 0.3);

    solo.set().set_importance(Some(0.5)).unwrap();
    for _ in 0..30 {
        let before = solo.tails();
        solo.run(1, DT);
        assert!(furthest(&before, &solo.tails()) < 0.03);
    }
    assert!(furthest(&solo.tails(), &full.tails()) < 1e-4);
    assert_eq!(solo.get().update_interval(), Some(1));
}

#[test]
fn the_face_drops_out_alone_but_a_change_of_expression_still_arrives() {
    let mut solo = Solo::new(&sample());
    let happy = solo.get().model().expression("happy").unwrap();
    solo.crowd.enable_detail().set_thresholds(thresholds(|lost| lost.face = 2.0)).unwrap();
    solo.set().set_importance(Some(1.0)).unwrap();
    solo.set().set_gaze(Gaze::Angles { yaw: 40.0, pitch: 0.0 }).unwrap();
    solo.run(1, DT);
    let mut changes = 0;
    for frame in 1..=128 {
        let before = solo.weight("happy");
        solo.set().set_expression(happy, frame as f32 / 128.0).unwrap();
        solo.run(1, DT);
        changes += usize::from(solo.weight("happy") != before);
        assert_eq!(solo.get().sight().unwrap().yaw, 0.0);
    }
    assert_eq!(changes, 4);
    assert!(solo.get().instance().has_morphs());
}

#[test]
fn hair_swings_at_its_own_pace_at_a_lower_rate() {
    let mut glb = humanoid();
    hang_chain(&mut glb, None, 1, json!({}));
    let joints = glb.json["extensions"]["VRMC_springBone"]["springs"][0]["joints"].as_array_mut();
    for joint in joints.unwrap() {
        (joint["stiffness"], joint["gravityPower"], joint["dragForce"]) =
            (json!(0.02), json!(0), json!(0.1));
    }
    let frames_to_swing_out = |importance| {
        let mut solo = Solo::new(&load(&glb));
        solo.crowd.enable_detail();
        solo.set().set_importance(Some(importance)).unwrap();
        solo.crowd.set_wind([0.02, 0.0, 0.0]).unwrap();
        let is_out = |_: &usize| {
            solo.run(1, DT);
            solo.tails()[0].x > 0.05
        };
        (1..500).find(is_out).unwrap()
    };
    let (full, quarter) = (frames_to_swing_out(256.0), frames_to_swing_out(100.0));
    assert!(full > 20 && quarter.abs_diff(full) <= 5, "{quarter} frames for {full}");
}

#[test]
fn an_avatar_recovers_from_a_collapsed_or_overflowing_placement_between_keys() {
    for scale in [0.0, 1e38] {
        let mut twins = Twins::new(&sample(), 100.0);
        twins.run(10);
        let placement = Placement { scale: [scale; 3], ..Placement::IDENTITY };
        twins.rated.set().set_placement(placement).unwrap();
        twins.rated.run(9, DT);
        twins.rated.set().set_placement(Placement::IDENTITY).unwrap();
        twins.rated.run(16, DT);
        assert!(bones(&twins.rated).iter().chain(&twins.rated.tails()).all(|at| at.length() < 3.0));
    }
}

#[test]
fn switching_detail_off_or_running_a_stage_wakes_everyone() {
    let wakers: [fn(&mut Solo); 2] = [
        |solo| {
            solo.crowd.disable_detail();
            solo.run(1, 0.0);
        },
        |solo| solo.crowd.run_stage(throng_core::vrm::Stage::Pose, 0.0).unwrap(),
    ];
    for (wake, importance) in wakers.into_iter().flat_map(|wake| [(wake, 0.0), (wake, 50.0)]) {
        let mut twins = Twins::new(&sample(), importance);
        twins.run(35);
        wake(&mut twins.rated);
        assert!(twins.rated.get().instance().is_visible());
        assert_eq!(bones(&twins.rated), bones(&twins.full));
    }
}
