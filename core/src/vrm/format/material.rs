//! Materials of either version, in the terms of glTF and MToon 1.0.

use super::schema::{
    mtoon::{MToon, TextureInfo},
    v1::MaterialColor,
};

/// A material. Colours are linear. In a model, each texture that it names has a usable image.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// Its name, which may be empty or repeat.
    pub name: String,
    /// How it takes light.
    pub shading: Shading,
    /// What its alpha means.
    pub alpha_mode: AlphaMode,
    /// Whether back faces are drawn.
    pub double_sided: bool,
    /// The lit colour and the alpha.
    pub base_color: [f32; 4],
    /// Multiplies them; sRGB.
    pub base_color_texture: Option<TextureInfo>,
    /// A normal map in tangent space.
    pub normal_texture: Option<TextureInfo>,
    /// The light that it gives off.
    pub emissive: [f32; 3],
    /// Multiplies that.
    pub emissive_strength: f32,
    /// Multiplies it too; sRGB.
    pub emissive_texture: Option<TextureInfo>,
    /// Whether each avatar has colours of its own for it. Loading sets this where an expression binds it.
    pub per_avatar: bool,
    /// With a 0.x `VRM/UnlitTransparent…` shader, its place among the blended materials.
    pub(crate) unlit_queue: BlendQueue,
}

/// How a material takes light.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shading {
    /// Toon shading. It ignores vertex colours.
    MToon(Box<MToon>),
    /// The base colour as it is.
    Unlit,
    /// glTF's metallic-roughness model.
    Pbr {
        /// From 0 to 1.
        metallic: f32,
        /// From 0 to 1.
        roughness: f32,
        /// Its blue multiplies the first, and its green the second.
        texture: Option<Box<TextureInfo>>,
    },
}

/// What a material's alpha means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AlphaMode {
    /// Nothing.
    Opaque,
    /// A pixel is drawn whole or not at all.
    Mask {
        /// The least alpha that is drawn.
        cutoff: f32,
    },
    /// It is laid over what is behind it.
    Blend,
}

/// A blended material's place in the order of drawing: those that write depth first, then by offset.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct BlendQueue {
    /// Whether it writes depth.
    pub writes_depth: bool,
    /// Lower ones are drawn first.
    pub offset: i32,
}

impl Default for Material {
    /// glTF's default material.
    fn default() -> Self {
        Self {
            name: String::new(),
            shading: Shading::Pbr { metallic: 1.0, roughness: 1.0, texture: None },
            alpha_mode: AlphaMode::Opaque,
            double_sided: false,
            base_color: [1.0; 4],
            base_color_texture: None,
            normal_texture: None,
            emissive: [0.0; 3],
            emissive_strength: 1.0,
            emissive_texture: None,
            per_avatar: false,
            unlit_queue: BlendQueue::default(),
        }
    }
}

impl Material {
    /// Its MToon values, if it is MToon.
    #[must_use]
    pub fn mtoon(&self) -> Option<&MToon> {
        match &self.shading {
            Shading::MToon(mtoon) => Some(mtoon),
            _ => None,
        }
    }

    /// Its place among the blended materials, whatever its shading.
    #[must_use]
    pub fn blend_queue(&self) -> BlendQueue {
        self.mtoon().map_or(self.unlit_queue, |mtoon| BlendQueue {
            writes_depth: mtoon.transparent_with_z_write,
            offset: mtoon.render_queue_offset_number,
        })
    }

    /// One of its colours, if its shading has it. Only the base colour has an alpha other than 1.
    #[must_use]
    pub fn color(&self, which: MaterialColor) -> Option<[f32; 4]> {
        let [red, green, blue] = match which {
            MaterialColor::Base => return Some(self.base_color),
            MaterialColor::Emission => (self.shading != Shading::Unlit).then_some(self.emissive)?,
            MaterialColor::Shade => self.mtoon()?.shade_color_factor,
            MaterialColor::Matcap => self.mtoon()?.matcap_factor,
            MaterialColor::Rim => self.mtoon()?.parametric_rim_color_factor,
            MaterialColor::Outline => self.mtoon()?.outline_color_factor,
        };
        Some([red, green, blue, 1.0])
    }

    /// Every number that shades it, apart from those of its textures.
    pub(crate) fn numbers(&self) -> Vec<f32> {
        let mut numbers =
            [&self.base_color[..], &self.emissive, &[self.emissive_strength]].concat();
        if let AlphaMode::Mask { cutoff } = self.alpha_mode {
            numbers.push(cutoff);
        }
        match &self.shading {
            Shading::MToon(mtoon) => numbers.extend(mtoon.numbers()),
            Shading::Pbr { metallic, roughness, .. } => numbers.extend([metallic, roughness]),
            Shading::Unlit => {}
        }
        numbers
    }

    /// Removes the textures that `keep` refuses.
    pub(crate) fn retain_textures(&mut self, mut keep: impl FnMut(&TextureInfo) -> bool) {
        let mut slots = vec![
            &mut self.base_color_texture,
            &mut self.normal_texture,
            &mut self.emissive_texture,
        ];
        match &mut self.shading {
            Shading::MToon(mtoon) => slots.extend([
                &mut mtoon.shade_multiply_texture,
                &mut mtoon.shading_shift_texture,
                &mut mtoon.matcap_texture,
                &mut mtoon.rim_multiply_texture,
                &mut mtoon.outline_width_multiply_texture,
                &mut mtoon.uv_animation_mask_texture,
            ]),
            Shading::Pbr { texture, .. } => drop(texture.take_if(|texture| !keep(texture))),
            Shading::Unlit => {}
        }
        for slot in slots {
            slot.take_if(|texture| !keep(texture));
        }
    }
}
