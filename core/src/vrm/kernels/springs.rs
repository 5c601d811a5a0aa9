//! Spring bones: eight chains at a time, from root to tip. Each row's result is the next one's parent.
//!
//! A joint turns in world space, by the shortest arc from where its bone would point at rest to where
//! its tail is. That needs no inverse and no quaternion, and works under a mirror.

use fearless_simd::{f32x8, prelude::*};
use fearless_simd_macros::simd;
use glam::Vec3;

use super::colliders::{Balls, Contact, Placed, within_reach};
use crate::{
    lanes::{Affine3x8, Vec3Lanes, Vec3x8},
    vrm::{
        Matrix,
        rig::{Forces, Obstacle, Pack, SpringRow, Springs, from_rows, to_rows, try_inverse},
    },
};

/// The state of a row: where its tails are and were, in the space of its pack's centre.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tails {
    current: Vec3Lanes,
    previous: Vec3Lanes,
}

/// What acts on one avatar's springs during one step.
pub(crate) struct Influences<'a> {
    pub(crate) dt: f32,
    /// One per row.
    pub(crate) forces: &'a [Forces],
    /// Multiplies the model's forces and radii.
    pub(crate) scale: f32,
    pub(crate) wind: Vec3,
    pub(crate) host_colliders: &'a [Obstacle],
}

/// A row's bones as their parents carry them, in world space.
struct Bones<S: Simd> {
    parents: Affine3x8<S>,
    rest_heads: Vec3x8<S>,
    heads: Vec3x8<S>,
    /// Unit vectors: where they point at rest.
    axes: Vec3x8<S>,
    lengths: f32x8<S>,
}

impl<S: Simd> Bones<S> {
    #[inline(always)]
    fn new(simd: S, row: &SpringRow, parents: Affine3x8<S>) -> Self {
        let rest_heads = row.heads.load(simd);
        let axes = parents.linear * row.axes.load(simd);
        let scales = axes.length();
        let (heads, lengths) =
            (parents.transform_point(rest_heads), row.lengths.load(simd) * scales);
        Self { parents, rest_heads, heads, axes: axes * scales.recip(), lengths }
    }

    /// The unit vector from each head to a point. An avatar that has overflowed recovers here.
    #[inline(always)]
    fn direction_to(&self, points: Vec3x8<S>) -> Vec3x8<S> {
        (points - self.heads).normalize_or(self.axes)
    }

    #[inline(always)]
    fn tails(&self, directions: Vec3x8<S>) -> Vec3x8<S> {
        directions.mul_add(self.lengths, self.heads)
    }

    /// The directions after each obstacle in turn has pushed the tails of the first `in_use` lanes.
    #[inline(always)]
    fn pushed(
        &self,
        mut directions: Vec3x8<S>,
        radii: f32x8<S>,
        in_use: usize,
        obstacles: &[Obstacle],
    ) -> Vec3x8<S> {
        let mut balls = Balls { centers: self.tails(directions), radii };
        for obstacle in obstacles {
            let contact = Contact::new(obstacle, balls);
            if u32::from(contact.lanes) & ((1 << in_use) - 1) != 0 {
                let pushed = self.direction_to(balls.centers + contact.pushes(obstacle));
                directions = Vec3x8::select(contact.mask(), pushed, directions);
                balls.centers = self.tails(directions);
            }
        }
        directions
    }

    /// The deformations of the bones when they point in those directions.
    #[inline(always)]
    fn turned(&self, directions: Vec3x8<S>) -> Affine3x8<S> {
        Affine3x8::taking(
            self.parents.linear.then_turned(self.axes, directions),
            self.rest_heads,
            self.heads,
        )
    }
}

/// The way between the world and the space in which a pack keeps its tails.
#[derive(Default)]
struct Center {
    slot: Option<u16>,
    /// To the world and from it. A centre that has collapsed counts as none.
    matrices: Option<[Matrix; 2]>,
}

impl Center {
    /// Packs are sorted by their centre, so the last one's inverse usually serves.
    #[inline(always)]
    fn move_to(&mut self, slot: Option<u16>, palette: &[Matrix]) {
        if slot != self.slot {
            let to_world = slot.map(|slot| palette[usize::from(slot)]);
            let matrices = to_world.and_then(|to_world| {
                Some([to_world, to_rows(&try_inverse(&from_rows(&to_world))?)])
            });
            *self = Self { slot, matrices };
        }
    }

    #[inline(always)]
    fn release<S: Simd>(&self, simd: S, points: Vec3x8<S>) -> Vec3x8<S> {
        match &self.matrices {
            Some([to_world, _]) => Affine3x8::splat(simd, to_world).transform_point(points),
            None => points,
        }
    }

    #[inline(always)]
    fn keep<S: Simd>(&self, simd: S, points: Vec3x8<S>) -> Vec3x8<S> {
        match &self.matrices {
            Some([_, from_world]) => Affine3x8::splat(simd, from_world).transform_point(points),
            None => points,
        }
    }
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
    let mut center = Center::default();
    for pack in packs {
        center.move_to(pack.center, palette);
        let (rows, forces) =
            (&springs.rows[pack.rows.clone()], &influences.forces[pack.rows.clone()]);
        let mut parents = Affine3x8::gather(simd, palette, &pack.parent_slots);

        let tests = &springs.tests[pack.tests.clone()];
        scratch.nearby.clear();
        if !(tests.is_empty() && influences.host_colliders.is_empty()) {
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
            let coasting =
                (current - tails.previous.load(simd)).mul_add(forces.inertia.load(simd), current);
            let pull = forces.gravity.load(simd) + Vec3x8::splat(simd, influences.wind);
            let force = bones.axes.mul_add(forces.stiffness.load(simd), pull);
            let impulse = f32x8::splat(simd, influences.dt * influences.scale);
            let free = bones.direction_to(force.mul_add(impulse, center.release(simd, coasting)));

            let radii = forces.hit_radius.load(simd) * influences.scale;
            let directions = bones.pushed(free, radii, row.slots.len(), &scratch.nearby);
            tails.previous.store(current);
            tails.current.store(center.keep(simd, bones.tails(directions)));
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
            let ends = row.axes.load(simd).mul_add(row.lengths.load(simd), row.heads.load(simd));
            tails.current.store(center.keep(simd, parents.transform_point(ends)));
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
            let slots =
                std::array::from_fn(|lane| (row.slots.start + lane).min(row.slots.end - 1) as u16);
            let (joints, axes) =
                (Affine3x8::gather(simd, palette, &slots).linear, row.axes.load(simd));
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
            parents = bones.turned((parents.linear * bends.load(simd)).normalize_or(bones.axes));
            parents.store(&mut palette[row.slots.clone()]);
        }
    }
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
