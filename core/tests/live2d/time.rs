//! Stalls, pauses, odd frame rates and long runs.

use throng_core::live2d::{LoadOptions, Model, Play, Stage, Timing};
use throng_fixtures::live2d::avatar;

use crate::support::*;

fn idling(model: &Model, edit: impl FnOnce(&mut Timing)) -> Solo {
    let (mut solo, mut timing) = (Solo::new(model), Timing::default());
    edit(&mut timing);
    solo.crowd.set_timing(timing).unwrap();
    solo.control().play(model.motion("Idle", 0).unwrap(), Play::seamless_loop()).unwrap();
    solo.control().set_gaze([0.8, -0.5]).unwrap();
    solo
}

#[test]
fn a_stall_advances_motions_by_all_of_it_and_hair_settles_again() {
    for model in both_samples() {
        for fixed_step in [None, Some(DT)] {
            let mut solo = idling(&model, |timing| timing.fixed_step = fixed_step);
            let period =
                if model.parameter("ParamAngleX").is_some() { 4.0 + 1.0 / 30.0 } else { 4.0 };
            solo.run(1).crowd.update(601.0).unwrap();
            assert_near(&[solo.read().motion().unwrap().1], &[(601.0_f64 % period) as f32], 1e-5);
            for dt in [4.9, 1e30, f32::MAX, 1e-30, 0.0] {
                solo.crowd.update(dt).unwrap();
                assert!(
                    solo.read().vertices().as_flattened().iter().all(|value| value.abs() < 2.0),
                    "{dt}"
                );
            }
            solo.control().stop();
            let settled = solo.run(1000).read().parameters().to_vec();
            assert_near(solo.run(7).read().parameters(), &settled, 1e-3);
        }
    }
}

#[test]
fn a_pause_can_hold_the_hair_and_resumes_with_no_jump() {
    for model in both_samples() {
        let [mut paused, mut steady] =
            [(); 2].map(|()| idling(&model, |timing| timing.show_paused_physics = true));
        let before = paused.run(100).read().parameters().to_vec();
        (0..10).for_each(|_| paused.crowd.update(0.0).unwrap());
        assert!(before[15].abs() > 0.01 && paused.read().parameters() == before);
        assert_eq!(paused.run(5).read().parameters(), steady.run(105).read().parameters());
    }
}

#[test]
fn with_a_fixed_step_all_frame_rates_agree_and_frames_between_steps_move() {
    for model in both_samples() {
        let run = |fixed_step, rate: u16| {
            let mut solo = idling(&model, |timing| timing.fixed_step = fixed_step);
            let frames = (0..rate / 2).map(|_| {
                solo.crowd.update(f32::from(rate).recip()).unwrap();
                solo.read().parameters().to_vec()
            });
            frames.collect::<Vec<_>>()
        };
        let [slow, fast] = [32, 256].map(|rate| run(Some(DT), rate));
        assert_eq!(slow.last(), fast.last());
        assert!(fast[20..].windows(2).all(|pair| pair[0] != pair[1]));
        assert_ne!(run(None, 32).last(), run(None, 256).last());
    }
}

#[test]
fn breath_keeps_its_precision_for_days() {
    const TEN_DAYS: f64 = 864_000.0;
    let mut solo = Solo::new(&sample());
    solo.control().set_stage_enabled(Stage::Breath, true);
    solo.crowd.update(TEN_DAYS as f32).unwrap();
    for frame in 1..20 {
        let phase = (TEN_DAYS + f64::from(frame) * f64::from(DT)) / 6.5345 * std::f64::consts::TAU;
        assert_near(&[solo.run(1).value("ParamAngleX")], &[7.5 * phase.sin() as f32], 1e-5);
    }
}

#[test]
fn the_host_can_give_physics_a_rate_that_its_file_lacks() {
    let swing = |files, physics_rate| {
        let mut options = LoadOptions::default();
        options.physics_rate = physics_rate;
        Solo::new(&load_with(files, &options).unwrap())
            .with("ParamAngleX", 20.0)
            .run(9)
            .value("ParamHairSide")
    };
    let mut unrated = avatar();
    edit_json(&mut unrated, "model.physics3.json", |json| json["Meta"]["Fps"] = ().into());
    assert_eq!(swing(unrated.clone(), Some(60.0)), swing(avatar(), None));
    assert_ne!(swing(unrated, None), swing(avatar(), None));
}

#[test]
fn unusable_times_are_refused() {
    let (mut solo, mut timing) = (Solo::new(&sample()), Timing::default());
    for time in [-1.0, f32::NAN, f32::INFINITY] {
        timing.fixed_step = Some(time);
        assert!(solo.crowd.update(time).is_err() && solo.crowd.set_timing(timing).is_err());
    }
}

#[test]
fn updates_of_no_length_do_not_start_a_pendulum() {
    let [_, model] = both_samples();
    let mut solo = Solo::new(&model);
    solo.crowd.update(0.0).unwrap();
    assert_eq!(solo.with("PARAM_ANGLE_X", 30.0).value("PARAM_HAIR_SIDE"), 0.0);
    assert_ne!(solo.run(1).value("PARAM_HAIR_SIDE"), 0.0);
}
