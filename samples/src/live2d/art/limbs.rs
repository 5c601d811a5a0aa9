//! Neck, arms and legs. An arm hangs straight down from its joint, and a leg stands at x = 0.

use super::*;
use crate::paint::Ink;

const SKIN_DYE: Option<Dye> = Some(Dye::Skin);
const LEATHER: Tones = Tones { light: 0x96604e, shade: 0x70443e, line: 0x40262e };

pub(crate) const UPPER_ARM_LENGTH: f32 = 90.0;

pub(crate) static NECK: Picture = picture(SKIN_DYE, [1, 2], BROAD, |c| {
    SKIN.shape(c, Path::symmetric("M0 -10 L26 -10 Q24 34 40 50 L0 120"), |c| {
        c.fill(Path::ellipse([0.0, 10.0], [60.0, 52.0]), SKIN.shade);
    });
});

pub(crate) static UPPER_ARM: Picture = picture(SKIN_DYE, [1, 1], FINE, |c| {
    SKIN.shape(c, "M-22 40 H22 L21 90 A21 21 0 0 1 -21 90Z", |c| {
        c.fill("M-30 30 H30 V72 Q0 82 -30 72Z", SKIN.shade);
    });
});

/// No line crosses its round top, so the elbow shows no seam at any angle.
pub(crate) static FOREARM: Picture = picture(SKIN_DYE, [1, 4], FINE, |c| {
    let outline =
        "M-21 2 C-21 24 -18 42 -16 56 C-22 66 -27 80 -25 94 Q-23 105 -15 103 Q-11 114 -3 109
        Q6 114 10 105 Q19 104 19 92 L19 82 Q30 91 35 83 C36 73 24 66 17 56 C19 42 21 24 21 2";
    c.fill(Path::ellipse([0.0, 0.0], [18.6, 18.6]), SKIN.light);
    c.fill(outline, SKIN.light);
    c.clipped(outline, |c| {
        let rosy = [(0.0, SKIN.shade, 0.0), (1.0, SKIN.shade, 0.8)];
        c.fill(outline, Ink::linear([0.0, 70.0], [0.0, 120.0], &rosy));
        c.taper("M-19 4 Q-17 36 -13 56 Q-22 76 -22 96", &[0.0, 12.0, 10.0, 4.0], SKIN.shade);
    });
    c.stroke(outline, LINE_WIDTH - 0.4, SKIN.line);
    c.taper("M-15 103 L-13 90 M-3 109 L-2 94 M10 105 L9 92", &[3.0, 0.3], SKIN.line);
});

pub(crate) static LEG: Picture = picture(SKIN_DYE, [1, 2], BROAD, |c| {
    SKIN.shape(c, "M-38 340 H40 C40 400 34 440 30 472 H-28 C-32 440 -38 400 -38 340Z", |c| {
        c.fill("M-50 330 H50 V424 Q0 440 -50 434Z", SKIN.shade);
    });
});

/// With its sock.
pub(crate) static SHOE: Picture = picture(None, [1, 3], FINE, |c| {
    LINEN.rounded(
        c,
        "M-30 466 H32 C32 490 27 510 26 534 H-24 C-25 510 -30 490 -30 466Z",
        [-11.0, 0.0],
    );
    LINEN.rounded(c, "M-31 462 Q0 470 33 462 Q42 478 28 482 Q20 492 10 485 Q1 493 -8 485 Q-18 492 -26 482 Q-40 478 -31 462Z", [-8.0, 0.0]);
    let shoe = "M-26 518 Q-22 538 2 538 Q24 538 28 518 C40 532 46 550 42 562 Q36 574 4 574
        Q-28 574 -33 562 C-36 548 -33 532 -26 518Z";
    LEATHER.rounded(c, shoe, [-3.0, -10.0]);
    c.stroke("M-25 520 Q2 528 27 520", 8.0, LEATHER.line);
    c.stroke("M-25 520 Q2 528 27 520", 3.0, LEATHER.light);
    c.fill(Path::ellipse([21.0, 522.0], [4.5, 4.5]), 0xffd880);
    c.taper("M-20 544 Q-14 553 2 553", &[1.0, 6.0, 1.0], (0xffffff, 0.5));
});

/// On the ground, from its centre.
pub(crate) static SHADOW: Picture = picture(None, [1, 2], SOFT, |c| {
    let (center, radii) = ([0.0, 0.0], [160.0, 26.0]);
    let fade = [(0.6, 0x201838, 0.24), (1.0, 0x201838, 0.0)];
    c.fill(Path::ellipse(center, radii), Ink::radial(center, radii, &fade));
});
