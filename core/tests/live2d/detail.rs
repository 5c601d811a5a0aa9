//! Detail by importance, each avatar against a twin at full detail.

use glam::{Mat4, Vec2};
use serde_json::json;
use throng_core::{
    Audio, Thresholds, Viewpoint,
    live2d::{Model, ParameterId, Placement, Play, Stage, Timing},
};
use throng_fixtures::live2d::{Axis, Design, Form, Keyed, Mesh, Parameter};

use crate::support::*;

/// Each generation, with and without a fixed step.
fn cases() -> impl Iterator<Item = (Model, Option<f32>)> {
    let steps = [None, Some(0.01), Some(0.04)];
    both_samples().into_iter().flat_map(move |model| steps.map(|step| (model.clone(), step)))
}

/// Two avatars that play the same. Only the first has detail on.
struct Twins {
    rated: Solo,
    full: Solo,
}

impl Twins {
    fn new(model: &Model, fixed_step: Option<f32>, importance: f32) -> Self {
        let mut timing = Timing::default();
        timing.fixed_step = fixed_step;
        let [rated, full] = [(); 2].map(|()| {
            let mut solo = Solo::new(model);
            solo.crowd.set_timing(timing).unwrap();
            solo.control().set_stage_enabled(Stage::Breath, true);
            solo.control().play(model.motion("Idle", 0).unwrap(), Play::seamless_loop()).unwrap();
            solo
        });
        let mut twins = Self { rated, full };
        twins.rate(importance);
        twins
    }

    /// It loses only what `lose` gives a threshold.
    fn losing(mut self, lose: impl Fn(&mut Thresholds)) -> Self {
        let mut all = Thresholds::LIVE2D;
        [all.full_rate, all.smooth, all.collisions, all.springs, all.face] = [0.0; 5];
        lose(&mut all);
        self.rated.crowd.enable_detail().set_thresholds(all).unwrap();
        self
    }

    fn both(&mut self) -> [&mut Solo; 2] {
        [&mut self.rated, &mut self.full]
    }

    fn rate(&mut self, importance: f32) {
        self.rated.crowd.enable_detail();
        self.rated.crowd.set_importances(&[self.rated.id], &[Some(importance)]).unwrap();
    }

    /// Gives the furthest that a vertex moved in one frame: the rated avatar's over its twin's.
    fn run(&mut self, frames: usize) -> f32 {
        let [rated, full] = self.both().map(|solo| {
            let mut jump = || furthest(&drawn(solo), &drawn(solo.run(1)));
            (0..frames).map(|_| jump()).fold(0.0, f32::max)
        });
        rated / full
    }

    fn gap(&self) -> f32 {
        furthest(&drawn(&self.rated), &drawn(&self.full))
    }
}

/// The vertices of each drawable, if it is visible.
fn drawn(solo: &Solo) -> Vec<Vec<[f32; 2]>> {
    let avatar = solo.read();
    let mut all = vec![Vec::new(); avatar.drawables().len()];
    for id in avatar.visible_drawables() {
        all[id.index()] = avatar.drawable_vertices(id).unwrap().to_vec();
    }
    all
}

fn furthest(a: &[Vec<[f32; 2]>], b: &[Vec<[f32; 2]>]) -> f32 {
    let pairs = a.iter().zip(b).flat_map(|(a, b)| a.iter().zip(b));
    pairs.map(|(&a, &b)| Vec2::from(a).distance(b.into())).fold(0.0, f32::max)
}

/// By its name in Cubism 3 or in Cubism 2.
fn parameter(model: &Model, names: [&str; 2]) -> ParameterId {
    names.into_iter().find_map(|name| model.parameter(name)).unwrap()
}

const HAIR: [&str; 2] = ["ParamHairSide", "PARAM_HAIR_SIDE"];

#[test]
fn an_important_avatar_loses_nothing() {
    for (model, step) in cases() {
        let mut twins = Twins::new(&model, step, 256.0);
        for _ in 0..20 {
            twins.run(3);
            assert!(bits(twins.rated.read()) == bits(twins.full.read()));
        }
    }
}

