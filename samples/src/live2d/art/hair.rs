//! The hair, in all its styles.

use super::*;
use crate::paint::Ink;

const HAIR: Option<Dye> = Some(Dye::Hair);
const DEEP: u32 = 0xb094b8;
const GLOSS: u32 = 0xfffaf4;

/// The crown, and then the locks from right to left.
pub(super) const FRINGE_OUTLINE: &str =
    "M-252 -176 C-284 -330 -196 -460 0 -460 C196 -460 284 -330 252 -176
    Q232 -206 218 -256 Q218 -206 200 -164 C176 -188 156 -226 146 -272
    Q146 -246 136 -224 C106 -236 78 -262 62 -300
    C66 -240 50 -194 16 -162 Q18 -184 12 -202 Q2 -182 -18 -170 C-48 -204 -64 -252 -60 -306
    Q-74 -262 -104 -226 Q-132 -246 -142 -280
    C-156 -232 -174 -194 -196 -164 Q-216 -206 -216 -256 Q-232 -206 -252 -176Z";

pub(crate) static FRINGE: Picture = picture(HAIR, [8, 6], BROAD, |c| {
    DYED.shape(c, FRINGE_OUTLINE, |c| {
        let tips = [(0.0, DYED.shade, 0.0), (1.0, DYED.shade, 0.75)];
        c.fill(FRINGE_OUTLINE, Ink::linear([0.0, -300.0], [0.0, -150.0], &tips));
        both_sides(c, |c| {
            c.fill("M70 -462 C200 -430 246 -330 232 -236 L220 -296 L214 -240 L250 -140 L300 -300 L240 -460Z", DYED.shade);
        });
        c.taper(
            "M112 -372 Q142 -320 148 -240 M40 -390 Q64 -340 66 -260 M-40 -395 Q-64 -345 -66 -270
             M-106 -376 Q-138 -330 -148 -245 M-176 -350 Q-210 -300 -218 -230",
            &[0.0, 7.0, 18.0, 14.0],
            DYED.shade,
        );
        c.fill("M0 -436 Q-40 -446 -84 -424 Q-50 -456 0 -462 Q50 -456 84 -424 Q40 -446 0 -436Z", DYED.shade);
    });
    c.taper(
        "M146 -270 Q138 -320 116 -358 M62 -298 Q56 -340 42 -376 M-60 -304 Q-57 -345 -44 -382
         M-142 -278 Q-132 -326 -110 -364 M218 -254 Q210 -304 188 -342 M-216 -254 Q-208 -304 -186 -342",
        &[4.6, 3.0, 0.0],
        DYED.line,
    );
    DYED.creases(
        c,
        "M4 -440 Q40 -436 70 -410 M-4 -440 Q-40 -438 -72 -410 M10 -196 Q14 -240 8 -276",
    );
});

/// It takes no dye, so that it is lighter than any hair.
pub(crate) static SHINE: Picture = picture(None, [6, 2], BROAD, |c| {
    let band =
        "M-204 -312 Q-130 -392 0 -392 Q130 -392 204 -312 Q120 -352 0 -354 Q-120 -352 -204 -312Z";
    c.fill(band, (GLOSS, 0.2));
    let glints = "M-160 -358 Q-172 -340 -178 -316 M-128 -378 Q-144 -352 -152 -320 M-78 -392 Q-92 -362 -98 -326
        M-58 -388 Q-66 -370 -70 -348 M-16 -398 Q-22 -364 -22 -328 M8 -392 Q10 -372 10 -348
        M78 -392 Q92 -362 98 -328 M134 -374 Q150 -350 158 -322";
    c.taper(glints, &[0.0, 10.0, 14.0, 9.0, 0.0], (GLOSS, 0.52));
});

/// From the root of a tail.
pub(crate) static TAIL_SHINE: Picture = picture(None, [1, 2], BROAD, |c| {
    let glints = "M92 -4 Q122 30 132 92 M122 14 Q140 42 146 76";
    c.taper(glints, &[0.0, 9.0, 12.0, 8.0, 0.0], (GLOSS, 0.5));
});

