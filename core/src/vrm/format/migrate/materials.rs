//! Unity's MToon and unlit shaders as MToon 1.0 and glTF materials.

use std::f32::consts::TAU;

use crate::{
    load::Report,
    vrm::format::{
        AlphaMode, BlendQueue, Material, Shading,
        schema::{
            mtoon::{
                MToon, OutlineWidthMode, TextureInfo, TextureInfoExtensions, TextureTransform,
            },
            v0,
        },
    },
};

const TRANSPARENT_QUEUE: i32 = 3000;
const MOST_QUEUE_OFFSET: usize = 9;

pub(super) fn convert(old: &[v0::Material], materials: &mut [Material], report: &mut Report) {
    let old: Vec<_> = old.iter().map(Unity).collect();
    // The distinct queues of the blended materials, rising: without depth writes, and with them.
    let queues = [false, true].map(|writes_depth| {
        let alike = old.iter().filter(|unity| {
            unity.alpha_mode() == Some(AlphaMode::Blend) && unity.writes_depth() == writes_depth
        });
        let mut queues: Vec<_> = alike.map(Unity::queue).collect();
        queues.sort_unstable();
        queues.dedup();
        queues
    });

    for (index, (unity, material)) in old.iter().zip(materials).enumerate() {
        let Some(alpha_mode) = unity.alpha_mode() else {
            if !["VRM_USE_GLTFSHADER", "UniGLTF/UniUnlit", "Standard", ""]
                .contains(&unity.0.shader.as_str())
            {
                let place = format_args!("extensions.VRM.materialProperties[{index}]");
                report.warn(
                    place,
                    format_args!(
                        "the shader {:?} is unknown; the glTF material stands",
                        unity.0.shader
                    ),
                );
            }
            continue;
        };
        let queue = match alpha_mode {
            AlphaMode::Blend => unity.blend_queue(&queues[usize::from(unity.writes_depth())]),
            _ => BlendQueue::default(),
        };
        *material = unity.material(std::mem::take(&mut material.name), alpha_mode, queue);
    }
}

struct Unity<'a>(&'a v0::Material);

