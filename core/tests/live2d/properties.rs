//! The kernels against their twins, on random models and at every SIMD level.

use std::collections::BTreeSet;

use fastrand::Rng;
use glam::Vec2;
use serde_json::{Value, json};
use throng_core::{
    SimdLevel,
    live2d::{Appearance, Avatar, Model, Play, Stage, Tint},
};
use throng_fixtures::live2d::{
    Design, Form, Keyed, Mesh, Parameter, SETTINGS, package, random_design,
};

use crate::{
    support::*,
    twin::{
        chains::Chain,
        geometry::{Frame, evaluate},
    },
};

/// Some lie on a key or just beside one, and some beyond the range.
fn random_value(random: &mut Rng) -> f32 {
    match random.u8(..8) {
        0 => [-1.0, 0.0, 1.0][random.usize(..3)],
        1 => [-2e-3, -5e-4, 5e-5, 5e-4, 2e-3][random.usize(..5)],
        _ => 2.1 * random.f32() - 1.05,
    }
}

/// As in real models, and unlike in random ones: few meshes lie in each grid, and much of an object
/// stays the same along its first axis, or along all.
fn thinned(mut design: Design, random: &mut Rng) -> Design {
    let deformers = design.deformers.iter_mut().map(|deformer| &mut deformer.object);
    for object in deformers.chain(design.meshes.iter_mut().map(|mesh| &mut mesh.object)) {
        let Keyed { axes, forms, .. } = &mut object.keyed;
        let first_keys = axes.first().map_or(1, |axis| axis.keys.len());
        let (alike, still) = ([first_keys, forms.len()][random.usize(..2)], random.usize(..30));
        for run in forms.chunks_mut(alike) {
            let first = run[0].clone();
            for form in run {
                let still = still.min(first.points.len());
                *form = Form {
                    points: [&first.points[..still], &form.points[still..]].concat(),
                    ..first
                };
            }
        }
    }
    for mesh in &mut design.meshes {
        let corner = [random.f32(), random.f32()];
        for point in mesh.object.keyed.forms.iter_mut().flat_map(|form| &mut form.points) {
            *point = [0, 1].map(|axis| 0.8 * corner[axis] + 0.2 * point[axis]);
        }
    }
    design
}

fn random_model(seed: u64) -> (Design, u8, Model) {
    let version = (seed % 7) as u8;
    let mut design = random_design(seed, version);
    if seed % 2 == 1 {
        design = thinned(design, &mut Rng::with_seed(seed));
    }
    let model = load(package(if version == 0 { design.moc(11) } else { design.moc3(version) }));
    (design, version, model)
}

#[test]
fn deformation_matches_its_twin() {
    let (mut visible, mut hidden) = (0, 0);
    for seed in 0..280 {
        let (design, version, model) = random_model(seed);
        let mut solos: Vec<_> =
            SimdLevel::available().map(|level| Solo::at_level(&model, level)).collect();
        let mut random = Rng::with_seed(seed);
        for _ in 0..6 {
            let values: Vec<_> =
                model.parameters().iter().map(|_| random_value(&mut random)).collect();
            let (part, opacity) =
                (model.parts()[random.usize(..model.parts().len())].id, random.f32());
            for solo in &mut solos {
                solo.control().set_part_opacity(part, opacity).unwrap();
                solo.crowd.set_live_parameters(&[solo.id], &values).unwrap();
                solo.crowd.deform();
            }
            let twin = evaluate(
                &design,
                version,
                solos[0].read().parameters(),
                solos[0].read().part_opacities(),
            );
            solos.iter().for_each(|solo| compare(solo.read(), &twin, seed));
            (visible, hidden) =
                (visible + twin.order.len(), hidden + twin.meshes.len() - twin.order.len());
        }
    }
    assert!(visible > 5000 && hidden > 1000, "the models must show both: {visible} and {hidden}");
}

