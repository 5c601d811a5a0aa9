//! Features of the moc formats that real sample models lack. Cubism Core gives the same values.

use serde_json::json;
use throng_core::live2d::{AlphaBlend, Blend, ColorBlend, LoadOptions, Play};
use throng_fixtures::live2d::*;

use crate::support::*;

fn square() -> Mesh {
    Mesh::rectangle("Square", [0.0; 2], [0.25, 0.5])
}

fn rotation(name: &str, deformer: Option<usize>, keyed: impl Into<Keyed>) -> Deformer {
    let object = Object { deformer, part: Some(0), ..Object::new(name, keyed) };
    Deformer { object, kind: DeformerKind::Rotation { base_degrees: 0.0 } }
}

/// The square under the last of `deformers`.
fn design(parameters: Vec<Parameter>, deformers: Vec<Deformer>) -> Design {
    let mut mesh = square();
    (mesh.object.part, mesh.object.deformer) = (Some(0), deformers.len().checked_sub(1));
    Design {
        parameters,
        parts: vec![Part::new("Part")],
        deformers,
        meshes: vec![mesh],
        ..Design::default()
    }
}

/// The vertex that lies at `(0.25, 0.5)` in the square's own space.
fn far_corner(solo: &Solo) -> &[f32] {
    &solo.vertices("Square")[6..]
}

fn reflected(reflect: [bool; 2]) -> Form {
    Form { reflect, ..Form::of(vec![[0.0; 2]]) }
}

#[test]
fn reflection_mirrors_points_but_only_turns_a_child_rotation() {
    let cases =
        [([true, false], [-0.25, -0.5], [0.25, -0.5]), ([false, true], [0.25, 0.5], [-0.25, 0.5])];
    for (reflect, of_mesh, through_child) in cases {
        let mirror = || rotation("Mirror", None, reflected(reflect));
        let child = rotation("Child", Some(0), reflected([false; 2]));
        for (deformers, expected) in
            [(vec![mirror()], of_mesh), (vec![mirror(), child], through_child)]
        {
            let design = design(Vec::new(), deformers);
            for moc in [design.moc3(1), design.moc(10)] {
                assert_near(far_corner(&Solo::new(&load(package(moc)))), &expected, 1e-6);
            }
        }
    }
}

#[test]
fn reflection_is_that_of_the_lower_key_and_flips_the_winding() {
    let keyed = Keyed::new(vec![Axis { parameter: 0, keys: vec![0.0, 1.0] }], |keys| {
        reflected([keys[0] == 1.0, false])
    });
    let model = model_of(&design(
        vec![Parameter::new("Flip", [0.0, 1.0], 0.0)],
        vec![rotation("Mirror", None, keyed)],
    ));
    let mut solo = Solo::new(&model);
    let mut faces_front = |value| {
        let vertices = solo.with("Flip", value).read().drawable_vertices("Square").unwrap();
        let [a, b, c] = [0, 1, 2].map(|corner| {
            glam::Vec2::from(vertices[usize::from(model.drawables()[0].indices[corner])])
        });
        (b - a).perp_dot(c - a) > 0.0
    };
    assert_eq!([0.0, 0.99, 1.0].map(&mut faces_front), [true, true, false]);
}

#[test]
fn a_repeating_parameter_wraps_at_its_maximum_and_on_request_beyond() {
    let axes = vec![Axis { parameter: 0, keys: vec![0.0, 4.0] }];
    let slide = rotation("Slide", None, Keyed::new(axes, |keys| Form::of(vec![[keys[0], 0.0]])));
    let parameter = Parameter { repeats: true, ..Parameter::new("Spin", [0.0, 4.0], 0.0) };
    let files = package(design(vec![parameter], vec![slide]).moc3(3));
    let mut options = LoadOptions::default();
    for (wraps, expected) in [(false, [3.0, 0.0, 0.0, 0.0]), (true, [3.0, 0.0, 1.0, 3.0])] {
        options.wrap_parameters = wraps;
        let mut solo = Solo::new(&load_with(files.clone(), &options).unwrap());
        assert_near(
            &[3.0, 4.0, 9.0, -1.0].map(|value| solo.with("Spin", value).vertices("Square")[0]),
            &expected,
            1e-6,
        );
    }
}

#[test]
fn outside_its_keys_a_mesh_vanishes_and_masks_nothing() {
    let axes = vec![Axis { parameter: 0, keys: vec![0.0, 0.5] }];
    let gate = rotation("Gate", None, Keyed::new(axes, |_| reflected([false; 2])));
    let mut design = design(vec![Parameter::new("Gate", [0.0, 1.0], 0.0)], vec![gate]);
    design.meshes.push(Mesh::rectangle("Clipped", [0.0; 2], [1.0; 2]));
    design.meshes[1].compositing.masks.push(0);
    let mut solo = Solo::new(&model_of(&design));
    assert!(solo.with("Gate", 0.5005).read().drawables()[0].is_visible());
    assert!(!solo.with("Gate", 0.502).read().drawables()[0].is_visible());
    assert_eq!(solo.vertices("Square"), [0.0; 8]);
}

