//! Coarser triangles for avatars that are small on the screen.
//!
//! A level is another range of indices over the same vertices, so skins and morphs carry over.

use std::{mem::offset_of, ops::Range};

use glam::Vec3;
use meshopt::{SimplifyOptions, VertexDataAdapter};
use rayon::prelude::*;
use throng_core::vrm::{Geometry, Vertex};

pub(super) const LEVELS: usize = 7;
/// The error of level 1, as a share of the model's size. It doubles from level to level.
const FIRST_ERROR: f32 = 1.0 / 1600.0;
/// How much a change of the normal counts. Without it, toon shading's edges wander.
const NORMAL_WEIGHT: f32 = 0.25;

/// A part's indices at each level, from full detail on.
pub(super) type Levels = [Range<u32>; LEVELS];

pub(super) struct Detail {
    /// How far each level strays from the full mesh, in metres.
    pub(super) errors: [f32; LEVELS],
    pub(super) parts: Vec<Levels>,
    /// The model's indices, and then those of the coarser levels.
    pub(super) indices: Vec<u32>,
}

impl Detail {
    /// Without `simplify`, every level is the full mesh.
    pub(super) fn new(geometry: &Geometry, simplify: bool) -> Self {
        let positions = geometry.vertices().iter().map(|vertex| Vec3::from(vertex.position));
        let (min, max) =
            positions.fold((Vec3::MAX, Vec3::MIN), |(min, max), at| (min.min(at), max.max(at)));
        let size = (max - min).max_element();
        let errors = std::array::from_fn(|level| size * FIRST_ERROR * ((1 << level) / 2) as f32);

        let coarser = |range: &Range<u32>| match &geometry.indices()
            [range.start as usize..range.end as usize]
        {
            full if simplify && size.is_normal() && !full.is_empty() => {
                coarsen(geometry.vertices(), full, &errors[1..])
            }
            _ => Vec::new(),
        };
        let coarser: Vec<_> =
            geometry.parts().par_iter().map(|part| coarser(&part.third_person)).collect();

        let mut indices = geometry.indices().to_vec();
        let mut parts = Vec::new();
        for (part, coarser) in geometry.parts().iter().zip(coarser) {
            let (mut last, mut coarser) = (part.third_person.clone(), coarser.into_iter());
            parts.push(std::array::from_fn(|level| {
                // A level that saves little is not worth its memory.
                let next = (level > 0).then(|| coarser.next()).flatten();
                if let Some(next) = next.filter(|next| next.len() < last.len() - last.len() / 8) {
                    last = indices.len() as u32..(indices.len() + next.len()) as u32;
                    indices.extend(next);
                }
                last.clone()
            }));
        }
        Self { errors, parts, indices }
    }
}

/// The triangles within each error.
fn coarsen(vertices: &[Vertex], indices: &[u32], errors: &[f32]) -> Vec<Vec<u32>> {
    let bytes = bytemuck::cast_slice(vertices);
    let Ok(positions) =
        VertexDataAdapter::new(bytes, size_of::<Vertex>(), offset_of!(Vertex, position))
    else {
        return Vec::new();
    };
    let normals: Vec<f32> = vertices.iter().flat_map(|vertex| vertex.normal).collect();
    let (weights, stride, locks) =
        ([NORMAL_WEIGHT; 3], size_of::<[f32; 3]>(), vec![false; vertices.len()]);
    let options = SimplifyOptions::ErrorAbsolute | SimplifyOptions::Sparse;
    let within = |&error: &f32| {
        meshopt::simplify_with_attributes_and_locks(
            indices, &positions, &normals, &weights, stride, &locks, 0, error, options, None,
        )
    };
    errors.iter().map(within).collect()
}
