//! The uniform block and the textures of a material.

use bytemuck::{Pod, Zeroable};
use throng_core::vrm::{
    self, AlphaMode, MaterialValues, Shading, Wrap,
    schema::mtoon::{MToon, OutlineWidthMode, TextureInfo},
};

use super::NONE;

/// How many textures a material binds. A later version may have more.
pub const TEXTURE_SLOTS: usize = 9;
const SHIFT_SLOT: usize = 2;

/// A texture that a material uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TextureSlot {
    /// The index of its image in the model, which has it.
    pub image: usize,
    /// How to sample it.
    pub sampler: vrm::Sampler,
    /// Whether it needs an sRGB format, and not a UNORM one.
    pub is_srgb: bool,
}

/// The textures of one of a model's materials: [`TEXTURE_SLOTS`] of them, in the order of their
/// bindings.
#[must_use]
pub fn texture_slots(model: &vrm::Model, material: &vrm::Material) -> Vec<Option<TextureSlot>> {
    let slots = texture_uses(material).map(|(info, is_srgb)| {
        let texture = model.textures().get(info?.index?)?;
        let image = texture
            .image
            .filter(|&image| model.images().get(image).is_some_and(Option::is_some))?;
        Some(TextureSlot { image, sampler: texture.sampler, is_srgb })
    });
    slots.into()
}

/// Each slot's texture, and whether it holds colour.
fn texture_uses(material: &vrm::Material) -> [(Option<&TextureInfo>, bool); TEXTURE_SLOTS] {
    let toon = |pick: fn(&MToon) -> &Option<TextureInfo>| pick(material.mtoon()?).as_ref();
    let shade = match &material.shading {
        Shading::Pbr { texture, .. } => (texture.as_deref(), false),
        _ => (toon(|mtoon| &mtoon.shade_multiply_texture), true),
    };
    [
        (material.base_color_texture.as_ref(), true),
        shade,
        (toon(|mtoon| &mtoon.shading_shift_texture), false),
        (material.normal_texture.as_ref(), false),
        (material.emissive_texture.as_ref(), true),
        (toon(|mtoon| &mtoon.matcap_texture), true),
        (toon(|mtoon| &mtoon.rim_multiply_texture), true),
        (toon(|mtoon| &mtoon.outline_width_multiply_texture), false),
        (toon(|mtoon| &mtoon.uv_animation_mask_texture), false),
    ]
}

/// Where one slot reads its texture.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct TextureTransform {
    pub(super) offset_scale: [f32; 4],
    /// The cosine and the sine.
    pub(super) rotation: [f32; 2],
    pub(super) uv_set: u32,
    /// A bit for having a texture, and one for each axis that clamps.
    pub(super) flags: u32,
}

impl TextureTransform {
    /// Whether it reads nothing, or at the first UV set as it stands.
    pub(super) fn is_plain(&self) -> bool {
        self.flags == 0
            || (self.offset_scale, self.rotation, self.uv_set)
                == ([0.0, 0.0, 1.0, 1.0], [1.0, 0.0], 0)
    }

    fn new(info: &TextureInfo, sampler: vrm::Sampler) -> Self {
        let [clamps_u, clamps_v] = sampler.wrap.map(|wrap| u32::from(wrap == Wrap::ClampToEdge));
        let transform = info.transform();
        let ([x, y], [width, height]) = (transform.offset, transform.scale);
        let (sin, cos) = transform.rotation.sin_cos();
        Self {
            offset_scale: [x, y, width, height],
            rotation: [cos, sin],
            uv_set: info.uv_set(),
            flags: 1 | clamps_u << 1 | clamps_v << 2,
        }
    }
}

/// The uniform block of group 3.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Material {
    pub(super) values: MaterialValues,
    pub(super) textures: [TextureTransform; TEXTURE_SLOTS],
    /// Scrolling along u and v, and turning.
    pub(super) uv_speed: [f32; 3],
    pub(super) shading: u32,
    /// Its place among an avatar's material values, which then replace `values`.
    pub(super) row: u32,
    pub(super) blends: u32,
    pub(super) alpha_cutoff: f32,
    pub(super) emissive_strength: f32,
    pub(super) normal_scale: f32,
    pub(super) shading_shift: f32,
    pub(super) shading_shift_scale: f32,
    pub(super) shading_toony: f32,
    pub(super) gi_equalization: f32,
    pub(super) rim_lighting_mix: f32,
    pub(super) rim_power: f32,
    pub(super) rim_lift: f32,
    pub(super) outline_metres: f32,
    pub(super) outline_heights: f32,
    pub(super) outline_lighting_mix: f32,
    pub(super) metallic: f32,
    pub(super) roughness: f32,
    padding: [u32; 3],
}

