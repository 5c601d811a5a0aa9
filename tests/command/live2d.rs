//! Live2D in `bench` and in scripts.

use bytemuck::cast_slice;
use serde_json::json;
use throng_core::{
    AvatarId,
    live2d::{Crowd, Model, Placement, Play},
};

use crate::support::{Desk, checksum, refusal};

const DT: f32 = 1.0 / 60.0;
const INSTANCES: usize = 20;
const FRAMES: usize = 25;
const WARM_UP_FRAMES: usize = 10;

fn staggered_crowd(model: &Model, size: usize) -> (Crowd, Vec<AvatarId>) {
    let mut crowd = Crowd::new();
    let ids = (0..size).map(|number| {
        let id = crowd.spawn(model, Placement::IDENTITY).unwrap();
        let mut avatar = crowd.avatar_mut(id).unwrap();
        avatar.play(model.motion("Idle", 0).unwrap(), Play::looped()).unwrap();
        avatar.update(DT).unwrap();
        avatar.update((37 * number % 240) as f32 * DT).unwrap();
        id
    });
    let ids = ids.collect();
    (crowd, ids)
}

#[test]
fn the_benchmarks_checksum_is_that_of_the_same_inputs_through_the_api() {
    let desk = Desk::new();
    let model = Model::open(desk.0.path().join("model.json")).unwrap();
    let (mut full, _) = staggered_crowd(&model, INSTANCES);
    (0..WARM_UP_FRAMES + FRAMES).for_each(|_| full.update(DT).unwrap());

    // In core mode each avatar shows a frame of the first one's, 37 later than its neighbour.
    let (mut core, ids) = staggered_crowd(&model, INSTANCES);
    let (mut source, first) = staggered_crowd(&model, 1);
    for (number, id) in ids.into_iter().enumerate() {
        let frames = if number == 0 { WARM_UP_FRAMES + FRAMES } else { 37 };
        (0..frames).for_each(|_| source.update(DT).unwrap());
        core.set_live_parameters(&[id], source.avatar(first[0]).unwrap().parameters()).unwrap();
    }
    core.deform();

    for (mode, crowd) in [("full", full), ("core", core)] {
        let batch = crowd.batches().next().unwrap();
        let expected = checksum(&[
            cast_slice(batch.vertices()),
            cast_slice(batch.drawables()),
            cast_slice(batch.orders()),
        ]);
        let bench = |frames, threads| {
            let options = format!(
                "--mode {mode} --instances {INSTANCES} --frames {frames} --threads {threads}"
            );
            desk.json(&format!("bench model.json {options} --json"))["checksum"].take()
        };
        assert_eq!(bench(FRAMES, 1), expected, "{mode}");
        assert_eq!(bench(FRAMES, 3), expected, "{mode}");
        assert_ne!(bench(FRAMES + 1, 1), expected, "{mode}");
    }
}

#[test]
fn a_script_plays_a_motion_and_records_its_log_and_hits() {
    let trace = Desk::new().bake(&json!({
        "model": "model.json", "dt": 0.25, "frames": 10,
        "events": [{"frame": 1, "do": "play", "group": "Wave"}],
        "record": {"sections": ["motions", "parts", "hit_areas"], "points": [[0, 0.2], [9, 9]]},
    }));
    let frame = &trace["frames"][0];
    assert_eq!(
        frame["motions"]["log"],
        json!(["1 start Wave/0", "5 event middle", "9 finish Wave/0"])
    );
    assert_eq!(
        (&frame["parts"]["PartFlower"], &frame["hit_areas"]),
        (&json!(1.0), &json!({"0": ["Head"], "1": []}))
    );
}

#[test]
fn a_truncated_moc_and_an_unknown_motion_are_named() {
    let desk = Desk::new();
    let events = json!([{"frame": 0, "do": "play", "group": "Dance"}]);
    desk.write(
        "script.json",
        json!({"model": "model.json", "dt": 0, "frames": 1, "events": events}).to_string(),
    );
    assert!(
        refusal(&mut desk.command("bake script.json"))
            .ends_with("events[0]: the model has no motion Dance/0")
    );
    desk.write("model.moc3", &desk.read("model.moc3")[..5000]);
    assert!(
        refusal(&mut desk.command("bake script.json")).starts_with("throng: model.moc3: truncated")
    );
}
