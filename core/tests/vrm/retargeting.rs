//! Clips from a Mixamo skeleton, and 0.x models that face +Z.

use glam::{Mat4, Quat, Vec3};
use serde_json::json;
use throng_core::vrm::{Bone, Gaze, HumanoidPose, LoadOptions, Model, Play};
use throng_fixtures::vrm::{Glb, humanoid};

use crate::support::{DT, Solo, assert_near, assert_turn, load, load_clip, track, walk};

/// In centimetres, facing -Z, with drooping arms and long thighs. It squats with its feet on the floor.
fn mixamo_squat() -> Glb {
    const THIGH: f32 = 60.0;
    const SHIN: f32 = 30.0;
    let mut glb = Glb::new();
    let armature = glb.node(None, json!({"scale": [0.01, 0.01, 0.01], "rotation": [0, 1, 0, 0]}));
    let mut add = |parent, name: &str, at: [f32; 3]| {
        glb.node(parent, json!({"name": format!("mixamorig:{name}"), "translation": at}))
    };
    let hips = add(armature, "Hips", [0.0, THIGH + SHIN + 10.0, 0.0]);
    let spine = add(hips, "Spine", [0.0, 30.0, 0.0]);
    let mut legs = Vec::new();
    for (side, x) in [("Left", 1.0), ("Right", -1.0)] {
        let upper = add(hips, &format!("{side}UpLeg"), [10.0 * x, 0.0, 0.0]);
        let lower = add(upper, &format!("{side}Leg"), [0.0, -THIGH, 0.0]);
        legs.push([upper, lower, add(lower, &format!("{side}Foot"), [0.0, -SHIN, 0.0])]);
        let arm = add(spine, &format!("{side}Arm"), [15.0 * x, 10.0, 0.0]);
        let forearm = add(arm, &format!("{side}ForeArm"), [20.0 * x, -20.0, 0.0]);
        add(forearm, &format!("{side}Hand"), [20.0 * x, -20.0, 0.0]);
    }

    let times: Vec<f32> = (0..=30).map(|key| key as f32 / 30.0).collect();
    for (node, rate) in legs.into_iter().flat_map(|leg| leg.into_iter().zip([-1.4, 1.7, -0.3])) {
        track(
            &mut glb,
            node,
            "rotation",
            "LINEAR",
            &times,
            &times
                .iter()
                .map(|time| Quat::from_rotation_x(rate * time).to_array())
                .collect::<Vec<_>>(),
        );
    }
    let heights: Vec<_> = times
        .iter()
        .map(|time| [0.0, 10.0 + THIGH * (1.4 * time).cos() + SHIN * (0.3 * time).cos(), 0.0])
        .collect();
    track(&mut glb, hips, "translation", "LINEAR", &times, &heights);
    glb
}

/// Binds a skin standing, in metres with z up, and then leaves the nodes in some frame of the clip.
fn saved_mid_motion(mut glb: Glb) -> Glb {
    let standing = Solo::new(&load(&glb));
    let joints: Vec<usize> = (1..standing.get().model().nodes().len()).collect();
    let bind = |&joint: &usize| {
        (Mat4::from_rotation_x(90_f32.to_radians()) * Mat4::from(standing.world(joint)))
            .inverse()
            .to_cols_array()
    };
    let binds = glb.accessor(&joints.iter().map(bind).collect::<Vec<_>>());
    glb.push("skins", json!({"joints": joints, "inverseBindMatrices": binds}));
    for (name, turn) in
        [("Hips", Vec3::Y * 0.3), ("LeftUpLeg", Vec3::X * -0.7), ("RightLeg", Vec3::X)]
    {
        let node = glb.bone(&format!("mixamorig:{name}"));
        glb.json["nodes"][node]["rotation"] = json!(Quat::from_scaled_axis(turn).to_array());
    }
    track(&mut glb, joints[0], "rotation", "LINEAR", &[0.0], &[Quat::IDENTITY.to_array()]);
    glb.json["nodes"][joints[0]]["translation"] = json!([3, 80, 5]);
    glb
}

#[test]
fn a_skeleton_that_was_saved_in_motion_is_measured_by_its_bind_pose() {
    let [tidy, untidy] = [mixamo_squat(), saved_mid_motion(mixamo_squat())].map(|file| {
        let mut solo = Solo::new(&load(&humanoid()));
        solo.set().play(&load_clip(&file), Play::once()).unwrap();
        solo.run(40, DT);
        solo
    });
    Bone::ALL
        .iter()
        .for_each(|&bone| assert_near(untidy.bone_position(bone), tidy.bone_position(bone)));
}

#[test]
fn a_mixamo_clip_fits_other_proportions_with_the_feet_on_the_ground() {
    let (model, clip) = (load(&humanoid()), load_clip(&mixamo_squat()));
    let mut floating = Play::once();
    floating.grounded = Some(false);
    let [mut grounded, mut scaled] = [Play::once(), floating].map(|play| {
        let mut solo = Solo::new(&model);
        solo.set().play(&clip, play).unwrap();
        solo
    });
    let ankle = grounded.bone_position(Bone::LeftFoot).y;
    for _ in 0..60 {
        grounded.run(1, DT);
        assert!((grounded.bone_position(Bone::LeftFoot).y - ankle).abs() < 1e-3);
    }
    scaled.run(60, DT);
    assert!(
        (scaled.bone_position(Bone::LeftFoot).y - ankle).abs() > 0.03,
        "the hips' scale alone is not enough"
    );

    assert_turn(grounded.rotation(Bone::LeftUpperLeg), Quat::from_rotation_x(-1.4));
    let arm = grounded.bone_position(Bone::LeftHand) - grounded.bone_position(Bone::LeftUpperArm);
    assert!(arm.normalize().distance(Vec3::new(1.0, -1.0, 0.0).normalize()) < 0.05, "{arm}");
}