#[test]
fn rates_halve_with_the_importance_so_that_a_change_spans_no_more_pixels() {
    for (importance, interval, stride) in
        [(256.0, 1, 1), (128.0, 2, 1), (64.0, 4, 2), (32.0, 8, 4), (16.0, 8, 8), (2.0, 64, 64)]
    {
        let mut twins = Twins::new(&sample(), None, importance);
        twins.run(128);
        assert_eq!(twins.rated.read().update_interval(), Some(interval));
        let solo = &mut twins.rated;
        let changes = (0..128).filter(|_| drawn(solo) != drawn(solo.run(1))).count();
        assert_eq!(changes, 128 / stride, "at {importance}");
        twins.full.run(128);
        let pixels = twins.run(256) * importance.min(128.0);
        assert!(pixels < 1.2 * 128.0, "{pixels} at {importance}");
    }
}

#[test]
fn between_keys_it_moves_smoothly_and_only_a_little_late() {
    for (model, step) in cases() {
        for (importance, interval) in [(4.0, 2), (2.0, 4), (1.0, 8)] {
            let mut twins = Twins::new(&model, step, importance).losing(|at| at.full_rate = 8.0);
            twins.run(128);
            let jump = twins.run(256);
            assert!(jump < 1.25, "{jump} at {interval} with {step:?}");

            let before = drawn(&twins.full);
            twins.run(interval - 1);
            let miss = furthest(&drawn(&twins.rated), &before);
            assert!(miss < 0.005, "{miss} at {interval} with {step:?}");
        }
    }
}

#[test]
fn no_change_of_level_makes_a_jump() {
    let mut random = fastrand::Rng::with_seed(6);
    for (model, step) in cases() {
        let mut twins = Twins::new(&model, step, 9.0)
            .losing(|at| (at.full_rate, at.springs, at.face) = (8.0, 3.0, 3.0));
        twins.run(128);
        for _ in 0..8 {
            twins.rate(*random.choice(&[1.0, 2.0, 4.0, 8.0]).unwrap());
            // A late pose catches up at twice its speed.
            let jump = twins.run(random.usize(100..140));
            assert!(jump < 2.2, "{jump} with {step:?}");
        }
    }
}

#[test]
fn a_sleeper_keeps_its_clocks_and_events_and_is_neither_drawn_nor_hit() {
    for (model, step) in cases() {
        let mut twins = Twins::new(&model, step, 300.0);
        twins.run(5);
        let point = twins.rated.read().instance().bounds.center();
        let speech = Audio::from_samples(&[0.5; 100], 1, 100).unwrap();
        for solo in twins.both() {
            solo.control().play(model.motion("Wave", 0).unwrap(), Play::once()).unwrap();
            solo.control().set_expression_for(&model.expressions()[0], 0.7).unwrap();
            solo.control().speak(&speech, 1.0).unwrap();
        }
        twins.rated.control().set_importance(None).unwrap();
        twins.rated.control().set_visible(false);
        let (last_drawn, mut events) = (drawn(&twins.rated), 0);
        for _ in 0..400 {
            let [rated, full] = twins.both().map(|solo| {
                let (events, avatar) = (solo.run(1).events(), solo.read());
                let time = avatar.motion().map(|(_, time)| time);
                (events, time, avatar.expression().is_some(), avatar.is_speaking())
            });
            assert_eq!(rated, full);
            events += rated.0.len();
        }
        assert!(events >= 3 && drawn(&twins.rated) == last_drawn);

        twins.rated.control().set_visible(true);
        assert!(!twins.rated.read().is_visible(), "its outputs are still old");
        assert_eq!(twins.rated.crowd.avatar_at(point), None);
        twins.run(1);
        assert_eq!(twins.rated.crowd.avatar_at(point), Some(twins.rated.id));
        // The motion has ended unseen, and has still left its pose and its ornament.
        assert_eq!(twins.rated.read().part_opacities(), twins.full.read().part_opacities());
        let miss = furthest(&[face(&twins.rated)], &[face(&twins.full)]);
        assert!(miss < 0.01, "{miss} with {step:?}");
    }
}

