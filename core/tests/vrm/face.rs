//! Raw morphs, colours per avatar, the gaze, blinking and speech.

use glam::{Quat, Vec3};
use serde_json::json;
use throng_core::{
    Audio,
    vrm::{Bone, Gaze, MaterialColor, Model, Placement},
};
use throng_fixtures::vrm::humanoid;

use crate::support::{DT, Solo, assert_near, assert_turn, load, sample, strict};

#[test]
fn a_trackers_weight_reaches_every_mesh_and_expressions_add_to_it() {
    let mut glb = humanoid();
    let points = glb.accessor(&[[0.0_f32, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]);
    let primitive = json!({"attributes": {"POSITION": points}, "targets": [{"POSITION": points}, {"POSITION": points}]});
    let nodes = [["jawOpen", "other"], ["other", "JawOpen"]].map(|names| {
        let mesh = glb
            .push("meshes", json!({"primitives": [primitive], "extras": {"targetNames": names}}));
        glb.node(None, json!({"mesh": mesh}))
    });
    glb.json["extensions"]["VRMC_vrm"]["expressions"]["preset"]["aa"] =
        json!({"morphTargetBinds": [{"node": nodes[0], "index": 0, "weight": 0.5}]});
    let model = load(&glb);
    let mut solo = Solo::new(&model);
    assert!(!solo.get().instance().has_morphs());
    model.morphs_named("jawOpen").for_each(|morph| solo.set().set_morph(morph, 0.25).unwrap());
    solo.set().set_expression(model.expression("aa").unwrap(), 7.0).unwrap();
    solo.run(1, DT);
    assert_eq!(solo.get().morph_weights(), [0.75, 0.0, 0.0, 0.25]);
    assert!(solo.get().instance().has_morphs());
}

#[test]
fn the_default_material_can_be_edited() {
    let mut glb = humanoid();
    let points = glb.accessor(&[[0.0_f32, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]);
    let mesh = glb.push("meshes", json!({"primitives": [{"attributes": {"POSITION": points}}]}));
    glb.node(None, json!({"mesh": mesh}));
    let mut document = load(&glb).document().clone();
    document.materials[0].per_avatar = true;
    let model = Model::from_document(document, &strict()).unwrap();
    assert_eq!((model.materials().len(), model.geometry().parts()[0].material), (1, 0));
    assert_eq!(model.per_avatar_materials(), [0]);
}

#[test]
fn an_edited_material_must_stay_finite() {
    let mut document = sample().document().clone();
    document.materials[0].base_color[1] = f32::NAN;
    assert!(Model::from_document(document.clone(), &strict()).is_err());
    let model = Model::from_document(document, &Default::default()).unwrap();
    assert_eq!((model.materials()[0].base_color, model.warnings().len()), ([1.0; 4], 1));
}

#[test]
fn a_recording_is_spoken_until_it_is_used_up() {
    let mut solo = Solo::new(&sample());
    solo.set().speak(&Audio::from_samples(&[1.0; 8], 1, 8).unwrap(), 1.0).unwrap();
    solo.run(1, 0.5);
    assert!(solo.get().is_speaking());
    solo.run(1, 0.5);
    assert!(!solo.get().is_speaking());
}

#[test]
fn an_edited_document_gives_each_avatar_its_own_colour() {
    let mut document = sample().document().clone();
    document.materials[0].per_avatar = true;
    let model = Model::from_document(document, &strict()).unwrap();
    let mut solo = Solo::new(&model);
    let other = solo.crowd.spawn(&model, Placement::IDENTITY).unwrap();
    solo.set().set_material_color(0, MaterialColor::Base, [1.0, 0.0, 0.0, 1.0]).unwrap();
    solo.run(1, DT);
    assert_eq!(solo.get().material_values()[0].base, [1.0, 0.0, 0.0, 1.0]);
    assert_eq!(
        solo.crowd.avatar(other).unwrap().material_values()[0].base,
        model.materials()[0].base_color
    );
}

#[test]
fn the_sight_points_at_the_target_and_off_leaves_the_eyes_to_the_host() {
    let mut solo = Solo::at(
        &sample(),
        Placement { rotation: Quat::from_rotation_y(0.5).into(), ..Placement::IDENTITY },
    );
    let target = Vec3::new(2.0, 0.3, 1.0);
    solo.set().set_bone(Bone::Head, Quat::from_rotation_z(0.3).into()).unwrap();
    solo.set().set_bone(Bone::LeftEye, Quat::from_rotation_z(1.0).into()).unwrap();
    solo.set().set_gaze(Gaze::Target(target.into())).unwrap();
    solo.run(1, DT);
    let sight = solo.get().sight().unwrap();
    assert_near(sight.direction.into(), (target - Vec3::from(sight.origin)).normalize());
    assert!((solo.rotation(Bone::LeftEye) * Vec3::Z).x > 0.01);

    solo.set().set_gaze(Gaze::Off).unwrap();
    solo.run(1, DT);
    assert_turn(solo.rotation(Bone::LeftEye), Quat::from_rotation_z(1.0));
}

/// The times at which the eyes are first seen shut.
fn blinks(seed: u64, rate: usize) -> Vec<f32> {
    let mut solo = Solo::new(&sample());
    solo.set().set_seed(seed);
    solo.set().set_auto_blink(true);
    let weights: Vec<f32> = (0..60 * rate)
        .map(|_| {
            solo.run(1, 1.0 / rate as f32);
            solo.weight("blink")
        })
        .collect();
    assert!(weights.iter().filter(|&&weight| weight > 0.0).count() < weights.len() / 10);
    (1..weights.len())
        .filter(|&frame| weights[frame] == 1.0 && weights[frame - 1] < 1.0)
        .map(|frame| frame as f32 / rate as f32)
        .collect()
}

#[test]
fn blinks_follow_the_seed_and_not_the_frame_rate() {
    let first = blinks(1, 60);
    assert!(
        first.len() >= 14 && first.windows(2).all(|pair| (1.9..6.1).contains(&(pair[1] - pair[0]))),
        "{first:?}"
    );
    assert!(first.iter().zip(blinks(1, 144)).all(|(a, b)| (a - b).abs() < 0.03));
    assert!(first.iter().zip(blinks(2, 60)).any(|(a, b)| (a - b).abs() > 0.5));
}

#[test]
fn the_mouth_follows_the_loudness_and_closes_after_it() {
    let samples = [[0.8, -0.8], [0.2, -0.2], [0.0, 0.0], [0.1, -0.1]].concat();
    let mut solo = Solo::new(&sample());
    solo.set().speak(&Audio::from_samples(&samples, 1, 8).unwrap(), 2.0).unwrap();
    for (dt, expected) in
        [(0.25, 1.0), (0.25, 0.5), (0.0, 0.5), (0.25, 0.0), (0.25, 0.25), (0.25, 0.0)]
    {
        solo.run(1, dt);
        assert!(
            (solo.weight("aa") - expected).abs() < 1e-6,
            "{} is not {expected}",
            solo.weight("aa")
        );
    }
}

#[test]
fn an_uneven_scale_does_not_skew_the_gaze() {
    let mut solo = Solo::at(&sample(), Placement { scale: [1.0, 1.3, 0.7], ..Placement::IDENTITY });
    let eyes = Vec3::from(solo.get().sight().unwrap().origin);
    solo.set().set_gaze(Gaze::Target((eyes + Vec3::new(0.0, 1.0, 1.0)).into())).unwrap();
    solo.run(1, DT);
    assert!((solo.get().sight().unwrap().pitch + 45.0).abs() < 1e-3);
}
