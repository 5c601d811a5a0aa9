//! The hair: pointed locks that lie over the head, a cowlick, and two tails.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{FloatExt, Vec3, vec2, vec3};

use super::{
    curves::ramp,
    head::CENTRE,
    shapes::{patch, sweep},
    springs::{COWLICK, Chains, TAIL},
    textures::{DEEP_HAIR, PLAIN_HAIR, round_lock_uv},
};
use crate::write::vrm::{Binding, Ring, SIDES, Surface};

/// The surface that the locks lie on.
const RADII: Vec3 = vec3(0.212, 0.222, 0.203);
const NAPE: Vec3 = vec3(0.0, 0.96, -0.02);

/// Angles are in degrees: `around` from the front to her left, and `length` down from the crown.
#[derive(Clone, Copy)]
struct Lock {
    around: f32,
    half_width: f32,
    length: f32,
    /// How much further around the tip is.
    curl: f32,
    /// Metres above the other locks, and how far the tip flicks out.
    lift: f32,
    flick: f32,
}

const fn lock(around: f32, half_width: f32, length: f32, curl: f32, lift: f32, flick: f32) -> Lock {
    Lock { around, half_width, length, curl, lift, flick }
}

#[rustfmt::skip]
const FRINGE: [Lock; 7] = [
    lock(-47.0, 14.0, 98.0, -5.0, 0.002, -0.006),
    lock(-29.0, 14.0, 85.0, -9.0, 0.010, -0.014),
    lock(-12.0, 12.0, 87.0, -4.0, 0.002, -0.012),
    lock(  3.0, 13.0, 96.0, -7.0, 0.013, -0.024),
    lock( 16.0, 12.0, 86.0,  0.0, 0.001, -0.010),
    lock( 31.0, 14.0, 85.0,  9.0, 0.010, -0.014),
    lock( 48.0, 14.0, 98.0,  5.0, 0.002, -0.006),
];

/// The left half, from the cheek to the nape.
#[rustfmt::skip]
const BOB: [Lock; 6] = [
    lock( 70.0, 15.0, 140.0, -12.0, 0.016, -0.020),
    lock( 89.0, 16.0, 136.0,  -8.0, 0.006,  0.000),
    lock(108.0, 16.0, 139.0,  -4.0, 0.017,  0.018),
    lock(128.0, 16.0, 143.0,  -6.0, 0.004, -0.002),
    lock(148.0, 16.0, 141.0,  -3.0, 0.017,  0.004),
    lock(169.0, 16.0, 146.0,   3.0, 0.005, -0.002),
];

/// A point of a dome that hangs down from its widest, and curves in under the jaw.
fn on_dome(around: f32, down: f32, lift: f32) -> Vec3 {
    let (around, down) = (around.to_radians(), down.to_radians());
    let hang = down - FRAC_PI_2;
    let (out, up) =
        if hang < 0.0 { down.sin_cos() } else { (1.0 + 0.16 * hang - 0.42 * hang * hang, -hang) };
    CENTRE + (RADII + lift) * vec3(out * around.sin(), up, out * around.cos())
}

pub(super) fn on_head(head: usize) -> Surface {
    let scalp = patch([18, 7], |u, v| {
        // Behind the face, the last row tucks in to the nape, and so hides the gaps between the tips.
        let behind = ramp(0.15, 0.22, u.min(1.0 - u));
        let at = on_dome(360.0 * u, 70.0.lerp(158.0, behind) * v.min(0.86), -0.007);
        (at.lerp(NAPE, behind * ramp(0.86, 1.0, v)), Binding::to(head))
    });
    let mirrored = BOB.map(|lock| Lock { around: -lock.around, curl: -lock.curl, ..lock });
    let locks = FRINGE.into_iter().chain(BOB).chain(mirrored).map(|lock| lock.surface(head));
    locks.chain([scalp.painted(DEEP_HAIR)]).collect()
}

impl Lock {
    fn surface(self, head: usize) -> Surface {
        // The rows crowd towards the tip, where the shape is.
        let down = |v: f32| self.length * (0.01 + 0.99 * v * (1.3 - 0.3 * v));
        let surface = patch([6, 8], |u, v| {
            let tip = (1.0 - (self.length - down(v)) / 42.0).max(0.0);
            let (taper, (sin, cos)) = (1.0 - tip.powf(2.1), (u * TAU).sin_cos());
            let around = self.around + self.curl * tip * tip + self.half_width * taper * sin;
            let body = ramp(-30.0, 50.0, down(v));
            let lift = (self.lift + 0.011 * taper * cos) * body + self.flick * tip.powi(3);
            (on_dome(around, down(v), lift), Binding::to(head))
        });
        // By the angle, so that the gloss of all locks makes one ring.
        surface.mapped(|_, uv| vec2(uv.x, down(uv.y) / 148.0))
    }
}

/// The strands of a tail: at each of its joints, an offset out and forward, and a radius.
#[rustfmt::skip]
const STRANDS: [&[[f32; 3]]; 3] = [
    &[[0.0, 0.0, 0.018], [0.0, 0.0, 0.048], [0.0, 0.0, 0.068], [0.0, 0.0, 0.066], [0.0, 0.0, 0.044], [0.0, 0.0, 0.0]],
    &[[0.0, 0.0, 0.01], [0.006, 0.012, 0.036], [0.026, 0.036, 0.046], [0.044, 0.046, 0.038], [0.115, 0.04, 0.0]],
    &[[0.0, 0.0, 0.01], [0.0, -0.017, 0.036], [-0.005, -0.042, 0.048], [-0.025, -0.052, 0.042], [-0.075, -0.03, 0.0]],
];

/// The tails and the cowlick.
pub(super) fn swinging(chains: &Chains) -> Surface {
    let strands = SIDES.into_iter().zip(&chains.tails).flat_map(|((_, sign), joints)| {
        STRANDS.map(|strand| {
            let rings =
                strand.iter().zip(TAIL).zip(joints).map(|((&[x, z, radius], at), &joint)| {
                    let centre = (at + vec3(x, 0.0, z)) * vec3(sign, 1.0, 1.0);
                    Ring { centre, radii: [radius; 2], joint }
                });
            let cells = [6, 3 * strand.len() as u16 - 4];
            sweep(&Vec::from_iter(rings), Vec3::Z, cells).mapped(round_lock_uv)
        })
    });
    let stops = COWLICK.into_iter().zip(&chains.cowlick).zip([0.006, 0.013, 0.015, 0.0]);
    let rings =
        stops.map(|((centre, &joint), width)| Ring { centre, radii: [width, 0.6 * width], joint });
    let cowlick = sweep(&Vec::from_iter(rings), Vec3::Z, [4, 9]).painted(PLAIN_HAIR);
    strands.chain([cowlick]).collect()
}
