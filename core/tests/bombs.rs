//! A file that asks for too much is refused before the memory is taken, and its ordinary twin loads.
//!
//! The allocator counts for the whole process, so this file has no harness, whose threads allocate.

use std::{alloc::System, io::Write};

use flate2::{Compression, Crc, write::ZlibEncoder};
use serde_json::json;
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};
use throng_core::{
    Fault, LoadError,
    vrm::{Clip, LoadOptions, Model},
};
use throng_fixtures::vrm::{Element, Glb, humanoid};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

fn main() {
    dense_morph_targets_cost_what_they_move();
    a_clip_that_bends_too_much_is_never_baked();
    a_colour_profile_is_never_inflated_without_bound();
    println!("bombs are refused unopened: ok");
}

/// `work` may allocate that much in all, whatever it frees meanwhile.
#[track_caller]
fn within<T>(mebibytes: usize, work: impl FnOnce() -> T) -> T {
    let region = Region::new(ALLOCATOR);
    let result = work();
    let allocated = region.change().bytes_allocated >> 20;
    assert!(allocated < mebibytes, "{allocated} MiB were allocated");
    result
}

type Loader<T> = fn(&str, &[u8], &LoadOptions) -> Result<T, LoadError>;

/// Any upload may grow by 64 MiB, which a late refusal would have spent.
#[track_caller]
fn assert_refused_early<T: std::fmt::Debug>(load: Loader<T>, glb: &Glb) {
    let bytes = glb.bytes();
    let error = within(24, || load("bomb", &bytes, &LoadOptions::default())).unwrap_err();
    assert!(
        matches!(error.fault(), Fault::OverLimit { what: "the decoded size in bytes", .. }),
        "{error}"
    );
}

fn load(glb: &Glb) -> Model {
    Model::from_bytes("twin", &glb.bytes(), &LoadOptions::default()).unwrap()
}

fn morphing(delta: [f32; 3], targets: usize, placements: usize) -> Glb {
    const VERTICES: usize = 30_000;
    let mut glb = Glb::new();
    let mut deltas = vec![delta; VERTICES];
    deltas[0] = [1.0; 3];
    let primitive = json!({
        "attributes": {"POSITION": glb.accessor(&vec![[1.0_f32; 3]; VERTICES])},
        "targets": vec![json!({"POSITION": glb.accessor(&deltas)}); targets],
    });
    glb.push("meshes", json!({"primitives": [primitive]}));
    (0..placements).for_each(|_| _ = glb.node(None, json!({"mesh": 0})));
    glb
}

fn dense_morph_targets_cost_what_they_move() {
    assert_refused_early(Model::from_bytes, &morphing([0.0, 0.0, 0.1], 100, 1));
    assert_refused_early(Model::from_bytes, &morphing([0.0, 0.0, 0.1], 40, 4));
    assert_eq!(load(&morphing([0.0, 0.0, -0.0], 100, 1)).geometry().morphs().len(), 100);
}

/// A file that is a model and a clip, whose every animation has that one track on the hips.
fn animated<T: Element>(path: &str, values: &[T], per_key: usize, animations: usize) -> Glb {
    let mut glb = humanoid();
    let times: Vec<_> = (0..values.len() / per_key).map(|key| key as f32).collect();
    let sampler = json!({
        "input": glb.accessor(&times), "output": glb.accessor(values),
        "interpolation": if per_key == 3 { "CUBICSPLINE" } else { "LINEAR" },
    });
    let channel = json!({"sampler": 0, "target": {"node": glb.bone("hips"), "path": path}});
    glb.json["animations"] =
        vec![json!({"samplers": [sampler], "channels": [channel]}); animations].into();
    let extensions = &mut glb.json["extensions"];
    extensions["VRMC_vrm_animation"] = json!({"humanoid": extensions["VRMC_vrm"]["humanoid"]});
    glb
}

fn a_clip_that_bends_too_much_is_never_baked() {
    let turns = |keys: usize, radians: f32| -> Vec<[f32; 4]> {
        let turn = |key| glam::Quat::from_rotation_y(radians * (key % 2) as f32).to_array();
        (0..keys).map(turn).collect()
    };
    let swerves =
        |tangent: f32| [[tangent, 0.0, 0.0], [0.0, 1.0, 0.0], [tangent, 0.0, 0.0]].repeat(3000);
    let wobbles =
        [[0.0, 2.0, 0.0, 0.0], [0.0, 0.0, 0.0, 1.0_f32], [0.0, 2.0, 0.0, 0.0]].repeat(3000);
    for bomb in [
        animated("rotation", &turns(10_000, 3.0), 1, 1),
        animated("translation", &swerves(2.0), 3, 1),
        animated("rotation", &wobbles, 3, 1),
    ] {
        assert_refused_early(Model::from_bytes, &bomb);
        assert_refused_early(Clip::from_bytes, &bomb);
    }
    assert_refused_early(Model::from_bytes, &animated("rotation", &turns(1000, 3.0), 1, 10));

    for twin in [
        animated("rotation", &turns(10_000, 0.2), 1, 1),
        animated("translation", &swerves(1e-3), 3, 1),
    ] {
        assert!(load(&twin).clips()[0].duration() > 2000.0);
        Clip::from_bytes("twin", &twin.bytes(), &LoadOptions::default()).unwrap();
    }
}

fn a_colour_profile_is_never_inflated_without_bound() {
    let mut profile = ZlibEncoder::new(b"iCCPname\0\0".to_vec(), Compression::fast());
    (0..128).for_each(|_| profile.write_all(&vec![0; 1 << 20]).unwrap());
    let (profile, mut checksum) = (profile.finish().unwrap(), Crc::new());
    checksum.update(&profile);
    let chunk =
        [&(profile.len() as u32 - 4).to_be_bytes()[..], &profile, &checksum.sum().to_be_bytes()];

    const HEADER_BYTES: usize = 33;
    let mut png = throng_fixtures::live2d::png([1, 1], |_, _| [1, 2, 3, 4]);
    png.splice(HEADER_BYTES..HEADER_BYTES, chunk.concat());
    let mut glb = Glb::new();
    let image = json!({"bufferView": glb.view(&png)});
    (glb.json["images"], glb.json["textures"]) = (json!([image]), json!([{"source": 0}]));
    let model = within(12, || load(&glb));
    let pixels = within(64, || model.images()[0].as_ref().unwrap().decode());
    assert_eq!(pixels.unwrap().rgba, [1, 2, 3, 4]);
}
