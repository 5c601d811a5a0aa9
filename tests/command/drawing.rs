//! `render`, `demo` and `bench --mode draw`.

use std::path::Path;

use image::RgbaImage;
use serde_json::{Value, json};

use crate::support::{Desk, refusal, skip};

fn write_script(desk: &Desk, model: &str, view: &Value) {
    desk.write(
        "script.json",
        json!({"model": model, "dt": 0.1, "frames": 2, "view": view}).to_string(),
    );
}

fn picture(desk: &Desk, arguments: &str) -> RgbaImage {
    image::load_from_memory(&desk.draw(arguments, "out.png")).unwrap().into_rgba8()
}

#[test]
fn with_no_camera_a_script_shows_its_whole_avatar_and_no_other() {
    let desk = Desk::new();
    for model in ["avatar.vrm", "model.json"] {
        write_script(
            &desk,
            model,
            &json!({"width": 96, "height": 128, "background": [0, 0, 0, 0]}),
        );
        let alone = picture(&desk, "render script.json");
        let drawn: Vec<_> = alone.enumerate_pixels().filter(|(_, _, pixel)| pixel[3] > 0).collect();
        assert!(drawn.len() > 1000, "{model}");
        assert!(
            drawn.iter().all(|(x, y, _)| (1..95).contains(x) && (1..127).contains(y)),
            "{model}"
        );
        assert!(alone == picture(&desk, "render script.json --crowd 5"), "{model}");
    }
}

#[test]
fn the_demo_finds_a_spot_for_a_model_of_any_size() {
    let desk = Desk::new();
    // Their width and height, and how far aside they lie.
    let shapes = [(0.0, 0.0), (3e38, 0.0), (1e-20, 1e30)];
    for (index, (size, aside)) in shapes.into_iter().enumerate() {
        let corners: [f32; 9] = [aside - size, 0.0, 0.0, aside + size, 0.0, 0.0, aside, size, 0.0];
        let gltf = json!({
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3}],
            "bufferViews": [{"buffer": 0, "byteLength": 36}],
            "buffers": [{"uri": format!("{index}.bin"), "byteLength": 36}],
        });
        desk.write(&format!("{index}.bin"), corners.map(f32::to_le_bytes).concat());
        desk.write(&format!("{index}.gltf"), gltf.to_string());
    }
    let picture = picture(&desk, "demo 0.gltf 1.gltf 2.gltf --instances 6 --size 64x48");
    assert!(picture.pixels().any(|pixel| pixel != picture.get_pixel(0, 0)), "no shadow is in view");
}

#[test]
fn a_wrong_view_is_named() {
    let desk = Desk::new();
    let views = [
        (json!({"width": 0}), "width"),
        (json!({"width": 4_000_000_000u32, "height": 4_000_000_000u32}), "does not support"),
        (json!({"background": [1]}), "background"),
        (json!({"samples": 3}), "sample"),
        (json!({"camera": {"near": 0}}), "near"),
        (json!({"camera": {"fov_y": 180}}), "fov_y"),
        (json!({"lights": [{"color": [1, 1, 1]}]}), "lights[0]"),
        (json!({"debug": "wireframe"}), "wireframe"),
    ];
    for (view, cause) in views {
        write_script(&desk, "avatar.vrm", &view);
        let message = refusal(&mut desk.command("render script.json --out out.png"));
        assert!(message.contains("script.json") && message.contains(cause), "{message}");
    }
}

#[test]
fn with_no_driver_drawing_says_what_to_install_and_the_rest_works() {
    let desk = Desk::new();
    write_script(&desk, "avatar.vrm", &json!({}));
    let without_driver = |arguments| {
        let mut command = desk.command(arguments);
        command.env("VK_ICD_FILENAMES", "none.json").env("VK_DRIVER_FILES", "none.json");
        command
    };
    let message = refusal(&mut without_driver("render script.json --out out.png"));
    assert!(message.contains("mesa-vulkan-drivers"), "{message}");
    assert!(without_driver("bake script.json").output().unwrap().status.success());
}

