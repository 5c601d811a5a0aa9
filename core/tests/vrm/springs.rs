//! Hair that cannot break.

use glam::{Quat, Vec3};
use serde_json::json;
use throng_core::vrm::{Bone, Clip, Collider, Model, Placement, Play, SpringOptions, Stage};
use throng_fixtures::vrm::{Glb, humanoid};

use crate::support::{
    DT, Solo, angle, assert_near, bits, furthest, hang_chain, load, sample, shared, walk,
};

fn walking(
    model: &Model,
    clip: &Clip,
    placement: Placement,
    change: impl FnOnce(&mut SpringOptions),
) -> Solo {
    let (mut solo, mut options) = (Solo::at(model, placement), SpringOptions::default());
    change(&mut options);
    solo.set().set_spring_options(options).unwrap();
    solo.set().play(clip, Play::looped()).unwrap();
    solo
}

fn mid_swing() -> Solo {
    let mut solo = walking(&sample(), &walk(), Placement::IDENTITY, |_| ());
    solo.run(25, DT);
    solo
}

/// The sample, and the real model if it is there.
fn walkers() -> Vec<(Model, Clip)> {
    let real = shared("models/vrm").map(|folder| {
        (
            Model::open(folder.join("vroid-1.vrm")).unwrap(),
            Clip::open(folder.join("walk.vrma")).unwrap(),
        )
    });
    [(sample(), walk())].into_iter().chain(real).collect()
}

/// One chain on a plain glTF node, with no humanoid.
fn pendulum() -> (Model, Vec<usize>) {
    let mut glb = Glb::new();
    let chain = hang_chain(&mut glb, None, 3, json!({}));
    (load(&glb), chain)
}

#[test]
fn with_a_fixed_step_all_frame_rates_agree_within_five_millimetres() {
    for (model, clip) in walkers() {
        let tails = |rate: usize, fixed_step| {
            let mut solo = walking(&model, &clip, Placement::IDENTITY, |options| {
                options.fixed_step = fixed_step
            });
            for frame in 1..=2 * rate {
                solo.set()
                    .set_placement(Placement::at([0.0, 0.0, frame as f32 / rate as f32]))
                    .unwrap();
                solo.run(1, 1.0 / rate as f32);
            }
            solo.tails()
        };
        for rate in [30, 144] {
            let (fixed, free) = (
                furthest(&tails(rate, Some(DT)), &tails(60, Some(DT))),
                furthest(&tails(rate, None), &tails(60, None)),
            );
            println!("{model:?} at {rate} Hz: {fixed} m apart with a fixed step, {free} m without");
            assert!(fixed < 0.005 && free > 0.005);
        }
    }
}

#[test]
fn between_fixed_steps_hair_moves_in_every_frame() {
    let (model, chain) = pendulum();
    let mut solo =
        walking(&model, &walk(), Placement::IDENTITY, |options| options.fixed_step = Some(DT));
    solo.crowd.set_wind([2.0, 0.0, 0.0]).unwrap();
    solo.run(6, DT / 4.0);
    let mut last = solo.position(chain[1]).x;
    for _ in 0..8 {
        solo.run(1, DT / 4.0);
        let step = solo.position(chain[1]).x - last;
        assert!(step > 5e-4 && step < 0.012, "{step}");
        last += step;
    }
}

#[test]
fn following_the_scale_gives_the_same_rotations_at_any_size() {
    for (model, clip) in walkers() {
        let rotations = |scale: f32, follows| {
            let mut solo = walking(
                &model,
                &clip,
                Placement { scale: [scale; 3], ..Placement::IDENTITY },
                |options| options.follow_scale = follows,
            );
            solo.run(120, DT);
            let joints = model.spring_joints().iter();
            joints
                .map(|joint| {
                    Quat::from_array(solo.get().local_transform(joint.node).unwrap().rotation)
                })
                .collect::<Vec<_>>()
        };
        for scale in [0.1, 10.0] {
            let worst = |follows| {
                rotations(scale, follows)
                    .into_iter()
                    .zip(rotations(1.0, follows))
                    .map(|(a, b)| angle(a, b))
                    .fold(0.0, f32::max)
            };
            println!(
                "{model:?} at scale {scale}: {} rad apart when following it, {} when not",
                worst(true),
                worst(false)
            );
            assert!(worst(true) < 0.01 && worst(false) > 0.01);
        }
    }
}