/// A frame skips what it believes unchanged, so one input at a time changes here.
#[test]
fn a_frame_does_not_depend_on_the_frames_before_it() {
    let levels: Vec<_> = SimdLevel::available().collect();
    for (seed, &level) in (0..70).zip(levels.iter().cycle()) {
        let ((_, _, model), mut random) = (random_model(seed), Rng::with_seed(seed));
        let mut veteran = Solo::at_level(&model, level);
        for frame in 0..40 {
            let mut avatar = veteran.control();
            let part = random.choice(model.parts()).unwrap().id;
            let parameter = random.choice(model.parameters()).unwrap().id;
            match random.u8(..8) {
                0 => avatar.set_part_opacity(part, f32::from(random.bool())).unwrap(),
                1 => {
                    avatar.set_part_color(part, Tint::Screen, Some([0.5; 3])).unwrap();
                    avatar.run_stage(Stage::Deform, 0.0).unwrap();
                    avatar.set_part_color(part, Tint::Screen, None).unwrap();
                }
                _ => avatar.set_parameter(parameter, random_value(&mut random)).unwrap(),
            }
            veteran.crowd.deform();

            let (mut novice, veteran) = (Solo::at_level(&model, level), veteran.read());
            novice.crowd.set_live_parameters(&[novice.id], veteran.parameters()).unwrap();
            for (part, &opacity) in model.parts().iter().zip(veteran.part_opacities()) {
                novice.control().set_part_opacity(part.id, 0.5).unwrap();
                novice.crowd.deform();
                novice.control().set_part_opacity(part.id, opacity).unwrap();
            }
            novice.crowd.deform();
            assert!(picture(veteran) == picture(novice.read()), "seed {seed}, frame {frame}");
        }
    }
}

