//! Seeded random rigs: the kernels agree with the twin, and an avatar ignores all but its own inputs.

use fastrand::Rng;
use glam::{Quat, Vec3};
use throng_core::{
    AvatarId, SimdLevel,
    vrm::{AvatarMut, Bone, Clip, Crowd, Gaze, Limb, Model, Placement, Play, Reach, SpringOptions},
};

use crate::{
    random_rig::{self, EXPRESSIONS, between, placement, rotation, vector},
    support::{DT, Solo, affine, angle, bits, load_clip},
    twin::Twin,
};

/// Gives the avatar and the twin the same new inputs.
fn shake(random: &mut Rng, avatar: &mut AvatarMut<'_>, twin: &mut Twin) {
    let model = avatar.model();
    twin.root = placement(random);
    avatar.set_placement(twin.root).unwrap();
    twin.target = vector(random, 3.0);
    avatar.set_gaze(Gaze::Target(twin.target.into())).unwrap();
    for &bone in Bone::ALL {
        twin.normalized.insert(bone, rotation(random, 0.1));
        avatar.set_bone(bone, twin.normalized[&bone].into()).unwrap();
    }
    for name in EXPRESSIONS {
        twin.weights.insert(name, between(random, -0.5, 1.2));
        avatar.set_expression(model.expression(name).unwrap(), twin.weights[name]).unwrap();
    }
    // The humanoid rules the translation of the hips, which are node 0.
    for (index, node) in model.nodes().iter().enumerate().skip(1).filter(|(_, node)| node.posable) {
        let local = &mut twin.locals[index];
        local.translation = (Vec3::from(node.rest.translation) + vector(random, 0.01)).into();
        local.rotation = (Quat::from_array(node.rest.rotation) * rotation(random, 0.1)).into();
        local.scale = [node.rest.scale[0] * between(random, 0.95, 1.05); 3];
        avatar.set_node_translation(index, local.translation).unwrap();
        avatar.set_node_rotation(index, local.rotation).unwrap();
        avatar.set_node_scale(index, local.scale).unwrap();
    }
}

#[test]
fn kernels_agree_with_the_scalar_twin_at_every_level() {
    let (mut errors, mut hits) = (Vec::new(), 0);
    for (seed, simd) in (0..60).zip(SimdLevel::available().collect::<Vec<_>>().into_iter().cycle())
    {
        let mut random = Rng::with_seed(seed);
        let model = random_rig::model(&mut random);
        let (mut crowd, mut twin) = (Crowd::with_simd(simd), Twin::new(&model));
        let id = crowd.spawn(&model, Placement::IDENTITY).unwrap();
        for frame in 0..4 {
            shake(&mut random, &mut crowd.avatar_mut(id).unwrap(), &mut twin);
            crowd.update(DT).unwrap();
            twin.update(DT);

            let avatar = crowd.avatar(id).unwrap();
            for (node, expected) in twin.world.iter().enumerate() {
                let found = affine(avatar.world_matrix(node).unwrap()).to_cols_array();
                let error = found
                    .iter()
                    .zip(expected.to_cols_array())
                    .map(|(a, b)| (a - b).abs())
                    .sum::<f32>()
                    / 12.0;
                assert!(
                    error < 1e-2,
                    "seed {seed} on {simd}, frame {frame}: node {node} is off by {error}"
                );
                errors.push(error);
            }
            for (found, expected) in avatar.morph_weights().iter().zip(twin.morph_weights()) {
                assert!(
                    (found - expected).abs() < 1e-4,
                    "seed {seed} on {simd}: a morph is {found}, not {expected}"
                );
            }
        }
        hits += twin.hits;
    }
    // A collision near a centre, or a turn near a half, magnifies rounding. That is rare; a fault is not.
    let far = errors.iter().filter(|&&error| error > 1e-4).count();
    assert!(far * 100 < errors.len(), "{far} of {} matrices are off", errors.len());
    assert!(hits > 1000, "only {hits} collisions were tested");
}

#[test]
fn sampling_agrees_with_a_slerp_of_each_track() {
    let model = crate::support::load(&throng_fixtures::vrm::humanoid());
    for seed in 0..10 {
        let mut random = Rng::with_seed(seed);
        let (file, tracks) = random_rig::clip(&mut random);
        let (mut solo, mut time) = (Solo::new(&model), 0.0);
        solo.set().play(&load_clip(&file), Play::once()).unwrap();
        for _ in 0..30 {
            let dt = 0.1 * random.f32();
            solo.run(1, dt);
            time += dt;
            for track in &tracks {
                let error = angle(solo.rotation(track.bone), track.sample(time));
                assert!(error < 2e-4, "seed {seed}: {:?} is off by {error} at {time}", track.bone);
            }
        }
    }
}

