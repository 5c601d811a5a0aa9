//! A small file cannot ask for much, and a host can ask for less.

use serde_json::{Value, json};
use throng_core::{
    Fault, Limits,
    vrm::{Clip, LoadOptions, Model},
};
use throng_fixtures::vrm::{Glb, avatar, specimens};

use crate::{
    loading::{edited, triangle},
    support::{hang_chain, load, track, vrma},
};

/// The quantity that is over its limit.
#[track_caller]
fn excess(bytes: &[u8], options: &LoadOptions) -> &'static str {
    match Model::from_bytes("big.vrm", bytes, options).unwrap_err().fault() {
        Fault::OverLimit { what, .. } => what,
        other => panic!("{other}"),
    }
}

#[test]
fn each_limit_holds_at_the_cost_and_refuses_below_it() {
    type Edit = fn(&mut Limits, u64);
    let cost = load(&specimens::vrm1()).cost();
    // Two nodes have the mesh, with three primitives of two triangles, and one image has four pixels.
    assert_eq!((cost.triangles, cost.texture_bytes), (12, 16));
    let bytes = specimens::vrm1().bytes();
    let edits: [(Edit, u64); 7] = [
        (|limits, most| limits.triangles = most, cost.triangles),
        (|limits, most| limits.texture_bytes = most, cost.texture_bytes),
        (|limits, most| limits.frame_work = most, cost.frame_work),
        (|limits, most| limits.file_bytes = most, bytes.len() as u64),
        (|limits, most| limits.image_side = most as u32, 2),
        (|limits, most| limits.animations = most as u32, 3),
        (|limits, most| limits.objects = most as u32, 64),
    ];
    for (edit, needed) in edits {
        let mut options = LoadOptions::default();
        edit(&mut options.limits, needed);
        Model::from_bytes("big.vrm", &bytes, &options).unwrap();
        edit(&mut options.limits, needed - 1);
        excess(&bytes, &options);
    }
}

fn placed_many_times() -> Glb {
    let mut glb = triangle();
    let indices = glb.accessor(&[0_u8, 1, 2].repeat(10_000));
    glb.json["meshes"][0]["primitives"][0]["indices"] = indices.into();
    for _ in 0..1000 {
        glb.node(None, json!({"mesh": 0}));
    }
    glb
}

fn read_many_times() -> Glb {
    let mut glb = triangle();
    let positions = glb.accessor(&[[1.0_f32; 3]; 3000]);
    let mesh = json!({"primitives": [{"attributes": {"POSITION": positions}}]});
    glb.json["meshes"] = vec![mesh; 5000].into();
    glb
}

fn colliding_all_with_all() -> Glb {
    let mut glb = Glb::new();
    hang_chain(&mut glb, None, 200, json!({"colliderGroups": vec![0; 200]}));
    let springs = &mut glb.json["extensions"]["VRMC_springBone"];
    springs["colliders"] = json!([{"node": 0, "shape": {"sphere": {"radius": 1}}}]);
    springs["colliderGroups"] = json!([{"colliders": vec![0; 200]}]);
    glb
}

#[test]
fn small_files_that_ask_for_much_are_refused_by_default() {
    let nested = (0..70).fold(Value::Null, |inner, _| json!([inner]));
    let zeros = json!([{"type": "VEC3", "componentType": 5126, "count": 10_000_000}]);
    let mut packed = specimens::optimised();
    packed.json["bufferViews"][1]["extensions"]["EXT_meshopt_compression"]["count"] =
        json!(1 << 30);
    let objects = format!(r#"{{"nodes": [{}{{}}]}}"#, "{},".repeat(400_000));
    for (bytes, what) in [
        (placed_many_times().bytes(), "the number of triangles"),
        (read_many_times().bytes(), "the decoded size in bytes"),
        (edited("/accessors", zeros).bytes(), "the decoded size in bytes"),
        (packed.bytes(), "the decoded size in bytes"),
        (colliding_all_with_all().bytes(), "the number of collision tests in a frame"),
        (edited("/extras", nested).bytes(), "the nesting of the JSON"),
        (objects.into_bytes(), "the parsed size in bytes"),
        (edited("/samplers", vec![7; 70_000].into()).bytes(), "the number of samplers"),
        (edited("/accessors", vec![7; 70_000].into()).bytes(), "the number of repairs"),
        (
            throng_fixtures::zip([("a.vrm", avatar()), ("zeros", vec![0; 100 << 20])]),
            "the unzipped size in bytes",
        ),
    ] {
        assert_eq!(excess(&bytes, &LoadOptions::default()), what);
    }
}

#[test]
fn a_clip_cannot_name_the_same_keys_without_end() {
    let mut glb = vrma();
    let times: Vec<_> = (0..20_000).map(|key| key as f32).collect();
    track(&mut glb, 0, "translation", "LINEAR", &times, &vec![[0.0_f32; 3]; times.len()]);
    let channels = &mut glb.json["animations"][0]["channels"];
    *channels = vec![channels[0].take(); 1000].into();
    let error = Clip::from_bytes("long.vrma", &glb.bytes(), &LoadOptions::default()).unwrap_err();
    assert!(matches!(error.fault(), Fault::OverLimit { .. }), "{error}");
}

#[test]
fn a_long_name_makes_no_long_warning() {
    let binds = json!({"morphTargetBinds": vec![json!({"node": 999}); 2000]});
    let expressions = json!({"custom": {"x".repeat(1 << 20): binds}});
    let model = load(&edited("/extensions/VRMC_vrm/expressions", expressions));
    assert!(model.warnings().len() > 1000);
    assert!(model.warnings().iter().all(|warning| warning.to_string().len() < 3000));
}
