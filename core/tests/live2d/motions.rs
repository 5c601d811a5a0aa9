//! The queue of motions and its events.

use serde_json::json;
use throng_core::{
    Error,
    live2d::{EventKind::*, Play, Priority},
};

use crate::support::*;

#[test]
fn a_motion_starts_passes_its_events_and_finishes_once() {
    let model = sample();
    let (mut solo, wave) = (Solo::new(&model), model.motion("Wave", 0).unwrap());
    solo.control().play(wave, Play::once()).unwrap();
    let log =
        (0..200).flat_map(|frame| solo.run(1).events().into_iter().map(move |kind| (frame, kind)));
    assert_eq!(
        log.collect::<Vec<_>>(),
        [(0, Started), (64, User("middle".into())), (128, Finished)]
    );
    assert_eq!(solo.read().motion(), None);
}

#[test]
fn only_a_higher_priority_replaces_a_motion_until_the_queue_empties() {
    for model in both_samples() {
        let (mut solo, wave) = (Solo::new(&model), model.motion("Wave", 0).unwrap());
        let play = |solo: &mut Solo, priority| {
            solo.control().play(wave, Play::once().with_priority(priority)).unwrap()
        };
        let priorities = [
            Priority::Idle,
            Priority::Idle,
            Priority::Normal,
            Priority::Normal,
            Priority::Force,
            Priority::Force,
        ];
        assert_eq!(
            priorities.map(|priority| play(&mut solo, priority)),
            [true, false, true, false, true, true]
        );
        assert!(play(solo.run(200), Priority::Idle));
    }
}

#[test]
fn a_seamless_loop_has_no_dip() {
    let model = sample();
    let held = motion(&model, &[("Parameter", "ParamAngleX", json!([0, 20]))]);
    // The host pulls the parameter to 0 each frame, so only a motion at full weight reaches 20.
    let lowest = |mut play: Play| {
        let mut solo = Solo::new(&model);
        play.fade_in = Some(0.25);
        solo.control().play(&held, play).unwrap();
        solo.run(32);
        let lowest = (0..200)
            .map(|_| solo.with("ParamAngleX", 0.0).value("ParamAngleX"))
            .fold(f32::MAX, f32::min);
        assert_eq!(solo.events(), [Started, Looped, Looped, Looped]);
        lowest
    };
    assert!(lowest(Play::looped()) < 1.0);
    assert_eq!(lowest(Play::seamless_loop()), 20.0);
}

#[test]
fn opacity_curves_drive_parts_with_no_pose_on_request() {
    let model = sample();
    let fade = motion(&model, &[("PartOpacity", "PartBody", json!([0, 1, 0, 1, 0]))]);
    for (drive_opacity, expected) in [(false, 1.0), (true, 0.75)] {
        let (mut solo, mut play) = (Solo::new(&model), Play::once());
        play.drive_opacity = drive_opacity;
        solo.control().play(&fade, play).unwrap();
        assert_eq!(solo.run(17).read().part_opacity("PartBody"), Ok(expected));
    }
}

#[test]
fn a_motion_switches_the_pose_and_a_reset_switches_it_back() {
    for model in both_samples() {
        let mut solo = Solo::new(&model);
        let ornaments = |solo: &Solo| {
            ["PartBow", "PartFlower"].map(|part| solo.read().part_opacity(part).unwrap())
        };
        assert_eq!(ornaments(&solo), [1.0, 0.0]);
        solo.control().play(model.motion("Wave", 0).unwrap(), Play::once()).unwrap();
        assert_eq!(ornaments(solo.run(200)), [0.0, 1.0]);
        solo.control().reset_pose();
        assert_eq!(ornaments(solo.run(1)), [1.0, 0.0]);
    }
}

#[test]
fn random_choices_follow_the_seed() {
    let model = sample();
    let choices = |seed| {
        let mut solo = Solo::new(&model);
        solo.control().set_seed(seed);
        [(); 24].map(|()| {
            solo.control().play_random(None, Play::once()).unwrap().unwrap().listing().unwrap().0
                == "Idle"
        })
    };
    assert!(choices(1) == choices(1) && choices(1) != choices(2));
    let mut solo = Solo::new(&model);
    assert_eq!(solo.control().play_random(Some("Wave"), Play::once()), Ok(model.motion("Wave", 0)));
    assert_eq!(
        solo.control().play_random(Some("Dance"), Play::once()),
        Err(Error::Missing("motion"))
    );
}

#[test]
fn fading_out_ends_a_loop_and_stopping_ends_it_at_once() {
    for model in both_samples() {
        let (mut solo, idle) = (Solo::new(&model), model.motion("Idle", 0).unwrap());
        solo.control().play(idle, Play::looped()).unwrap();
        solo.run(10).control().fade_out_motions();
        assert!(solo.run(10).read().motion().is_some() && solo.run(60).read().motion().is_none());
        solo.control().play(idle, Play::looped()).unwrap();
        solo.run(1).control().stop();
        assert!(solo.read().motion().is_none() && !solo.run(300).events().contains(&Finished));
    }
}

#[test]
fn undrained_events_are_bounded_and_the_newest_stay() {
    let model = sample();
    let mut solo = Solo::new(&model);
    solo.control().play(model.motion("Wave", 0).unwrap(), Play::looped()).unwrap();
    (0..1000).for_each(|_| solo.crowd.update(1.0).unwrap());
    let events = solo.events();
    assert!((32..100).contains(&events.len()) && !events.contains(&Started));
}

#[test]
fn a_mtn_is_read_however_it_was_saved() {
    let [_, model] = both_samples();
    let text = "# made by hand\r\n$fps=8\r\n$fadein=1000\r\nLAYOUT:X=0,0,0,0,0,0,0,0\r\n\r\n\
                PARAM_ANGLE_X = 0, 8,\t30 ,-30,\r\n";
    let utf16: Vec<u8> =
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts =
        [text.into(), format!("\u{feff}{text}"), text.replace('\n', ""), text.replace('\r', "")];
    for bytes in texts.iter().map(String::as_bytes).chain([&utf16[..]]) {
        let motion = model.motion_from_bytes("test", bytes).unwrap();
        assert_eq!((motion.duration(), motion.warnings()), (1.0, &[][..]));
        let mut solo = Solo::new(&model);
        solo.control().play(&motion, Play::once().fading(0.0)).unwrap();
        // The step from 30 to -30 is so large that it is a cut.
        assert_eq!(
            [5, 8, 8, 8].map(|frames| solo.run(frames).value("PARAM_ANGLE_X")),
            [4.0, 19.0, 30.0, -30.0]
        );
    }
}