#[test]
fn a_teleport_carries_the_swing_along() {
    let mut glb = humanoid();
    let head = glb.bone("head");
    hang_chain(&mut glb, head, 3, json!({}));
    hang_chain(&mut glb, head, 3, json!({"center": 0}));
    let (turn, shift) = (Quat::from_rotation_y(2.0), Vec3::new(20.0, 1.0, -7.0));
    for fixed_step in [None, Some(0.01)] {
        let [mut stays, mut jumps] = [(); 2].map(|()| {
            walking(&load(&glb), &walk(), Placement::IDENTITY, |options| {
                options.fixed_step = fixed_step
            })
        });
        stays.run(25, DT);
        jumps.run(20, DT);
        jumps
            .set()
            .teleport(Placement { rotation: turn.into(), ..Placement::at(shift.into()) })
            .unwrap();
        jumps.run(5, DT);
        let moved: Vec<_> = stays.tails().into_iter().map(|tail| turn * tail + shift).collect();
        assert!(furthest(&moved, &jumps.tails()) < 1e-4);
    }
}

#[test]
fn a_pause_freezes_the_swing_and_loses_no_speed() {
    let (mut steady, mut paused) = (mid_swing(), mid_swing());
    paused.run(100, 0.0);
    assert!(furthest(&steady.tails(), &paused.tails()) < 1e-5);
    steady.run(3, DT);
    paused.run(3, DT);
    assert_eq!(bits(&steady.get()), bits(&paused.get()));
}

#[test]
fn the_two_stages_make_an_update() {
    let (mut whole, mut staged) = (mid_swing(), mid_swing());
    whole.run(1, DT);
    staged.crowd.run_stage(Stage::Pose, DT).unwrap();
    assert_near(staged.bone_position(Bone::LeftHand), whole.bone_position(Bone::LeftHand));
    assert_ne!(bits(&staged.get()), bits(&whole.get()));
    staged.crowd.run_stage(Stage::Springs, DT).unwrap();
    assert_eq!(bits(&staged.get()), bits(&whole.get()));
}

#[test]
fn after_minutes_or_an_overflow_hair_settles_again() {
    for fixed_step in [None, Some(DT)] {
        let [mut steady, mut slept] = [(); 2].map(|()| {
            walking(&pendulum().0, &walk(), Placement::IDENTITY, |options| {
                options.fixed_step = fixed_step
            })
        });
        steady.run(200, DT);
        slept.run(1, 600.0);
        assert!(furthest(&steady.tails(), &slept.tails()) < 0.1);
        slept
            .set()
            .set_placement(Placement { scale: [f32::MAX; 3], ..Placement::at([f32::MAX; 3]) })
            .unwrap();
        slept.run(3, DT);
        slept.set().set_placement(Placement::IDENTITY).unwrap();
        slept.run(200, DT);
        assert!(furthest(&steady.tails(), &slept.tails()) < 1e-4);
    }
}

#[test]
fn wind_bends_a_chain_to_the_sum_of_its_forces() {
    let (model, chain) = pendulum();
    let mut solo = Solo::new(&model);
    let rest = (solo.position(chain[1]) - solo.position(chain[0])).normalize();
    solo.crowd.set_wind([2.0, 0.0, 0.0]).unwrap();
    solo.run(200, DT);
    assert_near(
        (solo.position(chain[1]) - solo.position(chain[0])).normalize(),
        (rest + Vec3::new(2.0, -0.3, 0.0)).normalize(),
    );
}

#[test]
fn a_hosts_floor_holds_every_tail_up() {
    let mut solo = Solo::new(&pendulum().0);
    let lowest = |solo: &Solo| solo.tails().into_iter().map(|tail| tail.y).fold(f32::MAX, f32::min);
    assert!(lowest(&solo) < -0.15);
    solo.crowd
        .set_colliders(&[Collider::Plane { point: [0.0, -0.05, 0.0], normal: [0.0, 3.0, 0.0] }])
        .unwrap();
    solo.run(100, DT);
    // Keeping a bone's length takes back a little of each push.
    assert!((lowest(&solo) - (-0.05 + 0.01)).abs() < 0.005, "{}", lowest(&solo));
}

