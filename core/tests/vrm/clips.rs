//! Playing clips: interpolation, clocks, events, fades, layers and root motion.

use glam::{Quat, Vec3};
use serde_json::json;
use throng_core::{
    Error,
    vrm::{Bone, BoneMask, Clip, Event, EventKind, Model, Placement, Play},
};
use throng_fixtures::vrm::humanoid;

use crate::support::{Solo, assert_near, assert_turn, load, load_clip, track, vrma, walk};

fn plain() -> Model {
    load(&humanoid())
}

/// Turns each bone about x, from `from` to `to` radians in a second.
fn turning(bones: &[Bone], from: f32, to: f32) -> Clip {
    let mut glb = vrma();
    for bone in bones {
        let node = glb.bone(bone.name());
        track(
            &mut glb,
            node,
            "rotation",
            "LINEAR",
            &[0.0, 1.0],
            &[from, to].map(|angle| Quat::from_rotation_x(angle).to_array()),
        );
    }
    load_clip(&glb)
}

#[track_caller]
fn assert_angle(solo: &Solo, bone: Bone, angle: f32) {
    assert_turn(solo.rotation(bone), Quat::from_rotation_x(angle));
}

fn playing(clip: &Clip, play: Play) -> Solo {
    let mut solo = Solo::new(&plain());
    solo.set().play(clip, play).unwrap();
    solo
}

#[test]
fn steps_and_cubics_follow_gltf() {
    let mut glb = vrma();
    let (head, neck, hips) = (glb.bone("head"), glb.bone("neck"), glb.bone("hips"));
    let [a, b] = [0.2, 1.2].map(|angle| Quat::from_rotation_x(angle).to_array());
    let (leaving, arriving) = ([0.0, 1.0, 0.0, 0.0], [0.0, 0.0, -2.0, 0.0]);
    track(&mut glb, head, "rotation", "STEP", &[0.0, 0.5], &[a, b]);
    track(
        &mut glb,
        neck,
        "rotation",
        "CUBICSPLINE",
        &[0.0, 2.0],
        &[[0.0; 4], a, leaving, arriving, b, [0.0; 4]],
    );
    track(
        &mut glb,
        hips,
        "translation",
        "CUBICSPLINE",
        &[0.0, 2.0],
        &[[0.0_f32; 3], [0.0; 3], [1.0, 0.0, 0.0], [0.0; 3], [0.0, 1.0, 0.0], [0.0; 3]],
    );

    let mut solo = playing(&load_clip(&glb), Play::once());
    for frame in 1..=32 {
        solo.run(1, 1.0 / 16.0);
        let t = frame as f32 / 32.0;
        let hermite = [
            2.0 * t.powi(3) - 3.0 * t * t + 1.0,
            2.0 * (t.powi(3) - 2.0 * t * t + t),
            3.0 * t * t - 2.0 * t.powi(3),
            2.0 * (t.powi(3) - t * t),
        ];
        let cubic: glam::Vec4 = [a, leaving, b, arriving]
            .iter()
            .zip(hermite)
            .map(|(&value, factor)| glam::Vec4::from(value) * factor)
            .sum();
        assert_angle(&solo, Bone::Head, if frame < 8 { 0.2 } else { 1.2 });
        assert_turn(solo.rotation(Bone::Neck), Quat::from_vec4(cubic.normalize()));
        assert_near(solo.bone_position(Bone::Hips), Vec3::new(hermite[1], hermite[2], 0.0));
    }
}

#[test]
fn speed_and_seek_move_the_clock_and_the_end_is_reported_once() {
    let mut play = Play::once();
    play.speed = 2.0;
    let mut solo = playing(&turning(&[Bone::Head], 0.0, 1.0), play);
    solo.run(1, 0.2);
    assert_angle(&solo, Bone::Head, 0.4);
    solo.set().seek(0, 0.9).unwrap();
    solo.set().set_speed(0, -1.0).unwrap();
    solo.run(1, 0.2);
    assert_angle(&solo, Bone::Head, 0.7);
    assert_eq!(solo.crowd.drain_events().count(), 0);

    solo.set().set_speed(0, 1.0).unwrap();
    solo.run(1, 0.5);
    let events: Vec<_> = solo.crowd.drain_events().collect();
    assert!(
        matches!(events[..], [Event { avatar, layer: 0, kind: EventKind::Finished, .. }] if avatar == solo.id)
    );
    solo.run(1, 0.5);
    assert_angle(&solo, Bone::Head, 1.0);
    assert!(solo.get().playback(0).unwrap().is_finished());
    assert_eq!(solo.crowd.drain_events().count(), 0);
    assert_eq!(solo.set().seek(1, 0.0), Err(Error::IdleLayer(1)));
}

#[test]
fn a_loop_keeps_its_phase_through_days_and_reports_laps() {
    let mut solo =
        playing(&turning(&[Bone::Head], 0.0, 1.0), Play::looped().on_layer(3, BoneMask::ALL));
    solo.run(1, 3.0 * 86_400.0);
    solo.run(300, 1.0 / 1024.0);
    assert_angle(&solo, Bone::Head, 300.0 / 1024.0);
    assert_eq!(solo.get().instance().time, 3.0 * 86_400.0 + 300.0 / 1024.0);
    assert!(matches!(
        solo.crowd.drain_events().collect::<Vec<_>>()[..],
        [Event { layer: 3, kind: EventKind::Looped, .. }]
    ));
}

