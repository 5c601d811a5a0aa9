//! Whatever loads can be drawn, and indexes nothing outside a buffer.
//!
//! Drivers forgive a shader's stray index and the validation layer does not look for one, so each
//! index that reaches the device is also checked here.

use fastrand::Rng;
use serde_json::Value;
use throng_core::{MemorySource, live2d, vrm};
use throng_fixtures::live2d::{Files, SETTINGS, package, random_design};
use throng_vulkan::{Content, Error};

use crate::stage::*;

const MUTANTS: usize = 60;

/// Numbers that lie at or just past the end of something, or that are hard on arithmetic.
fn awkward_number(old: f64, rng: &mut Rng) -> f64 {
    let choices =
        [old + 1.0, old - 1.0, 2.0 * old, -old, 0.0, 1.0, f64::from(rng.u8(..40)), 65535.0, 3e38];
    choices[rng.usize(..choices.len())]
}

fn numbers_in<'a>(value: &'a mut Value, found: &mut Vec<&'a mut Value>) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| numbers_in(item, found)),
        Value::Object(members) => members.values_mut().for_each(|member| numbers_in(member, found)),
        Value::Number(_) => found.push(value),
        _ => {}
    }
}

/// Overwrites a few aligned integers of 16 or 32 bits.
fn mutate_bytes(bytes: &mut [u8], rng: &mut Rng) {
    for _ in 0..rng.usize(1..6) {
        let width = [2, 4][rng.usize(..2)];
        let start = rng.usize(..bytes.len() / width) * width;
        let place = &mut bytes[start..][..width];
        let old = place.iter().rev().fold(0.0, |sum, &byte| 256.0 * sum + f64::from(byte));
        place.copy_from_slice(&(awkward_number(old, rng) as i64).to_le_bytes()[..width]);
    }
}

fn mutate_glb(file: &[u8], rng: &mut Rng) -> Vec<u8> {
    const TEXT_START: usize = 20;
    let text_end = TEXT_START + u32::from_le_bytes(file[12..16].try_into().unwrap()) as usize;
    let mut json: Value = serde_json::from_slice(&file[TEXT_START..text_end]).unwrap();
    for _ in 0..rng.usize(1..5) {
        // Most numbers belong to nodes and accessors, and the few others matter more here.
        let list = ["meshes", "skins", "materials", "textures", "accessors", "nodes", "extensions"]
            [rng.usize(..7)];
        let mut numbers = Vec::new();
        numbers_in(&mut json[list], &mut numbers);
        let number = rng.choice(numbers).unwrap();
        let new = awkward_number(number.as_f64().unwrap(), rng);
        *number =
            if new.fract() == 0.0 && new.abs() < 1e9 { (new as i64).into() } else { new.into() };
    }
    let (mut text, mut binary) = (json.to_string().into_bytes(), file[text_end..].to_vec());
    text.resize(text.len().next_multiple_of(4), b' ');
    mutate_bytes(&mut binary[8..], rng);
    let [total, length] = [TEXT_START + text.len() + binary.len(), text.len()]
        .map(|size| (size as u32).to_le_bytes());
    [&file[..8], &total, &length, b"JSON", &text, &binary].concat()
}

fn check_vrm_indices(model: &vrm::Model, avatar: vrm::Avatar<'_>) {
    let geometry = model.geometry();
    assert!(geometry.indices().iter().all(|&index| (index as usize) < geometry.vertices().len()));
    for vertex in geometry.vertices() {
        assert!(vertex.joints.iter().all(|&joint| usize::from(joint) < avatar.palette().len()));
        let [start, end] = vertex.morphs.map(|index| index as usize);
        let mut morphs = geometry.morphs()[start..end].iter();
        assert!(morphs.all(|morph| (morph.weight as usize) < avatar.morph_weights().len()));
    }
    for part in geometry.parts() {
        assert!(part.material < model.materials().len());
        for range in [&part.third_person, &part.first_person] {
            assert_eq!(geometry.indices()[range.start as usize..range.end as usize].len() % 3, 0);
        }
    }
    assert_eq!(avatar.material_values().len(), model.per_avatar_materials().len());
    assert!(model.per_avatar_materials().is_sorted());
}

