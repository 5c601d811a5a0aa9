//! The avatar's MToon materials and their painted textures.

use serde_json::{Value, json};

use super::Glb;

const MTOON: &str = "VRMC_materials_mtoon";

/// Indices into the document's materials.
pub(super) struct Materials {
    pub(super) skin: usize,
    pub(super) hair: usize,
    pub(super) blouse: usize,
    pub(super) skirt: usize,
    pub(super) boots: usize,
    pub(super) eyes: usize,
    pub(super) mouth: usize,
}

pub(super) fn add(glb: &mut Glb) -> Materials {
    glb.use_extension(MTOON);
    let mut skirt = outlined(textured(glb, "skirt", tartan));
    skirt["doubleSided"] = true.into();
    let mut hair = outlined(textured(glb, "hair", strands));
    hair["doubleSided"] = true.into();
    let eyes = textured(glb, "eyes", iris);
    Materials {
        skin: glb.push("materials", outlined(plain("skin", [0.98, 0.76, 0.62]))),
        hair: glb.push("materials", hair),
        blouse: glb.push("materials", outlined(plain("blouse", [0.9, 0.88, 0.82]))),
        skirt: glb.push("materials", skirt),
        boots: glb.push("materials", outlined(plain("boots", [0.16, 0.07, 0.04]))),
        eyes: glb.push("materials", eyes),
        mouth: glb.push("materials", plain("mouth", [0.45, 0.06, 0.07])),
    }
}

fn plain(name: &str, [red, green, blue]: [f64; 3]) -> Value {
    json!({
        "name": name,
        "pbrMetallicRoughness": {"baseColorFactor": [red, green, blue, 1.0], "metallicFactor": 0},
        "extensions": {MTOON: {
            "specVersion": "1.0",
            "shadeColorFactor": [0.68 * red, 0.55 * green, 0.66 * blue],
            "shadingShiftFactor": -0.05,
            "shadingToonyFactor": 0.9,
        }},
    })
}

fn textured(glb: &mut Glb, name: &str, paint: fn(f32, f32) -> [u8; 4]) -> Value {
    let texture = json!({"index": glb.texture([128, 64], paint)});
    let mut material = plain(name, [1.0; 3]);
    material["pbrMetallicRoughness"]["baseColorTexture"] = texture.clone();
    material["extensions"][MTOON]["shadeMultiplyTexture"] = texture;
    material
}

fn outlined(mut material: Value) -> Value {
    let mtoon = &mut material["extensions"][MTOON];
    mtoon["outlineWidthMode"] = "worldCoordinates".into();
    mtoon["outlineWidthFactor"] = 0.003.into();
    mtoon["outlineColorFactor"] = json!([0.12, 0.06, 0.08]);
    material
}

fn tartan(u: f32, v: f32) -> [u8; 4] {
    if (0.86..0.92).contains(&v) {
        return [245, 235, 215, 255];
    }
    let bands = u8::from((u * 16.0).fract() < 0.5) + u8::from((v * 4.0).fract() < 0.5);
    [40 + 12 * bands, 72 + 22 * bands, 140 + 26 * bands, 255]
}

fn strands(u: f32, v: f32) -> [u8; 4] {
    let wave = 0.03 * ((u * 24.0).fract() - 0.5).abs();
    if (0.4..0.46).contains(&(v + wave)) { [250, 170, 110, 255] } else { [214, 104, 58, 255] }
}

fn iris(u: f32, v: f32) -> [u8; 4] {
    let distance = |x: f32, y: f32| (u - x).hypot(v - y);
    if distance(0.6, 0.3) < 0.11 {
        [255; 4]
    } else if v < 0.16 || distance(0.5, 0.45) < 0.2 {
        [30, 26, 48, 255]
    } else {
        [30, (70.0 + 120.0 * v) as u8, (90.0 + 90.0 * v) as u8, 255]
    }
}
