//! The sailor dress.

use super::*;

const CLOTH: Tones = Tones { light: 0xfcfcfc, shade: 0xc8bcd8, line: 0x585074 };
const SKIRT: &str = "M0 196 L70 196 C116 232 160 290 186 346 Q166 364 138 366 Q112 382 80 380
    Q54 392 26 388 Q12 390 0 390";

pub(crate) static DRESS: Picture = picture(Some(Dye::Dress), [4, 7], BROAD, |c| {
    CLOTH.shape(c, Path::symmetric(SKIRT), |c| {
        both_sides(c, |c| {
            c.fill(
                "M14 214 L26 392 L46 392Z M42 212 L80 384 L104 380Z M62 208 L138 370 L160 364Z",
                CLOTH.shade,
            );
        });
        c.fill("M-100 190 H100 V226 Q0 248 -100 226Z", CLOTH.shade);
    });
    both_sides(c, |c| {
        c.taper(
            "M15 236 L26 388 M46 232 L80 380 M72 228 Q112 296 138 366",
            &[0.0, 3.0, 4.0],
            CLOTH.line,
        );
    });
    let bodice = Path::symmetric("M0 44 L36 44 Q68 50 82 72 C80 120 70 160 70 200 Q36 212 0 212");
    CLOTH.shape(c, bodice, |c| {
        both_sides(c, |c| c.fill("M0 40 H90 V210 H58 Q62 160 56 124 L0 150Z", CLOTH.shade));
    });
    CLOTH.rounded(
        c,
        Path::symmetric("M0 198 Q40 198 71 188 Q78 198 76 210 Q40 222 0 222"),
        [0.0, -8.0],
    );
});

pub(crate) static STRIPE: Picture = picture(None, [6, 2], BROAD, |c| {
    both_sides(c, |c| {
        c.stroke("M0 364 L23 363 Q48 366 74 355 Q102 356 127 343 Q152 340 171 325", 8.0, 0xfaf8ff)
    });
});

pub(crate) static PETTICOAT: Picture = picture(None, [6, 2], BROAD, |c| {
    let lace = Path::symmetric(
        "M0 350 L176 334 Q204 366 176 376 Q170 398 140 390 Q126 412 98 401 Q80 420 56 408 Q36 424 18 411 Q10 418 0 418",
    );
    LINEN.shape(c, lace, |c| c.fill(moved(Path::symmetric(SKIRT), 0.0, 12.0), LINEN.shade));
});

pub(crate) static COLLAR: Picture = picture(None, [4, 2], FINE, |c| {
    both_sides(c, |c| {
        LINEN.shape(c, "M0 104 Q22 76 30 38 Q70 44 100 66 C90 102 44 120 0 128Z", |c| {
            c.fill("M0 30 H110 V56 Q60 68 0 72Z", LINEN.shade);
            c.stroke("M84 58 C74 88 42 106 4 114", 4.0, 0x8c88b8);
        });
    });
});

/// From the shoulder, hanging down.
pub(crate) static SLEEVE: Picture = picture(Some(Dye::Dress), [1, 3], BROAD, |c| {
    CLOTH.rounded(c, "M-27 44 H27 L28 62 Q0 72 -28 62Z", [0.0, 8.0]);
    CLOTH.rounded(
        c,
        "M0 -24 C24 -24 40 12 38 34 Q36 54 0 54 Q-32 54 -33 34 C-34 8 -22 -24 0 -24Z",
        [8.0, -9.0],
    );
    CLOTH.creases(c, "M-12 52 Q-16 40 -14 28 M14 52 Q18 42 17 30");
});
