//! A VRM model's meshes, for a host with its own renderer.

use throng_core::vrm::{Morph, Vertex};

use crate::{boundary::prelude::*, model::ThrongModel};

/// A vertex at rest. To pose it, add its morph deltas times the avatar's morph weights, then apply
/// the weighted sum of its four palette matrices.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongVrmVertex {
    pub position: [f32; 3],
    pub normal: [f32; 3],
    /// Sets 0 and 1. A mesh with one set has it twice.
    pub uvs: [[f32; 2]; 2],
    /// They sum to 1, heaviest first.
    pub weights: [f32; 4],
    /// Indices into an avatar's palette.
    pub joints: [u16; 4],
    /// Linear, with 65,535 for 1.
    pub color: [u16; 4],
    /// With 32,767 for 1, and the bitangent's sign last; all 0 if the file has none.
    pub tangent: [i16; 4],
    /// The start and the end of its range in the morph deltas.
    pub morphs: [u32; 2],
}
same_layout!(
    ThrongVrmVertex,
    Vertex,
    position,
    normal,
    uvs,
    weights,
    joints,
    color,
    tangent,
    morphs
);

/// What one morph adds to one vertex.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongVrmMorphDelta {
    pub position: [f32; 3],
    /// The index into an avatar's morph weights.
    pub weight: u32,
    pub normal: [f32; 3],
    pub reserved: u32,
}
same_layout!(ThrongVrmMorphDelta, Morph, position, weight, normal);

/// All of a model's meshes, ready to upload. Every index lies within what it indexes.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongVrmGeometry {
    pub vertices: *const ThrongVrmVertex,
    pub vertex_count: usize,
    /// Triangle lists, counted from the first vertex.
    pub indices: *const u32,
    pub index_count: usize,
    /// Those that are not zero, vertex after vertex.
    pub morph_deltas: *const ThrongVrmMorphDelta,
    pub morph_delta_count: usize,
}

/// Fills `geometry`, of `size` bytes. Its arrays last until the model is destroyed.
/// Threads: reads `model`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_vrm_model_get_geometry(
    model: ThrongModel,
    geometry: Fill<ThrongVrmGeometry>,
    size: Size,
) -> ThrongStatus {
    geometry.answer(size, || {
        let model = model.get()?;
        let geometry = model.of.vrm()?.core.geometry();
        Ok(ThrongVrmGeometry {
            vertices: lend(geometry.vertices()),
            vertex_count: geometry.vertices().len(),
            indices: lend(geometry.indices()),
            index_count: geometry.indices().len(),
            morph_deltas: lend(geometry.morphs()),
            morph_delta_count: geometry.morphs().len(),
        })
    })
}

/// Triangles with one material. At rest their front faces are counter-clockwise;
/// `throng_vrm_avatar_get_mirrored_parts` tells in a pose.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongVrmMeshPart {
    /// The node that has the mesh.
    pub node: u32,
    pub material: u32,
    /// The indices that others see.
    pub third_person: ThrongRange,
    /// The indices that the avatar itself sees.
    pub first_person: ThrongRange,
}

/// Fills `part`, of `size` bytes.
/// Threads: reads `model`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_vrm_model_get_mesh_part(
    model: ThrongModel,
    index: u32,
    part: Fill<ThrongVrmMeshPart>,
    size: Size,
) -> ThrongStatus {
    part.answer(size, || {
        let model = model.get()?;
        let part = item(model.of.vrm()?.core.geometry().parts(), index, "mesh part")?;
        Ok(ThrongVrmMeshPart {
            node: part.node as u32,
            material: part.material as u32,
            third_person: (&part.third_person).into(),
            first_person: (&part.first_person).into(),
        })
    })
}
