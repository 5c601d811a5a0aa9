//! Spring bones: eight chains at a time, from root to tip. Each row's result is the next one's parent.
//!
//! A joint turns in world space, by the shortest arc from where its bone would point at rest to where
//! its tail is. That needs no inverse and no quaternion, and works under a mirror.

mod bones;
mod poses;

use fearless_simd::{f32x8, prelude::*};
use fearless_simd_macros::simd;
use glam::Vec3;

use self::bones::{Bones, Center};
pub(crate) use self::poses::{carry, follow, hang, hold, lerp_bends, read_bends, rest};
use super::colliders::{Balls, Placed, within_reach};
use crate::{
    lanes::{Affine3x8, Vec3Lanes},
    vrm::{
        Matrix,
        rig::{Forces, Obstacle, Pack, SpringRow, Springs},
    },
};

/// The state of a row: where its tails are and were, in the space of its pack's centre.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tails {
    current: Vec3Lanes,
    previous: Vec3Lanes,
}

/// One move of the tails. At a low rate it stands for several of the host's steps.
#[derive(Clone, Copy)]
pub(crate) struct Stride {
    pub(crate) seconds: f32,
    /// How many steps this move stands for, and the last one did. At least 1 each.
    pub(crate) steps: u8,
    pub(crate) last_steps: u8,
    /// The share of an overlap with a collider that it resolves. At 0, colliders are not looked at.
    pub(crate) firmness: f32,
}

impl Stride {
    /// The share of the last move that this one repeats, and the gain of the forces. Drag works per
    /// step, so this sums what the steps would do; the hair then swings at its own pace at any rate.
    #[inline(always)]
    fn response<S: Simd>(&self, inertia: f32x8<S>) -> (f32x8<S>, f32x8<S>) {
        let (mut kept, mut gain) = (inertia, f32x8::splat(inertia.token(), 1.0));
        if self.steps == 1 && self.last_steps == 1 {
            return (kept, gain);
        }
        for _ in 1..self.steps {
            (kept, gain) = (kept * inertia, gain + kept);
        }
        (kept * (f32::from(self.steps) / f32::from(self.last_steps)), gain)
    }
}

/// The forces on one avatar's springs.
pub(crate) struct Pulls<'a> {
    /// One per row.
    pub(crate) forces: &'a [Forces],
    pub(crate) wind: Vec3,
}

/// What acts on one avatar's springs during one move.
pub(crate) struct Influences<'a> {
    pub(crate) stride: Stride,
    pub(crate) pulls: Pulls<'a>,
    /// Multiplies the model's forces and radii.
    pub(crate) scale: f32,
    pub(crate) host_colliders: &'a [Obstacle],
}

/// Memory that a step needs for a while.
#[derive(Default)]
pub(crate) struct Scratch {
    pub(crate) placed: Vec<Placed>,
    pub(crate) nearby: Vec<Obstacle>,
}

/// One Verlet step.
#[simd]
pub(crate) fn step<S: Simd>(
    simd: S,
    springs: &Springs,
    packs: &[Pack],
    influences: &Influences<'_>,
    scratch: &mut Scratch,
    tails: &mut [Tails],
    palette: &mut [Matrix],
) {
    let (mut center, stride) = (Center::default(), influences.stride);
    for pack in packs {
        center.move_to(pack.center, palette);
        let (rows, forces) =
            (&springs.rows[pack.rows.clone()], &influences.pulls.forces[pack.rows.clone()]);
        let mut parents = Affine3x8::gather(simd, palette, &pack.parent_slots);

        let tests = &springs.tests[pack.tests.clone()];
        scratch.nearby.clear();
        if stride.firmness > 0.0 && !(tests.is_empty() && influences.host_colliders.is_empty()) {
            let reach = reach_of(simd, pack, &rows[0], forces, parents, influences.scale);
            within_reach(
                reach,
                tests,
                &scratch.placed,
                influences.scale,
                influences.host_colliders,
                &mut scratch.nearby,
            );
        }

        for ((row, forces), tails) in rows.iter().zip(forces).zip(&mut tails[pack.rows.clone()]) {
            let bones = Bones::new(simd, row, parents);
            let current = tails.current.load(simd);
            let (kept, gain) = stride.response(forces.inertia.load(simd));
            let coasting = (current - tails.previous.load(simd)).mul_add(kept, current);
            let force = bones.force(forces, influences.pulls.wind);
            let impulse = gain * (stride.seconds * influences.scale);
            let free = bones.direction_to(force.mul_add(impulse, center.release(simd, coasting)));

            let radii = forces.hit_radius.load(simd) * influences.scale;
            let directions =
                bones.pushed(free, radii, row.slots.len(), &scratch.nearby, stride.firmness);
            let next = center.keep(simd, bones.tails(directions));
            tails.current.store(next);
            tails.previous.store(current);
            if stride.firmness < 1.0 && !scratch.nearby.is_empty() {
                // Easing out of an old overlap is no blow, so it must not become speed.
                let pushed = next - center.keep(simd, bones.tails(free));
                tails.previous.store(current + pushed * f32x8::splat(simd, 1.0 - stride.firmness));
            }
            parents = bones.turned(directions);
            parents.store(&mut palette[row.slots.clone()]);
        }
    }
}

/// A ball around all that each chain of a pack can touch.
#[inline(always)]
fn reach_of<S: Simd>(
    simd: S,
    pack: &Pack,
    first: &SpringRow,
    forces: &[Forces],
    parents: Affine3x8<S>,
    scale: f32,
) -> Balls<S> {
    let mut widest = f32x8::splat(simd, 0.0);
    for forces in forces {
        widest = widest.max(forces.hit_radius.load(simd));
    }
    let radii = pack.reach.load(simd).mul_add(parents.linear.greatest_scale(), widest * scale);
    Balls { centers: parents.transform_point(first.heads.load(simd)), radii }
}
