//! A flat disc, which makes an avatar look as if it stood on something.

use std::f32::consts::TAU;

use anyhow::Result;
use serde_json::json;
use throng_core::{
    MemorySource,
    vrm::{LoadOptions, Model},
};

use super::style::{SHADOW_COLOR, SHADOW_DEPTH, SHADOW_RADIUS};

const SIDES: usize = 48;

/// It is a plain glTF model, so the renderer draws all shadows in one call.
pub(super) fn model() -> Result<Model> {
    let rim = |corner: usize| {
        let (sin, cos) = (TAU * corner as f32 / SIDES as f32).sin_cos();
        [SHADOW_RADIUS * sin, -SHADOW_DEPTH, SHADOW_RADIUS * cos]
    };
    let corners = (1..SIDES - 1).flat_map(|side| [rim(0), rim(side), rim(side + 1)]);
    let bytes: Vec<u8> = corners.clone().flatten().flat_map(f32::to_le_bytes).collect();
    let gltf = json!({
        "asset": {"version": "2.0"},
        "extensionsUsed": ["KHR_materials_unlit"],
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
        "materials": [{
            "pbrMetallicRoughness": {"baseColorFactor": SHADOW_COLOR},
            "extensions": {"KHR_materials_unlit": {}},
        }],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": corners.count()},
        ],
        "bufferViews": [{"buffer": 0, "byteLength": bytes.len()}],
        "buffers": [{"uri": "shadow.bin", "byteLength": bytes.len()}],
    });
    let files = [("shadow.gltf", gltf.to_string().into_bytes()), ("shadow.bin", bytes)];
    Ok(Model::from_source(&MemorySource::from_iter(files), "shadow.gltf", &LoadOptions::default())?)
}
