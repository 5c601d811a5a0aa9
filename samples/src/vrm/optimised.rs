//! What an optimiser makes of a file: quantised numbers, packed views and WebP.

use bytemuck::cast_slice;
use image::{ExtendedColorType, codecs::webp::WebPEncoder};
use meshoptimizer_rs::{Error, Workspace, codec};
use serde_json::{Value, json};

use super::{Glb, humanoid};

const MESHOPT: &str = "EXT_meshopt_compression";

/// A VRM 1.0 square with every kind of packed view, whose texture is two by two texels of WebP.
///
/// Its corners lie at 0 and 0.5 in x and y, its normals are +Z, and its one morph target lifts each
/// corner by 0.25. Its clip turns the hips a quarter round y in a second.
///
/// # Panics
/// Never: the encoders take these values.
#[must_use]
pub fn optimised() -> Glb {
    let mut glb = humanoid();
    glb.json["buffers"] =
        json!([{}, {"byteLength": 1024, "extensions": {MESHOPT: {"fallback": true}}}]);
    for name in [MESHOPT, "KHR_mesh_quantization", "EXT_texture_webp"] {
        glb.use_extension(name);
        glb.push("extensionsRequired", name.into());
    }
    add_webp_material(&mut glb);
    add_square(&mut glb).and_then(|()| add_turn(&mut glb)).expect("the values encode");
    glb
}

fn add_webp_material(glb: &mut Glb) {
    let mut webp = Vec::new();
    WebPEncoder::new_lossless(&mut webp)
        .encode(&[10, 20, 30, 255].repeat(4), 2, 2, ExtendedColorType::Rgba8)
        .expect("an image with pixels encodes");
    let view = glb.view(&webp);
    let image = glb.push("images", json!({"bufferView": view, "mimeType": "image/webp"}));
    let texture =
        glb.push("textures", json!({"extensions": {"EXT_texture_webp": {"source": image}}}));
    glb.push(
        "materials",
        json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": texture}}}),
    );
}

fn add_square(glb: &mut Glb) -> Result<(), Error> {
    let space = &mut Workspace::default();
    let corners: [[u16; 4]; 4] = [[0, 0, 0, 0], [512, 0, 0, 0], [0, 512, 0, 0], [512, 512, 0, 0]];
    let normals = codec::encode_filter_oct(4, 4, 8, &[0.0, 0.0, 1.0, 0.0].repeat(4), space)?;
    let lifts = [0.0, 256.0, 0.0].repeat(4);
    let lifts = codec::encode_filter_exp(4, 12, 15, &lifts, codec::ExpMode::Separate, space)?;
    let positions = attribute(glb, cast_slice(&corners), 8, "NONE", ("VEC3", 5123, false))?;
    let normals = attribute(glb, &normals, 4, "OCTAHEDRAL", ("VEC3", 5120, true))?;
    let lifts = attribute(glb, &lifts, 12, "EXPONENTIAL", ("VEC3", 5126, false))?;

    let encoding = codec::IndexEncoding::DEFAULT;
    let halves = [
        ("TRIANGLES", codec::encode_index_buffer(&[0, 1, 2], encoding, space)?),
        ("INDICES", codec::encode_index_sequence(&[2, 1, 3], encoding, space)?),
    ];
    let primitives = halves.map(|(mode, bytes)| {
        let view = packed_view(glb, &bytes, json!({"mode": mode, "count": 3, "byteStride": 2}));
        let indices =
            json!({"bufferView": view, "type": "SCALAR", "componentType": 5123, "count": 3});
        json!({
            "attributes": {"POSITION": positions, "NORMAL": normals},
            "targets": [{"POSITION": lifts}],
            "indices": glb.push("accessors", indices),
            "material": 0,
        })
    });
    let mesh = glb.push("meshes", json!({"primitives": primitives}));
    glb.node(None, json!({"mesh": mesh, "scale": vec![1.0 / 1024.0; 3]}));
    Ok(())
}

fn add_turn(glb: &mut Glb) -> Result<(), Error> {
    let half = std::f32::consts::FRAC_1_SQRT_2;
    let keys = [0.0, 0.0, 0.0, 1.0, 0.0, half, 0.0, half];
    let keys = codec::encode_filter_quat(2, 8, 16, &keys, &mut Workspace::default())?;
    let output = attribute(glb, &keys, 8, "QUATERNION", ("VEC4", 5122, true))?;
    let sampler = json!({"input": glb.accessor(&[0.0_f32, 1.0]), "output": output});
    let channel = json!({"sampler": 0, "target": {"node": 0, "path": "rotation"}});
    glb.push("animations", json!({"samplers": [sampler], "channels": [channel]}));
    Ok(())
}

/// An accessor of that shape, component type and normalisation, over a packed view.
fn attribute(
    glb: &mut Glb,
    bytes: &[u8],
    stride: usize,
    filter: &str,
    (shape, component, normalized): (&str, u32, bool),
) -> Result<usize, Error> {
    let (count, encoding) = (bytes.len() / stride, codec::VertexEncoding::new(0, 2)?);
    let packed =
        codec::encode_vertex_buffer(bytes, count, stride, encoding, &mut Workspace::default())?;
    let layout =
        json!({"mode": "ATTRIBUTES", "filter": filter, "count": count, "byteStride": stride});
    let accessor = json!({
        "bufferView": packed_view(glb, &packed, layout), "count": count,
        "type": shape, "componentType": component, "normalized": normalized,
    });
    Ok(glb.push("accessors", accessor))
}

fn packed_view(glb: &mut Glb, packed: &[u8], mut layout: Value) -> usize {
    let index = glb.view(packed);
    let view = &mut glb.json["bufferViews"][index];
    for member in ["buffer", "byteOffset", "byteLength"] {
        layout[member] = view[member].take();
    }
    let length = ["count", "byteStride"].map(|name| layout[name].as_u64().unwrap_or(0));
    *view =
        json!({"buffer": 1, "byteLength": length[0] * length[1], "extensions": {MESHOPT: layout}});
    index
}
