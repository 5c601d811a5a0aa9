//! The colours and styles that tell the avatars of a crowd apart.

use glam::Vec3;
use serde_json::{Value, json};

use super::{
    headwear::{STYLES, Style},
    materials::Material::{self, Dress, Eyes, Hair, Ribbon, Skin, Tails},
};

/// An expression's name, and a colour for each material of its [`Palette`].
type Dye = (&'static str, &'static [u32]);

/// The first dye is the avatar's own.
struct Palette {
    materials: &'static [Material],
    dyes: &'static [Dye],
}

/// The counts of dyes and of styles share no factor, so a crowd goes through every combination.
const PALETTES: [Palette; 4] = [
    Palette {
        materials: &[Hair, Tails],
        dyes: &[
            ("look.hair.apricot", &[0xffb27c; 2]),
            ("look.hair.midnight", &[0x5c64a0; 2]),
            ("look.hair.honey", &[0xffe49c; 2]),
            ("look.hair.rose", &[0xffb0c8; 2]),
            ("look.hair.cocoa", &[0x94624e; 2]),
            ("look.hair.mint", &[0x9ce8d4; 2]),
            ("look.hair.cherry", &[0xe8686c; 2]),
            ("look.hair.silver", &[0xf4f4ff; 2]),
            ("look.hair.chestnut", &[0xcc9064; 2]),
            ("look.hair.lilac", &[0xc8acff; 2]),
            ("look.hair.sky", &[0x90c8ff; 2]),
        ],
    },
    Palette {
        materials: &[Dress, Ribbon],
        dyes: &[
            ("look.outfit.teal", &[0x2f8f9d, 0xffcf5c]),
            ("look.outfit.poppy", &[0xdc5458, 0xffe0a0]),
            ("look.outfit.navy", &[0x41528f, 0xf0606c]),
            ("look.outfit.plum", &[0x8460ac, 0xffd0dc]),
            ("look.outfit.mustard", &[0xf2b84c, 0x3c8088]),
            ("look.outfit.slate", &[0x4c4a62, 0xff94a8]),
            ("look.outfit.moss", &[0x5c9c6c, 0xffe8b0]),
            ("look.outfit.cornflower", &[0x6c9ce4, 0x3c4884]),
            ("look.outfit.blossom", &[0xf49cac, 0xa83c5c]),
        ],
    },
    Palette {
        materials: &[Eyes],
        dyes: &[
            ("look.eyes.lagoon", &[0x38d0c8]),
            ("look.eyes.amber", &[0xffac38]),
            ("look.eyes.blue", &[0x58a4ff]),
            ("look.eyes.violet", &[0xb480ff]),
            ("look.eyes.green", &[0x78d060]),
            ("look.eyes.ruby", &[0xff6880]),
            ("look.eyes.hazel", &[0xd08850]),
        ],
    },
    Palette {
        materials: &[Skin],
        dyes: &[
            ("look.skin.peach", &[0xffe4d0]),
            ("look.skin.sand", &[0xf8d6b8]),
            ("look.skin.ivory", &[0xffece0]),
            ("look.skin.bronze", &[0xc99878]),
        ],
    },
];

/// The look of a crowd's avatar of that number, as the names and weights of expressions.
///
/// They are one each of `look.hair.*`, `look.outfit.*`, `look.eyes.*`, `look.skin.*` and
/// `look.style.*`. Two of one kind do not mix, so clear a look before setting another. Number 0 is
/// how [`avatar`](super::avatar) looks without any, and the next number differs in all five.
#[must_use]
pub fn look(number: usize) -> Vec<(&'static str, f32)> {
    let dyes = PALETTES.iter().map(|palette| palette.dyes[number % palette.dyes.len()].0);
    dyes.chain([STYLES[number % STYLES.len()].name]).map(|name| (name, 1.0)).collect()
}

/// The colour of a material without any look.
pub(super) fn first_dye(material: Material) -> u32 {
    let find = |palette: &Palette| {
        let index = palette.materials.iter().position(|&other| other == material)?;
        Some(palette.dyes[0].1[index])
    };
    PALETTES.iter().find_map(find).unwrap_or(0xffffff)
}

/// The custom expressions. `node` holds the mesh whose targets are the styles after the first.
pub(super) fn expressions(node: usize) -> Value {
    let mut custom = json!({});
    for palette in &PALETTES {
        for (name, colours) in palette.dyes {
            let binds = palette.materials.iter().zip(*colours).flat_map(|(&material, &colour)| {
                let tones = material.tones(colour);
                [
                    ("color", tones.lit),
                    ("shadeColor", tones.shade),
                    ("rimColor", tones.rim),
                    ("outlineColor", tones.outline),
                ]
                .map(|(kind, colour)| bind(material, kind, colour, 1.0))
            });
            custom[name]["materialColorBinds"] = binds.collect();
        }
    }
    for (number, Style { name, tails, .. }) in STYLES.iter().enumerate() {
        custom[name] = json!({"isBinary": true});
        if let Some(index) = number.checked_sub(1) {
            custom[name]["morphTargetBinds"] = json!([{"node": node, "index": index, "weight": 1}]);
        }
        // A morph cannot hide what swings. Binds add up, so this one changes nothing but alpha.
        if !tails {
            let own = Tails.tones(first_dye(Tails)).lit;
            custom[name]["materialColorBinds"] = json!([bind(Tails, "color", own, 0.0)]);
        }
    }
    custom
}

fn bind(material: Material, kind: &str, colour: Vec3, alpha: f32) -> Value {
    json!({"material": material as usize, "type": kind, "targetValue": colour.extend(alpha).to_array()})
}