impl Unity<'_> {
    fn is_mtoon(&self) -> bool {
        self.0.shader == "VRM/MToon"
    }

    /// `None` for a shader that is not converted.
    fn alpha_mode(&self) -> Option<AlphaMode> {
        let keyword = |name: &str| self.0.keyword_map.get(name) == Some(&true);
        let mask = AlphaMode::Mask { cutoff: self.number("_Cutoff", 0.5) };
        match self.0.shader.as_str() {
            "VRM/MToon" if keyword("_ALPHABLEND_ON") => Some(AlphaMode::Blend),
            "VRM/MToon" if keyword("_ALPHATEST_ON") => Some(mask),
            "VRM/MToon" | "VRM/UnlitTexture" => Some(AlphaMode::Opaque),
            "VRM/UnlitCutout" => Some(mask),
            "VRM/UnlitTransparent" | "VRM/UnlitTransparentZWrite" => Some(AlphaMode::Blend),
            _ => None,
        }
    }

    fn writes_depth(&self) -> bool {
        if self.is_mtoon() {
            self.number("_ZWrite", 0.0) == 1.0
        } else {
            self.0.shader == "VRM/UnlitTransparentZWrite"
        }
    }

    fn queue(&self) -> i32 {
        self.0.render_queue.unwrap_or(TRANSPARENT_QUEUE)
    }

    /// Offsets count up from the lowest queue that writes depth, and down from the highest that does not.
    fn blend_queue(&self, queues: &[i32]) -> BlendQueue {
        let rank = queues.partition_point(|&queue| queue < self.queue());
        let steps = |count: usize| count.min(MOST_QUEUE_OFFSET) as i32;
        let writes_depth = self.writes_depth();
        BlendQueue {
            writes_depth,
            offset: if writes_depth { steps(rank) } else { -steps(queues.len() - 1 - rank) },
        }
    }

    fn material(&self, name: String, alpha_mode: AlphaMode, queue: BlendQueue) -> Material {
        let [red, green, blue] = self.color("_Color", [1.0; 3]);
        let alpha = self.0.vector_properties.get("_Color").and_then(|color| color.get(3));
        let unlit = Material {
            name,
            shading: Shading::Unlit,
            alpha_mode,
            double_sided: self.number("_CullMode", 2.0) == 0.0,
            base_color: [red, green, blue, alpha.copied().unwrap_or(1.0)],
            base_color_texture: self.texture("_MainTex"),
            unlit_queue: queue,
            ..Material::default()
        };
        if !self.is_mtoon() {
            return unlit;
        }
        let scale = Some(self.number("_BumpScale", 1.0));
        Material {
            shading: Shading::MToon(Box::new(self.mtoon(queue))),
            normal_texture: self
                .texture("_BumpMap")
                .map(|texture| TextureInfo { scale, ..texture }),
            emissive: self.color("_EmissionColor", [0.0; 3]),
            emissive_texture: self.texture("_EmissionMap"),
            ..unlit
        }
    }

    fn mtoon(&self, queue: BlendQueue) -> MToon {
        let shift = self.number("_ShadeShift", 0.0);
        let toony = self.number("_ShadeToony", 0.9);
        let toony = toony + (1.0 - toony) * (0.5 + 0.5 * shift);
        let (outline_width_mode, width_unit) = match self.number("_OutlineWidthMode", 0.0) {
            1.0 => (OutlineWidthMode::WorldCoordinates, 0.01),
            2.0 => (OutlineWidthMode::ScreenCoordinates, 0.005),
            _ => (OutlineWidthMode::None, 0.01),
        };
        let outline_is_lit = self.number("_OutlineColorMode", 0.0) == 1.0;
        MToon {
            transparent_with_z_write: queue.writes_depth,
            render_queue_offset_number: queue.offset,
            shade_color_factor: self.color("_ShadeColor", [0.97, 0.81, 0.86]),
            shade_multiply_texture: self.texture("_ShadeTexture"),
            shading_shift_factor: toony - 1.0 - shift,
            shading_toony_factor: toony,
            gi_equalization_factor: 1.0 - self.number("_IndirectLightIntensity", 0.1),
            matcap_texture: self
                .texture("_SphereAdd")
                .map(|texture| TextureInfo { extensions: None, ..texture }),
            parametric_rim_color_factor: self.color("_RimColor", [0.0; 3]),
            rim_multiply_texture: self.texture("_RimTexture"),
            rim_lighting_mix_factor: self.number("_RimLightingMix", 0.0),
            parametric_rim_fresnel_power_factor: self.number("_RimFresnelPower", 1.0),
            parametric_rim_lift_factor: self.number("_RimLift", 0.0),
            outline_width_mode,
            outline_width_factor: self.number("_OutlineWidth", 0.0) * width_unit,
            outline_width_multiply_texture: self.texture("_OutlineWidthTexture"),
            outline_color_factor: self.color("_OutlineColor", [0.0; 3]),
            outline_lighting_mix_factor: if outline_is_lit {
                self.number("_OutlineLightingMix", 1.0)
            } else {
                0.0
            },
            uv_animation_mask_texture: self.texture("_UvAnimMaskTexture"),
            uv_animation_scroll_x_speed_factor: self.number("_UvAnimScrollX", 0.0),
            uv_animation_scroll_y_speed_factor: -self.number("_UvAnimScrollY", 0.0),
            uv_animation_rotation_speed_factor: TAU * self.number("_UvAnimRotation", 0.0),
            ..MToon::default()
        }
    }

    fn number(&self, name: &str, default: f32) -> f32 {
        self.0.float_properties.get(name).copied().unwrap_or(default)
    }

    fn vector<const N: usize>(&self, name: &str) -> Option<[f32; N]> {
        self.0.vector_properties.get(name)?.first_chunk().copied()
    }

    /// Unity's colours are gamma-encoded.
    fn color(&self, name: &str, default: [f32; 3]) -> [f32; 3] {
        self.vector(name).unwrap_or(default).map(|channel| channel.max(0.0).powf(2.2))
    }

    /// All textures share the main one's transform, whose v runs the other way in Unity.
    fn texture(&self, name: &str) -> Option<TextureInfo> {
        let transform = self.vector("_MainTex").map(|[u, v, width, height]| TextureTransform {
            offset: [u, 1.0 - height - v],
            scale: [width, height],
            ..TextureTransform::default()
        });
        Some(TextureInfo {
            index: Some(*self.0.texture_properties.get(name)?),
            extensions: transform
                .is_some()
                .then(|| TextureInfoExtensions { transform, ..Default::default() }),
            ..TextureInfo::default()
        })
    }
}