#[test]
fn a_cross_fade_mixes_what_both_move_and_fades_the_rest() {
    let mut solo = playing(&turning(&[Bone::Head, Bone::Neck], 1.0, 1.0), Play::looped());
    solo.run(1, 0.1);
    solo.set()
        .play(&turning(&[Bone::Head, Bone::Spine], -0.5, -0.5), Play::looped().fading(1.0))
        .unwrap();
    solo.run(2, 0.25);
    for (bone, angle) in [(Bone::Head, 0.25), (Bone::Neck, 0.5), (Bone::Spine, -0.25)] {
        assert_angle(&solo, bone, angle);
    }
    solo.run(2, 0.25);
    for (bone, angle) in [(Bone::Head, -0.5), (Bone::Neck, 0.0), (Bone::Spine, -0.5)] {
        assert_angle(&solo, bone, angle);
    }
    solo.set().stop_layer(0, 1.0).unwrap();
    solo.run(1, 0.5);
    assert_angle(&solo, Bone::Head, -0.25);
    assert!(solo.get().playback(0).is_none());
}

#[test]
fn a_masked_layer_replaces_its_bones_and_an_additive_one_adds_to_them() {
    let bones = [Bone::Spine, Bone::RightLowerArm];
    let mut solo = playing(&turning(&bones, 0.3, 0.3), Play::looped());
    let wave = turning(&bones, 0.5, 1.5);
    solo.set()
        .play(&wave, Play::once().on_layer(1, BoneMask::subtree(Bone::RightUpperArm)))
        .unwrap();
    solo.run(1, 0.5);
    assert_angle(&solo, Bone::Spine, 0.3);
    assert_angle(&solo, Bone::RightLowerArm, 1.0);

    let mut additive = Play::once().on_layer(1, BoneMask::ALL);
    (additive.additive, additive.weight) = (true, 0.5);
    solo.set().play(&wave, additive).unwrap();
    solo.run(1, 0.8);
    bones.into_iter().for_each(|bone| assert_angle(&solo, bone, 0.3 + 0.5 * 0.8));
}

/// Two metres a second along z, the way to play that, and the height of the hips.
fn stride() -> (Clip, Play, f32) {
    let mut glb = vrma();
    let height = Solo::new(&plain()).bone_position(Bone::Hips).y;
    track(
        &mut glb,
        0,
        "translation",
        "LINEAR",
        &[0.0, 1.0],
        &[[0.0, height, 0.0], [0.0, height + 0.2, 2.0]],
    );
    let mut play = Play::looped();
    play.root_motion = true;
    (load_clip(&glb), play, height)
}

#[test]
fn root_motion_carries_the_placement_lap_after_lap() {
    let (stride, play, height) = stride();
    let facing_x = Placement {
        rotation: Quat::from_rotation_y(90_f32.to_radians()).into(),
        ..Placement::IDENTITY
    };
    let mut solo = Solo::at(&plain(), facing_x);
    solo.set().play(&stride, play).unwrap();
    solo.run(10, 0.25);
    assert_near(solo.get().placement().translation.into(), Vec3::new(5.0, 0.0, 0.0));
    assert_near(solo.bone_position(Bone::Hips), Vec3::new(5.0, height + 0.1, 0.0));
}

#[test]
fn root_motion_gives_way_to_what_replaces_the_hips() {
    let (stride, play, _) = stride();
    let travel = |set: &dyn Fn(&mut Solo)| {
        let mut solo = playing(&stride, play);
        set(&mut solo);
        solo.run(4, 0.25);
        solo.get().placement().translation[2]
    };
    let above = |root_motion, weight, mask| {
        let mut upper = play.on_layer(1, mask);
        (upper.root_motion, upper.weight) = (root_motion, weight);
        travel(&|solo| solo.set().play(&stride, upper).unwrap())
    };
    let all = BoneMask::ALL;
    let found = Vec3::new(above(true, 1.0, all), above(false, 1.0, all), above(false, 0.25, all));
    assert_near(found, Vec3::new(2.0, 0.0, 1.5));
    assert_eq!(above(false, 1.0, BoneMask::subtree(Bone::Spine)), travel(&|_| ()));
    assert_eq!(travel(&|solo| solo.set().set_follows_humanoid(false)), 0.0);
}

#[test]
fn events_that_a_host_does_not_take_stay() {
    let clip = turning(&[Bone::Head], 0.0, 1.0);
    let mut solo = playing(&clip, Play::looped());
    solo.set().play(&clip, Play::once().on_layer(2, BoneMask::ALL)).unwrap();
    solo.run(1, 1.5);
    let mut next = || solo.crowd.drain_events().next().map(|event| (event.layer, event.kind));
    assert_eq!(
        [next(), next(), next()],
        [Some((0, EventKind::Looped)), Some((2, EventKind::Finished)), None]
    );
}

