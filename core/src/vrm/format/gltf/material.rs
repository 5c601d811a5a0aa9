//! Reads glTF materials and their extensions.

use serde::Deserialize;

use super::{Gltf, element, extension_of};
use crate::{
    Fault,
    load::Report,
    vrm::format::{
        AlphaMode, Material, Shading,
        schema::mtoon::{HdrEmissiveMultiplier, TextureInfo},
    },
};

/// The `gltf` crate's type cannot share its texture references with MToon's.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct MaterialJson {
    name: String,
    pbr_metallic_roughness: MetallicRoughness,
    normal_texture: Option<TextureInfo>,
    emissive_texture: Option<TextureInfo>,
    /// Some exporters add an alpha.
    emissive_factor: Vec<f32>,
    alpha_mode: Option<AlphaModeJson>,
    alpha_cutoff: Option<f32>,
    double_sided: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct MetallicRoughness {
    base_color_factor: Option<[f32; 4]>,
    base_color_texture: Option<TextureInfo>,
    metallic_factor: Option<f32>,
    roughness_factor: Option<f32>,
    metallic_roughness_texture: Option<TextureInfo>,
}

#[derive(Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum AlphaModeJson {
    Opaque,
    Mask,
    Blend,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct EmissiveStrength {
    emissive_strength: Option<f32>,
}

impl Gltf<'_> {
    pub(crate) fn materials(&mut self, report: &mut Report) -> Result<Vec<Material>, Fault> {
        let read = |(index, mut value): (usize, serde_json::Value)| {
            let place = format_args!("materials[{index}]");
            let mtoon = extension_of(&mut value, "VRMC_materials_mtoon", place, report);
            let unlit = value["extensions"].get("KHR_materials_unlit").is_some();
            let strength: Option<EmissiveStrength> =
                extension_of(&mut value, "KHR_materials_emissive_strength", place, report);
            let multiplier: Option<HdrEmissiveMultiplier> =
                extension_of(&mut value, "VRMC_materials_hdr_emissiveMultiplier", place, report);
            let json: MaterialJson = element(value, place, report).unwrap_or_default();

            let pbr = json.pbr_metallic_roughness;
            let shading = match mtoon {
                Some(mtoon) => Shading::MToon(Box::new(mtoon)),
                None if unlit => Shading::Unlit,
                None => Shading::Pbr {
                    metallic: pbr.metallic_factor.unwrap_or(1.0),
                    roughness: pbr.roughness_factor.unwrap_or(1.0),
                    texture: pbr.metallic_roughness_texture.map(Box::new),
                },
            };
            let strength = strength.and_then(|extension| extension.emissive_strength);
            Material {
                name: json.name,
                shading,
                alpha_mode: match json.alpha_mode {
                    None | Some(AlphaModeJson::Opaque) => AlphaMode::Opaque,
                    Some(AlphaModeJson::Mask) => {
                        AlphaMode::Mask { cutoff: json.alpha_cutoff.unwrap_or(0.5) }
                    }
                    Some(AlphaModeJson::Blend) => AlphaMode::Blend,
                },
                double_sided: json.double_sided,
                base_color: pbr.base_color_factor.unwrap_or([1.0; 4]),
                base_color_texture: pbr.base_color_texture,
                normal_texture: json.normal_texture,
                emissive: json.emissive_factor.first_chunk().copied().unwrap_or_default(),
                emissive_strength: strength
                    .or(multiplier.map(|hdr| hdr.emissive_multiplier))
                    .unwrap_or(1.0),
                emissive_texture: json.emissive_texture,
                ..Material::default()
            }
        };
        Ok(self
            .take_list("materials", "the number of materials")?
            .into_iter()
            .enumerate()
            .map(read)
            .collect())
    }
}