#[test]
fn a_motion_that_ends_before_the_first_key_leaves_its_last_values() {
    let model = sample();
    let curves = [
        ("Parameter", "ParamCheek", json!([0, 0, 0, 1, 0.75])),
        ("PartOpacity", "PartBow", json!([0, 0])),
        ("PartOpacity", "PartFlower", json!([0, 1])),
    ];
    let mut solo = Solo::new(&model);
    solo.crowd.enable_detail();
    solo.control().play(&motion(&model, &curves), Play::once()).unwrap();
    solo.control().set_visible(false);
    solo.run(100).control().set_visible(true);
    assert_eq!(solo.run(1).value("ParamCheek"), 0.75);
    assert_eq!(solo.read().part_opacity("PartFlower"), Ok(1.0));
}

#[test]
fn a_sleeper_returns_in_the_right_pose_and_its_hair_does_not_jump() {
    for (model, step) in cases() {
        for (importance, frames_asleep) in [(8.0, 1), (8.0, 7), (8.0, 9), (8.0, 300), (2.0, 100)] {
            let mut twins = Twins::new(&model, step, importance).losing(|at| at.full_rate = 8.0);
            twins.run(128);
            twins.rate(0.0);
            twins.run(frames_asleep);
            twins.rate(importance);
            twins.run(1);
            let miss = furthest(&[face(&twins.rated)], &[face(&twins.full)]);
            // With a fixed step, it is ahead by up to one.
            assert!(miss < 1e-4 + 0.3 * step.unwrap_or(0.0), "{miss} with {step:?}");
            assert!(twins.gap() < 0.08, "{} with {step:?}", twins.gap());
            let jump = twins.run(128);
            assert!(jump < 2.0, "{jump} after {frames_asleep} at {importance} with {step:?}");
        }
    }
}

fn face(solo: &Solo) -> Vec<[f32; 2]> {
    solo.read().drawable_vertices("Face").unwrap().to_vec()
}

#[test]
fn physics_drops_out_alone_and_fades_both_ways() {
    for model in both_samples() {
        let hair = parameter(&model, HAIR);
        let mut twins = Twins::new(&model, None, 2.0).losing(|at| at.springs = 2.0);
        let swings = |twins: &mut Twins, frames| {
            let values = (0..frames)
                .map(|_| twins.both().map(|solo| solo.run(1).read().parameter(hair).unwrap()));
            values.collect::<Vec<_>>()
        };
        let mut all = swings(&mut twins, 100);
        twins.rate(1.0);
        all.extend(swings(&mut twins, 200));
        assert!(all[132..].iter().all(|swing| swing[0] == 0.0) && all[115][0] != 0.0);
        assert_eq!(face(&twins.rated), face(&twins.full));
        twins.rate(2.0);
        all.extend(swings(&mut twins, 1500));

        let most = all.iter().map(|swing| swing[1].abs()).fold(0.0, f32::max);
        let jump =
            all[99..].windows(2).map(|two| (two[1][0] - two[0][0]).abs()).fold(0.0, f32::max);
        assert!(most > 0.05 && jump < 0.2 * most, "{jump} of {most}");
        assert_near(&all[all.len() - 1][..1], &all[all.len() - 1][1..], 0.02);
    }
}

#[test]
fn hair_swings_at_its_own_pace_at_a_lower_rate() {
    let mut rateless = throng_fixtures::live2d::avatar();
    edit_json(&mut rateless, "model.physics3.json", |json| json["Meta"]["Fps"] = json!(0));
    for model in both_samples().into_iter().chain([load(rateless)]) {
        let hair = parameter(&model, HAIR);
        let mut twins = Twins::new(&model, None, 2.0).losing(|at| at.full_rate = 8.0);
        twins.run(641);
        for _ in 0..40 {
            // Only a key changes the parameters.
            let before = twins.rated.read().parameter(hair);
            while twins.rated.read().parameter(hair) == before {
                twins.run(1);
            }
            let [rated, full] = twins.both().map(|solo| solo.read().parameter(hair).unwrap());
            assert_near(&[rated], &[full], 0.01);
        }
    }
}

