//! VRM in `bench` and in scripts.

use std::f64::consts::TAU;

use bytemuck::cast_slice;
use glam::{Quat, Vec3};
use serde_json::{Value, json};
use throng_core::vrm::{Clip, Crowd, Gaze, Model, Placement, Play};

use crate::support::{Desk, checksum};

#[test]
fn the_benchmarks_checksum_is_that_of_the_same_inputs_through_the_api() {
    const DT: f32 = 1.0 / 60.0;
    let (desk, instances, frames) = (Desk::new(), 40, 25);
    let model = Model::open(desk.0.path().join("avatar.vrm")).unwrap();
    let walk = Clip::open(desk.0.path().join("walk.vrma")).unwrap();
    let mut crowd = Crowd::new();
    let ids: Vec<_> =
        (0..instances).map(|_| crowd.spawn(&model, Placement::IDENTITY).unwrap()).collect();

    // Ten frames warm up.
    for frame in 1..=10 + frames {
        for (number, &id) in ids.iter().enumerate() {
            let (mut avatar, start) = (crowd.avatar_mut(id).unwrap(), 0.137 * number as f64);
            if frame == 1 {
                avatar.play(&walk, Play::looped().starting_at(start as f32)).unwrap();
                avatar.set_gaze(Gaze::Target([0.0, 1.5, 10.0])).unwrap();
            }
            let t = (((start + f64::from(frame) * f64::from(DT)) / TAU).fract() * TAU) as f32;
            let translation =
                [3.0 * (number % 32) as f32 - t.cos(), 0.0, 3.0 * (number / 32) as f32 + t.sin()];
            avatar
                .set_placement(Placement {
                    translation,
                    rotation: Quat::from_rotation_y(t).into(),
                    scale: [1.0; 3],
                })
                .unwrap();
            avatar
                .set_expression(model.expression("blink").unwrap(), 0.5 + 0.5 * (3.0 * t).sin())
                .unwrap();
            avatar
                .set_expression(model.expression("aa").unwrap(), 0.5 + 0.5 * (7.0 * t).sin())
                .unwrap();
        }
        crowd.update(DT).unwrap();
    }
    let batch = crowd.batches().next().unwrap();
    let expected = checksum(&[
        cast_slice(batch.palettes()),
        cast_slice(batch.morph_weights()),
        cast_slice(batch.material_values()),
    ]);

    let bench = |frames, threads| {
        desk.json(&format!("bench avatar.vrm --animation walk.vrma --instances {instances} --frames {frames} --threads {threads} --json"))
    };
    assert_eq!(bench(frames, 1)["checksum"], expected);
    assert_eq!(bench(frames, 3)["checksum"], expected);
    assert_ne!(bench(frames + 1, 1)["checksum"], expected);
}

fn last_frame(desk: &Desk, options: Value, events: Value) -> Value {
    let record =
        json!({"sections": ["nodes", "bones", "expressions", "joints", "root", "motions"]});
    let mut trace = desk.bake(&json!({"model": "avatar.vrm", "dt": 0.05, "frames": 60, "options": options, "events": events, "record": record}));
    trace["frames"][0].take()
}

fn position(frame: &Value, node: &str) -> Vec3 {
    Vec3::from_slice(
        &serde_json::from_value::<Vec<f32>>(frame["nodes"][node].clone()).unwrap()[9..],
    )
}

#[test]
fn scripts_reach_layers_ik_and_teleports() {
    let frame = last_frame(
        &Desk::new(),
        json!({"fixed_step": 0.01, "follow_scale": true}),
        json!([
            {"frame": 0, "do": "play", "animation": "walk.vrma", "loop": true, "root_motion": true},
            {"frame": 5, "do": "play", "animation": "walk.vrma", "layer": 2, "mask": ["rightUpperArm", "face"], "additive": true, "fade": 0.1},
            {"frame": 6, "do": "set_playback", "layer": 2, "speed": 1000},
            {"frame": 7, "do": "stop", "layer": 0, "fade": 0.1},
            {"frame": 20, "do": "teleport", "translation": [10, 0, 0]},
            {"frame": 20, "do": "reach", "limb": "leftArm", "target": [10.3, 1.1, 0.15], "pole": [11, 0, -1]},
        ]),
    );
    assert_eq!(frame["motions"]["log"], json!(["6 finish 2"]));
    assert_eq!(frame["root"]["translation"], json!([10.0, 0.0, 0.0]));
    assert!(
        position(&frame, &frame["bones"]["leftHand"].to_string())
            .distance(Vec3::new(10.3, 1.1, 0.15))
            < 1e-3
    );
}

#[test]
fn scripts_reach_wind_colliders_and_spring_settings() {
    let desk = Desk::new();
    let mean_x = |events| {
        let frame = last_frame(&desk, json!({}), events);
        let joints = frame["joints"].as_object().unwrap();
        joints.keys().map(|node| position(&frame, node).x).sum::<f32>() / joints.len() as f32
    };
    let wind = json!({"frame": 0, "do": "set_wind", "wind": [3, 0, 0]});
    let wall = json!({"frame": 0, "do": "set_colliders", "colliders": [{"shape": "plane", "point": [0, 0, 0], "normal": [-1, 0, 0]}]});
    let (calm, windy) = (mean_x(json!([])), mean_x(json!([wind])));
    assert!(windy > calm + 0.01);
    assert!(mean_x(json!([wind, wall])) < windy - 0.005);
    assert!(
        mean_x(json!([wind, {"frame": 0, "do": "set_spring", "stiffness": 100}])) < windy - 0.005
    );
}

#[test]
fn scripts_reach_blinking_and_speech() {
    let desk = Desk::new();
    // A second of 8-bit mono at 100 Hz: full scale, then half of it.
    let format = [
        &16_u32.to_le_bytes()[..],
        &[1, 0, 1, 0],
        &100_u32.to_le_bytes(),
        &100_u32.to_le_bytes(),
        &[1, 0, 8, 0],
    ]
    .concat();
    desk.write(
        "voice.wav",
        [&b"RIFF\x88\0\0\0WAVEfmt "[..], &format, b"data\x64\0\0\0", &[0; 50], &[64; 50]].concat(),
    );
    let trace = desk.bake(&json!({
        "model": "avatar.vrm", "dt": 0.03125, "frames": 256, "options": {"blink": true, "seed": 4},
        "events": [{"frame": 0, "do": "lip_sync", "file": "voice.wav", "gain": 0.5}],
        "record": {"frames": (0..256).collect::<Vec<_>>(), "sections": ["expressions"]},
    }));
    let weights = |name: &str| {
        trace["frames"]
            .as_array()
            .unwrap()
            .iter()
            .map(|frame| frame["expressions"][name].as_f64().unwrap())
            .collect::<Vec<_>>()
    };
    assert_eq!([5, 25, 40].map(|frame| weights("aa")[frame]), [0.5, 0.25, 0.0]);
    assert!(weights("blink").contains(&1.0) && weights("blink").contains(&0.0));
}
