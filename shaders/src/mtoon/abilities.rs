//! The parts of the shaders that a draw needs.

use std::ops::BitOr;

use super::{Material, NONE, TextureTransform, View, material};
use crate::ColorSpace;

/// The value of the WGSL's `override abilities`, and of the SPIR-V's specialization constant 0.
///
/// The shaders skip what a material does not use by uniform branches, which cost a GPU next to
/// nothing. A software rasteriser pays for them, and gains from a pipeline made for just the
/// abilities of its material and its view.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Abilities(u32);

impl Abilities {
    /// The shaders' default, which serves every draw.
    pub const ALL: Self = Self(0x0fff_ffff);

    /// The constant's value.
    #[must_use]
    pub fn bits(self) -> u32 {
        self.0
    }

    /// Each flag is one bit, from `first` up, in the order that the WGSL gives them.
    fn from_flags(first: u32, flags: impl IntoIterator<Item = bool>) -> Self {
        Self((first..).zip(flags).map(|(bit, is_set)| u32::from(is_set) << bit).sum())
    }
}

impl BitOr for Abilities {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Material {
    /// What its pipeline needs, together with [`View::abilities`].
    #[doc(hidden)]
    #[must_use]
    pub fn abilities(&self) -> Abilities {
        let textures = self.textures.iter().map(|texture| texture.flags != 0);
        let has_avatar_values = self.row != NONE;
        let is_animated = self.uv_speed != [0.0; 3];
        let others = [
            self.shading == material::MTOON,
            self.shading == material::PBR,
            has_avatar_values || self.values.rim[..3] != [0.0; 3],
            is_animated,
            has_avatar_values,
            has_avatar_values
                || is_animated
                || !self.textures.iter().all(TextureTransform::is_plain),
            self.shading != material::MTOON,
        ];
        Abilities::from_flags(0, textures.chain(others))
    }
}

impl View {
    /// What its pipelines need, together with [`Material::abilities`].
    #[doc(hidden)]
    #[must_use]
    pub fn abilities(&self) -> Abilities {
        const MATERIAL_BITS: u32 = 16;
        let has_fog = self.fog_density != 0.0 || self.fog_slope != 0.0;
        let encodes = self.output == ColorSpace::Encoded as u32;
        Abilities::from_flags(MATERIAL_BITS, [has_fog, self.debug != 0, encodes])
    }
}