#[test]
fn the_face_drops_out_alone_but_an_expression_still_shows() {
    let model = sample();
    let mut twins = Twins::new(&model, None, 1.0).losing(|at| at.face = 2.0);
    let [rated, full] = twins.both().map(|solo| {
        solo.control().stop();
        solo.control().set_stage_enabled(Stage::Blink, true);
        solo.control().set_mouth_level(0.5).unwrap();
        solo.control().set_expression(model.expression("shy").unwrap()).unwrap();
        let blinks = (0..600).filter(|_| solo.run(1).value("ParamEyeLOpen") == 0.0).count() > 0;
        (
            blinks,
            solo.value("ParamMouthOpenY"),
            solo.value("ParamCheek"),
            solo.value("ParamHairSide"),
        )
    });
    assert_eq!((rated, full), ((false, 0.0, 1.0, full.3), (true, 0.5, 1.0, rated.3)));
}

#[test]
fn a_repeating_parameter_takes_the_shorter_way_between_keys() {
    let mut mesh = Mesh::rectangle("Mesh", [0.0; 2], [1.0; 2]);
    let keys = vec![0.0, 0.5, 1.0];
    mesh.object.keyed = Keyed::new(vec![Axis { parameter: 0, keys }], |key| {
        Form::of(vec![[f32::from(key[0] == 0.5), 0.0]; 4])
    });
    let parameters = vec![Parameter { repeats: true, ..Parameter::new("Turn", [0.0, 1.0], 0.95) }];
    let mut solo =
        Solo::new(&model_of(&Design { parameters, meshes: vec![mesh], ..Design::default() }));
    solo.crowd.enable_detail();
    solo.control().set_importance(Some(200.0)).unwrap();
    solo.run(4).control().set_parameter("Turn", 0.05).unwrap();
    let nearest = (0..4).map(|_| solo.run(1).vertices("Mesh")[0]).fold(1.0, f32::min);
    assert!(nearest < 0.001, "{nearest}");
}

#[test]
fn viewpoints_rate_an_avatar_by_its_placement() {
    let mut solo = Solo::new(&sample());
    let size = Vec2::from(solo.read().instance().bounds.size()).max_element();
    let pixels = Mat4::from_scale(glam::vec3(1.0 / 400.0, 1.0 / 300.0, 1.0)).to_cols_array();
    solo.crowd.enable_detail().set_viewpoints(&[Viewpoint::new(pixels, 600.0)]).unwrap();
    for (x, height, interval) in [
        (0.0, 250.0, Some(2)),
        (0.0, 260.0, Some(1)),
        (430.0, 100.0, Some(4)),
        (600.0, 100.0, None),
    ] {
        let placement =
            Placement::at([x, 0.0]).with_scale(height / size).with_mirror(true).with_depth(1e3);
        solo.control().set_placement(placement).unwrap();
        assert_eq!(solo.run(16).read().update_interval(), interval, "{height} at {x}");
        assert_eq!(solo.read().is_visible(), interval.is_some());
    }
}

#[test]
fn switching_detail_off_or_running_a_frame_in_halves_wakes_everyone() {
    let wakers: [fn(&mut Solo); 3] = [
        |solo| {
            solo.crowd.disable_detail();
            solo.run(1);
        },
        |solo| {
            solo.crowd.animate(DT).unwrap();
            solo.crowd.deform();
        },
        |solo| solo.control().update(DT).unwrap(),
    ];
    for (wake, importance) in wakers.into_iter().flat_map(|wake| [(wake, 0.0), (wake, 50.0)]) {
        let mut twins = Twins::new(&sample(), None, importance);
        twins.run(135);
        twins.both().into_iter().for_each(wake);
        assert!(twins.rated.read().is_visible());
        assert!(furthest(&[face(&twins.rated)], &[face(&twins.full)]) < 1e-5);
    }
}
