//! What a style puts on the head. The pieces that it leaves out wait, shrunk, inside the skull.

use glam::{Affine3A, EulerRot, Quat, Vec3, vec3};

use super::{
    head::CENTRE,
    shapes::{ball, bow, sweep},
    textures::{PLAIN_HAIR, round_lock_uv},
};
use crate::write::vrm::{Ring, SIDES, Surface};

#[derive(Clone, Copy, PartialEq)]
enum Piece {
    Bows,
    Buns,
    CatEars,
    Beret,
    BigBow,
}
use Piece::{Beret, BigBow, Bows, Buns, CatEars};

pub(super) struct Style {
    pub(super) name: &'static str,
    /// Whether the tails and the cowlick show.
    pub(super) tails: bool,
    pieces: &'static [Piece],
}

/// The first is the avatar's own.
pub(super) const STYLES: [Style; 5] = [
    Style { name: "look.style.tails", tails: true, pieces: &[Bows] },
    Style { name: "look.style.beret", tails: false, pieces: &[Beret] },
    Style { name: "look.style.buns", tails: false, pieces: &[Buns, Bows] },
    Style { name: "look.style.cat", tails: true, pieces: &[CatEars] },
    Style { name: "look.style.bow", tails: false, pieces: &[BigBow] },
];

impl Style {
    /// The pieces that have the hair's colour.
    pub(super) fn hair(&self, head: usize) -> Surface {
        let pieces = SIDES.map(|(_, sign)| {
            let bun = ball(vec3(sign * 0.19, 1.325, -0.06), Vec3::splat(0.088), head, 6);
            let bun = bun.mapped(round_lock_uv);
            let ear = cat_ear(head, sign, 1.0, 0.0).painted(PLAIN_HAIR);
            [self.wear(Buns, bun), self.wear(CatEars, ear)]
        });
        pieces.into_iter().flatten().collect()
    }

    /// The pieces that have the ribbon's colour.
    pub(super) fn ribbons(&self, head: usize) -> Surface {
        let pairs = SIDES.map(|(_, sign)| {
            let tie =
                place(vec3(sign * 0.192, 1.288, 0.02), [sign * 25.0, -15.0, sign * -42.0], 0.078);
            [self.wear(Bows, bow(tie, head)), self.wear(CatEars, cat_ear(head, sign, 0.62, 0.02))]
        });
        let top = place(vec3(0.06, 1.362, 0.04), [0.0, -18.0, -15.0], 0.15);
        let singles = [self.wear(BigBow, bow(top, head)), self.wear(Beret, beret(head))];
        pairs.into_iter().flatten().chain(singles).collect()
    }

    fn wear(&self, piece: Piece, mut surface: Surface) -> Surface {
        if !self.pieces.contains(&piece) {
            for position in &mut surface.positions {
                *position = CENTRE.lerp(Vec3::from(*position), 0.01).into();
            }
        }
        surface
    }
}

/// The angles are yaw, pitch and roll in degrees.
fn place(at: Vec3, angles: [f32; 3], size: f32) -> Affine3A {
    let [yaw, pitch, roll] = angles.map(f32::to_radians);
    let rotation = Quat::from_euler(EulerRot::YXZ, yaw, pitch, roll);
    Affine3A::from_scale_rotation_translation(Vec3::splat(size), rotation, at)
}

fn cat_ear(joint: usize, sign: f32, size: f32, forward: f32) -> Surface {
    let place = place(vec3(sign * 0.118, 1.3, 0.03 + forward), [0.0, 5.0, sign * -27.0], size);
    let rings = [(0.0, 0.075), (0.06, 0.064), (0.115, 0.034), (0.15, 0.0)].map(|(y, width)| Ring {
        centre: place.transform_point3(Vec3::Y * (y + 0.03 * (1.0 - size))),
        radii: [width * size, 0.45 * width * size],
        joint,
    });
    sweep(&rings, Vec3::Z, [8, 3])
}

fn beret(joint: usize) -> Surface {
    // Height and radius, from the stalk down.
    const PROFILE: [(f32, f32); 8] = [
        (0.155, 0.0),
        (0.148, 0.012),
        (0.122, 0.01),
        (0.112, 0.1),
        (0.082, 0.18),
        (0.036, 0.226),
        (-0.008, 0.232),
        (-0.04, 0.19),
    ];
    let place = place(vec3(0.028, 1.28, -0.03), [0.0, -17.0, -13.0], 1.0);
    let rings = PROFILE.map(|(y, radius)| Ring {
        centre: place.transform_point3(Vec3::Y * y),
        radii: [radius; 2],
        joint,
    });
    sweep(&rings, Vec3::Z, [16, 7])
}