#[test]
fn bounds_hold_every_posed_vertex() {
    for seed in 0..20 {
        let mut random = Rng::with_seed(seed);
        let model = random_rig::model(&mut random);
        let mut solo = Solo::new(&model);
        shake(&mut random, &mut solo.set(), &mut Twin::new(&model));
        solo.run(1, DT);
        let (bounds, vertices) =
            (solo.get().bounds(), crate::geometry::posed_vertices(&solo.get()));
        let (min, max) = (Vec3::from(bounds.min) - 1e-5, Vec3::from(bounds.max) + 1e-5);
        assert!(vertices.iter().all(|vertex| vertex.clamp(min, max) == *vertex), "seed {seed}");
        assert!((max - min).max_element() < 5.0);
        let rough = solo.get().rough_bounds();
        let (min, max) = (Vec3::from(rough.min) - 1e-5, Vec3::from(rough.max) + 1e-5);
        assert!(vertices.iter().all(|vertex| vertex.clamp(min, max) == *vertex), "seed {seed}");
        assert!((max - min).max_element() < 15.0);
    }
}

/// Plays one avatar's own story, which its seed decides.
fn act(avatar: &mut AvatarMut<'_>, clip: &Clip, seed: u64, frame: u64) {
    let mut random = Rng::with_seed(seed * 1000 + frame);
    avatar.set_placement(placement(&mut random)).unwrap();
    avatar
        .set_gaze(if random.bool() {
            Gaze::Target(vector(&mut random, 2.0).into())
        } else {
            Gaze::Off
        })
        .unwrap();
    match random.u8(..8) {
        0 => avatar.play(clip, Play::looped().fading(0.1).starting_at(random.f32())).unwrap(),
        1 => avatar
            .set_reach(Limb::LeftArm, Some(Reach::to(vector(&mut random, 1.0).into())))
            .unwrap(),
        2 => avatar.set_bone(Bone::Spine, rotation(&mut random, 0.5).into()).unwrap(),
        3 => {
            let mut options = SpringOptions::default();
            options.fixed_step = random.bool().then_some(0.01);
            avatar.set_spring_options(options).unwrap();
        }
        4 => avatar.reset_springs(),
        _ => avatar.set_expression(avatar.model().expression("aa").unwrap(), random.f32()).unwrap(),
    }
}

/// Values that are refused, and values that are accepted but overflow.
fn abuse(avatar: &mut AvatarMut<'_>, random: &mut Rng) {
    assert!(avatar.set_placement(Placement::at([f32::NAN; 3])).is_err());
    assert!(avatar.set_bone(Bone::Head, [f32::INFINITY; 4]).is_err());
    let size = [0.0, 1e-30, 1e30, f32::MAX][random.usize(..4)];
    avatar
        .set_placement(Placement { scale: [size, -size, 1.0], ..Placement::at([size; 3]) })
        .unwrap();
    avatar.set_gaze(Gaze::Target([size; 3])).unwrap();
}

fn story(models: &[Model], clip: &Clip, neighbours: usize, threads: usize) -> Vec<Vec<u32>> {
    let mut random = Rng::with_seed(neighbours as u64);
    let mut crowd = Crowd::new();
    let spawn = |crowd: &mut Crowd, random: &mut Rng| {
        crowd.spawn(&models[random.usize(..models.len())], placement(random)).unwrap()
    };
    let mut others: Vec<AvatarId> =
        (0..neighbours).map(|_| spawn(&mut crowd, &mut random)).collect();
    let star = crowd.spawn(&models[0], Placement::IDENTITY).unwrap();

    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let frame = |frame| {
        if neighbours > 0 {
            crowd.despawn(others.swap_remove(random.usize(..neighbours))).unwrap();
            others.push(spawn(&mut crowd, &mut random));
        }
        for (&other, seed) in others.iter().zip(1..) {
            act(&mut crowd.avatar_mut(other).unwrap(), clip, seed, frame);
            if random.u8(..4) == 0 {
                abuse(&mut crowd.avatar_mut(other).unwrap(), &mut random);
            }
        }
        act(&mut crowd.avatar_mut(star).unwrap(), clip, 0, frame);
        pool.install(|| crowd.update(if frame % 7 == 6 { 0.0 } else { DT })).unwrap();
        bits(&crowd.avatar(star).unwrap())
    };
    (0..30).map(frame).collect()
}

#[test]
fn an_avatar_ignores_threads_its_row_and_its_neighbours() {
    for seed in 0..4 {
        let mut random = Rng::with_seed(seed);
        let models = [(); 3].map(|()| random_rig::model(&mut random));
        let clip = load_clip(&random_rig::clip(&mut random).0);
        let alone = story(&models, &clip, 0, 1);
        assert!(alone.iter().flatten().all(|&bits| f32::from_bits(bits).is_finite()));
        assert_ne!(alone[10], alone[20]);
        for (neighbours, threads) in [(5, 1), (60, 2), (200, 7)] {
            assert!(
                story(&models, &clip, neighbours, threads) == alone,
                "seed {seed}, {threads} threads"
            );
        }
    }
}
