//! A VRM model's materials, for a host with its own renderer.

use throng_core::vrm::{
    self, AlphaMode, Filter, MaterialValues, Shading, Wrap,
    schema::mtoon::{MToon, OutlineWidthMode, TextureInfo},
};

use crate::{boundary::prelude::*, model::ThrongModel};

/// How a material takes light.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ThrongShading(u32);

impl ThrongShading {
    /// Toon shading. It ignores vertex colours.
    pub const MTOON: Self = Self(0);
    pub const UNLIT: Self = Self(1);
    /// glTF's metallic-roughness model.
    pub const PBR: Self = Self(2);
}

/// What a material's alpha means, as in glTF.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ThrongAlphaMode(u32);

impl ThrongAlphaMode {
    pub const OPAQUE: Self = Self(0);
    pub const MASK: Self = Self(1);
    pub const BLEND: Self = Self(2);
}

/// How texels, or mip levels, are mixed.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ThrongFilter(u32);

impl ThrongFilter {
    /// Only the top mip level is read.
    pub const NONE: Self = Self(0);
    pub const NEAREST: Self = Self(1);
    pub const LINEAR: Self = Self(2);
}

/// What lies outside an image.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ThrongWrap(u32);

impl ThrongWrap {
    pub const REPEAT: Self = Self(0);
    pub const MIRRORED_REPEAT: Self = Self(1);
    pub const CLAMP_TO_EDGE: Self = Self(2);
}

/// A material's use of an image. Its UVs are scaled, then rotated, then offset.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongVrmTexture {
    /// Or `THRONG_NONE`, if the material has no such texture.
    pub image: u32,
    pub uv_set: u32,
    pub offset: [f32; 2],
    pub scale: [f32; 2],
    /// In radians.
    pub rotation: f32,
    /// That of a normal map or a shading shift.
    pub strength: f32,
    pub magnify: ThrongFilter,
    pub minify: ThrongFilter,
    pub mipmap: ThrongFilter,
    /// Along u and v.
    pub wrap: [ThrongWrap; 2],
}

/// The linear colours of a material. One that its shading lacks is 0.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongVrmMaterialValues {
    /// With the alpha.
    pub base: [f32; 4],
    /// Before its strength.
    pub emission: [f32; 4],
    pub shade: [f32; 4],
    pub matcap: [f32; 4],
    pub rim: [f32; 4],
    pub outline: [f32; 4],
    /// The offset and the scale of each texture but the matcap, as four numbers, become their own
    /// times `uv_keep`, plus this.
    pub uv_add: [f32; 4],
    pub uv_keep: [f32; 4],
}
same_layout!(
    ThrongVrmMaterialValues,
    MaterialValues,
    base,
    emission,
    shade,
    matcap,
    rim,
    outline,
    uv_add,
    uv_keep
);

/// A material, in the words of glTF and MToon 1.0. The base, shade, emissive, matcap and rim
/// textures are sRGB. The members of another shading than its own mean nothing.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongVrmMaterial {
    pub values: ThrongVrmMaterialValues,
    /// Its place among an avatar's material values, which then replace `values`; or `THRONG_NONE`.
    pub values_index: u32,
    pub shading: ThrongShading,
    pub alpha_mode: ThrongAlphaMode,
    pub alpha_cutoff: f32,
    /// Blended materials are drawn by it, from low to high, and those that write depth first.
    pub render_queue_offset: i32,
    pub emissive_strength: f32,
    pub metallic: f32,
    pub roughness: f32,
    pub shading_shift: f32,
    pub shading_toony: f32,
    pub gi_equalization: f32,
    pub rim_lighting_mix: f32,
    pub rim_fresnel_power: f32,
    pub rim_lift: f32,
    /// The outline's width, if that is in the world. Otherwise 0.
    pub outline_metres: f32,
    /// The outline's width, if that is a share of the picture's height. Otherwise 0.
    pub outline_heights: f32,
    pub outline_lighting_mix: f32,
    /// Per second: along u, along v, and in radians.
    pub uv_speed: [f32; 3],
    pub base_texture: ThrongVrmTexture,
    pub normal_texture: ThrongVrmTexture,
    pub emissive_texture: ThrongVrmTexture,
    pub metallic_roughness_texture: ThrongVrmTexture,
    pub shade_texture: ThrongVrmTexture,
    pub shading_shift_texture: ThrongVrmTexture,
    pub matcap_texture: ThrongVrmTexture,
    pub rim_texture: ThrongVrmTexture,
    pub outline_width_texture: ThrongVrmTexture,
    pub uv_animation_mask_texture: ThrongVrmTexture,
    pub double_sided: bool,
    pub blend_writes_depth: bool,
}

