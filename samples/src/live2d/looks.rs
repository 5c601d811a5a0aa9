//! The colours and hair styles that tell the avatars of a crowd apart.

/// Hair, eyes, dress and ribbons that go together. The first row is the default.
const PALETTES: [[u32; 4]; 11] = [
    [0xffb0c8, 0x58dcd8, 0x6478c8, 0xffd266],
    [0xffe090, 0x6cb8ff, 0xf06a78, 0x6aa8f0],
    [0x98ccff, 0xffc45a, 0xffe4a0, 0xff8a8a],
    [0xa8705c, 0x8ce08a, 0x62b896, 0xffe08a],
    [0xcdb0ff, 0xff8cb8, 0x5c548c, 0xffa8cc],
    [0xffa468, 0x62dcb4, 0x4aa4bc, 0xfff0c0],
    [0x6a6c9c, 0xff9a7a, 0xffb0c0, 0xf05a6e],
    [0xa0ecd0, 0xc49cff, 0xff9c80, 0xfff4d8],
    [0xf4f2ff, 0xff7488, 0x8cb0f4, 0xf0647c],
    [0xf47880, 0xffd060, 0x4c5878, 0xffffff],
    [0x74606c, 0xffbc70, 0xffcc5c, 0x58b8c8],
];
const SKINS: [u32; 4] = [0xffffff, 0xfce6d8, 0xfff6f0, 0xdcb098];

pub(super) const HAIR_STYLE: &str = "ParamHairStyle";
const HAIR_COLOR: &str = "ParamHairColor";
const EYE_COLOR: &str = "ParamEyeColor";
const OUTFIT_COLOR: &str = "ParamOutfitColor";
const SKIN_COLOR: &str = "ParamSkinColor";

/// The parameters of a look, and how many choices each has.
pub(super) const CHOICES: [(&str, usize); 5] = [
    (HAIR_COLOR, PALETTES.len()),
    (EYE_COLOR, PALETTES.len()),
    (OUTFIT_COLOR, PALETTES.len()),
    (SKIN_COLOR, SKINS.len()),
    (HAIR_STYLE, Style::SideTail as usize + 1),
];

/// The parameters and values that give the [`avatar`](super::avatar) of that number a look of its own.
///
/// They are `ParamHairColor`, `ParamEyeColor` and `ParamOutfitColor` from 0 to 10, `ParamSkinColor`
/// from 0 to 3, and `ParamHairStyle` from 0 to 4. Set them once: no motion or expression changes them.
/// Number 0 is the default, neighbours differ in all five, and the looks repeat after 220.
#[must_use]
pub fn look(number: usize) -> Vec<(&'static str, f32)> {
    CHOICES.map(|(parameter, choices)| (parameter, (number % choices) as f32)).into()
}

/// The values of `ParamHairStyle`.
#[derive(Clone, Copy)]
pub(super) enum Style {
    TwinTails,
    Long,
    Buns,
    CatEars,
    SideTail,
}

/// What multiplies a picture.
#[derive(Clone, Copy)]
pub(super) enum Dye {
    Hair,
    Eyes,
    Dress,
    Ribbon,
    Skin,
}

impl Dye {
    pub(super) fn parameter(self) -> &'static str {
        match self {
            Self::Hair => HAIR_COLOR,
            Self::Eyes => EYE_COLOR,
            Self::Dress | Self::Ribbon => OUTFIT_COLOR,
            Self::Skin => SKIN_COLOR,
        }
    }

    pub(super) fn color(self, choice: usize) -> [f32; 3] {
        let rgb = match self {
            Self::Skin => SKINS[choice],
            _ => PALETTES[choice][self as usize],
        };
        let [_, channels @ ..] = rgb.to_be_bytes();
        channels.map(|channel| f32::from(channel) / 255.0)
    }
}

/// Where the dyes go.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Dyeing {
    /// All of them into the keyforms.
    Keyed,
    /// The default ones into the texture.
    Baked,
}
