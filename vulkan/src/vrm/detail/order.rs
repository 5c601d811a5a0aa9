//! Puts triangles in an order that draws fast, and looks the same.
//!
//! Of two triangles in one plane the later one shows, which decals rely on. A decal has vertices of its
//! own, so triangles move only within their *piece*: those that shared vertices connect.

use std::mem::offset_of;

use meshopt::VertexDataAdapter;
use throng_core::vrm::{Geometry, Vertex};

/// How many more vertices may be shaded, to draw outer triangles first and so shade fewer pixels.
const CACHE_LOSS: f32 = 1.05;

pub(super) struct Order<'a> {
    vertices: &'a [Vertex],
    /// For each vertex, the first triangle of its piece.
    pieces: Vec<u32>,
}

impl<'a> Order<'a> {
    pub(super) fn new(geometry: &'a Geometry) -> Self {
        let (vertices, triangles) = (geometry.vertices(), geometry.indices().as_chunks::<3>().0);
        // A forest of triangles, in which each points to an earlier one of its piece or to itself.
        let mut earlier = Vec::from_iter(0..triangles.len() as u32);
        let mut pieces = vec![u32::MAX; vertices.len()];
        for (triangle, corners) in (0..).zip(triangles) {
            for &corner in corners {
                let first_user = &mut pieces[corner as usize];
                *first_user = triangle.min(*first_user);
                let [a, b] = [triangle, *first_user].map(|start| root(&mut earlier, start));
                earlier[a.max(b) as usize] = a.min(b);
            }
        }
        for piece in pieces.iter_mut().filter(|piece| **piece != u32::MAX) {
            *piece = root(&mut earlier, *piece);
        }
        Self { vertices, pieces }
    }

    pub(super) fn optimize(&self, indices: &mut [u32]) {
        let (bytes, offset) = (bytemuck::cast_slice(self.vertices), offset_of!(Vertex, position));
        let Ok(positions) = VertexDataAdapter::new(bytes, size_of::<Vertex>(), offset) else {
            return;
        };
        meshopt::optimize_vertex_cache_in_place(indices, self.vertices.len());
        meshopt::optimize_overdraw_in_place(indices, &positions, CACHE_LOSS);
        indices.as_chunks_mut().0.sort_by_key(|&[corner, _, _]| self.pieces[corner as usize]);
    }
}

fn root(earlier: &mut [u32], mut triangle: u32) -> u32 {
    while earlier[triangle as usize] != triangle {
        // Halving each path keeps the trees flat.
        earlier[triangle as usize] = earlier[earlier[triangle as usize] as usize];
        triangle = earlier[triangle as usize];
    }
    triangle
}