// `Material::shading`
pub(super) const MTOON: u32 = 0;
const UNLIT: u32 = 1;
pub(super) const PBR: u32 = 2;

/// A blended material casts a shadow from this alpha on.
const SHADOW_CUTOFF: f32 = 0.5;

impl Material {
    /// The blocks of all a model's materials.
    pub fn all(model: &vrm::Model) -> impl Iterator<Item = Self> {
        let row =
            |index| model.per_avatar_materials().binary_search(&index).ok().map(|row| row as u32);
        model
            .materials()
            .iter()
            .enumerate()
            .map(move |(index, material)| Self::new(model, material, row(index)))
    }

    /// The width of its outline: in metres, and in heights of the picture. At least one is 0.
    #[doc(hidden)]
    #[must_use]
    pub fn outline_width(&self) -> [f32; 2] {
        [self.outline_metres, self.outline_heights]
    }

    /// Whether it is drawn a second time, as an outline.
    #[must_use]
    pub fn has_outline(&self) -> bool {
        self.outline_width() != [0.0; 2]
    }

    fn new(model: &vrm::Model, material: &vrm::Material, row: Option<u32>) -> Self {
        let (uses, slots) = (texture_uses(material), texture_slots(model, material));
        let transform = |slot: usize| match (uses[slot], slots[slot]) {
            ((Some(info), _), Some(texture)) => TextureTransform::new(info, texture.sampler),
            _ => Zeroable::zeroed(),
        };
        let common = Self {
            values: MaterialValues::at_rest(material),
            textures: std::array::from_fn(transform),
            row: row.unwrap_or(NONE),
            blends: (material.alpha_mode == AlphaMode::Blend).into(),
            alpha_cutoff: match material.alpha_mode {
                AlphaMode::Mask { cutoff } => cutoff,
                _ => SHADOW_CUTOFF,
            },
            emissive_strength: material.emissive_strength,
            normal_scale: scale_of(&material.normal_texture),
            ..Self::zeroed()
        };
        match material.shading {
            Shading::MToon(ref mtoon) => common.with_mtoon(mtoon, slots[SHIFT_SLOT].is_some()),
            Shading::Pbr { metallic, roughness, .. } => {
                Self { shading: PBR, metallic, roughness, ..common }
            }
            _ => Self { shading: UNLIT, ..common },
        }
    }

    fn with_mtoon(self, mtoon: &MToon, has_shift_texture: bool) -> Self {
        let width = |mode| {
            if mtoon.outline_width_mode == mode { mtoon.outline_width_factor.max(0.0) } else { 0.0 }
        };
        Self {
            shading: MTOON,
            uv_speed: [
                mtoon.uv_animation_scroll_x_speed_factor,
                mtoon.uv_animation_scroll_y_speed_factor,
                mtoon.uv_animation_rotation_speed_factor,
            ],
            shading_shift: mtoon.shading_shift_factor,
            shading_shift_scale: if has_shift_texture {
                scale_of(&mtoon.shading_shift_texture)
            } else {
                0.0
            },
            shading_toony: mtoon.shading_toony_factor,
            gi_equalization: mtoon.gi_equalization_factor,
            rim_lighting_mix: mtoon.rim_lighting_mix_factor,
            rim_power: mtoon.parametric_rim_fresnel_power_factor.max(1e-5),
            rim_lift: mtoon.parametric_rim_lift_factor,
            outline_metres: width(OutlineWidthMode::WorldCoordinates),
            outline_heights: width(OutlineWidthMode::ScreenCoordinates),
            outline_lighting_mix: mtoon.outline_lighting_mix_factor,
            ..self
        }
    }
}

/// A texture's strength, which is 0 without one.
fn scale_of(texture: &Option<TextureInfo>) -> f32 {
    texture.as_ref().map_or(0.0, |texture| texture.scale.unwrap_or(1.0))
}
