//! The MToon materials, and the colours that a dye gives them.

use glam::{Vec2, Vec3, vec2, vec3};
use serde_json::{Value, json};

use super::{
    looks,
    textures::{self, rgb},
};
use crate::write::Glb;

const MTOON: &str = "VRMC_materials_mtoon";

/// In the order of the document's materials.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Material {
    Skin,
    Eyes,
    /// The lines of the face.
    Ink,
    Hair,
    /// Hair that a look can hide.
    Tails,
    Dress,
    Ribbon,
    /// The linen and leather, which no look dyes.
    Trim,
}
use Material::{Dress, Eyes, Hair, Ink, Ribbon, Skin, Tails, Trim};

/// Linear colours.
pub(super) struct Tones {
    pub(super) lit: Vec3,
    pub(super) shade: Vec3,
    pub(super) rim: Vec3,
    pub(super) outline: Vec3,
}

impl Material {
    /// Shadows and lines are deeper and richer than the dye, and never grey.
    pub(super) fn tones(self, dye: u32) -> Tones {
        // Sun and ambient light usually add up to a little more than 1.
        const HEADROOM: f32 = 0.88;
        let dye = rgb(dye).powf(2.2);
        let (shade, outline) = match self {
            Skin => (vec3(0.8, 0.55, 0.55), vec3(0.3, 0.13, 0.13)),
            Eyes | Ink => (Vec3::splat(HEADROOM), Vec3::ZERO),
            Hair | Tails => (vec3(0.56, 0.42, 0.56), vec3(0.13, 0.075, 0.13)),
            Dress | Ribbon => (vec3(0.48, 0.42, 0.62), vec3(0.13, 0.09, 0.17)),
            Trim => (vec3(0.56, 0.54, 0.74), vec3(0.075, 0.045, 0.065)),
        };
        let rim = match self {
            Eyes => Vec3::splat(HEADROOM),
            Ink => Vec3::ZERO,
            Skin | Trim => dye * 0.07,
            Hair | Tails | Dress | Ribbon => dye * 0.2 + 0.025,
        };
        Tones { lit: dye * HEADROOM, shade: dye * shade, rim, outline: dye * outline }
    }
}

pub(super) fn add(glb: &mut Glb) {
    glb.use_extension(MTOON);
    let skin = texture(glb, [256, 256], textures::skin);
    let iris = texture(glb, [192, 192], textures::iris);
    let whites = texture(glb, [192, 192], textures::eye_whites);
    let hair = texture(glb, [128, 256], textures::hair);
    let cloth = texture(glb, [64, 64], textures::cloth);
    let swatches = texture(glb, [32, 4], textures::swatches);

    // The skin turns to shade late and softly, so that no shadow cuts across the face.
    let skin = solid(Skin, Some(&skin), 0.5, 0.7);
    // A rim that covers everything is a second layer of paint: it is lit, but it is not dyed.
    let mut eyes = flat(Eyes, Some(&iris));
    let layer = &mut eyes["extensions"][MTOON];
    layer["rimMultiplyTexture"] = whites;
    layer["parametricRimLiftFactor"] = 1.into();
    let mut ink = flat(Ink, Some(&swatches));
    ink["doubleSided"] = true.into();
    let mut tails = solid(Tails, Some(&hair), -0.2, 0.92);
    tails["alphaMode"] = "MASK".into();
    let hair = solid(Hair, Some(&hair), -0.2, 0.92);
    let [dress, ribbon, trim] = [(Dress, Some(&cloth)), (Ribbon, None), (Trim, Some(&swatches))]
        .map(|(material, texture)| solid(material, texture, -0.3, 0.93));
    glb.json["materials"] = json!([skin, eyes, ink, hair, tails, dress, ribbon, trim]);
}

fn texture(glb: &mut Glb, size: [u32; 2], paint: fn(Vec2) -> Vec3) -> Value {
    let texel = |u, v| (paint(vec2(u, v)).extend(1.0) * 255.0).round().as_u8vec4().to_array();
    json!({"index": glb.texture(size, texel)})
}

/// A material without an outline.
fn flat(material: Material, texture: Option<&Value>) -> Value {
    let tones = material.tones(looks::first_dye(material));
    let mut json = json!({
        "name": format!("{material:?}").to_lowercase(),
        "pbrMetallicRoughness": {"baseColorFactor": tones.lit.extend(1.0).to_array(), "metallicFactor": 0},
        "extensions": {MTOON: {
            "specVersion": "1.0",
            "shadeColorFactor": tones.shade.to_array(),
            "outlineColorFactor": tones.outline.to_array(),
            "parametricRimColorFactor": tones.rim.to_array(),
            "rimLightingMixFactor": 1,
        }},
    });
    if let Some(texture) = texture {
        json["pbrMetallicRoughness"]["baseColorTexture"] = texture.clone();
        json["extensions"][MTOON]["shadeMultiplyTexture"] = texture.clone();
    }
    json
}

fn solid(material: Material, texture: Option<&Value>, shift: f64, toony: f64) -> Value {
    let mut json = flat(material, texture);
    let mtoon = &mut json["extensions"][MTOON];
    mtoon["shadingShiftFactor"] = shift.into();
    mtoon["shadingToonyFactor"] = toony.into();
    mtoon["parametricRimFresnelPowerFactor"] = 4.into();
    mtoon["outlineWidthMode"] = "worldCoordinates".into();
    mtoon["outlineWidthFactor"] = 0.004.into();
    mtoon["outlineLightingMixFactor"] = 0.into();
    json
}