pub(crate) static SIDE_LOCK: Picture = picture(HAIR, [1, 7], BROAD, |c| {
    let lock = "M196 -290 C236 -300 256 -240 256 -170 C256 -90 246 -14 196 40 Q208 10 206 -14
        Q198 2 180 12 C206 -44 208 -120 192 -220Z";
    DYED.shape(c, lock, |c| {
        c.fill(
            "M170 -300 L270 -300 L270 -130 Q236 -150 220 -190 Q214 -150 196 -120 L170 -140Z",
            DYED.shade,
        );
        c.fill("M248 -150 C244 -80 230 -14 196 40 L260 40 L270 -150Z", DYED.shade);
    });
    DYED.creases(c, "M206 -10 Q228 -70 226 -140");
});

pub(crate) static BACK: Picture = picture(HAIR, [3, 5], 0.6, |c| {
    let bob = Path::symmetric(
        "M0 -330 L226 -330 C266 -270 280 -190 278 -120 C277 -70 282 -36 300 -10 Q276 -10 260 -30
         C256 20 226 60 184 78 Q196 58 196 42 C170 72 130 84 96 82 Q110 70 114 56 Q60 66 0 60",
    );
    Tones { light: DYED.shade, ..DYED }.shape(c, bob, |c| {
        c.fill(Path::symmetric("M0 -300 L220 -300 C250 -140 240 -30 196 44 Q196 10 186 -10 Q160 40 114 58 L100 90 L0 90"), DEEP);
    });
    both_sides(c, |c| DYED.creases(c, "M260 -26 Q268 -90 262 -150"));
});

/// From its root.
pub(crate) static TAIL: Picture = picture(HAIR, [2, 9], BROAD, |c| {
    let tail = "M-26 0 C0 -66 96 -72 140 14 C176 86 168 170 164 246 C161 304 172 346 200 374
        Q168 376 146 348 C156 430 132 510 68 560 Q90 518 86 478 Q68 514 30 528
        C58 470 38 410 22 340 C2 250 20 160 -4 70Z";
    DYED.shape(c, tail, |c| {
        let tips = [(0.0, DYED.shade, 0.0), (1.0, DYED.shade, 0.8)];
        c.fill(tail, Ink::linear([0.0, 260.0], [0.0, 560.0], &tips));
        c.fill("M-30 -10 C50 -20 84 50 88 150 L74 116 C84 220 66 280 84 370 L68 344 Q92 420 86 480 L20 560 L-30 300Z", DYED.shade);
        c.fill("M-10 40 C50 70 50 200 46 270 C44 340 70 420 44 500 L-20 400Z", (DEEP, 0.7));
        c.taper("M134 130 C142 220 120 280 146 360", &[0.0, 12.0, 16.0, 4.0], DYED.shade);
    });
    DYED.creases(
        c,
        "M146 352 C126 290 144 210 134 130 M86 482 C98 420 76 350 80 270
        M20 -16 C70 -16 100 40 108 110 M116 350 Q128 420 112 470",
    );
});

/// From the middle of its base, pointing up.
pub(crate) static COWLICK: Picture = picture(HAIR, [2, 3], BROAD, |c| {
    let wisp = "M-8 14 C-24 -40 0 -84 50 -84 C76 -84 94 -68 98 -48 C80 -64 60 -66 44 -60 C16 -50 4 -24 10 14Z";
    DYED.rounded(c, wisp, [-3.0, -7.0]);
});

/// From its centre.
pub(crate) static BUN: Picture = picture(HAIR, [1, 3], BROAD, |c| {
    DYED.rounded(c, Path::ellipse([0.0, 0.0], [80.0, 76.0]), [4.0, -24.0]);
    DYED.creases(
        c,
        "M-56 10 C-56 -40 -10 -66 36 -54 M-24 20 C-20 -24 26 -40 62 -16 M10 34 Q36 2 68 22",
    );
});

/// From the middle of its base, pointing up.
pub(crate) static CAT_EAR: Picture = picture(HAIR, [1, 3], BROAD, |c| {
    DYED.rounded(
        c,
        "M-76 24 C-62 -40 -30 -96 2 -120 Q10 -124 16 -116 C50 -76 72 -24 74 30Z",
        [-12.0, 0.0],
    );
    c.fill("M-40 20 C-32 -24 -14 -62 6 -84 C28 -54 42 -20 44 24Z", 0xf0a0b0);
    c.fill("M-40 24 L-30 -22 L-16 -8 L-4 -44 L8 -12 L28 -28 L28 -4 L44 -6 L44 26Z", DYED.light);
});
