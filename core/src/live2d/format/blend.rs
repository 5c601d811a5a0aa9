//! How a drawable or an off-screen group is laid over what is behind it.

/// A blend mode. Before Cubism 5.3 the alpha is always [`AlphaBlend::Over`], and the colour is one
/// of the first three.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Blend {
    /// How the colours combine.
    pub color: ColorBlend,
    /// How the coverages combine. The two classic colour modes ignore it.
    pub alpha: AlphaBlend,
}

/// How colours combine. The discriminants are those of a `.moc3`, and the formulas from
/// [`Add`](Self::Add) on are the usual ones of painting programs, on straight colours.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[repr(u8)]
pub enum ColorBlend {
    /// The source.
    #[default]
    Normal,
    /// Adds the premultiplied source, and keeps the destination's alpha.
    ClassicAdd,
    /// Multiplies by the source as far as it covers, and keeps the destination's alpha.
    ClassicMultiply,
    /// The sum, up to 1.
    Add,
    /// The sum.
    AddGlow,
    /// The lesser.
    Darken,
    /// The product.
    Multiply,
    /// Darkens the destination by dividing its complement by the source.
    ColorBurn,
    /// The sum less 1.
    LinearBurn,
    /// The greater.
    Lighten,
    /// The complement of the complements' product.
    Screen,
    /// Brightens the destination by dividing it by the source's complement.
    ColorDodge,
    /// Multiplies or screens, as the destination is dark or light.
    Overlay,
    /// A gentler [`HardLight`](Self::HardLight).
    SoftLight,
    /// Multiplies or screens, as the source is dark or light.
    HardLight,
    /// The destination plus twice the source, less 1.
    LinearLight,
    /// The source's hue with the destination's saturation and luminosity.
    Hue,
    /// The source's hue and saturation with the destination's luminosity.
    Color,
}

/// How coverages combine. The discriminants are those of a `.moc3`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[repr(u8)]
pub enum AlphaBlend {
    /// The source covers the destination.
    #[default]
    Over,
    /// The source shows only where the destination is.
    Atop,
    /// The source erases the destination.
    Out,
    /// Like `Over`, for shapes that overlap as much as they can within a pixel.
    ConjointOver,
    /// Like `Over`, for shapes that overlap as little as they can within a pixel.
    DisjointOver,
}

impl Blend {
    /// Whether this is normal, classic add or classic multiply, which fixed-function blending can
    /// do. Every other mode has to read the destination.
    #[must_use]
    pub fn is_classic(self) -> bool {
        matches!(self.color, ColorBlend::ClassicAdd | ColorBlend::ClassicMultiply)
            || self == Self::default()
    }

    /// Reads `colour | alpha << 8`.
    pub(super) fn from_code(code: i32) -> Option<Self> {
        use AlphaBlend::*;
        use ColorBlend::*;
        #[rustfmt::skip]
        const COLORS: [ColorBlend; 18] = [
            Normal, ClassicAdd, ClassicMultiply, Add, AddGlow, Darken, Multiply, ColorBurn, LinearBurn,
            Lighten, Screen, ColorDodge, Overlay, SoftLight, HardLight, LinearLight, Hue, Color,
        ];
        const ALPHAS: [AlphaBlend; 5] = [Over, Atop, Out, ConjointOver, DisjointOver];
        let code = usize::try_from(code).ok()?;
        Some(Self { color: *COLORS.get(code & 0xff)?, alpha: *ALPHAS.get(code >> 8)? })
    }
}
