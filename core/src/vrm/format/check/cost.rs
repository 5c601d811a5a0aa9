//! What a model will cost, known before its rig is built.

use super::{Expression, SpringJoint};
use crate::{
    Cost, Fault, Limits,
    load::Budget,
    vrm::format::{Document, Mesh},
};

/// The steps of a bone or a collision test, where a bind takes one.
pub(super) const HEAVY_STEP: u64 = 8;

pub(super) fn check(
    document: &Document,
    joints: &[SpringJoint],
    expressions: &[Expression],
    limits: &Limits,
) -> Result<Cost, Fault> {
    let loads: Vec<_> = document.assets.meshes.iter().map(MeshLoad::new).collect();
    let placed = || document.nodes.iter().filter_map(|node| Some(&loads[node.mesh?]));
    let tests: u64 = joints.iter().map(|joint| joint.colliders.len() as u64).sum();
    let binds =
        expressions.iter().map(|one| one.morphs.len() + one.colors.len() + one.transforms.len());
    let cost = Cost {
        triangles: placed().map(|load| load.triangles).sum(),
        texture_bytes: Cost::of_images(document.assets.images.iter().flatten()),
        frame_work: HEAVY_STEP * (document.nodes.len() as u64 + tests)
            + placed().map(|load| load.morph_weights).chain(binds.map(|n| n as u64)).sum::<u64>(),
    };
    limits.check_cost(&cost)?;
    Budget::new(limits).afford(placed().map(|load| load.bytes).fold(0, u64::saturating_add))?;
    Ok(cost)
}

/// What each node adds that has the mesh.
struct MeshLoad {
    triangles: u64,
    morph_weights: u64,
    /// About what its vertices and their morphs take in the model's buffers.
    bytes: u64,
}

impl MeshLoad {
    fn new(mesh: &Mesh) -> Self {
        const VERTEX_BYTES: u64 = 88;
        const MORPH_BYTES: u64 = 32;
        let mut corners = vec![0; mesh.vertex_sets.len()];
        for primitive in &mesh.primitives {
            corners[primitive.vertex_set] += 3 * primitive.triangles.len() as u64;
        }
        let bytes = mesh.vertex_sets.iter().zip(&corners).map(|(set, &corners)| {
            let count = set.positions.len().max(1) as u64;
            // A mesh with no normals is shaded flat, so its triangles share no vertex.
            let vertices = if set.normals.is_empty() { corners } else { corners.min(count) };
            vertices.saturating_mul(VERTEX_BYTES + MORPH_BYTES * set.morphs.len() as u64 / count)
        });
        Self {
            triangles: corners.iter().sum::<u64>() / 3,
            morph_weights: mesh.weights.len() as u64,
            bytes: bytes.fold(0, u64::saturating_add),
        }
    }
}
