//! Two-bone IK.

use fastrand::Rng;
use glam::{Quat, Vec3};
use serde_json::json;
use throng_core::vrm::{Bone, Limb, Placement, Play, Reach};
use throng_fixtures::vrm::humanoid;

use crate::{
    random_rig::{between, rotation, vector},
    support::{DT, Solo, angle, assert_near, hang_chain, load, sample, walk},
};

const LIMBS: [(Limb, [Bone; 3]); 4] = [
    (Limb::LeftArm, [Bone::LeftUpperArm, Bone::LeftLowerArm, Bone::LeftHand]),
    (Limb::RightArm, [Bone::RightUpperArm, Bone::RightLowerArm, Bone::RightHand]),
    (Limb::LeftLeg, [Bone::LeftUpperLeg, Bone::LeftLowerLeg, Bone::LeftFoot]),
    (Limb::RightLeg, [Bone::RightUpperLeg, Bone::RightLowerLeg, Bone::RightFoot]),
];

#[test]
fn a_limb_meets_its_goal_rotation_and_pole_under_any_placement() {
    let (model, clip, mut random) = (sample(), walk(), Rng::with_seed(3));
    for (limb, bones) in LIMBS.into_iter().cycle().take(80) {
        let scale = [between(&mut random, 0.5, 2.0); 3];
        let mut solo = Solo::at(
            &model,
            Placement {
                translation: vector(&mut random, 2.0).into(),
                rotation: rotation(&mut random, 2.0).into(),
                scale,
            },
        );
        solo.set().play(&clip, Play::looped()).unwrap();
        solo.run(1, random.f32());
        let [root, middle, end] = bones.map(|bone| solo.bone_position(bone));
        let goal = root
            + vector(&mut random, 1.0).normalize()
                * (root.distance(middle) + middle.distance(end))
                * between(&mut random, 0.4, 0.95);
        let (turn, pole) = (rotation(&mut random, 2.0), root + vector(&mut random, 1.0));

        let mut reach = Reach::to(goal.into());
        (reach.rotation, reach.pole) = (Some(turn.into()), Some(pole.into()));
        solo.set().set_reach(limb, Some(reach)).unwrap();
        solo.run(1, 0.0);
        assert!(solo.bone_position(bones[2]).distance(goal) < 1e-3);
        let aside = |point: Vec3| (point - root).reject_from(goal - root).normalize();
        assert!(aside(solo.bone_position(bones[1])).distance(aside(pole)) < 0.01);
        assert!(
            angle(
                solo.world(model.bone_node(bones[2]).unwrap()).to_scale_rotation_translation().1,
                turn
            ) < 2e-3
        );

        solo.set().set_reach(limb, None).unwrap();
        solo.run(1, 0.0);
        assert_near(solo.bone_position(bones[2]), end);
    }
}

#[test]
fn a_straight_knee_bends_forward_and_a_far_goal_is_pointed_at() {
    let mut solo = Solo::new(&sample());
    let (knee, ankle, shoulder) = (
        solo.bone_position(Bone::LeftLowerLeg),
        solo.bone_position(Bone::LeftFoot),
        solo.bone_position(Bone::LeftUpperArm),
    );
    solo.set().set_reach(Limb::LeftLeg, Some(Reach::to((ankle + Vec3::Y * 0.2).into()))).unwrap();
    solo.set()
        .set_reach(Limb::LeftArm, Some(Reach::to((shoulder + Vec3::Z * 9.0).into())))
        .unwrap();
    solo.run(1, DT);
    assert!(solo.bone_position(Bone::LeftLowerLeg).z > knee.z + 0.1);
    assert!((solo.bone_position(Bone::LeftHand) - shoulder).normalize().distance(Vec3::Z) < 1e-3);
}

#[test]
fn the_weight_takes_part_of_the_turn_and_springs_hang_from_the_result() {
    let mut glb = humanoid();
    let hand = glb.bone("leftHand");
    let chain = hang_chain(&mut glb, hand, 2, json!({}));
    let mut solo = Solo::new(&load(&glb));
    let mut reach = Reach::to((solo.bone_position(Bone::LeftUpperArm) + Vec3::Y * 9.0).into());
    reach.weight = 0.5;
    solo.set().set_reach(Limb::LeftArm, Some(reach)).unwrap();
    solo.run(1, DT);
    assert!(
        angle(solo.rotation(Bone::LeftUpperArm), Quat::from_rotation_z(45_f32.to_radians())) < 0.05
    );
    assert_near(
        solo.position(chain[0]),
        solo.world(hand).transform_point3(Vec3::new(0.0, 0.1, -0.1)),
    );
}
