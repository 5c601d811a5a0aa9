//! The face. The layers of an eye are drawn from its centre, and those of the mouth from the lips.

use super::{hair::FRINGE_OUTLINE, *};
use crate::paint::Ink;

const LASH_COLOR: u32 = 0x46283c;
const LIP_COLOR: u32 = 0x8c3c48;

pub(crate) static FACE: Picture = picture(Some(Dye::Skin), [6, 6], BROAD, |c| {
    let face =
        Path::symmetric("M0 -330 L196 -330 C212 -260 218 -170 216 -108 C214 -30 112 27 0 31");
    SKIN.shape(c, face, |c| c.fill(moved(FRINGE_OUTLINE, 0.0, 17.0), SKIN.shade));
});

pub(crate) static NOSE: Picture = picture(Some(Dye::Skin), [1, 1], FINE, |c| {
    c.fill(Path::ellipse([0.0, -60.0], [4.0, 3.0]), 0xe8a094);
});

pub(crate) static CHEEK: Picture = picture(Some(Dye::Skin), [2, 2], BROAD, |c| {
    let (center, radii) = ([0.0, 0.0], [56.0, 34.0]);
    let glow = [(0.0, 0xff8896, 0.85), (0.5, 0xff909a, 0.6), (1.0, 0xffa0a0, 0.0)];
    c.fill(Path::ellipse(center, radii), Ink::radial(center, radii, &glow));
    c.taper("M-16 -9 L-24 10 M2 -10 L-6 11 M20 -9 L12 10", &[1.0, 4.0, 1.0], 0xe8586e);
});

/// The height of the upper lid's edge.
pub(crate) fn lid(x: f32) -> f32 {
    -50.0 + 0.0105 * (x - 2.0).powi(2).min(3800.0)
}

pub(crate) static EYE_WHITE: Picture = picture(None, [6, 4], FINE, |c| {
    let white = "M-54 -16 C-40 -44 -20 -54 2 -54 C28 -54 50 -42 62 -14 C64 16 56 42 40 55
        C16 62 -16 62 -36 55 C-52 40 -58 10 -54 -16Z";
    c.fill(white, 0xffffff);
    c.clipped(white, |c| c.fill("M-60 -60 H70 V10 C40 -36 -36 -36 -60 6Z", 0xd4ccea));
    c.taper("M61 -20 Q66 6 56 32", &[10.0, 6.0, 0.0], LASH_COLOR);
    c.taper("M-24 60 Q10 66 42 55", &[0.0, 3.5, 4.5, 0.0], 0x8c5058);
});

pub(crate) static IRIS: Picture = picture(Some(Dye::Eyes), [1, 3], 1.2, |c| {
    let iris = Path::ellipse([0.0, 3.0], [48.0, 57.0]);
    let depth = [(0.0, 0x443860, 1.0), (0.45, 0x9c98b8, 1.0), (1.0, 0xf0f0f4, 1.0)];
    c.fill(&iris, Ink::linear([0.0, -42.0], [0.0, 44.0], &depth));
    c.clipped(&iris, |c| {
        c.fill("M-38 32 Q-22 22 -12 30 Q0 36 12 30 Q22 22 38 32 Q0 80 -38 32Z", 0xffffff);
        c.stroke(Path::ellipse([0.0, 0.0], [33.0, 39.0]), 2.0, (0x484068, 0.3));
        c.fill(Path::ellipse([0.0, -1.0], [21.0, 26.0]), 0x443460);
    });
    c.stroke(&iris, 4.5, 0x443458);
});

pub(crate) static GLINTS: Picture = picture(None, [1, 2], 1.2, |c| {
    c.fill(Path::ellipse([0.0, 42.0], [22.0, 10.0]), (0xffffff, 0.35));
    c.fill(Path::ellipse([-19.0, -19.0], [16.0, 16.0]), 0xffffff);
    c.fill(Path::ellipse([24.0, 22.0], [7.0, 7.0]), 0xffffff);
    c.fill(Path::ellipse([-28.0, 10.0], [3.5, 3.5]), (0xffffff, 0.8));
});

pub(crate) static LASH: Picture = picture(None, [14, 1], 1.2, |c| {
    let lash = "M-60 -10 C-50 -46 -26 -64 2 -64 Q24 -64 40 -56 Q52 -58 60 -66 Q60 -54 55 -47
        Q60 -42 64 -37 Q74 -36 83 -42 Q80 -26 70 -20 L62 -6 C48 -36 26 -47 2 -47 C-24 -47 -44 -36 -60 -10Z";
    c.fill(lash, LASH_COLOR);
});

/// From its middle.
pub(crate) static BROW: Picture = picture(Some(Dye::Hair), [4, 1], FINE, |c| {
    c.taper("M-30 1 Q0 -10 34 7", &[2.5, 7.0, 5.5, 0.5], 0x906478);
});

/// Half the width of the mouth as it is drawn.
pub(crate) const MOUTH_REACH: f32 = 30.0;
pub(crate) const MOUTH_DEPTH: f32 = 40.0;

pub(crate) static MOUTH: Picture = picture(None, [6, 3], 1.2, |c| {
    let open = Path::symmetric("M0 0 L29 0 C30 24 19 40 0 40");
    c.fill(&open, 0xb8445c);
    c.clipped(&open, |c| {
        c.fill(Path::ellipse([0.0, 36.0], [26.0, 21.0]), 0xff94a0);
    });
    c.stroke(&open, 3.2, LIP_COLOR);
});

pub(crate) static LIP: Picture = picture(None, [6, 1], 1.2, |c| {
    c.taper("M-32 0 H32", &[2.0, 4.6, 4.8, 4.6, 2.0], LIP_COLOR);
});