fn check_live2d_indices(model: &live2d::Model, avatar: live2d::Avatar<'_>) {
    let (meshes, groups) = (model.drawables(), model.offscreens());
    assert_eq!([avatar.drawables().len(), avatar.offscreens().len()], [meshes.len(), groups.len()]);
    let mut owners = vec![0; avatar.vertices().len()];
    for mesh in meshes {
        owners[mesh.vertices.clone()].iter_mut().for_each(|count| *count += 1);
        assert!(mesh.indices.len() % 3 == 0 && mesh.uvs.len() == mesh.vertices.len());
        assert!(mesh.indices.iter().all(|&index| usize::from(index) < mesh.vertices.len()));
        assert!(mesh.texture < model.textures().len());
    }
    assert!(owners.iter().all(|&count| count <= 1));
    let users = meshes.iter().map(|mesh| (mesh.mask, mesh.offscreen));
    for (mask, parent) in users.chain(groups.iter().map(|group| (group.mask, group.parent))) {
        assert!(mask.is_none_or(|mask| mask.set < model.mask_sets().len()));
        let around = std::iter::successors(parent, |&group| groups[group].parent);
        assert!(around.take(groups.len() + 1).count() <= groups.len());
    }
    assert!(model.mask_sets().iter().flatten().all(|&mesh| mesh < meshes.len()));
    for order in [model.rest_order(), avatar.order()] {
        let mut items = order.to_vec();
        items.sort_unstable();
        assert!(items.into_iter().eq(0..(meshes.len() + groups.len()) as u32));
    }
}

fn stage() -> Stage {
    Stage::with([48, 48], |settings| {
        (settings.renderer.specialize_shaders, settings.renderer.max_texture_side) =
            (Some(false), 64);
    })
}

/// Returns how many avatars were in view.
fn draw(stage: &mut Stage, content: Content<'_>) -> usize {
    let mut view = stage.flat(4.0);
    view.detail_px = 0.3;
    loop {
        match stage.host().draw(BLACK, &[content], &[view]) {
            Err(Error::Image(_)) => {}
            drawn => {
                return drawn
                    .and_then(|stats| stage.host().wait().map(|()| stats.avatars))
                    .unwrap();
            }
        }
    }
}

#[test]
fn mutated_vrm_models_stay_inside_their_buffers() {
    let (file, mut rng, mut stage) = (throng_fixtures::vrm::avatar(), Rng::with_seed(7), stage());
    let load = |_| {
        vrm::Model::from_bytes("mutant", &mutate_glb(&file, &mut rng), &Default::default()).ok()
    };
    let mut drawn = 0;
    for model in (0..20 * MUTANTS).filter_map(load).take(MUTANTS) {
        let mut crowd = vrm::Crowd::new();
        let id = crowd.spawn(&model, vrm::Placement::IDENTITY).unwrap();
        for (expression, _) in model.expressions() {
            crowd.avatar_mut(id).unwrap().set_expression(expression, 0.5).unwrap();
        }
        crowd.update(0.1).unwrap();
        check_vrm_indices(&model, crowd.avatar(id).unwrap());
        drawn += draw(&mut stage, Content::Vrm(&crowd));
        stage.host().unload(model.id());
    }
    assert!(drawn > MUTANTS / 2, "only {drawn} were drawn");
}

#[test]
fn mutated_live2d_models_stay_inside_their_buffers() {
    let (mut rng, mut stage) = (Rng::with_seed(8), stage());
    let samples = [throng_fixtures::live2d::avatar(), throng_fixtures::live2d::avatar_cubism2()];
    let load = |seed: usize| {
        // Random designs are small and dense with indices, so most changes hit one.
        let random = || package(random_design(seed as u64, 6).moc3(6));
        let mut files: Files = samples.get(seed % 8).map_or_else(random, Clone::clone);
        let (_, moc) = files
            .iter_mut()
            .find(|(_, bytes)| bytes.starts_with(b"MOC3") || bytes.starts_with(b"moc"))
            .unwrap();
        mutate_bytes(moc, &mut rng);
        live2d::Model::from_source(&MemorySource::from_iter(files), SETTINGS, &Default::default())
            .ok()
    };
    let mut drawn = 0;
    for model in (0..100 * MUTANTS).filter_map(load).take(5 * MUTANTS) {
        let mut crowd = live2d::Crowd::new();
        let id = crowd.spawn(&model, live2d::Placement::IDENTITY).unwrap();
        crowd.update(0.1).unwrap();
        check_live2d_indices(&model, crowd.avatar(id).unwrap());
        drawn += draw(&mut stage, Content::Live2d(&crowd));
        stage.host().unload(model.id());
    }
    assert!(drawn > 2 * MUTANTS, "only {drawn} were drawn");
}
