//! Targets for VRM models and clips.

use std::sync::LazyLock;

use serde_json::json;
use throng_core::vrm::{Clip, LoadOptions, Model, Preview};
use throng_fixtures::vrm::{Glb, specimens};

use crate::{
    edits,
    exercise::{self, loaded},
};

static MODELS: LazyLock<[Glb; 3]> =
    LazyLock::new(|| [specimens::vrm1(), specimens::vrm0(), specimens::optimised()]);
static CLIPS: LazyLock<[Glb; 2]> = LazyLock::new(|| [specimens::vrma(), specimens::mixamo()]);

pub(crate) static MODEL: LazyLock<Model> = LazyLock::new(|| {
    Model::from_bytes("model", &MODELS[0].bytes(), &LoadOptions::default()).expect("it is valid")
});
static CLIP: LazyLock<[Clip; 1]> = LazyLock::new(|| {
    [Clip::from_bytes("clip", &CLIPS[0].bytes(), &LoadOptions::default()).expect("it is valid")]
});

pub(crate) fn model(bytes: &[u8]) -> bool {
    let model = loaded(Model::from_bytes("model", bytes, &LoadOptions::default()));
    if model.is_none() {
        loaded(Preview::from_bytes("model", bytes, &LoadOptions::default()));
    }
    model.map(|model| exercise::vrm(&model, &*CLIP, None)).is_some()
}

pub(crate) fn clip(bytes: &[u8]) -> bool {
    let clip = loaded(Clip::from_bytes("clip", bytes, &LoadOptions::default()));
    clip.map(|clip| exercise::vrm(&MODEL, &[clip.clone(), clip], None)).is_some()
}

pub(crate) fn model_seeds() -> Vec<Vec<u8>> {
    let text = json!({
        "asset": {"version": "2.0"},
        "buffers": [{"uri": format!("data:;base64,{}", "AACA".repeat(12)), "byteLength": 36}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "accessors": [{"bufferView": 0, "type": "VEC3", "componentType": 5126, "count": 3}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "nodes": [{"mesh": 0}],
    });
    MODELS.iter().map(Glb::bytes).chain([text.to_string().into_bytes()]).collect()
}

pub(crate) fn clip_seeds() -> Vec<Vec<u8>> {
    CLIPS.iter().map(Glb::bytes).collect()
}

pub(crate) fn edited_model(bytes: &[u8]) -> bool {
    edited(bytes, &*MODELS).is_some_and(|file| model(&file))
}

pub(crate) fn edited_clip(bytes: &[u8]) -> bool {
    edited(bytes, &*CLIPS).is_some_and(|file| clip(&file))
}

fn edited(bytes: &[u8], files: &[Glb]) -> Option<Vec<u8>> {
    let (glb, edits) = edits::read(bytes, files);
    let mut glb = glb.clone();
    for edit in edits {
        match edit.kind & 0x30 {
            0x30 => edit.apply_to_words(&mut glb.binary, false),
            _ => edit.apply_to_json(&mut glb.json),
        }
    }
    glb.json.is_object().then(|| glb.bytes())
}
