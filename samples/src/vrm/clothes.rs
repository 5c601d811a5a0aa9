//! A dress with puffed sleeves, a round collar and a petticoat; ribbons, socks and shoes.

use std::f32::consts::{PI, TAU};

use glam::{Affine3A, FloatExt, Quat, Vec3, vec2, vec3, vec4};

use super::{
    body::{Side, Stop, limb},
    curves::{ramp, spline},
    materials::Material,
    shapes::{Slice, bow, on_slice, patch},
    skeleton::PIP,
    springs::Chains,
    textures::{PLAIN_CLOTH, Swatch},
};
use crate::write::{
    Glb,
    vrm::{Binding, SIDES, Surface, locate},
};

const BODICE: [Slice; 6] = [
    vec4(0.938, 0.037, 0.037, -0.037),
    vec4(0.905, 0.08, 0.06, -0.06),
    vec4(0.86, 0.096, 0.079, -0.07),
    vec4(0.81, 0.094, 0.085, -0.072),
    vec4(0.76, 0.088, 0.079, -0.068),
    vec4(0.71, 0.085, 0.075, -0.066),
];
const SKIRT: [Slice; 4] = [
    vec4(0.725, 0.08, 0.07, -0.062),
    vec4(0.652, 0.138, 0.128, -0.13),
    vec4(0.56, 0.186, 0.174, -0.182),
    vec4(0.462, 0.226, 0.214, -0.224),
];
const FOLDS: f32 = 10.0;

const SLEEVE: [Stop; 10] = [
    ("UpperArm", -0.034, 0.0),
    ("UpperArm", -0.02, 0.028),
    ("UpperArm", 0.018, 0.044),
    ("UpperArm", 0.06, 0.048),
    ("UpperArm", 0.09, 0.034),
    ("UpperArm", 0.12, 0.032),
    ("LowerArm", 0.02, 0.035),
    ("LowerArm", 0.058, 0.041),
    ("LowerArm", 0.083, 0.04),
    ("LowerArm", 0.096, 0.027),
];
const CUFF: [Stop; 4] =
    [("Hand", -0.04, 0.028), ("Hand", -0.02, 0.032), ("Hand", -0.002, 0.036), ("Hand", 0.0, 0.012)];
const SOCK: [Stop; 6] = [
    ("LowerLeg", 0.04, 0.042),
    ("LowerLeg", 0.045, 0.049),
    ("LowerLeg", 0.09, 0.048),
    ("LowerLeg", 0.15, 0.04),
    ("LowerLeg", 0.2, 0.034),
    ("Foot", 0.01, 0.034),
];
const GARTER: [Stop; 2] = [("LowerLeg", 0.058, 0.0505), ("LowerLeg", 0.074, 0.0502)];
const SHOE: [Slice; 6] = [
    vec4(0.1, 0.03, 0.03, -0.03),
    vec4(0.102, 0.043, 0.045, -0.043),
    vec4(0.076, 0.042, 0.054, -0.044),
    vec4(0.062, 0.045, 0.098, -0.048),
    vec4(0.04, 0.051, 0.12, -0.051),
    vec4(0.016, 0.05, 0.122, -0.05),
];
const SOLE: [Slice; 4] = [
    vec4(0.019, 0.049, 0.121, -0.049),
    vec4(0.015, 0.054, 0.127, -0.053),
    vec4(0.001, 0.052, 0.123, -0.05),
    vec4(0.0, 0.0, 0.035, 0.035),
];