#[test]
fn hidden_meshes_are_deformed_only_as_masks_or_on_request() {
    let axes = vec![Axis { parameter: 0, keys: vec![0.0, 1.0] }];
    let slide = rotation("Slide", None, Keyed::new(axes, |keys| Form::of(vec![[keys[0], 0.0]])));
    let mut design = design(vec![Parameter::new("Slide", [0.0, 1.0], 0.0)], vec![slide]);
    design.parts[0].visible = false;
    let mut options = LoadOptions::default();
    let mut slid = |design: &Design, deform_hidden| {
        options.deform_hidden = deform_hidden;
        Solo::new(&load_with(package(design.moc3(3)), &options).unwrap())
            .with("Slide", 1.0)
            .vertices("Square")[0]
    };
    assert_eq!([slid(&design, false), slid(&design, true)], [0.0, 1.0]);
    design.meshes.push(Mesh::rectangle("Clipped", [0.0; 2], [1.0; 2]));
    design.meshes[1].compositing.masks.push(0);
    assert_eq!(slid(&design, false), 1.0);
}

#[test]
fn every_blend_mode_reaches_the_renderer() {
    let codes: Vec<_> = (0..18).flat_map(|color| (0..5).map(move |alpha| [color, alpha])).collect();
    let meshes = codes.iter().map(|&blend| Mesh {
        compositing: Compositing { blend, ..Compositing::default() },
        ..square()
    });
    let mut design = Design { meshes: meshes.collect(), ..Design::default() };
    let blends: Vec<_> =
        model_of(&design).drawables().iter().map(|drawable| drawable.blend).collect();
    assert_eq!(
        blends.iter().map(|blend| [blend.color as u8, blend.alpha as u8]).collect::<Vec<_>>(),
        codes
    );
    assert_eq!(
        blends[13 * 5 + 3],
        Blend { color: ColorBlend::SoftLight, alpha: AlphaBlend::ConjointOver }
    );
    assert_eq!(blends.iter().filter(|blend| blend.is_classic()).count(), 11);

    design.meshes[0].compositing.blend = [18, 0];
    let error = load_with(package(design.moc3(6)), &LoadOptions::default()).unwrap_err();
    assert_eq!(error.to_string(), "model.moc: mesh 0, blend: no such blend mode");
}

#[test]
fn an_offscreen_group_opens_before_its_content_and_takes_its_parts_opacity() {
    let mut design = design(Vec::new(), Vec::new());
    design.parts[0].offscreen =
        Some(Compositing { masks: vec![1], inverted_mask: true, ..Compositing::default() });
    design.meshes.push(Mesh::rectangle("Behind", [0.0; 2], [1.0; 2]));
    let model = model_of(&design);
    let mask = model.offscreens()[0].mask.unwrap();
    assert_eq!((&*model.mask_sets()[mask.set], mask.inverted), (&[1][..], true));
    assert_eq!([0, 1].map(|index| model.drawables()[index].offscreen), [Some(0), None]);

    let mut solo = Solo::new(&model);
    solo.control().set_part_opacity("Part", 0.25).unwrap();
    let avatar = solo.run(1).read();
    assert_eq!(
        (avatar.order(), avatar.offscreens()[0].opacity, avatar.drawables()[0].opacity),
        (&[1, 2, 0][..], 0.25, 1.0)
    );
}

#[test]
fn a_model_opacity_below_one_turns_off_hit_areas_and_fades_only_on_request() {
    let model = sample();
    let fade = motion(&model, &[("Model", "Opacity", json!([0, 0.5]))]);
    for (drive_opacity, expected) in [(false, 0.5), (true, 0.25)] {
        let (mut solo, mut play) = (Solo::new(&model), Play::once());
        play.drive_opacity = drive_opacity;
        solo.control().set_opacity(0.5).unwrap();
        assert_eq!(solo.read().hit_areas([0.0, 0.2]).count(), 1);
        solo.control().play(&fade, play).unwrap();
        assert_eq!(solo.run(1).read().hit_areas([0.0, 0.2]).count(), 0);
        assert_eq!(solo.read().instance().opacity, expected);
        solo.control().stop();
        solo.control().reset_parameters();
        assert_eq!(solo.run(1).read().hit_areas([0.0, 0.2]).count(), 1);
        assert_eq!(solo.read().instance().opacity, 0.5);
    }
}

#[test]
fn every_version_of_both_formats_gives_the_same_square() {
    let design = design(
        Vec::new(),
        vec![rotation("Turn", None, Form { degrees: 90.0, ..reflected([false; 2]) })],
    );
    for moc in (1..=6)
        .map(|version| design.moc3(version))
        .chain((6..=11).map(|version| design.moc(version)))
    {
        let model = load(package(moc));
        assert_near(far_corner(&Solo::new(&model)), &[-0.5, -0.25], 1e-6);
        assert_eq!(
            (model.canvas().bounds.max, model.drawables()[0].uvs[1]),
            ([0.5; 2], [1.0, 0.0])
        );
    }
}

#[test]
fn numbers_that_overflow_never_index_outside_a_grid() {
    for seed in 0..40 {
        let mut design = random_design(seed, 6);
        let forms = design
            .deformers
            .iter_mut()
            .step_by(2)
            .flat_map(|deformer| &mut deformer.object.keyed.forms);
        for form in forms {
            (form.scale, form.degrees, form.points[0]) = (3e38, -3e38, [3e38, -3e38]);
        }
        let model = model_of(&design);
        for level in throng_core::SimdLevel::available() {
            let mut solo = Solo::at_level(&model, level);
            assert_eq!(solo.with("Param0", 0.3).read().order().len(), model.rest_order().len());
        }
    }
}
