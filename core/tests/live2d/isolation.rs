//! An avatar's bits depend on nothing but what it is told.

use fastrand::Rng;
use rayon::ThreadPoolBuilder;
use throng_core::{
    AvatarId, Error,
    live2d::{Crowd, Model, Placement, Play},
};
use throng_fixtures::live2d::{package, random_design};

use crate::support::*;

fn models() -> Vec<Model> {
    let random =
        [load(package(random_design(3, 6).moc3(6))), load(package(random_design(4, 0).moc(11)))];
    both_samples().into_iter().chain(random).collect()
}

fn act(crowd: &mut Crowd, id: AvatarId, random: &mut Rng) {
    let mut avatar = crowd.avatar_mut(id).unwrap();
    let parameters = avatar.model().parameters();
    avatar
        .set_parameter(parameters[random.usize(..parameters.len())].id, 2.0 * random.f32() - 1.0)
        .unwrap();
    match random.u8(..24) {
        0 => drop(avatar.play_random(None, Play::looped())),
        1 => drop(avatar.set_random_expression()),
        2 => avatar.set_gaze([random.f32(), -random.f32()]).unwrap(),
        3 => avatar.stop(),
        _ => {}
    }
}

/// Every frame of one avatar, while `others` of mixed models come and go around it.
fn history(model: &Model, models: &[Model], others: usize, threads: usize) -> Vec<Vec<u8>> {
    let (mut own, mut noise) = (Rng::with_seed(7), Rng::with_seed(others as u64));
    let mut crowd = Crowd::new();
    let spawn = |crowd: &mut Crowd, noise: &mut Rng| {
        crowd.spawn(noise.choice(models).unwrap(), Placement::IDENTITY).unwrap()
    };
    let mut neighbours: Vec<_> = (0..others).map(|_| spawn(&mut crowd, &mut noise)).collect();
    let id = crowd.spawn(model, Placement::IDENTITY).unwrap();
    let pool = ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let frames = (0..60).map(|_| {
        act(&mut crowd, id, &mut own);
        neighbours.iter().for_each(|&other| act(&mut crowd, other, &mut noise));
        if let Some(index) = noise.choice(0..others) {
            crowd.despawn(neighbours[index]).unwrap();
            neighbours[index] = spawn(&mut crowd, &mut noise);
        }
        pool.install(|| crowd.update(DT)).unwrap();
        bits(crowd.avatar(id).unwrap())
    });
    frames.collect()
}

#[test]
fn threads_slots_and_neighbours_change_nothing() {
    let models = models();
    for model in &models {
        let alone = history(model, &models, 0, 1);
        assert!(alone[0] != alone[59], "the avatar must move");
        for (others, threads) in [(5, 1), (60, 2), (91, 5)] {
            assert!(
                history(model, &models, others, threads) == alone,
                "{others} others, {threads} threads"
            );
        }
    }
}

#[test]
fn a_spawned_avatar_already_has_the_outputs_of_a_still_frame() {
    for model in models() {
        let mut solo = Solo::new(&model);
        let spawned = bits(solo.read());
        solo.crowd.deform();
        assert!(spawned == bits(solo.read()) && solo.read().visible_drawables().count() > 0);
    }
}

#[test]
fn stale_handles_and_foreign_ids_are_refused() {
    let ([model, other], mut crowd) = (both_samples(), Crowd::new());
    let [gone, id] = [(); 2].map(|()| crowd.spawn(&model, Placement::IDENTITY).unwrap());
    crowd.despawn(gone).unwrap();
    assert_eq!(
        (crowd.len(), crowd.contains(gone), crowd.despawn(gone)),
        (1, false, Err(Error::StaleAvatar))
    );

    let mut avatar = crowd.avatar_mut(id).unwrap();
    assert_eq!(
        avatar.set_parameter(other.parameters()[0].id, 1.0),
        Err(Error::ForeignId("parameter"))
    );
    assert_eq!(avatar.set_parameter("Nothing", 1.0), Err(Error::Missing("parameter")));
    assert_eq!(
        avatar.play(other.motion("Idle", 0).unwrap(), Play::once()),
        Err(Error::ForeignId("motion"))
    );
    assert_eq!(avatar.set_expression(&other.expressions()[0]), Err(Error::ForeignId("expression")));
}

#[test]
fn a_bulk_setter_changes_all_avatars_or_none() {
    let ([model, other], mut crowd) = (both_samples(), Crowd::new());
    let ids =
        [&model, &model, &other].map(|model| crowd.spawn(model, Placement::IDENTITY).unwrap());
    let turn = model.parameter("ParamAngleX").unwrap();
    assert_eq!(crowd.set_parameters(&ids, &[(turn, 1.0); 3]), Err(Error::ForeignId("parameter")));
    assert!(crowd.set_parameters(&ids[..2], &[(turn, 1.0), (turn, f32::NAN)]).is_err());
    assert!(crowd.set_parameters(&ids[..2], &[(turn, 1.0)]).is_err());
    assert!(crowd.set_live_parameters(&ids[..2], &[1.0; 17]).is_err());
    assert!(
        crowd
            .set_placements(
                &ids[..2],
                &[Placement::at([1.0; 2]), Placement::at([f32::INFINITY; 2])]
            )
            .is_err()
    );
    crowd.despawn(ids[2]).unwrap();
    assert_eq!(crowd.set_opacities(&ids, &[0.5; 3]), Err(Error::StaleAvatar));
    let first = crowd.avatar(ids[0]).unwrap();
    assert_eq!(
        (first.parameter(turn), first.placement(), first.instance().opacity),
        (Ok(0.0), Placement::IDENTITY, 1.0)
    );

    crowd.set_parameters(&ids[..2], &[(turn, 5.0), (turn, 99.0)]).unwrap();
    assert_eq!(
        [0, 1].map(|index| crowd.avatar(ids[index]).unwrap().parameter(turn)),
        [Ok(5.0), Ok(30.0)]
    );
}

#[test]
fn a_placement_changes_nothing_but_where_an_avatar_is() {
    for model in both_samples() {
        let [mut still, mut moved] = [(); 2].map(|()| {
            let mut solo = Solo::new(&model);
            solo.control().play(model.motion("Idle", 0).unwrap(), Play::looped()).unwrap();
            solo
        });
        for frame in 1..40_u8 {
            let step = f32::from(frame);
            let placement =
                Placement::at([step * step, -step]).with_scale(0.25 * step).with_rotation(step);
            moved
                .control()
                .set_placement(if frame % 3 == 0 { placement.with_mirror(true) } else { placement })
                .unwrap();
            let (still, moved) = (still.run(1).read(), moved.run(1).read());
            assert_eq!(
                (moved.parameters(), moved.vertices()),
                (still.parameters(), still.vertices())
            );
        }
    }
}