/// All that a renderer reads.
fn picture(avatar: Avatar<'_>) -> impl PartialEq + use<'_> {
    let masks = avatar.model().mask_sets().iter().flatten();
    let masks = masks.map(|&mask| avatar.model().drawables()[mask].id);
    let vertices = avatar.visible_drawables().chain(masks).map(|id| avatar.drawable_vertices(id));
    let rows = (avatar.drawables(), avatar.offscreens(), avatar.order(), avatar.instance().bounds);
    (rows, vertices.collect::<Vec<_>>())
}

fn compare(avatar: Avatar, twin: &Frame, seed: u64) {
    let tint = |row: &Appearance| [&[row.opacity][..], &row.multiply, &row.screen].concat();
    let order: Vec<_> = avatar.visible_drawables().map(|drawable| drawable.index()).collect();
    if twin.meshes.iter().chain(&twin.parts).flatten().any(|state| state.order_is_close) {
        assert_eq!(BTreeSet::from_iter(&order), BTreeSet::from_iter(&twin.order), "seed {seed}");
    } else {
        assert_eq!(order, twin.order, "seed {seed}");
    }
    let meshes = order.iter().map(|&mesh| (&avatar.drawables()[mesh], &twin.meshes[mesh]));
    let layers = avatar.offscreens().iter().zip(avatar.model().offscreens());
    for (row, state) in
        meshes.chain(layers.map(|(row, layer)| (row, &twin.parts[layer.part.index()])))
    {
        let Some(state) = state else {
            assert_eq!(row.opacity, 0.0, "seed {seed}");
            continue;
        };
        let expected =
            [&[state.opacity][..], &state.multiply.to_array(), &state.screen.to_array()].concat();
        assert_near(
            &tint(row),
            &expected.iter().map(|&value| value as f32).collect::<Vec<_>>(),
            1e-5,
        );
    }
    for mesh in order {
        let found = avatar.drawable_vertices(avatar.model().drawables()[mesh].id).unwrap();
        let expected = &twin.meshes[mesh].as_ref().unwrap().points;
        assert_eq!(found.len(), expected.len());
        for (&found, expected) in found.iter().zip(expected) {
            let error =
                Vec2::from(found).as_dvec2().distance(*expected) / expected.length().max(1.0);
            assert!(error < 2e-4, "seed {seed}, mesh {mesh}: {found:?} is not {expected}");
            assert!(avatar.instance().bounds.contains(found), "seed {seed}, mesh {mesh}");
        }
    }
}

fn design_with_parameters(count: usize) -> Design {
    let parameters =
        (0..count).map(|index| Parameter::new(&format!("Param{index}"), [-1.0, 1.0], 0.0));
    let meshes = vec![Mesh::rectangle("Mesh", [0.0; 2], [1.0; 2])];
    Design { parameters: parameters.collect(), meshes, ..Design::default() }
}

#[test]
fn chains_in_lanes_match_chains_one_by_one() {
    for seed in 0..24 {
        let mut random = Rng::with_seed(seed);
        // With few parameters most chains feed another, and with many the packs fill up.
        let count = [6, 400][seed as usize % 2];
        let mut chains: Vec<_> =
            (0..random.usize(1..20)).map(|_| Chain::random(&mut random, count)).collect();
        let mut files = package(design_with_parameters(count).moc3(3));
        let physics = json!({"PhysicsSettings": Value::from_iter(chains.iter().map(Chain::json))});
        files.push(("physics.json".into(), physics.to_string().into_bytes()));
        edit_json(&mut files, SETTINGS, |json| {
            json["FileReferences"]["Physics"] = json!("physics.json")
        });
        let model = load(files);
        let mut solos: Vec<_> =
            SimdLevel::available().map(|level| Solo::at_level(&model, level)).collect();

        let mut bends = vec![Vec::new(); chains.len()];
        for frame in 0..40 {
            let inputs: Vec<_> =
                (0..count).map(|index| (0.2 * frame as f32 + index as f32).sin()).collect();
            let mut expected: Vec<_> = inputs.iter().copied().map(f64::from).collect();
            let mut stepped = expected.clone();
            for (chain, bends) in chains.iter_mut().zip(&mut bends) {
                // With no fixed rate, the outputs are one update late.
                chain.write(bends, &mut expected);
                *bends = chain.step(DT.into(), &mut stepped);
            }
            let expected: Vec<_> = expected.iter().map(|&value| value as f32).collect();
            for solo in &mut solos {
                solo.crowd.set_live_parameters(&[solo.id], &inputs).unwrap();
                solo.crowd.run_stage(Stage::Physics, DT).unwrap();
                assert_near(solo.read().parameters(), &expected, 2e-4);
            }
        }
    }
}

/// Each segment's kind, and its four control points as a time and a value.
type Segments = Vec<(u8, [[f64; 2]; 4])>;

fn random_curve(random: &mut Rng) -> (Segments, Value) {
    let mut last = [0.0, random.f64() - 0.5];
    let (mut segments, mut numbers) = (Vec::new(), last.to_vec());
    for _ in 0..random.usize(..8) {
        let (kind, length) = (random.u8(..4), f64::from(random.u8(1..40)) / 256.0);
        let holds = random.u8(..4) == 0;
        let [a, b, end] = [random.f64(), random.f64(), 1.0].map(|share| {
            [last[0] + share * length, if holds { last[1] } else { random.f64() - 0.5 }]
        });
        numbers.push(kind.into());
        numbers.extend(if kind == 1 { [a, b, end].concat() } else { end.to_vec() });
        segments.push((kind, [last, a, b, end]));
        last = end;
    }
    segments.push((2, [last, last, last, [f64::INFINITY, 0.0]]));
    (segments, json!(numbers))
}

fn sample_curve(segments: &Segments, time: f64) -> f64 {
    let &(kind, [a, b, c, d]) = segments.iter().find(|(_, points)| points[3][0] > time).unwrap();
    let bezier = |axis: usize, s: f64| {
        let r = 1.0 - s;
        r * r * r * a[axis] + 3.0 * r * s * (r * b[axis] + s * c[axis]) + s * s * s * d[axis]
    };
    let bisect = |s: f64, halving| {
        if bezier(0, s + 0.5_f64.powi(halving)) <= time { s + 0.5_f64.powi(halving) } else { s }
    };
    match kind {
        0 => a[1] + (d[1] - a[1]) * (time - a[0]) / (d[0] - a[0]),
        1 => bezier(1, (1..40).fold(0.0, bisect)),
        2 => a[1],
        _ => d[1],
    }
}

#[test]
fn curves_match_their_twin() {
    let model = model_of(&design_with_parameters(150));
    let mut random = Rng::with_seed(1);
    let (curves, numbers): (Vec<_>, Vec<_>) =
        model.parameters().iter().map(|_| random_curve(&mut random)).unzip();
    let listed = model
        .parameters()
        .iter()
        .zip(numbers)
        .map(|(parameter, numbers)| ("Parameter", &*parameter.name, numbers));
    let mut solo = Solo::new(&model);
    solo.control().play(&motion(&model, &listed.collect::<Vec<_>>()), Play::once()).unwrap();
    for frame in 0..=64 {
        let expected =
            curves.iter().map(|curve| sample_curve(curve, f64::from(frame) / 64.0) as f32);
        assert_near(solo.run(1).read().parameters(), &expected.collect::<Vec<_>>(), 1e-4);
    }
}
