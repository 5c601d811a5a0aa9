//! Holds an example's picture to what `throng render` draws of each of its avatars.

#[expect(dead_code, reason = "only its constants matter here")]
#[path = "scene.rs"]
mod scene;

use std::{env::consts::EXE_SUFFIX, fs, path::Path, process::Command};

use image::{Rgba, RgbaImage};
use serde_json::json;

const AVATARS: usize = 3;

/// Runs an example. Returns the pixels of its picture that no avatar covers.
pub(crate) fn scenery_around_matching_avatars(example: &str) -> Vec<Rgba<u8>> {
    let throng = Path::new(example).with_file_name(format!("throng{EXE_SUFFIX}"));
    assert!(throng.exists(), "this test needs the command too: run `cargo test --workspace`");
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::write(folder.join("avatar.vrm"), throng_samples::vrm::avatar()).unwrap();
    fs::write(folder.join("walk.vrma"), throng_samples::vrm::walk()).unwrap();

    let picture = run(Command::new(example).args(["out.png", &AVATARS.to_string()]), folder);
    let mut is_scenery = vec![true; picture.pixels().len()];
    for number in 0..AVATARS {
        fs::write(folder.join("script.json"), script(number)).unwrap();
        let alone =
            run(Command::new(&throng).args(["render", "script.json", "--out", "out.png"]), folder);
        let (mut covered, mut wrong) = (0, 0);
        for (index, (expected, found)) in alone.pixels().zip(picture.pixels()).enumerate() {
            if expected[3] > 0 {
                is_scenery[index] = false;
                covered += 1;
                wrong += usize::from(
                    (0..4).any(|channel| expected[channel].abs_diff(found[channel]) > 8),
                );
            }
        }
        assert!(
            covered > 5000 && wrong < covered / 100,
            "avatar {number}: {wrong} of {covered} pixels differ"
        );
    }
    picture
        .pixels()
        .zip(is_scenery)
        .filter_map(|(&pixel, is_scenery)| is_scenery.then_some(pixel))
        .collect()
}

/// The share of the pixels that show the sky.
pub(crate) fn sky_share(pixels: &[Rgba<u8>]) -> f32 {
    let sky = scene::SKY.map(|light| 255.0 * (1.055 * light.powf(1.0 / 2.4) - 0.055));
    let is_sky = |pixel: &&Rgba<u8>| {
        (0..3).all(|channel| (f32::from(pixel[channel]) - sky[channel]).abs() < 2.0)
    };
    pixels.iter().filter(is_sky).count() as f32 / pixels.len() as f32
}

/// Runs under the validation layer, which prints what it finds.
fn run(command: &mut Command, folder: &Path) -> RgbaImage {
    let output = command
        .current_dir(folder)
        .env("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation")
        // Recent layers call the next variable deprecated, but old ones know no other.
        .env("VK_LAYER_MESSAGE_ID_FILTER", "VALIDATION-SETTINGS")
        .env("VK_LAYER_ENABLES", "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT")
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success() && !said.contains("Validation"), "{command:?}: {said}");
    image::open(folder.join("out.png")).unwrap().into_rgba8()
}

fn script(number: usize) -> String {
    let (position, start) = scene::mark(number);
    let [near, far] = scene::DEPTH_RANGE;
    let script = json!({
        "model": "avatar.vrm",
        "dt": scene::DT,
        "frames": scene::FRAMES,
        "events": [
            {"frame": 0, "do": "set_root", "translation": position},
            {"frame": 0, "do": "play", "animation": "walk.vrma", "loop": true, "start": start},
            {"frame": 0, "do": "reset_springs"},
            {"frame": 0, "do": "set_expression", "name": "happy", "weight": u8::from(position[0] == 0.0)},
        ],
        "view": {
            "width": scene::SIZE[0],
            "height": scene::SIZE[1],
            "background": [0, 0, 0, 0],
            "camera": {
                "position": scene::EYE, "target": scene::LOOK_AT, "fov_y": scene::FOV_Y_DEGREES,
                "near": near, "far": far,
            },
            "lights": [{"direction": scene::TO_SUN, "color": scene::SUNLIGHT}],
            "ambient": {"sky": scene::AMBIENT, "ground": scene::AMBIENT},
        },
    });
    script.to_string()
}
