//! Drops the triangles that change a mesh least, in any pose.
//!
//! meshopt sees only the shape at rest, where a straight limb needs no elbow and a shut mouth no lips.
//! So it also gets a signature of how each vertex moves, and may not touch those that hold a fold.

use std::array;

use bytemuck::{Pod, Zeroable};
use glam::{Quat, Vec3, Vec4};
use meshopt::{SimplifyOptions, VertexDataAdapter};
use throng_core::vrm::{Geometry, Vertex};

/// What should change evenly across a triangle.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Traits {
    normal: Vec3,
    /// The sum of its morph deltas, each target's turned its own way so that no two cancel.
    morph: Vec3,
    color: [f32; 4],
    /// Its joints' directions, mixed by weight. Normalising makes an even change of weights count
    /// too, since that bends into a curve.
    skin: [f32; 4],
}

impl Traits {
    fn of(vertex: &Vertex, geometry: &Geometry) -> Self {
        let morphs = &geometry.morphs()[vertex.morphs[0] as usize..vertex.morphs[1] as usize];
        let morph = morphs
            .iter()
            .map(|morph| Quat::from_vec4(direction(morph.weight)) * Vec3::from(morph.position));
        let skin = influences(vertex).map(|(joint, weight)| weight * direction(joint.into()));
        Self {
            normal: vertex.normal.into(),
            morph: Some(morph.sum::<Vec3>()).filter(|sum| sum.is_finite()).unwrap_or_default(),
            color: vertex.color.map(|channel| f32::from(channel) / f32::from(u16::MAX)),
            skin: skin.sum::<Vec4>().normalize_or_zero().into(),
        }
    }

    /// A change of 1 over a patch counts as a shift by this share of the patch's side.
    fn weights(error: f32) -> Self {
        Self {
            // Without it, toon shading's edges wander.
            normal: Vec3::splat(0.2),
            // Over a patch of a pixel or two, a morph may be off by a pixel or two.
            morph: Vec3::splat(0.06 / error),
            color: [0.25; 4],
            skin: [0.125; 4],
        }
    }
}

/// A unit vector that has nothing in common with that of another number.
fn direction(number: u32) -> Vec4 {
    let mut rng = fastrand::Rng::with_seed(number.into());
    Vec4::from(array::from_fn(|_| rng.f32() - 0.5)).normalize_or(Vec4::W)
}

fn influences(vertex: &Vertex) -> impl Iterator<Item = (u16, f32)> {
    vertex.joints.into_iter().zip(vertex.weights)
}

/// The share of their weight that two vertices do not give to the same joints.
fn skin_difference(a: &Vertex, b: &Vertex) -> f32 {
    let shared = influences(a).flat_map(|(joint, weight)| {
        influences(b).filter(move |other| other.0 == joint).map(move |other| weight.min(other.1))
    });
    1.0 - shared.sum::<f32>()
}

pub(super) struct Simplifier {
    positions: Vec<Vec3>,
    traits: Vec<Traits>,
    /// How far a pose may take the surface from where it would be without the vertex, in metres.
    folds: Vec<f32>,
}

impl Simplifier {
    pub(super) fn new(geometry: &Geometry) -> Self {
        /// meshopt drops a triangle with two corners in one place, though a morph may part them.
        const AJAR: f32 = 1.0 / 1024.0;
        /// The shares of the worst case that count as a fold. The traits cover the rest, at less cost.
        const BENDING: f32 = 0.15;
        const OPENING: f32 = 0.5;
        let vertices = geometry.vertices();
        let traits: Vec<_> = vertices.iter().map(|vertex| Traits::of(vertex, geometry)).collect();
        let positions: Vec<_> = (vertices.iter().zip(&traits))
            .map(|(vertex, traits)| Vec3::from(vertex.position) + AJAR * traits.morph)
            .collect();

        let mut folds = vec![0.0_f32; vertices.len()];
        for &[a, b, c] in geometry.indices().as_chunks().0 {
            for [a, b] in [[a, b], [b, c], [c, a]].map(|edge| edge.map(|end| end as usize)) {
                let length = positions[a].distance(positions[b]);
                let bending = BENDING * length * skin_difference(&vertices[a], &vertices[b]);
                let opening = OPENING * traits[a].morph.distance(traits[b].morph) - length;
                for end in [a, b] {
                    folds[end] = folds[end].max(bending).max(opening);
                }
            }
        }
        Self { positions, traits, folds }
    }

    /// What is left of some triangles within `error` metres. They keep their order.
    pub(super) fn within(&self, error: f32) -> impl Fn(&[u32]) -> Vec<u32> + Sync {
        let locks: Vec<_> = self.folds.iter().map(|&fold| fold > error).collect();
        let weights = Traits::weights(error);
        move |indices| {
            let positions = bytemuck::cast_slice(&self.positions);
            let Ok(positions) = VertexDataAdapter::new(positions, size_of::<Vec3>(), 0) else {
                return indices.to_vec();
            };
            meshopt::simplify_with_attributes_and_locks(
                indices,
                &positions,
                bytemuck::cast_slice(&self.traits),
                bytemuck::cast_slice(&[weights]),
                size_of::<Traits>(),
                &locks,
                0,
                error,
                SimplifyOptions::ErrorAbsolute | SimplifyOptions::Sparse,
                None,
            )
        }
    }
}
