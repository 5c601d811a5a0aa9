//! Colliders in world space, and what they do to eight points.

use fearless_simd::{f32x8, mask32x8, prelude::*};
use fearless_simd_macros::simd;
use glam::Vec3;

use crate::{
    lanes::{Affine3x8, LANES, TINY, Vec3Lanes, Vec3x8},
    vrm::{
        Matrix,
        rig::{ColliderRow, Obstacle, ObstacleKind, Test},
    },
};

/// The points and the vectors of a row of colliders, in world space.
#[derive(Clone, Copy, Default)]
pub(crate) struct Placed {
    points: Vec3Lanes,
    vectors: Vec3Lanes,
}

#[simd]
pub(crate) fn place<S: Simd>(
    simd: S,
    rows: &[ColliderRow],
    palette: &[Matrix],
    placed: &mut [Placed],
) {
    for (row, placed) in rows.iter().zip(placed) {
        let nodes = Affine3x8::gather(simd, palette, &row.slots);
        placed.points.store(nodes.transform_point(row.points.load(simd)));
        placed.vectors.store(nodes.linear * row.vectors.load(simd));
    }
}

/// Eight balls.
#[derive(Clone, Copy)]
pub(super) struct Balls<S: Simd> {
    pub(super) centers: Vec3x8<S>,
    pub(super) radii: f32x8<S>,
}

/// Appends the model's and then the host's colliders that a pack can touch, keeping their order.
#[inline(always)]
pub(super) fn within_reach<S: Simd>(
    reach: Balls<S>,
    tests: &[Test],
    placed: &[Placed],
    radius_scale: f32,
    of_host: &[Obstacle],
    found: &mut Vec<Obstacle>,
) {
    for &Test { collider, radius, kind, lanes } in tests {
        let (row, lane) = (&placed[collider as usize / LANES], collider as usize % LANES);
        let sphere = Obstacle {
            point: row.points.get(lane),
            vector: Vec3::ZERO,
            radius: radius * radius_scale,
            kind: ObstacleKind::Sphere,
            lanes,
        };
        // Nearly all are spheres, and a branch of their own keeps them clear of the other shapes' work.
        if kind == ObstacleKind::Sphere {
            keep_if_touching(&sphere, reach, found);
        } else {
            let vector = row.vectors.get(lane);
            let vector =
                if kind == ObstacleKind::Plane { vector.normalize_or_zero() } else { vector };
            keep_if_touching(&Obstacle { vector, kind, ..sphere }, reach, found);
        }
    }
    for obstacle in of_host {
        keep_if_touching(obstacle, reach, found);
    }
}

#[inline(always)]
fn keep_if_touching<S: Simd>(obstacle: &Obstacle, reach: Balls<S>, found: &mut Vec<Obstacle>) {
    if Contact::new(obstacle, reach).lanes != 0 {
        found.push(*obstacle);
    }
}

/// Eight balls against one obstacle. Most miss, and a miss needs no square root.
pub(super) struct Contact<S: Simd> {
    /// A bit for each ball that must move.
    pub(super) lanes: u8,
    /// From the obstacle's nearest point to each centre.
    offsets: Vec3x8<S>,
    /// How long the offset is when the two just touch.
    distances: f32x8<S>,
}

impl<S: Simd> Contact<S> {
    #[inline(always)]
    pub(super) fn new(obstacle: &Obstacle, balls: Balls<S>) -> Self {
        let simd = balls.radii.token();
        let from_point = balls.centers - Vec3x8::splat(simd, obstacle.point);
        let outer = balls.radii + obstacle.radius;
        // Radii can be negative, so their squares keep their sign.
        let (offsets, distances, touching) = match obstacle.kind {
            ObstacleKind::Sphere => {
                (from_point, outer, from_point.length_squared().simd_lt(outer * outer.abs()))
            }
            ObstacleKind::Capsule => {
                let offsets = from_segment(obstacle, from_point);
                (offsets, outer, offsets.length_squared().simd_lt(outer * outer.abs()))
            }
            ObstacleKind::InsideCapsule => {
                let (offsets, inner) =
                    (from_segment(obstacle, from_point), -balls.radii + obstacle.radius);
                (offsets, inner, offsets.length_squared().simd_gt(inner * inner.abs()))
            }
            ObstacleKind::Plane => (
                from_point,
                balls.radii,
                from_point.dot(Vec3x8::splat(simd, obstacle.vector)).simd_lt(balls.radii),
            ),
        };
        Self { lanes: touching.to_bitmask() as u8 & obstacle.lanes, offsets, distances }
    }

    #[inline(always)]
    pub(super) fn mask(&self) -> mask32x8<S> {
        mask32x8::from_bitmask(self.distances.token(), self.lanes.into())
    }

    /// The shortest move after which each ball just touches.
    #[inline(always)]
    pub(super) fn pushes(&self, obstacle: &Obstacle) -> Vec3x8<S> {
        if obstacle.kind == ObstacleKind::Plane {
            let normal = Vec3x8::splat(self.distances.token(), obstacle.vector);
            return normal * (self.distances - self.offsets.dot(normal));
        }
        self.offsets * (self.distances / self.offsets.length() - 1.0)
    }
}

#[inline(always)]
fn from_segment<S: Simd>(obstacle: &Obstacle, from_point: Vec3x8<S>) -> Vec3x8<S> {
    let segment = Vec3x8::splat(from_point.x.token(), obstacle.vector);
    let along = from_point.dot(segment) * obstacle.vector.length_squared().max(TINY).recip();
    segment.mul_add(-along.max(0.0).min(1.0), from_point)
}
