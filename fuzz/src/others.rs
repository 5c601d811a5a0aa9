//! Targets for what both families share: images, sounds, zips and the command's scripts.

use std::{fs, sync::LazyLock};

use serde_json::json;
use tempfile::TempDir;
use throng_core::{Audio, Family, Limits, MemorySource, Root, SimdLevel, live2d, vrm};
use throng_fixtures::{
    live2d::{Design, Files, Mesh, SETTINGS, package, png},
    vrm::specimens,
};

use crate::{
    exercise::{self, loaded},
    script::Script,
};

static SQUARE: LazyLock<Files> = LazyLock::new(|| {
    let meshes = vec![Mesh::rectangle("square", [0.0; 2], [0.5; 2])];
    package(Design { meshes, ..Design::default() }.moc3(3))
});

pub(crate) fn image(bytes: &[u8]) -> bool {
    let mut files = SQUARE.clone();
    files[2].1 = bytes.into();
    let source = MemorySource::from_iter(files);
    let model = loaded(live2d::Model::from_source(&source, SETTINGS, &Default::default()));
    model.is_some_and(|model| exercise::decode(&model.textures()[0]))
}

pub(crate) fn image_seeds() -> Vec<Vec<u8>> {
    let model = vrm::Model::from_bytes("", &specimens::optimised().bytes(), &Default::default());
    let webp = model
        .expect("it is valid")
        .images()
        .iter()
        .flatten()
        .map(|webp| webp.encoded().into())
        .collect();
    [
        webp,
        vec![
            png([9, 5], |x, y| [(x * 255.0) as u8, (y * 255.0) as u8, 0, 200]),
            throng_fixtures::jpeg(),
            throng_fixtures::lossy_webp(),
        ],
    ]
    .concat()
}

pub(crate) fn wav(bytes: &[u8]) -> bool {
    let Some(voice) = loaded(Audio::from_bytes("voice", bytes, &Limits::default())) else {
        return false;
    };
    exercise::vrm(&crate::vrm::MODEL, &[], Some(&voice));
    exercise::live2d(&crate::live2d::MODELS[0], None, None, Some(&voice));
    true
}

pub(crate) fn zip(bytes: &[u8]) -> bool {
    match loaded(Family::of_bytes("zip", bytes, &Limits::default())) {
        Some(Family::Vrm) => crate::vrm::model(bytes),
        Some(Family::Live2d) => {
            let mut options = live2d::LoadOptions::default();
            options.load_unlisted = true;
            crate::live2d::run(live2d::Model::from_bytes("zip", bytes, &options))
        }
        None => false,
    }
}

pub(crate) fn zip_seeds() -> Vec<Vec<u8>> {
    let gltf = crate::vrm::model_seeds().pop().expect("the last is a small one");
    let square = SQUARE.iter().map(|(path, bytes)| {
        let path = if path == SETTINGS { path.clone() } else { path.to_uppercase() };
        ([b"\x95\x5c\x8f\xee\\", path.as_bytes()].concat(), &bytes[..])
    });
    let unlisted = (b"\x95\x5c\x8f\xee/more/nod.mtn".into(), &b"$fps=30\nPARAM_ANGLE_X=0,1"[..]);
    vec![
        throng_fixtures::zip([("pack/a.gltf", &gltf)]),
        throng_fixtures::zip_with_unicode_paths([("?", Some("顔.gltf"), &gltf)]),
        throng_fixtures::zip(square.chain([unlisted])),
    ]
}

/// All that a script may read.
static DESK: LazyLock<TempDir> = LazyLock::new(|| {
    let desk = TempDir::new().expect("there is a folder for temporary files");
    let vrm = [("a.vrm", specimens::vrm1()), ("a.vrma", specimens::vrma())];
    let vrm = vrm.map(|(path, glb)| (path.into(), glb.bytes()));
    for (path, bytes) in crate::live2d::SAMPLES[0].iter().chain(&vrm) {
        fs::write(desk.path().join(path), bytes).expect("the folder is ours");
    }
    desk
});

