//! The VRM sample and its clips.

use std::sync::LazyLock;

use glam::{Vec3, Vec4};
use throng_core::vrm::{
    Avatar, AvatarMut, Bone, Clip, Crowd, Gaze, LoadOptions, Model, Placement, Play,
};
use throng_samples::vrm::{self, WALK_SPEED};

static MODEL: LazyLock<Model> =
    LazyLock::new(|| Model::from_bytes("sample.vrm", &vrm::avatar(), &strict()).unwrap());

fn strict() -> LoadOptions {
    let mut options = LoadOptions::default();
    options.strict = true;
    options
}

fn clip(bytes: fn() -> Vec<u8>) -> Clip {
    Clip::from_bytes("sample.vrma", &bytes(), &strict()).unwrap()
}

/// Reads a new avatar after `control` and one update.
fn observe<T>(control: impl FnOnce(&mut AvatarMut<'_>), read: impl FnOnce(Avatar<'_>) -> T) -> T {
    let mut crowd = Crowd::new();
    let id = crowd.spawn(&MODEL, Placement::at([0.0; 3])).unwrap();
    control(&mut crowd.avatar_mut(id).unwrap());
    crowd.update(0.0).unwrap();
    read(crowd.avatar(id).unwrap())
}

fn during<T>(clip: &Clip, time: f32, read: impl FnOnce(Avatar<'_>) -> T) -> T {
    observe(|avatar| avatar.play(clip, Play::once().starting_at(time)).unwrap(), read)
}

/// The morph weights and the material values.
fn appearance(avatar: Avatar<'_>) -> Vec<f32> {
    [avatar.morph_weights(), bytemuck::cast_slice(avatar.material_values())].concat()
}

fn wearing(expressions: &[(&str, f32)]) -> Vec<f32> {
    let wear = |avatar: &mut AvatarMut<'_>| {
        for &(name, weight) in expressions {
            avatar.set_expression(MODEL.expression(name).expect(name), weight).unwrap();
        }
    };
    observe(wear, appearance)
}

fn difference(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max)
}

/// Where the point at `rest` in the T-pose is, if it follows `bone`.
fn carried(avatar: Avatar<'_>, bone: Bone, rest: Vec3) -> Vec3 {
    let matrix = |avatar: Avatar<'_>| avatar.world_matrix(MODEL.bone_node(bone).unwrap()).unwrap();
    let origin = Vec3::from(observe(|_| (), matrix).map(|row| row[3]));
    matrix(avatar).map(|row| Vec4::from(row).dot((rest - origin).extend(1.0))).into()
}

#[test]
fn the_avatar_loads_strictly_and_is_light() {
    assert!(MODEL.warnings().is_empty());
    assert_eq!(MODEL.rest_pose().count(), 55);
    assert!(!MODEL.spring_joints().is_empty() && !MODEL.colliders().is_empty());
    assert!(MODEL.cost().triangles < 8_500, "{:?}", MODEL.cost());
}

#[test]
fn each_named_expression_moves_the_face_in_its_own_way() {
    let names = "blink blinkLeft blinkRight aa ih ou ee oh happy angry sad relaxed surprised";
    let mut seen = vec![wearing(&[])];
    for name in names.split(' ') {
        let face = wearing(&[(name, 1.0)]);
        assert!(seen.iter().all(|other| difference(&face, other) > 0.5), "{name}");
        seen.push(face);
        let reach = observe(
            |avatar| avatar.set_expression(MODEL.expression(name).unwrap(), 1.0).unwrap(),
            |avatar| avatar.morph_reach(),
        );
        assert!(reach > 0.005, "{name} moves the face by {reach} m");
    }
}

#[test]
fn the_gaze_moves_the_irises() {
    for (yaw, pitch) in [(30.0, 0.0), (-30.0, 0.0), (0.0, 30.0), (0.0, -30.0)] {
        let turned =
            observe(|avatar| avatar.set_gaze(Gaze::Angles { yaw, pitch }).unwrap(), appearance);
        assert!(difference(&turned, &wearing(&[])) > 0.05, "{yaw} {pitch}");
    }
}

#[test]
fn looks_differ_and_the_first_is_the_avatars_own() {
    let looks: Vec<_> = (0..100).map(|number| wearing(&vrm::look(number))).collect();
    assert!(difference(&looks[0], &wearing(&[])) < 1e-5);
    for (number, look) in looks.iter().enumerate() {
        assert!(looks[..number].iter().all(|other| difference(look, other) > 0.1), "{number}");
        let next = vrm::look(number + 1);
        assert!(
            vrm::look(number)
                .iter()
                .all(|part| part.0.starts_with("look.") && !next.contains(part))
        );
    }
}

#[test]
fn clips_join_without_a_seam() {
    let [idle, walk, wave] = [vrm::idle, vrm::walk, vrm::wave].map(clip);
    let pose = |avatar: Avatar<'_>| {
        let matrix = |(bone, _)| avatar.world_matrix(MODEL.bone_node(bone).unwrap()).unwrap();
        let bones = MODEL.rest_pose().flat_map(matrix).flatten();
        bones.chain(appearance(avatar)).collect::<Vec<_>>()
    };
    let at = |clip: &Clip, share: f32| during(clip, share * clip.duration(), pose);
    for (before, after) in [(&idle, &idle), (&walk, &walk), (&idle, &wave), (&wave, &idle)] {
        let gap = difference(&at(before, 1.0), &at(after, 0.0));
        assert!(gap < 1e-3, "{} to {}: {gap}", before.name(), after.name());
        assert!(difference(&at(after, 0.0), &at(after, 0.3)) > 0.02, "{} is still", after.name());
    }
}

#[test]
fn the_wave_smiles_with_a_raised_hand() {
    during(&clip(vrm::wave), 1.2, |avatar| {
        let height = |bone| avatar.world_matrix(MODEL.bone_node(bone).unwrap()).unwrap()[1][3];
        assert!(height(Bone::RightHand) > height(Bone::Neck));
        assert!(avatar.expression_weight(MODEL.expression("happy").unwrap()).unwrap() > 0.99);
    });
}

#[test]
fn a_foot_is_always_planted_and_keeps_pace() {
    const STEPS: usize = 100;
    let walk = clip(vrm::walk);
    let dt = walk.duration() / STEPS as f32;
    // The heels and the tips of the soles.
    let points = [
        (Bone::LeftFoot, [0.062, 0.0, -0.045]),
        (Bone::LeftToes, [0.062, 0.0, 0.12]),
        (Bone::RightFoot, [-0.062, 0.0, -0.045]),
        (Bone::RightToes, [-0.062, 0.0, 0.12]),
    ];
    let soles = (0..=STEPS).map(|step| {
        let time = step as f32 * dt;
        let travel = Vec3::Z * WALK_SPEED * time;
        during(&walk, time, |avatar| {
            points.map(|(bone, rest)| travel + carried(avatar, bone, rest.into()))
        })
    });
    for (step, pair) in Vec::from_iter(soles).windows(2).enumerate() {
        assert!(pair[0].iter().all(|point| point.y > -0.002), "step {step} sinks: {pair:?}");
        let planted = |(from, to): (&Vec3, &Vec3)| {
            from.y < 0.001 && from.distance(*to) / dt < 0.05 * WALK_SPEED
        };
        assert!(pair[0].iter().zip(&pair[1]).any(planted), "step {step} slides: {pair:?}");
    }
}
