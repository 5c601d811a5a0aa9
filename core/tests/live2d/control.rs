//! Parameters, colours, blinking and speech under the host's hand.

use serde_json::json;
use throng_core::{
    Audio,
    live2d::{LoadOptions, Play, Stage, Tint},
};
use throng_fixtures::live2d::{Compositing, Design, Mesh, Part, avatar};

use crate::support::*;

#[test]
fn saved_writes_last_and_live_ones_show_for_a_frame() {
    let mut solo = Solo::new(&sample());
    solo.control().set_parameter("ParamAngleX", 10.0).unwrap();
    solo.control().blend_parameter("ParamAngleX", 99.0, 0.5).unwrap();
    solo.control().add_parameter("ParamAngleX", -5.0).unwrap();
    assert_eq!(solo.run(2).value("ParamAngleX"), 15.0);

    let before = solo.vertices("Mouth").to_vec();
    solo.control().add_live_parameter("ParamAngleX", 99.0).unwrap();
    solo.control().blend_live_parameter("ParamAngleX", 0.0, 0.25).unwrap();
    solo.crowd.deform();
    assert!(solo.value("ParamAngleX") == 22.5 && solo.vertices("Mouth")[0] > before[0]);
    solo.control().restore_parameters();
    assert_eq!(solo.value("ParamAngleX"), 15.0);

    solo.control().set_live_parameter("ParamAngleX", 15.5).unwrap();
    solo.control().add_live_parameter("ParamAngleX", 0.5).unwrap();
    solo.control().save_parameters();
    assert_eq!(solo.run(1).value("ParamAngleX"), 16.0);
    solo.control().reset_parameters();
    assert_eq!(solo.run(1).value("ParamAngleX"), 0.0);
}

#[test]
fn a_hold_wins_over_every_stage_and_physics_feels_it() {
    let model = sample();
    let mut solo = Solo::new(&model);
    solo.control()
        .play(&motion(&model, &[("Parameter", "ParamAngleX", json!([0, -7]))]), Play::looped())
        .unwrap();
    solo.control().set_mouth_level(1.0).unwrap();
    for (parameter, value) in
        [("ParamAngleX", 25.0), ("ParamMouthOpenY", 0.25), ("ParamHairFront", 0.5)]
    {
        solo.run(300).control().hold_parameter(parameter, value).unwrap();
        assert_eq!(solo.run(4).value(parameter), value);
        assert_eq!(solo.value("ParamHairSide").abs() > 0.1, parameter == "ParamAngleX");
    }
    solo.control().release_parameter("ParamAngleX").unwrap();
    assert_eq!(solo.run(1).value("ParamAngleX"), -7.0);
}

#[test]
fn a_part_colour_reaches_its_descendants_and_stops_at_a_layer() {
    const RED: [f32; 3] = [1.0, 0.0, 0.0];
    const WHITE: [f32; 3] = [1.0; 3];
    let mut design = Design::default();
    for (index, parent) in [None, Some(0), Some(1), None].into_iter().enumerate() {
        design.parts.push(Part::new(&format!("Part{index}")));
        design.meshes.push(Mesh::rectangle(&format!("Mesh{index}"), [0.0; 2], [1.0; 2]));
        (design.parts[index].object.part, design.meshes[index].object.part) = (parent, Some(index));
    }
    design.parts[2].offscreen = Some(Compositing::default());
    let mut solo = Solo::new(&model_of(&design));
    let colors = |solo: &mut Solo| {
        let avatar = solo.run(1).read();
        avatar
            .drawables()
            .iter()
            .chain(avatar.offscreens())
            .map(|row| row.multiply)
            .collect::<Vec<_>>()
    };
    solo.control().set_part_color("Part0", Tint::Multiply, Some(RED)).unwrap();
    solo.control().set_drawable_color("Mesh3", Tint::Screen, Some(RED)).unwrap();
    assert_eq!(colors(&mut solo), [RED, RED, WHITE, WHITE, RED]);
    assert_eq!(
        (solo.read().drawables()[3].screen, solo.read().part_color("Part1", Tint::Multiply)),
        (RED, Ok(Some(RED)))
    );
    solo.control().set_part_color("Part1", Tint::Multiply, None).unwrap();
    assert_eq!(colors(&mut solo), [RED, WHITE, WHITE, WHITE, WHITE]);
}

#[test]
fn eyes_blink_by_the_seed_and_only_while_no_motion_plays() {
    for model in both_samples() {
        let shut_frames = |seed, moving: bool| {
            let mut solo = Solo::new(&model);
            solo.control().set_stage_enabled(Stage::Blink, true);
            solo.control().set_seed(seed);
            if moving {
                solo.control().play(model.motion("Wave", 0).unwrap(), Play::looped()).unwrap();
            }
            (0..64 * 17)
                .filter(|_| solo.run(1).read().parameters()[5..7] == [0.0; 2])
                .collect::<Vec<_>>()
        };
        let frames = shut_frames(1, false);
        assert!((10..100).contains(&frames.len()), "{frames:?}");
        assert!(
            frames == shut_frames(1, false)
                && frames != shut_frames(2, false)
                && shut_frames(1, true).is_empty()
        );
    }
}

#[test]
fn a_recording_moves_the_mouth_until_it_ends() {
    let samples = [[0.5; 8], [-0.125; 8]].concat();
    let audio = Audio::from_samples(&samples, 1, 512).unwrap();
    let mut options = LoadOptions::default();
    options.mouth_parameters = Some(vec!["ParamCheek".into()]);
    let [cubism3, cubism2] = both_samples();
    let renamed = load_with(avatar(), &options).unwrap();
    for (model, mouth) in
        [(cubism3, "ParamMouthOpenY"), (cubism2, "PARAM_MOUTH_OPEN_Y"), (renamed, "ParamCheek")]
    {
        let mut solo = Solo::new(&model);
        solo.control().speak(&audio, 2.0).unwrap();
        let frames = [(); 3].map(|()| (solo.run(1).value(mouth), solo.read().is_speaking()));
        assert_eq!(frames, [(1.0, true), (0.5, true), (0.0, false)]);
    }
}

#[test]
fn wind_bends_the_hair_and_a_reset_lets_it_hang() {
    let mut solo = Solo::new(&sample());
    solo.control().set_wind([0.3, 0.0]).unwrap();
    // The chain settles where gravity of 1.5 and the wind balance, and the output's scale is 2.5.
    assert_near(&[solo.run(600).value("ParamHairSide")], &[-2.5 * 0.3_f32.atan2(1.5)], 1e-3);
    solo.control().set_wind([0.0; 2]).unwrap();
    solo.control().reset_physics();
    assert_eq!(solo.run(3).value("ParamHairSide"), 0.0);
}

#[test]
fn with_motions_switched_off_breath_does_not_pile_up() {
    let [with, without] = [true, false].map(|enabled| {
        let mut solo = Solo::new(&sample());
        solo.control().set_stage_enabled(Stage::Breath, true);
        solo.control().set_stage_enabled(Stage::Motion, enabled);
        solo.run(40).value("ParamAngleX")
    });
    assert!(with == without && with > 1.0);
}
