//! Takes a file's vertex to the rest pose, and its joints to slots.

use glam::{Affine3A, Mat3A, Vec3};

use super::{MeshNode, Morph, Vertex};
use crate::{
    Fault,
    vrm::{
        format::{Checked, MorphDelta, Skin, VertexSet},
        rig::{NodeRig, ROOT_SLOT, skins::Skins},
    },
};

pub(super) struct VertexBaker<'a> {
    set: &'a VertexSet,
    skin: Option<(usize, &'a Skin)>,
    mesh_node: &'a MeshNode,
    rigid_slot: u16,
    to_rest: Affine3A,
    /// It keeps a normal's length, so that a morph's normal keeps its share.
    normal_to_rest: Mat3A,
}

impl<'a> VertexBaker<'a> {
    pub(super) fn new(
        set: &'a VertexSet,
        model: &'a Checked,
        mesh_node: &'a MeshNode,
        rig: &NodeRig,
        skins: &Skins,
    ) -> Self {
        let skin = model.document.nodes[mesh_node.node]
            .skin
            .filter(|_| !set.joints[0].is_empty() && !set.weights[0].is_empty());
        let to_rest = skin.map_or(rig.frame.to_affine(), |skin| skins.common_binding(skin));
        let unscaled = to_rest.matrix3 / to_rest.matrix3.determinant().cbrt();
        Self {
            set,
            skin: skin.map(|skin| (skin, &model.document.assets.skins[skin])),
            mesh_node,
            rigid_slot: rig.slot,
            to_rest,
            normal_to_rest: unscaled.inverse().transpose(),
        }
    }

    /// The vertex, without its morphs. `moved_by` hears of each node that moves it.
    pub(super) fn vertex(
        &self,
        index: usize,
        triangle: [u32; 3],
        skins: &mut Skins,
        moved_by: impl FnMut(usize),
    ) -> Result<Vertex, Fault> {
        let set = self.set;
        let normal = set
            .normals
            .get(index)
            .and_then(|&normal| Vec3::from(normal).try_normalize())
            .unwrap_or_else(|| {
                let [a, b, c] = triangle.map(|corner| Vec3::from(set.positions[corner as usize]));
                (b - a).cross(c - a)
            });
        let tangent = set.tangents.get(index).map_or([0.0; 4], |&[x, y, z, sign]| {
            self.to_rest
                .transform_vector3(Vec3::new(x, y, z))
                .normalize_or_zero()
                .extend(sign.signum())
                .into()
        });
        let uv = set.uvs[0].get(index).copied().unwrap_or_default();
        let (joints, weights) = self.influences(index, skins, moved_by)?;
        Ok(Vertex {
            position: self.to_rest.transform_point3(set.positions[index].into()).into(),
            normal: (self.normal_to_rest * normal).normalize_or(Vec3::Y).into(),
            uvs: [uv, set.uvs[1].get(index).copied().unwrap_or(uv)],
            weights,
            joints,
            color: set
                .colors
                .get(index)
                .unwrap_or(&[1.0; 4])
                .map(|channel| (channel * f32::from(u16::MAX)).round() as u16),
            tangent: tangent.map(|component| (component * f32::from(i16::MAX)).round() as i16),
            morphs: [0; 2],
        })
    }

    pub(super) fn morphs(&self, index: usize) -> impl ExactSizeIterator<Item = Morph> {
        let before =
            |end: usize| self.set.morphs.partition_point(|delta| (delta.vertex as usize) < end);
        self.set.morphs[before(index)..before(index + 1)].iter().map(
            |&MorphDelta { target, position, normal, .. }| Morph {
                position: self.to_rest.transform_vector3(position).into(),
                weight: self.mesh_node.morphs.start as u32 + target,
                normal: (self.normal_to_rest * normal).into(),
                padding: 0,
            },
        )
    }

    /// The four heaviest joints that exist. With no weight at all, the first joint takes the vertex.
    fn influences(
        &self,
        index: usize,
        skins: &mut Skins,
        mut moved_by: impl FnMut(usize),
    ) -> Result<([u16; 4], [f32; 4]), Fault> {
        const ALL_ON_FIRST: [f32; 4] = [1.0, 0.0, 0.0, 0.0];
        let Some((skin_index, skin)) = self.skin else {
            moved_by(self.mesh_node.node);
            return Ok(([self.rigid_slot; 4], ALL_ON_FIRST));
        };
        let pairs = self.set.joints.iter().zip(&self.set.weights);
        let pairs = pairs
            .filter_map(|(joints, weights)| {
                Some(joints.get(index)?.iter().zip(weights.get(index)?))
            })
            .flatten();
        let pairs = pairs.filter_map(|(&joint, &weight)| {
            Some((joint as usize, skin.joints.get(joint as usize)?.0?, weight.max(0.0)))
        });
        let mut pairs: smallvec::SmallVec<[_; 8]> = pairs.collect();
        pairs.sort_by(|a, b| b.2.total_cmp(&a.2));
        pairs.truncate(4);
        let total: f32 = pairs.iter().map(|pair| pair.2).sum();

        let (mut slots, mut weights) = ([ROOT_SLOT; 4], ALL_ON_FIRST);
        for (rank, &(joint, node, weight)) in pairs.iter().enumerate() {
            if total.is_normal() {
                weights[rank] = weight / total;
            }
            if weights[rank] > 0.0 {
                slots[rank] = skins.slot(skin_index, joint)?;
                moved_by(node);
            }
        }
        Ok((slots, weights))
    }
}
