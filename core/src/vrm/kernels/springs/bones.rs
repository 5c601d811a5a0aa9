//! A row of spring bones in world space, and the space that its tails are kept in.

use fearless_simd::{f32x8, prelude::*};
use glam::Vec3;

use crate::{
    lanes::{Affine3x8, Vec3Lanes, Vec3x8, from_rows, to_rows, try_inverse},
    vrm::{
        Matrix,
        kernels::colliders::{Balls, Contact},
        rig::{Forces, Obstacle, SpringRow},
    },
};

/// A row's bones as their parents carry them, in world space.
pub(super) struct Bones<S: Simd> {
    parents: Affine3x8<S>,
    rest_heads: Vec3x8<S>,
    heads: Vec3x8<S>,
    /// Unit vectors: where they point at rest.
    pub(super) axes: Vec3x8<S>,
    lengths: f32x8<S>,
}

impl<S: Simd> Bones<S> {
    #[inline(always)]
    pub(super) fn new(simd: S, row: &SpringRow, parents: Affine3x8<S>) -> Self {
        let rest_heads = row.heads.load(simd);
        let axes = parents.linear * row.axes.load(simd);
        let scales = axes.length();
        let (heads, lengths) =
            (parents.transform_point(rest_heads), row.lengths.load(simd) * scales);
        Self { parents, rest_heads, heads, axes: axes * scales.recip(), lengths }
    }

    /// The unit vector from each head to a point. An avatar that has overflowed recovers here.
    #[inline(always)]
    pub(super) fn direction_to(&self, points: Vec3x8<S>) -> Vec3x8<S> {
        (points - self.heads).normalize_or(self.axes)
    }

    /// The directions that bends stand for.
    #[inline(always)]
    pub(super) fn bent(&self, bends: &Vec3Lanes) -> Vec3x8<S> {
        (self.parents.linear * bends.load(self.lengths.token())).normalize_or(self.axes)
    }

    /// Stiffness, gravity and wind together.
    #[inline(always)]
    pub(super) fn force(&self, forces: &Forces, wind: Vec3) -> Vec3x8<S> {
        let simd = self.lengths.token();
        let pull = forces.gravity.load(simd) + Vec3x8::splat(simd, wind);
        self.axes.mul_add(forces.stiffness.load(simd), pull)
    }

    #[inline(always)]
    pub(super) fn tails(&self, directions: Vec3x8<S>) -> Vec3x8<S> {
        directions.mul_add(self.lengths, self.heads)
    }

    /// The directions after each obstacle in turn has pushed the tails of the first `in_use` lanes.
    #[inline(always)]
    pub(super) fn pushed(
        &self,
        mut directions: Vec3x8<S>,
        radii: f32x8<S>,
        in_use: usize,
        obstacles: &[Obstacle],
        firmness: f32,
    ) -> Vec3x8<S> {
        let mut balls = Balls { centers: self.tails(directions), radii };
        for obstacle in obstacles {
            let contact = Contact::new(obstacle, balls);
            if u32::from(contact.lanes) & ((1 << in_use) - 1) != 0 {
                let pushed = self.direction_to(
                    balls.centers
                        + contact.pushes(obstacle) * f32x8::splat(radii.token(), firmness),
                );
                directions = Vec3x8::select(contact.mask(), pushed, directions);
                balls.centers = self.tails(directions);
            }
        }
        directions
    }

    /// The deformations of the bones when they point in those directions.
    #[inline(always)]
    pub(super) fn turned(&self, directions: Vec3x8<S>) -> Affine3x8<S> {
        Affine3x8::taking(
            self.parents.linear.then_turned(self.axes, directions),
            self.rest_heads,
            self.heads,
        )
    }
}

/// The way between the world and the space in which a pack keeps its tails.
#[derive(Default)]
pub(super) struct Center {
    slot: Option<u16>,
    /// To the world and from it. A centre that has collapsed counts as none.
    matrices: Option<[Matrix; 2]>,
}

impl Center {
    /// Packs are sorted by their centre, so the last one's inverse usually serves.
    #[inline(always)]
    pub(super) fn move_to(&mut self, slot: Option<u16>, palette: &[Matrix]) {
        if slot != self.slot {
            let to_world = slot.map(|slot| palette[usize::from(slot)]);
            let matrices = to_world.and_then(|to_world| {
                Some([to_world, to_rows(&try_inverse(&from_rows(&to_world))?)])
            });
            *self = Self { slot, matrices };
        }
    }

    #[inline(always)]
    pub(super) fn release<S: Simd>(&self, simd: S, points: Vec3x8<S>) -> Vec3x8<S> {
        match &self.matrices {
            Some([to_world, _]) => Affine3x8::splat(simd, to_world).transform_point(points),
            None => points,
        }
    }

    #[inline(always)]
    pub(super) fn keep<S: Simd>(&self, simd: S, points: Vec3x8<S>) -> Vec3x8<S> {
        match &self.matrices {
            Some([_, from_world]) => Affine3x8::splat(simd, from_world).transform_point(points),
            None => points,
        }
    }
}
