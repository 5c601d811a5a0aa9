//! Handles, batches and misuse.

use throng_core::{
    Error,
    vrm::{Bone, Crowd, Placement, Play},
};

use crate::support::{DT, Solo, bits, furthest, sample, walk};

#[test]
fn a_handle_names_one_avatar_of_one_crowd_until_it_leaves() {
    let (model, mut crowd) = (sample(), Crowd::new());
    let ids = [0.0, 1.0, 2.0].map(|x| crowd.spawn(&model, Placement::at([x, 0.0, 0.0])).unwrap());
    crowd.despawn(ids[0]).unwrap();
    let newcomer = crowd.spawn(&model, Placement::at([3.0, 0.0, 0.0])).unwrap();
    assert_eq!(crowd.despawn(ids[0]), Err(Error::StaleAvatar));
    assert!(!crowd.contains(Solo::new(&model).id));

    let batch = crowd.batches().next().unwrap();
    assert_eq!(batch.avatars(), [ids[2], ids[1], newcomer]);
    let roots: Vec<_> =
        batch.palettes().chunks(model.palette_len()).map(|palette| palette[0][0][3]).collect();
    assert_eq!(roots, [2.0, 1.0, 3.0]);
    [ids[1], ids[2], newcomer].into_iter().for_each(|id| crowd.despawn(id).unwrap());
    assert!(crowd.is_empty() && crowd.batches().next().is_none());
}

#[test]
fn reserved_room_is_filled_without_a_move_and_shows_no_batch() {
    let (model, mut crowd) = (sample(), Crowd::new());
    crowd.reserve(&model, 40).unwrap();
    crowd.update(DT).unwrap();
    assert!(crowd.batches().next().is_none());
    assert_eq!(crowd.reserve(&model, usize::MAX), Err(Error::OutOfRange("number of avatars")));

    let first = crowd.spawn(&model, Placement::IDENTITY).unwrap();
    let place = crowd.avatar(first).unwrap().palette().as_ptr();
    for _ in 1..40 {
        crowd.spawn(&model, Placement::IDENTITY).unwrap();
        assert_eq!(crowd.avatar(first).unwrap().palette().as_ptr(), place);
    }
}

#[test]
fn an_avatar_spawned_far_away_starts_at_rest_there() {
    let [mut near, mut far] =
        [0.0, 50.0].map(|x| Solo::at(&sample(), Placement::at([x, 0.0, 0.0])));
    near.run(2, DT);
    far.run(2, DT);
    let moved: Vec<_> = near.tails().into_iter().map(|tail| tail + glam::Vec3::X * 50.0).collect();
    assert!(furthest(&moved, &far.tails()) < 1e-3);
}

#[test]
fn refused_calls_change_nothing() {
    let model = sample();
    let (mut abused, mut spared) = (Solo::new(&model), Solo::new(&model));
    let (id, foreign) = (abused.id, sample().expression("aa").unwrap());
    let mut avatar = abused.set();
    assert_eq!(avatar.set_expression(foreign, 1.0), Err(Error::ForeignId("expression")));
    assert_eq!(avatar.set_bone(Bone::Head, [0.0; 4]), Err(Error::OutOfRange("rotation")));
    assert_eq!(
        avatar.set_node_scale(model.bone_node(Bone::Head).unwrap(), [2.0; 3]),
        Err(Error::Missing("posable node"))
    );
    assert_eq!(
        avatar.play(&walk(), Play::looped().starting_at(f32::NAN)),
        Err(Error::NonFinite("start"))
    );
    let placements = [Placement::at([1.0; 3]), Placement::at([f32::INFINITY; 3])];
    assert_eq!(
        abused.crowd.set_placements(&[id, id], &placements),
        Err(Error::NonFinite("translation"))
    );
    assert_eq!(
        abused.crowd.set_placements(&[id, spared.id], &[placements[0]; 2]),
        Err(Error::StaleAvatar)
    );
    assert!(matches!(
        abused.crowd.set_placements(&[id], &placements),
        Err(Error::Length { expected: 1, found: 2, .. })
    ));
    assert!(abused.crowd.update(-1.0).is_err() && abused.crowd.update(f32::NAN).is_err());
    abused.run(3, DT);
    spared.run(3, DT);
    assert_eq!(bits(&abused.get()), bits(&spared.get()));
}

#[test]
fn the_profile_is_opt_in_and_shows_no_kernel_that_an_avatar_does_not_use() {
    let mut solo = Solo::new(&sample());
    solo.run(5, DT);
    assert!(solo.crowd.take_profile().iter().all(|(_, time)| time.is_zero()));
    solo.crowd.set_profiling(true);
    solo.run(50, DT);
    let profile = solo.crowd.take_profile();
    let unused: Vec<_> =
        profile.iter().filter(|(_, time)| time.is_zero()).map(|(kernel, _)| kernel).collect();
    assert_eq!(unused, ["control", "limbs", "constraints", "blending"]);
}