pub(crate) fn script(bytes: &[u8]) -> bool {
    /// A script may ask for as long a run as it likes.
    const MOST_FRAMES: u32 = 12;
    let run = || {
        let root = Root::At(DESK.path().into());
        let script = Script::from_bytes(&DESK.path().join("script"), bytes, root)?;
        anyhow::ensure!(script.frames <= MOST_FRAMES);
        let trace = script.trace(&mut *script.performer(2, SimdLevel::default())?, || ())?;
        Ok(serde_json::to_string(&trace)?)
    };
    run().is_ok()
}

pub(crate) fn script_seeds() -> Vec<Vec<u8>> {
    let vrm = json!({
        "model": "a.vrm", "dt": 0.1, "frames": 3,
        "options": {"fixed_step": 0.05, "follow_scale": true, "blink": true, "seed": 1},
        "events": [
            {"frame": 0, "do": "play", "animation": "a.vrma", "loop": true, "speed": 2, "start": 0.5},
            {"frame": 0, "do": "play", "clip": 0, "layer": 1, "fade": 0.1, "mask": ["head", "face"]},
            {"frame": 0, "do": "set_root", "translation": [1, 0, 0], "scale": [1, 2, 1]},
            {"frame": 0, "do": "set_bone", "bone": "hips", "rotation": [0, 1, 0, 1], "translation": [0, 1, 0]},
            {"frame": 0, "do": "set_node", "node": 56, "scale": [1, 1, 2]},
            {"frame": 1, "do": "reach", "limb": "leftLeg", "target": [0, 1, 1], "pole": [0, 0, 1]},
            {"frame": 1, "do": "set_expression", "name": "glow", "weight": 1},
            {"frame": 1, "do": "set_morph", "name": "wide", "weight": 0.5},
            {"frame": 1, "do": "look_at", "target": [0, 1, 2]},
            {"frame": 1, "do": "lip_sync", "file": "voice.wav", "gain": 2},
            {"frame": 1, "do": "set_spring", "stiffness": 2, "drag": 0.1},
            {"frame": 1, "do": "set_wind", "wind": [1, 0, 0]},
            {"frame": 1, "do": "set_colliders", "colliders": [{"shape": "sphere", "center": [0, 1, 0], "radius": 1}]},
            {"frame": 2, "do": "set_playback", "time": 0.2, "speed": -1},
            {"frame": 2, "do": "teleport", "rotation": [0, 1, 0, 0]},
            {"frame": 2, "do": "stop", "layer": 1, "fade": 1},
            {"frame": 2, "do": "set_dt", "dt": 5},
        ],
        "record": {"sections": ["skins", "morphs", "materials", "joints", "meta", "motions", "gaze"]},
    });
    let live2d = json!({
        "model": SETTINGS, "dt": 0.1, "frames": 3,
        "options": {"breath": true, "blink": true},
        "events": [
            {"frame": 0, "do": "play", "group": "Wave", "index": 0, "priority": 2, "loop": true},
            {"frame": 0, "do": "set_parameter", "id": "ParamAngleX", "value": 20},
            {"frame": 0, "do": "set_part_opacity", "id": "PartBody", "value": 0.5},
            {"frame": 1, "do": "set_part_color", "id": "PartBody", "multiply": [1, 0, 0]},
            {"frame": 1, "do": "set_expression", "name": "shy"},
            {"frame": 1, "do": "look_at", "x": 1, "y": -1},
            {"frame": 1, "do": "lip_sync", "file": "voice.wav"},
            {"frame": 2, "do": "set_dt", "dt": 5},
        ],
        "record": {"frames": [2], "points": [[0, 0]], "sections": ["parameters", "order", "motions", "hit_parts"]},
    });
    [vrm, live2d].map(|script| script.to_string().into_bytes()).into()
}
