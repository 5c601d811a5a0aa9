//! The shapes of everything but the face.

use std::f32::consts::{PI, TAU};

use glam::{Vec3, vec3};

use super::{
    Glb,
    skeleton::{FINGERS, SIDES, position},
    springs::{Chains, skirt_point},
    surface::{Binding, Ring, Surface, locate, on_sphere},
};

pub(super) const HEAD_CENTRE: Vec3 = vec3(0.0, 1.42, 0.0);
pub(super) const HEAD_RADII: Vec3 = vec3(0.135, 0.135, 0.125);

/// A ring at an offset from a bone.
fn ring(glb: &Glb, bone: &str, offset: Vec3, radii: [f32; 2]) -> Ring {
    let joint = glb.bone(bone);
    Ring { centre: position(glb, joint) + offset, radii, joint }
}

/// A round tube down one side's bones: each stop is a bone, a distance along `axis` and a radius.
fn limb(surface: &mut Surface, glb: &Glb, side: &str, axis: Vec3, stops: &[(&str, f32, f32)]) {
    let to_ring = |&(bone, along, radius): &(&str, f32, f32)| {
        ring(glb, &format!("{side}{bone}"), axis * along, [radius; 2])
    };
    surface.tube(&stops.iter().map(to_ring).collect::<Vec<_>>(), Vec3::Z, 10);
}

pub(super) fn skin(glb: &Glb) -> Surface {
    let mut skin = Surface::default();
    skin.ellipsoid(HEAD_CENTRE, HEAD_RADII, glb.bone("head"), 14);
    let neck = [("head", 0.01), ("neck", -0.03)];
    skin.tube(&neck.map(|(bone, y)| ring(glb, bone, Vec3::Y * y, [0.032; 2])), Vec3::Z, 10);
    for (side, sign) in SIDES {
        let arm = [
            ("UpperArm", 0.05, 0.033),
            ("UpperArm", 0.19, 0.029),
            ("LowerArm", 0.03, 0.029),
            ("LowerArm", 0.18, 0.02),
            ("Hand", 0.01, 0.017),
        ];
        limb(&mut skin, glb, side, Vec3::X * sign, &arm);
        let thigh = [("UpperLeg", 0.0, 0.055), ("UpperLeg", 0.3, 0.045), ("LowerLeg", 0.05, 0.042)];
        limb(&mut skin, glb, side, Vec3::NEG_Y, &thigh);
        hand(&mut skin, glb, side, sign);
    }
    skin
}

fn hand(skin: &mut Surface, glb: &Glb, side: &str, sign: f32) {
    let wrist = glb.bone(&format!("{side}Hand"));
    let palm = position(glb, wrist) + Vec3::X * 0.04 * sign;
    skin.ellipsoid(palm, vec3(0.045, 0.017, 0.034), wrist, 5);
    for (finger, [first, second, third], _) in FINGERS {
        let stops = [
            (first, -0.01, 0.008),
            (second, 0.0, 0.008),
            (third, 0.01, 0.007),
            (third, 0.018, 0.0),
        ];
        let rings = stops.map(|(segment, along, radius)| {
            ring(glb, &format!("{side}{finger}{segment}"), Vec3::X * along * sign, [radius; 2])
        });
        skin.tube(&rings, Vec3::Z, 5);
    }
}

pub(super) fn blouse(glb: &Glb) -> Surface {
    let mut blouse = Surface::default();
    let trunk = [
        ("neck", 0.005, [0.03, 0.03]),
        ("upperChest", 0.075, [0.115, 0.06]),
        ("upperChest", -0.02, [0.112, 0.085]),
        ("chest", -0.01, [0.098, 0.075]),
        ("spine", -0.01, [0.09, 0.068]),
    ];
    blouse.tube(&trunk.map(|(bone, y, radii)| ring(glb, bone, Vec3::Y * y, radii)), Vec3::Z, 16);
    for (side, sign) in SIDES {
        let sleeve = [
            ("Shoulder", 0.04, 0.03),
            ("UpperArm", 0.01, 0.05),
            ("UpperArm", 0.08, 0.05),
            ("UpperArm", 0.12, 0.032),
        ];
        limb(&mut blouse, glb, side, Vec3::X * sign, &sleeve);
    }
    blouse
}

pub(super) fn boots(glb: &Glb) -> Surface {
    let mut boots = Surface::default();
    for (side, _) in SIDES {
        let shaft = [
            ("LowerLeg", 0.04, 0.04),
            ("LowerLeg", 0.05, 0.05),
            ("LowerLeg", 0.3, 0.036),
            ("Foot", 0.03, 0.038),
        ];
        limb(&mut boots, glb, side, Vec3::NEG_Y, &shaft);
        let foot = glb.bone(&format!("{side}Foot"));
        let centre = position(glb, foot) + vec3(0.0, -0.04, 0.04);
        boots.ellipsoid(centre, vec3(0.045, 0.04, 0.095), foot, 6);
    }
    boots
}

pub(super) fn skirt(glb: &Glb, chains: &Chains) -> Surface {
    let (hips, count) = (glb.bone("hips"), chains.skirt.len());
    let down_chain = |number: usize, drop: f32| {
        let chain = &chains.skirt[number % count];
        let joints = [hips, chain[0], chain[1], chain[2], chain[2]];
        let (index, share) = locate(drop, joints.len() - 1);
        Binding::between(joints[index], joints[index + 1], share)
    };
    let mut skirt = Surface::default();
    skirt.patch([32, 8], |turn, drop| {
        let (number, share) = locate(turn, count);
        (skirt_point(turn, drop), down_chain(number, drop).mix(down_chain(number + 1, drop), share))
    });
    skirt
}

pub(super) fn hair(glb: &Glb, chains: &Chains) -> Surface {
    let (mut hair, head) = (Surface::default(), glb.bone("head"));
    hair.patch([48, 10], |u, v| {
        // A fringe of pointed locks in front, and a bob from the temples back.
        let from_front = (u - u.round()).abs();
        let bob = ((from_front - 0.13) / 0.06).clamp(0.0, 1.0);
        let reach = PI * (0.43 + 0.33 * bob + 0.025 * (u * 12.0 * TAU).cos());
        let radii = HEAD_RADII + 0.012 + 0.025 * v * v * bob;
        (HEAD_CENTRE + radii * on_sphere(u * TAU, v * reach), Binding::to(head))
    });
    for chain in &chains.hair {
        let to_ring =
            |(&joint, radius)| Ring { centre: position(glb, joint), radii: [radius; 2], joint };
        let rings: Vec<_> =
            chain.iter().zip([0.015, 0.045, 0.05, 0.035, 0.0]).map(to_ring).collect();
        hair.tube(&rings, Vec3::Z, 10);
    }
    hair
}