/// The plain humanoid as a 0.x file, with a spring that gravity pulls sideways.
fn old_model() -> Vec<u8> {
    let mut glb = humanoid();
    let bones = glb.json["extensions"]["VRMC_vrm"]["humanoid"]["humanBones"].take();
    let bones: Vec<_> = bones
        .as_object()
        .unwrap()
        .iter()
        .filter(|(name, _)| !name.contains("Thumb"))
        .map(|(name, bone)| json!({"bone": name, "node": bone["node"]}))
        .collect();
    for node in glb.json["nodes"].as_array_mut().unwrap() {
        for axis in [0, 2] {
            node["translation"][axis] = json!(-node["translation"][axis].as_f64().unwrap());
        }
    }
    let hair = glb.node(glb.bone("head"), json!({"translation": [0.05, 0.1, 0.1]}));
    glb.node(hair, json!({"translation": [0.0, -0.1, 0.02]}));
    let group = json!({"bones": [hair], "gravityPower": 1, "gravityDir": {"x": 1, "y": 0, "z": 1}, "center": -1, "colliderGroups": [0]});
    let colliders = json!({"node": glb.bone("head"), "colliders": [{"offset": {"x": 0.1, "y": 0, "z": -0.05}, "radius": 0.06}]});
    glb.json["extensions"] = json!({"VRM": {
        "humanoid": {"humanBones": bones},
        "firstPerson": {"lookAtTypeName": "Bone"},
        "secondaryAnimation": {"boneGroups": [group], "colliderGroups": [colliders]},
    }});
    glb.bytes()
}

#[test]
fn an_old_model_by_default_is_its_scripted_self_turned_half_round() {
    let half = Quat::from_rotation_y(std::f32::consts::PI);
    let [turned, kept] = [false, true].map(|keep| {
        let mut options = crate::support::strict();
        options.keep_file_axes = keep;
        let mut solo = Solo::new(&Model::from_bytes("old.vrm", &old_model(), &options).unwrap());
        let axes = if keep { half } else { Quat::IDENTITY };
        solo.set().play(&walk(), Play::looped()).unwrap();
        solo.set()
            .set_bone(Bone::Jaw, (axes * Quat::from_rotation_x(0.4) * axes.inverse()).into())
            .unwrap();
        solo.set().set_gaze(Gaze::Target((axes * Vec3::new(1.0, 1.0, 2.0)).into())).unwrap();
        solo.run(40, DT);
        solo
    });
    assert!(turned.bone_position(Bone::LeftUpperArm).x > 0.0, "facing +Z, the left arm is at +X");
    for node in 0..turned.get().model().nodes().len() {
        assert!(
            (glam::Affine3A::from_quat(half) * kept.world(node))
                .abs_diff_eq(turned.world(node), 1e-4),
            "node {node}"
        );
    }
}

#[test]
fn a_pose_means_the_same_on_both_versions_and_reads_back() {
    let mut pose = HumanoidPose::default();
    pose[Bone::LeftUpperArm] = Quat::from_scaled_axis(Vec3::new(0.3, -0.5, 0.8)).into();
    pose[Bone::Spine] = Quat::from_rotation_x(0.4).into();
    pose.hips_offset = [0.1, -0.2, 0.3];
    let models = [
        load(&humanoid()),
        Model::from_bytes("old.vrm", &old_model(), &LoadOptions::default()).unwrap(),
    ];
    let [new, old] = models.map(|model| {
        let mut solo = Solo::new(&model);
        solo.set().set_pose(&pose).unwrap();
        solo.run(1, DT);
        for read in [solo.get().pose(), solo.get().input_pose()] {
            assert_near(read.hips_offset.into(), pose.hips_offset.into());
            Bone::ALL.iter().for_each(|&bone| {
                assert_turn(Quat::from_array(read[bone]), Quat::from_array(pose[bone]))
            });
        }
        solo
    });
    assert_near(old.bone_position(Bone::LeftHand), new.bone_position(Bone::LeftHand));
}

#[test]
fn numbered_names_and_an_empty_first_take_change_nothing() {
    let mut glb = mixamo_squat();
    for (number, node) in glb.json["nodes"].as_array_mut().unwrap().iter_mut().enumerate() {
        node["name"] = json!(format!("{}_0{number}", node["name"].as_str().unwrap_or_default()));
    }
    glb.json["animations"].as_array_mut().unwrap().insert(0, json!({"name": "Take 001"}));
    let mut solo = Solo::new(&load(&humanoid()));
    solo.set().play(&load_clip(&glb), Play::once()).unwrap();
    solo.run(1, 1.0);
    assert_turn(solo.rotation(Bone::LeftUpperLeg), Quat::from_rotation_x(-1.4));
}