pub(super) fn surfaces(glb: &Glb, chains: &Chains) -> Vec<(Material, Surface)> {
    let [hips, chest] = ["hips", "upperChest"].map(|bone| glb.bone(bone));
    // A point of the bodice, from the neck down, and that many metres off it.
    let on_bodice = |turn: f32, down: f32, lift: f32| {
        let at = on_slice(spline(&BODICE, down) + vec4(0.6, 1.0, 1.0, -1.0) * lift, turn);
        (at, Binding::between(hips, chest, ramp(0.7, 0.84, at.y)))
    };
    let skirt = |from: f32, to: f32, rows: u16| {
        let band = patch([40, rows], |u, v| {
            let drop = from.lerp(to, v);
            (folded(u, drop, 0.0), skirt_binding(hips, chains, u, drop))
        });
        band.mapped(|_, uv| vec2(uv.x * FOLDS, 0.02 + 0.96 * from.lerp(to, uv.y)))
    };
    // It shows below the hem, and turns under to close the skirt.
    let petticoat = patch([40, 3], |u, v| {
        let hem = 1.12 + 0.014 * (u * FOLDS * TAU).cos();
        let rows =
            [folded(u, 0.97, -0.04), folded(u, hem, -0.02), folded(u, hem, -0.35), Vec3::Y * 0.52];
        let (row, share) = locate(v, 3);
        let binding = if v < 0.9 { skirt_binding(hips, chains, u, 1.0) } else { Binding::to(hips) };
        (rows[row].lerp(rows[row + 1], share), binding)
    });
    let collar = patch([24, 3], |u, v| {
        // Two round lobes in front, short over the shoulders, and long behind.
        let lobe = (5.0 * (u * PI).sin().abs()).clamp(0.02, 1.0).sqrt();
        on_bodice(u, v * lobe * (0.42 + 0.15 * (2.0 * u * TAU).cos()), 0.004 + 0.009 * v)
    });
    let sash = patch([16, 2], |u, v| on_bodice(u, 0.82 + 0.16 * v, 0.006 + 0.003 * (v * PI).sin()));
    let tie = |at: Vec3, turn: Quat, size: f32, joint: usize| {
        bow(Affine3A::from_scale_rotation_translation(Vec3::splat(size), turn, at), joint)
    };

    let mut plain = vec![patch([16, 5], |u, v| on_bodice(u, v, 0.0))];
    let mut linen = vec![collar, skirt(0.8, 0.87, 1), petticoat];
    let ribbons = vec![
        sash,
        tie(vec3(0.0, 0.878, 0.092), Quat::from_rotation_x(-0.25), 0.064, chest),
        tie(
            vec3(0.0, 0.745, -0.1),
            Quat::from_rotation_y(PI) * Quat::from_rotation_x(-0.7),
            0.095,
            hips,
        ),
    ];
    let mut trim = Vec::new();
    for side in SIDES {
        plain.push(limb(glb, side, Vec3::X, &SLEEVE));
        plain.push(limb(glb, side, Vec3::NEG_Y, &GARTER));
        linen.extend([limb(glb, side, Vec3::X, &CUFF), limb(glb, side, Vec3::NEG_Y, &SOCK)]);
        trim.push(on_foot(glb, side, &SHOE).painted(Swatch::Leather));
        trim.push(on_foot(glb, side, &SOLE).painted(Swatch::Sole));
    }
    trim.push(Surface::from_iter(linen).painted(Swatch::Linen));
    let dress = vec![
        Surface::from_iter(plain).painted(PLAIN_CLOTH),
        skirt(0.0, 0.8, 3),
        skirt(0.87, 1.0, 1),
    ];
    let groups = [(Material::Dress, dress), (Material::Ribbon, ribbons), (Material::Trim, trim)];
    groups.map(|(material, pieces)| (material, pieces.into_iter().collect())).into()
}

/// A point of the skirt at rest, by turns from the front and the share of the way to the hem.
pub(super) fn on_skirt(turn: f32, drop: f32) -> Vec3 {
    on_slice(spline(&SKIRT, drop), turn)
}

/// The same with its folds, and further out by the share `bulge`.
fn folded(turn: f32, drop: f32, bulge: f32) -> Vec3 {
    let out = 1.0 + bulge + 0.035 * drop * (turn * FOLDS * TAU).cos();
    on_skirt(turn, drop) * vec3(out, 1.0, out)
}

fn skirt_binding(hips: usize, chains: &Chains, turn: f32, drop: f32) -> Binding {
    let down_chain = |number: usize| {
        let chain = &chains.skirt[number % chains.skirt.len()];
        let joints = [hips, chain[0], chain[1], chain[1]];
        let (index, share) = locate(drop, joints.len() - 1);
        Binding::between(joints[index], joints[index + 1], share)
    };
    let (number, share) = locate(turn, chains.skirt.len());
    down_chain(number).mix(down_chain(number + 1), share)
}

/// A stack of slices about the ankle, which bends with the toes.
fn on_foot(glb: &Glb, (side, sign): Side, slices: &[Slice]) -> Surface {
    let [foot, toes] = ["Foot", "Toes"].map(|bone| glb.bone(&format!("{side}{bone}")));
    let ball = PIP.at("Toes");
    patch([12, slices.len() as u16 - 1], |u, v| {
        let at = on_slice(spline(slices, v), u) + Vec3::X * sign * ball.x;
        (at, Binding::between(foot, toes, ramp(ball.z - 0.03, ball.z + 0.02, at.z)))
    })
}
