//! The ways to pose spring joints, and to move their tails, without a step.

use fearless_simd::{f32x8, prelude::*};
use fearless_simd_macros::simd;
use glam::Vec3;

use super::{
    Pulls, Tails,
    bones::{Bones, Center},
};
use crate::{
    lanes::{Affine3x8, Vec3Lanes, Vec3x8},
    vrm::{
        Matrix,
        rig::{Pack, SpringRow, Springs},
    },
};

/// Puts the joints at rest, with no speed.
#[simd]
pub(crate) fn rest<S: Simd>(
    simd: S,
    springs: &Springs,
    packs: &[Pack],
    tails: &mut [Tails],
    palette: &mut [Matrix],
) {
    let mut center = Center::default();
    for pack in packs {
        center.move_to(pack.center, palette);
        let parents = Affine3x8::gather(simd, palette, &pack.parent_slots);
        for (row, tails) in
            springs.rows[pack.rows.clone()].iter().zip(&mut tails[pack.rows.clone()])
        {
            let ends = parents.transform_point(ends_at_rest(simd, row));
            tails.current.store(center.keep(simd, ends));
            tails.previous = tails.current;
            parents.store(&mut palette[row.slots.clone()]);
        }
    }
}

/// Reads from a palette where each bone points as its parent sees it. That is all of a joint's turn.
#[simd]
pub(crate) fn read_bends<S: Simd>(
    simd: S,
    springs: &Springs,
    palette: &[Matrix],
    bends: &mut [Vec3Lanes],
) {
    for pack in &springs.packs {
        let mut parents = Affine3x8::gather(simd, palette, &pack.parent_slots).linear;
        for (row, bends) in
            springs.rows[pack.rows.clone()].iter().zip(&mut bends[pack.rows.clone()])
        {
            let (joints, axes) = (joints_of(simd, row, palette).linear, row.axes.load(simd));
            bends.store(parents.solve_direction(joints * axes).normalize_or(axes));
            parents = joints;
        }
    }
}

/// Poses the joints with the given bends, and leaves their state alone.
#[simd]
pub(crate) fn hold<S: Simd>(
    simd: S,
    springs: &Springs,
    packs: &[Pack],
    bends: &[Vec3Lanes],
    palette: &mut [Matrix],
) {
    for pack in packs {
        let mut parents = Affine3x8::gather(simd, palette, &pack.parent_slots);
        for (row, bends) in springs.rows[pack.rows.clone()].iter().zip(&bends[pack.rows.clone()]) {
            let bones = Bones::new(simd, row, parents);
            parents = bones.turned(bones.bent(bends));
            parents.store(&mut palette[row.slots.clone()]);
        }
    }
}

/// Poses the joints where their forces and their drag balance at a steady velocity, which needs no
/// state. With `from`, they go only that share of the way there from those bends.
#[simd]
pub(crate) fn hang<S: Simd>(
    simd: S,
    springs: &Springs,
    packs: &[Pack],
    pulls: &Pulls<'_>,
    velocity: Vec3,
    from: Option<(&[Vec3Lanes], f32)>,
    palette: &mut [Matrix],
) {
    for pack in packs {
        let mut parents = Affine3x8::gather(simd, palette, &pack.parent_slots);
        // A centre travels with the avatar, so tails that are kept in one feel no drag.
        let velocity =
            Vec3x8::splat(simd, if pack.center.is_none() { velocity } else { Vec3::ZERO });
        for index in pack.rows.clone() {
            let (row, forces) = (&springs.rows[index], &pulls.forces[index]);
            let bones = Bones::new(simd, row, parents);
            let force =
                velocity.mul_add(forces.inertia.load(simd) - 1.0, bones.force(forces, pulls.wind));
            let mut directions = force.normalize_or(bones.axes);
            if let Some((bends, share)) = from {
                let held = bones.bent(&bends[index]);
                directions =
                    (directions - held).mul_add(f32x8::splat(simd, share), held).normalize_or(held);
            }
            parents = bones.turned(directions);
            parents.store(&mut palette[row.slots.clone()]);
        }
    }
}

/// Moves the tails to where the palette has them, as if they had swung there.
#[simd]
pub(crate) fn follow<S: Simd>(simd: S, springs: &Springs, palette: &[Matrix], tails: &mut [Tails]) {
    let mut center = Center::default();
    for pack in &springs.packs {
        center.move_to(pack.center, palette);
        for (row, tails) in
            springs.rows[pack.rows.clone()].iter().zip(&mut tails[pack.rows.clone()])
        {
            let ends = joints_of(simd, row, palette).transform_point(ends_at_rest(simd, row));
            tails.previous = tails.current;
            tails.current.store(center.keep(simd, ends));
        }
    }
}

#[inline(always)]
fn ends_at_rest<S: Simd>(simd: S, row: &SpringRow) -> Vec3x8<S> {
    row.axes.load(simd).mul_add(row.lengths.load(simd), row.heads.load(simd))
}

/// Spare lanes repeat the last joint.
#[inline(always)]
fn joints_of<S: Simd>(simd: S, row: &SpringRow, palette: &[Matrix]) -> Affine3x8<S> {
    let slots = std::array::from_fn(|lane| (row.slots.start + lane).min(row.slots.end - 1) as u16);
    Affine3x8::gather(simd, palette, &slots)
}

#[simd]
pub(crate) fn lerp_bends<S: Simd>(
    simd: S,
    from: &[Vec3Lanes],
    to: &[Vec3Lanes],
    share: f32,
    out: &mut [Vec3Lanes],
) {
    for ((out, from), to) in out.iter_mut().zip(from).zip(to) {
        let from = from.load(simd);
        out.store((to.load(simd) - from).mul_add(f32x8::splat(simd, share), from));
    }
}

/// Moves the tails that are kept in world space.
#[simd]
pub(crate) fn carry<S: Simd>(simd: S, springs: &Springs, jump: &Matrix, tails: &mut [Tails]) {
    let jump = Affine3x8::splat(simd, jump);
    for pack in springs.packs.iter().filter(|pack| pack.center.is_none()) {
        for tails in &mut tails[pack.rows.clone()] {
            tails.current.store(jump.transform_point(tails.current.load(simd)));
            tails.previous.store(jump.transform_point(tails.previous.load(simd)));
        }
    }
}