#[test]
fn settings_change_one_avatar_alone() {
    let (model, chain) = pendulum();
    let (mut solo, mut untouched) = (Solo::new(&model), Solo::new(&model));
    let neighbour = solo.crowd.spawn(&model, Placement::IDENTITY).unwrap();
    let mut settings = model.spring_joints()[0].settings;
    (settings.stiffness, settings.gravity_direction, settings.gravity_power) =
        (0.0, [1.0, 0.0, 0.0], 2.0);
    solo.set().set_spring_settings(chain[0], settings).unwrap();
    assert_eq!(solo.get().spring_settings(chain[0]), Ok(settings));
    assert!(solo.set().set_spring_settings(chain[3], settings).is_err());
    solo.run(200, DT);
    untouched.run(200, DT);
    assert_near((solo.position(chain[1]) - solo.position(chain[0])).normalize(), Vec3::X);
    assert_eq!(bits(&solo.crowd.avatar(neighbour).unwrap()), bits(&untouched.get()));
    solo.set().reset_spring_settings();
    solo.run(200, DT);
    assert!(furthest(&solo.tails(), &untouched.tails()) < 1e-4);
}

#[test]
fn a_mirrored_avatar_is_the_mirror_image() {
    let [mut plain, mut mirrored] = [1.0, -1.0].map(|x| {
        walking(
            &sample(),
            &walk(),
            Placement { scale: [x, 1.0, 1.0], ..Placement::IDENTITY },
            |_| (),
        )
    });
    plain.run(40, DT);
    mirrored.run(40, DT);
    let image: Vec<_> = plain.tails().into_iter().map(|tail| tail.with_x(-tail.x)).collect();
    assert!(furthest(&image, &mirrored.tails()) < 1e-4);
}

#[test]
fn bones_of_no_length_stay_finite() {
    for length in [0.0, 1.7e-7, 1e-25] {
        let mut glb = humanoid();
        let head = glb.bone("head");
        let chain = hang_chain(&mut glb, head, 3, json!({}));
        glb.json["nodes"][chain[2]]["translation"] = json!([0.0, length, 0.0]);
        let mut solo = walking(&load(&glb), &walk(), Placement::IDENTITY, |_| ());
        solo.run(30, DT);
        assert!(
            (solo.position(chain[3]).distance(solo.position(chain[2])) - 0.1_f32.hypot(0.02)).abs()
                < 1e-4
        );
    }
}

#[test]
fn fixed_steps_follow_the_placement_through_a_frame_that_is_run_in_stages() {
    let [mut whole, mut staged] = [(); 2].map(|()| {
        walking(&pendulum().0, &walk(), Placement::IDENTITY, |options| {
            options.fixed_step = Some(0.01)
        })
    });
    for frame in 1..10 {
        for solo in [&mut whole, &mut staged] {
            solo.set().set_placement(Placement::at([0.05 * frame as f32, 0.0, 0.0])).unwrap();
        }
        whole.run(1, 0.05);
        staged.crowd.run_stage(Stage::Pose, 0.05).unwrap();
        staged.crowd.run_stage(Stage::Springs, 0.05).unwrap();
    }
    assert!(furthest(&whole.tails(), &staged.tails()) < 1e-5);
}

#[test]
fn hair_with_a_centre_rides_a_vehicle_unruffled_and_a_reset_calms_any_other() {
    let mut glb = Glb::new();
    let seat = glb.node(None, json!({}));
    hang_chain(&mut glb, seat, 3, json!({"center": seat}));
    hang_chain(&mut glb, seat, 3, json!({}));
    let model = load(&glb);
    let [mut parked, mut riding] = [(); 2].map(|()| Solo::new(&model));
    let mut shift = Vec3::ZERO;
    for frame in 0..30_u8 {
        shift.x = 0.01 * f32::from(frame).powi(2);
        riding.set().set_placement(Placement::at(shift.into())).unwrap();
        riding.run(1, DT);
        parked.run(1, DT);
    }
    let carried =
        |solo: &Solo| solo.tails().into_iter().map(|tail| tail + shift).collect::<Vec<_>>();
    assert!(furthest(&riding.tails()[..3], &carried(&parked)[..3]) < 1e-4);
    assert!(furthest(&riding.tails()[3..], &carried(&parked)[3..]) > 0.05);

    let mut fresh = Solo::new(&model);
    riding.set().reset_springs();
    riding.run(2, DT);
    fresh.run(2, DT);
    assert!(furthest(&riding.tails(), &carried(&fresh)) < 1e-4);
}
