//! `VRMC_materials_mtoon` and `VRMC_materials_hdr_emissiveMultiplier`. Colours are linear.

use super::read;

objects! {
    /// The `VRMC_materials_mtoon` extension of a material.
    MToon {
        /// The specification's version.
        spec_version: String = "1.0".into(),
        /// Whether a blended material writes depth.
        transparent_with_z_write: bool,
        /// Orders blended materials, from -9 to 9.
        render_queue_offset_number: i32,
        /// The colour of the unlit side.
        shade_color_factor: [f32; 3] = [1.0; 3],
        /// Multiplies it; sRGB.
        shade_multiply_texture: Option<TextureInfo>,
        /// Moves the border between lit and shade.
        shading_shift_factor: f32,
        /// Adds its red, times its `scale`, to that.
        shading_shift_texture: Option<TextureInfo>,
        /// How sharp that border is, from 0 to 1.
        shading_toony_factor: f32 = 0.9,
        /// How far ambient light is evened out, from 0 to 1.
        gi_equalization_factor: f32 = 0.9,
        /// Multiplies the matcap.
        matcap_factor: [f32; 3] = [1.0; 3],
        /// Light that is added by the normal's direction; sRGB. Without one there is none.
        matcap_texture: Option<TextureInfo>,
        /// The colour of the rim light.
        parametric_rim_color_factor: [f32; 3],
        /// Multiplies the rim and the matcap; sRGB.
        rim_multiply_texture: Option<TextureInfo>,
        /// How far the scene's light tints the rim, from 0 to 1.
        rim_lighting_mix_factor: f32 = 1.0,
        /// How narrow the rim is.
        parametric_rim_fresnel_power_factor: f32 = 5.0,
        /// Widens the rim.
        parametric_rim_lift_factor: f32,
        /// The unit of the outline's width.
        outline_width_mode: OutlineWidthMode,
        /// The outline's width.
        outline_width_factor: f32,
        /// Its green multiplies that.
        outline_width_multiply_texture: Option<TextureInfo>,
        /// The outline's colour.
        outline_color_factor: [f32; 3],
        /// How far the surface's colour tints it, from 0 to 1.
        outline_lighting_mix_factor: f32 = 1.0,
        /// Its blue multiplies the UV animation.
        uv_animation_mask_texture: Option<TextureInfo>,
        /// In units of u per second.
        uv_animation_scroll_x_speed_factor: f32,
        /// In units of v per second.
        uv_animation_scroll_y_speed_factor: f32,
        /// In radians per second.
        uv_animation_rotation_speed_factor: f32,
    }

    /// The `VRMC_materials_hdr_emissiveMultiplier` extension of a material.
    HdrEmissiveMultiplier {
        /// Multiplies the emission.
        emissive_multiplier: f32 = 1.0,
    }

    /// A material's use of a texture.
    TextureInfo {
        /// The texture.
        #[serde(deserialize_with = "read::index")]
        index: Option<usize>,
        /// The UV set.
        tex_coord: u32,
        /// The strength of a normal map or of a shading shift; 1 if absent.
        scale: Option<f32>,
        /// Its extensions.
        extensions: Option<TextureInfoExtensions>,
    }

    /// The extensions of a use of a texture.
    TextureInfoExtensions {
        /// Moves the UVs.
        #[serde(rename = "KHR_texture_transform")]
        transform: Option<TextureTransform>,
    }

    /// The `KHR_texture_transform` extension: scale, then rotation, then offset.
    TextureTransform {
        /// The offset.
        offset: [f32; 2],
        /// In radians.
        rotation: f32,
        /// The scale.
        scale: [f32; 2] = [1.0; 2],
        /// Replaces the UV set.
        tex_coord: Option<u32>,
    }
}

words! {
    /// The unit of an outline's width: none is drawn, metres, or picture heights.
    OutlineWidthMode {
        None = "none",
        WorldCoordinates = "worldCoordinates",
        ScreenCoordinates = "screenCoordinates"
    }
}

impl MToon {
    pub(crate) fn numbers(&self) -> impl Iterator<Item = f32> {
        let colors = [
            self.shade_color_factor,
            self.matcap_factor,
            self.parametric_rim_color_factor,
            self.outline_color_factor,
        ];
        colors.into_iter().flatten().chain([
            self.shading_shift_factor,
            self.shading_toony_factor,
            self.gi_equalization_factor,
            self.rim_lighting_mix_factor,
            self.parametric_rim_fresnel_power_factor,
            self.parametric_rim_lift_factor,
            self.outline_width_factor,
            self.outline_lighting_mix_factor,
            self.uv_animation_scroll_x_speed_factor,
            self.uv_animation_scroll_y_speed_factor,
            self.uv_animation_rotation_speed_factor,
        ])
    }
}

impl TextureInfo {
    /// Its transform, which is the identity if the file gives none.
    #[must_use]
    pub fn transform(&self) -> TextureTransform {
        self.extensions.as_ref().and_then(|all| all.transform.clone()).unwrap_or_default()
    }

    /// The UV set that it reads, which a transform may replace.
    #[must_use]
    pub fn uv_set(&self) -> u32 {
        self.transform().tex_coord.unwrap_or(self.tex_coord)
    }
}