#[test]
fn a_bone_that_the_model_lacks_passes_its_rotation_on() {
    let mut glb = humanoid();
    glb.json["extensions"]["VRMC_vrm"]["humanoid"]["humanBones"]
        .as_object_mut()
        .unwrap()
        .retain(|name, _| !["upperChest", "neck"].contains(&name.as_str()));
    let mut solo = Solo::new(&load(&glb));
    solo.set()
        .play(&turning(&[Bone::UpperChest, Bone::Neck, Bone::Head], 0.2, 0.2), Play::once())
        .unwrap();
    solo.run(1, 0.1);
    assert_angle(&solo, Bone::Head, 0.6);
    assert_angle(&solo, Bone::LeftShoulder, 0.2);
}

#[test]
fn a_models_own_clip_moves_any_node_and_morph_and_fits_no_other_model() {
    let mut glb = humanoid();
    let points = glb.accessor(&[[0.0_f32, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]);
    let mesh = glb.push("meshes", json!({"primitives": [{"attributes": {"POSITION": points}, "targets": [{"POSITION": points}, {"POSITION": points}]}]}));
    let prop = glb.node(None, json!({"mesh": mesh, "scale": [0, 0, 0], "rotation": Quat::from_rotation_y(1.0).to_array()}));
    track(&mut glb, prop, "translation", "LINEAR", &[0.0, 1.0], &[[0.0_f32; 3], [2.0, 0.0, 0.0]]);
    track(&mut glb, prop, "scale", "LINEAR", &[0.0, 1.0], &[[0.0_f32; 3], [2.0, 4.0, 6.0]]);
    track(
        &mut glb,
        prop,
        "rotation",
        "LINEAR",
        &[0.0, 1.0],
        &[0.0, 1.0].map(|angle| Quat::from_rotation_x(angle).to_array()),
    );
    track(&mut glb, prop, "weights", "LINEAR", &[0.0, 1.0], &[0.0_f32, 1.0, 0.5, 0.0]);
    let model = load(&glb);
    let mut solo = Solo::new(&model);
    solo.set().play(&model.clips()[0], Play::once()).unwrap();
    solo.run(1, 0.5);

    let local = solo.get().local_transform(prop).unwrap();
    assert_near(local.translation.into(), Vec3::X);
    assert_near(local.scale.into(), Vec3::new(1.0, 2.0, 3.0));
    assert_turn(Quat::from_array(local.rotation), Quat::from_rotation_x(0.5));
    assert_near(
        Vec3::from_slice(&[solo.get().morph_weights(), &[0.0]].concat()),
        Vec3::new(0.25, 0.5, 0.0),
    );
    assert_eq!(
        Solo::new(&plain()).set().play(&model.clips()[0], Play::once()),
        Err(Error::ForeignId("clip"))
    );
}

#[test]
fn interrupted_cross_fades_never_let_the_rest_pose_through() {
    let clip = turning(&[Bone::Head], 1.0, 1.0);
    let mut solo = playing(&clip, Play::looped());
    for frame in 0..100 {
        if frame < 40 {
            solo.set().play(&clip, Play::looped().fading([0.2, 1.0, 5.0][frame % 3])).unwrap();
        }
        solo.run(1, 0.02);
        assert_angle(&solo, Bone::Head, 1.0);
    }
}

#[test]
fn tracks_that_only_repeat_the_rest_pose_cost_no_matrix() {
    let mut glb = humanoid();
    let prop = glb.node(None, json!({"translation": [1, 2, 3]}));
    track(&mut glb, prop, "translation", "LINEAR", &[0.0, 1.0], &[[1.0_f32, 2.0, 3.000_001]; 2]);
    track(&mut glb, prop, "rotation", "STEP", &[0.0], &[[0.0_f32, 0.0, 0.0, -1.0]]);
    track(&mut glb, prop, "scale", "CUBICSPLINE", &[0.0], &[[0.0_f32; 3], [1.0; 3], [0.0; 3]]);
    assert_eq!(load(&glb).palette_len(), plain().palette_len());
}

#[test]
fn a_raw_pose_carries_over_to_an_avatar_that_does_not_follow_the_humanoid() {
    let model = crate::support::sample();
    let (mut walker, mut copy) = (Solo::new(&model), Solo::new(&model));
    walker.set().play(&crate::support::walk(), Play::looped()).unwrap();
    walker.run(1, 0.3);
    copy.set().set_follows_humanoid(false);
    for (pose, like) in [
        (walker.get().raw_pose().collect::<Vec<_>>(), &walker),
        (model.rest_pose().collect(), &Solo::new(&model)),
    ] {
        copy.set().set_raw_pose(&pose).unwrap();
        copy.run(1, 0.0);
        Bone::ALL
            .iter()
            .for_each(|&bone| assert_near(copy.bone_position(bone), like.bone_position(bone)));
    }
}

#[test]
fn a_clip_equals_its_clones_and_no_other() {
    let clip = walk();
    assert_eq!(clip.clone(), clip);
    assert_ne!(walk(), clip);
}
