//! A model's meshes as one vertex buffer and one index buffer, ready to upload.

mod build;
mod vertex;

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::Vec3A;

use crate::vrm::{Matrix, format::schema::v1::Annotation};

/// All that a renderer needs of a model's meshes.
///
/// Vertices are in the rest pose. To pose one, add its [`Morph`]s times the avatar's morph weights,
/// then apply the weighted sum of its four palette matrices. A rigid mesh is a skin of one joint.
/// Every index here lies within what it indexes.
#[derive(Debug, Default)]
pub struct Geometry {
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
    morphs: Vec<Morph>,
    parts: Vec<Part>,
    mesh_nodes: Vec<MeshNode>,
}

/// A vertex at rest.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
#[non_exhaustive]
pub struct Vertex {
    /// The position.
    pub position: [f32; 3],
    /// A unit vector.
    pub normal: [f32; 3],
    /// UV sets 0 and 1. A mesh with one set has it twice.
    pub uvs: [[f32; 2]; 2],
    /// They sum to 1, heaviest first.
    pub weights: [f32; 4],
    /// Indices into an avatar's palette.
    pub joints: [u16; 4],
    /// Linear, with 65,535 for 1; white if the file has none.
    pub color: [u16; 4],
    /// With 32,767 for 1, and the bitangent's sign last; all 0 if the file has none.
    pub tangent: [i16; 4],
    /// The start and the end of its range in [`Geometry::morphs`].
    pub morphs: [u32; 2],
}

/// What one morph target adds to one vertex: two `vec4`s.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
#[non_exhaustive]
pub struct Morph {
    /// Added to the position.
    pub position: [f32; 3],
    /// The index into an avatar's morph weights.
    pub weight: u32,
    /// Added to the normal.
    pub normal: [f32; 3],
    padding: u32,
}

/// Triangles with one material.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Part {
    /// The node that has the mesh.
    pub node: usize,
    /// The material.
    pub material: usize,
    /// What others see, as a range of [`Geometry::indices`]. It may be empty.
    pub third_person: Range<u32>,
    /// What the avatar itself sees. It may be empty.
    pub first_person: Range<u32>,
    /// Which of their sides is the front.
    pub winding: Winding,
}

/// Tells the front of a part's triangles, which changes when a pose or a placement mirrors its node.
/// Parts with equal windings always agree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Winding {
    slot: u16,
    /// The indices have then been reversed already.
    is_mirrored_at_rest: bool,
}

impl Winding {
    /// Whether the front faces are clockwise, for the avatar with this palette. At rest they are not.
    ///
    /// # Panics
    /// It may, if the palette is another model's.
    #[must_use]
    #[inline]
    pub fn is_clockwise(self, palette: &[Matrix]) -> bool {
        let [x, y, z] = palette[usize::from(self.slot)].map(|row| Vec3A::from_vec4(row.into()));
        (x.dot(y.cross(z)) < 0.0) != self.is_mirrored_at_rest
    }
}

/// A node that has a mesh.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MeshNode {
    /// The node.
    pub node: usize,
    /// Who sees it.
    pub annotation: Annotation,
    /// Its targets' range in an avatar's morph weights.
    pub morphs: Range<usize>,
}

impl Geometry {
    /// The vertices. Those that no triangle uses are left out.
    #[must_use]
    pub fn vertices(&self) -> &[Vertex] {
        &self.vertices
    }

    /// Triangle lists, counted from the first vertex.
    #[must_use]
    pub fn indices(&self) -> &[u32] {
        &self.indices
    }

    /// The morph deltas that are not zero, vertex after vertex.
    #[must_use]
    pub fn morphs(&self) -> &[Morph] {
        &self.morphs
    }

    /// One per primitive that has triangles, by node and then in the file's order.
    #[must_use]
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// The nodes that have a mesh, rising.
    #[must_use]
    pub fn mesh_nodes(&self) -> &[MeshNode] {
        &self.mesh_nodes
    }

    pub(crate) fn morph_count(&self) -> usize {
        self.mesh_nodes.last().map_or(0, |last| last.morphs.end)
    }

    /// The weights of a node's targets; none if it has no mesh.
    pub(crate) fn morphs_of(&self, node: usize) -> Range<usize> {
        let found = self.mesh_nodes.binary_search_by_key(&node, |mesh_node| mesh_node.node);
        found.map_or(0..0, |index| self.mesh_nodes[index].morphs.clone())
    }

    /// The weight of a target that exists.
    pub(crate) fn morph_index(&self, node: usize, target: usize) -> usize {
        self.morphs_of(node).start + target
    }
}