/// The shares of the width and of the height that the drawn pixels span. None touches an edge.
#[track_caller]
fn span(picture: &RgbaImage) -> [f32; 2] {
    let drawn = picture.enumerate_pixels().filter(|(_, _, pixel)| pixel[3] > 0);
    let (xs, ys): (Vec<_>, Vec<_>) = drawn.map(|(x, y, _)| (x, y)).unzip();
    [(xs, picture.width()), (ys, picture.height())].map(|(places, side)| {
        let (first, last) = (*places.iter().min().unwrap(), *places.iter().max().unwrap());
        assert!(first > 0 && last < side - 1, "{first} to {last} of {side}");
        (last - first) as f32 / side as f32
    })
}

#[test]
fn the_demo_fills_a_picture_of_any_shape_with_both_samples() {
    let desk = Desk::new();
    for (size, instances) in [("320x180", 30), ("120x240", 60)] {
        let picture =
            picture(&desk, &format!("demo --transparent --size {size} --instances {instances}"));
        assert_eq!(format!("{}x{}", picture.width(), picture.height()), size);
        assert!(span(&picture).iter().all(|&share| share > 0.75), "{size}: {:?}", span(&picture));
    }
    let both = picture(&desk, "demo --size 160x90 --instances 2");
    assert!(both.pixels().all(|pixel| pixel[3] == 255));
    for one in ["sample:vrm", "sample:live2d"] {
        assert!(both != picture(&desk, &format!("demo {one} --size 160x90 --instances 2")));
    }
}

#[test]
fn the_demo_frames_a_model_wherever_it_lies_and_whatever_its_size() {
    let desk = Desk::new();
    desk.write(
        "corners.bin",
        bytemuck::cast_slice(&[[0f32, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 2.0, 0.0]]),
    );
    for (name, scale) in [("tiny.gltf", 0.001), ("huge.gltf", 1000.0)] {
        let triangle = json!({
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0, "scale": [scale, scale, scale], "translation": [9.0 * scale, -5.0 * scale, 0]}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3}],
            "bufferViews": [{"buffer": 0, "byteLength": 36}],
            "buffers": [{"uri": "corners.bin", "byteLength": 36}],
        });
        desk.write(name, triangle.to_string());
    }
    for model in ["tiny.gltf", "huge.gltf", "avatar.vrm", "model.json"] {
        let picture =
            picture(&desk, &format!("demo {model} --instances 1 --size 128x128 --transparent"));
        assert!(span(&picture)[1] > 0.7, "{model}: {:?}", span(&picture));
    }
}

#[test]
fn real_crowds_take_few_calls() {
    let models = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/models");
    if !models.exists() {
        return skip("real_crowds_take_few_calls", "../shared/models is absent");
    }
    let figures = |model: &str, instances: u32| {
        let desk = Desk::new();
        let arguments =
            format!("bench --mode draw --dry-run --json --frames 1 --instances {instances}");
        let output = desk.command(&arguments).arg(models.join(model)).output().unwrap();
        let figures: Value = serde_json::from_slice(&output.stdout).unwrap();
        ["draw_calls", "draw_records", "mask_passes"].map(|name| figures[name].as_u64().unwrap())
    };
    let [few, many] = [10, 1000].map(|instances| figures("vrm/cryptovoxels-0.vrm", instances)[0]);
    assert_eq!(few, many);
    let [calls, records, mask_passes] = figures("live2d/cubism3/Hiyori/Hiyori.model3.json", 1000);
    assert!(
        calls <= 4 && records <= 10_000 && mask_passes == 1,
        "{calls}, {records}, {mask_passes}"
    );
    assert_eq!(figures("live2d/cubism3/Mao/Mao.model3.json", 1000)[2], 1);
}
