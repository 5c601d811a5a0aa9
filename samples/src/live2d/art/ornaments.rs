//! Ribbons and hair clips, each drawn from its centre.

use std::f32::consts::TAU;

use super::*;

const RIBBON: Option<Dye> = Some(Dye::Ribbon);
const SATIN: Tones = Tones { light: 0xffffff, shade: 0xe4c0c0, line: 0x80505c };
const POLLEN: Tones = Tones { light: 0xffdc6c, shade: 0xf8b050, line: 0xa86840 };

pub(crate) static BOW: Picture = picture(RIBBON, [2, 3], FINE, |c| {
    both_sides(c, |c| {
        SATIN.rounded(c, "M2 2 Q24 20 40 52 L24 50 L16 64 Q4 36 -2 8Z", [4.0, 12.0]);
        SATIN.rounded(
            c,
            "M4 -6 C20 -24 42 -34 52 -28 C62 -16 62 12 52 22 C40 28 20 18 4 6Z",
            [0.0, -11.0],
        );
        SATIN.creases(c, "M10 -2 Q24 -10 38 -9");
    });
    SATIN.rounded(c, Path::ellipse([0.0, 0.0], [12.0, 13.0]), [-2.0, -5.0]);
});

pub(crate) static SCRUNCHIE: Picture = picture(RIBBON, [1, 1], BROAD, |c| {
    for center in [[-42.0, 6.0], [42.0, 6.0], [-22.0, -1.0], [22.0, -1.0], [0.0, -4.0]] {
        SATIN.rounded(c, Path::ellipse(center, [17.0, 23.0]), [-3.0, -8.0]);
    }
});

pub(crate) static FLOWER: Picture = picture(None, [1, 2], FINE, |c| {
    for petal in 0..5 {
        c.framed(Affine2::from_angle(TAU * petal as f32 / 5.0), |c| {
            LINEN.shape(c, "M0 0 C-30 -18 -24 -48 -6 -48 L0 -42 L6 -48 C24 -48 30 -18 0 0Z", |c| {
                c.fill(Path::ellipse([0.0, 0.0], [14.0, 26.0]), 0xffd4e0);
            });
        });
    }
    POLLEN.rounded(c, Path::ellipse([0.0, 0.0], [11.0, 11.0]), [-2.0, -4.0]);
});