fn texture(model: &vrm::Model, info: Option<&TextureInfo>) -> ThrongVrmTexture {
    let texture = info.and_then(|info| model.textures().get(info.index?));
    let transform = info.map(TextureInfo::transform).unwrap_or_default();
    let sampler = texture.map(|texture| texture.sampler).unwrap_or_default();
    let filter = |filter| match filter {
        Filter::Nearest => ThrongFilter::NEAREST,
        Filter::Linear => ThrongFilter::LINEAR,
    };
    ThrongVrmTexture {
        image: index_or_none(texture.and_then(|texture| texture.image)),
        uv_set: info.map_or(0, TextureInfo::uv_set).min(1),
        offset: transform.offset,
        scale: transform.scale,
        rotation: transform.rotation,
        strength: info.and_then(|info| info.scale).unwrap_or(1.0),
        magnify: filter(sampler.magnify),
        minify: filter(sampler.minify),
        mipmap: sampler.mipmap.map_or(ThrongFilter::NONE, filter),
        wrap: sampler.wrap.map(|wrap| match wrap {
            Wrap::Repeat => ThrongWrap::REPEAT,
            Wrap::MirroredRepeat => ThrongWrap::MIRRORED_REPEAT,
            Wrap::ClampToEdge => ThrongWrap::CLAMP_TO_EDGE,
        }),
    }
}

fn describe(model: &vrm::Model, index: u32) -> Result<ThrongVrmMaterial> {
    let (material, plain) = (item(model.materials(), index, "material")?, MToon::default());
    let mtoon = material.mtoon().unwrap_or(&plain);
    let (shading, metallic, roughness, pbr_texture) = match &material.shading {
        Shading::MToon(_) => (ThrongShading::MTOON, 0.0, 1.0, None),
        Shading::Pbr { metallic, roughness, texture } => {
            (ThrongShading::PBR, *metallic, *roughness, texture.as_deref())
        }
        _ => (ThrongShading::UNLIT, 0.0, 1.0, None),
    };
    let (alpha_mode, alpha_cutoff) = match material.alpha_mode {
        AlphaMode::Opaque => (ThrongAlphaMode::OPAQUE, 0.0),
        AlphaMode::Mask { cutoff } => (ThrongAlphaMode::MASK, cutoff),
        AlphaMode::Blend => (ThrongAlphaMode::BLEND, 0.0),
    };
    let width =
        |mode| if mtoon.outline_width_mode == mode { mtoon.outline_width_factor } else { 0.0 };
    let MaterialValues { base, emission, shade, matcap, rim, outline, uv_add, uv_keep, .. } =
        MaterialValues::at_rest(material);
    Ok(ThrongVrmMaterial {
        values: ThrongVrmMaterialValues {
            base,
            emission,
            shade,
            matcap,
            rim,
            outline,
            uv_add,
            uv_keep,
        },
        values_index: index_or_none(
            model.per_avatar_materials().iter().position(|&it| it == index as usize),
        ),
        shading,
        alpha_mode,
        alpha_cutoff,
        render_queue_offset: material.blend_queue().offset,
        emissive_strength: material.emissive_strength,
        metallic,
        roughness,
        shading_shift: mtoon.shading_shift_factor,
        shading_toony: mtoon.shading_toony_factor,
        gi_equalization: mtoon.gi_equalization_factor,
        rim_lighting_mix: mtoon.rim_lighting_mix_factor,
        rim_fresnel_power: mtoon.parametric_rim_fresnel_power_factor,
        rim_lift: mtoon.parametric_rim_lift_factor,
        outline_metres: width(OutlineWidthMode::WorldCoordinates),
        outline_heights: width(OutlineWidthMode::ScreenCoordinates),
        outline_lighting_mix: mtoon.outline_lighting_mix_factor,
        uv_speed: [
            mtoon.uv_animation_scroll_x_speed_factor,
            mtoon.uv_animation_scroll_y_speed_factor,
            mtoon.uv_animation_rotation_speed_factor,
        ],
        base_texture: texture(model, material.base_color_texture.as_ref()),
        normal_texture: texture(model, material.normal_texture.as_ref()),
        emissive_texture: texture(model, material.emissive_texture.as_ref()),
        metallic_roughness_texture: texture(model, pbr_texture),
        shade_texture: texture(model, mtoon.shade_multiply_texture.as_ref()),
        shading_shift_texture: texture(model, mtoon.shading_shift_texture.as_ref()),
        matcap_texture: texture(model, mtoon.matcap_texture.as_ref()),
        rim_texture: texture(model, mtoon.rim_multiply_texture.as_ref()),
        outline_width_texture: texture(model, mtoon.outline_width_multiply_texture.as_ref()),
        uv_animation_mask_texture: texture(model, mtoon.uv_animation_mask_texture.as_ref()),
        double_sided: material.double_sided,
        blend_writes_depth: material.blend_queue().writes_depth,
    })
}

/// Fills `material`, of `size` bytes.
/// Threads: reads `model`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_vrm_model_get_material(
    model: ThrongModel,
    index: u32,
    material: Fill<ThrongVrmMaterial>,
    size: Size,
) -> ThrongStatus {
    material.answer(size, || describe(&model.get()?.of.vrm()?.core, index))
}
