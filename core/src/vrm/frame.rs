//! The plain values that a frame leaves for a renderer.

use bytemuck::{Pod, Zeroable};

use super::format::{Material, schema::v1::MaterialColor};

/// What a renderer needs of one avatar, apart from its rows. It is for the CPU to read.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Instance {
    /// Multiplies its colour and its alpha; linear.
    pub tint: [f32; 4],
    /// The seconds that it has been updated for, which drive UV animation.
    pub time: f64,
    pub(crate) is_shown: u8,
    pub(crate) is_asleep: u8,
    has_morphs: u8,
    padding: [u8; 5],
}

impl Default for Instance {
    fn default() -> Self {
        Self { tint: [1.0; 4], is_shown: 1, ..Self::zeroed() }
    }
}

impl Instance {
    /// Whether it should be drawn: the host has not hidden it, and it does not [sleep](crate::Detail).
    #[must_use]
    pub fn is_visible(&self) -> bool {
        self.is_shown != 0 && self.is_asleep == 0
    }

    /// Whether any of its morph weights is not 0.
    #[must_use]
    pub fn has_morphs(&self) -> bool {
        self.has_morphs != 0
    }

    #[inline]
    pub(crate) fn note_morphs(&mut self, weights: &[f32]) {
        self.has_morphs = weights.iter().fold(false, |any, &weight| any | (weight != 0.0)).into();
    }
}

/// A box along the world's axes. Around nothing, `min` is the greater.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The least corner.
    pub min: [f32; 3],
    /// The greatest corner.
    pub max: [f32; 3],
}

impl Bounds {
    /// Whether `point` is inside or on a side.
    #[must_use]
    pub fn contains(&self, point: [f32; 3]) -> bool {
        (0..3).all(|axis| (self.min[axis]..=self.max[axis]).contains(&point[axis]))
    }

    /// The middle.
    #[must_use]
    pub fn center(&self) -> [f32; 3] {
        [0, 1, 2].map(|axis| self.min[axis].midpoint(self.max[axis]))
    }

    /// Width, height and depth.
    #[must_use]
    pub fn size(&self) -> [f32; 3] {
        [0, 1, 2].map(|axis| (self.max[axis] - self.min[axis]).max(0.0))
    }
}

/// One avatar's values for one [per-avatar](Material::per_avatar) material: eight `vec4`s.
///
/// They replace the material's own. A colour that its shading lacks is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
#[non_exhaustive]
pub struct MaterialValues {
    /// The base colour and the alpha.
    pub base: [f32; 4],
    /// The emission, before its strength.
    pub emission: [f32; 4],
    /// The shade colour.
    pub shade: [f32; 4],
    /// The matcap's factor.
    pub matcap: [f32; 4],
    /// The rim colour.
    pub rim: [f32; 4],
    /// The outline colour.
    pub outline: [f32; 4],
    /// With `uv_keep`, moves every texture but the matcap: its `[offset.x, offset.y, scale.x, scale.y]`
    /// becomes its own times `uv_keep`, plus this.
    pub uv_add: [f32; 4],
    /// Four times the same factor.
    pub uv_keep: [f32; 4],
}

impl MaterialValues {
    /// A material's own values.
    #[must_use]
    pub fn at_rest(material: &Material) -> Self {
        use MaterialColor::{Base, Emission, Matcap, Outline, Rim, Shade};
        let mut values = Self { uv_keep: [1.0; 4], ..Self::default() };
        for color in [Base, Emission, Shade, Matcap, Rim, Outline] {
            *values.color_mut(color) = material.color(color).unwrap_or_default();
        }
        values
    }

    /// One of the colours.
    #[must_use]
    pub fn color(&self, which: MaterialColor) -> [f32; 4] {
        *self.clone().color_mut(which)
    }

    #[inline]
    pub(crate) fn color_mut(&mut self, which: MaterialColor) -> &mut [f32; 4] {
        match which {
            MaterialColor::Base => &mut self.base,
            MaterialColor::Emission => &mut self.emission,
            MaterialColor::Shade => &mut self.shade,
            MaterialColor::Matcap => &mut self.matcap,
            MaterialColor::Rim => &mut self.rim,
            MaterialColor::Outline => &mut self.outline,
        }
    }
}
