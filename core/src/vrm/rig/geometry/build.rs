//! Appends each node's mesh to the model's buffers.

use std::collections::HashMap;

use super::{Geometry, MeshNode, Morph, Part, Vertex, Winding, vertex::VertexBaker};
use crate::{
    Fault, Limits,
    load::Budget,
    vrm::{
        format::{Bone, Checked, Mesh, schema::v1::Annotation},
        rig::{NodeRig, frames::Frames, skins::Skins},
    },
};

impl Geometry {
    pub(in crate::vrm::rig) fn new(
        model: &Checked,
        frames: &Frames,
        nodes: &[NodeRig],
        skins: &mut Skins,
        limits: &Limits,
    ) -> Result<Self, Fault> {
        let document = &model.document;
        // Reversed, so that the first annotation of a node stays.
        let annotations = document.first_person.mesh_annotations.iter().rev();
        let annotations: HashMap<_, _> =
            annotations.map(|annotation| (annotation.node, annotation.kind)).collect();
        // Indices are 32 bits wide, whatever the host allows.
        let budget = Budget::new(&Limits {
            decoded_bytes: limits.decoded_bytes.min(u32::MAX.into()),
            ..*limits
        });
        let mut builder =
            Builder { model, skins, budget, geometry: Self::default(), on_head: Vec::new() };

        for (node, rig) in nodes.iter().enumerate() {
            let Some(mesh) = document.mesh_of(node) else { continue };
            let first_morph = builder.geometry.morph_count();
            let morphs = first_morph..first_morph + mesh.weights.len();
            Fault::check_limit(
                "the number of morph weights",
                morphs.end as u64,
                limits.objects.into(),
            )?;
            let annotation = annotations.get(&Some(node)).copied().unwrap_or_default();
            let mesh_node = MeshNode { node, annotation, morphs };
            builder.add_mesh(
                mesh,
                &mesh_node,
                rig,
                frames.rest[node].matrix3.determinant() < 0.0,
            )?;
            builder.geometry.mesh_nodes.push(mesh_node);
        }
        let mut geometry = builder.geometry;
        geometry.vertices.shrink_to_fit();
        geometry.indices.shrink_to_fit();
        geometry.morphs.shrink_to_fit();
        Ok(geometry)
    }
}

struct Builder<'a> {
    model: &'a Checked,
    skins: &'a mut Skins,
    budget: Budget,
    geometry: Geometry,
    /// For each vertex, whether the head moves it.
    on_head: Vec<bool>,
}

impl Builder<'_> {
    fn add_mesh(
        &mut self,
        mesh: &Mesh,
        mesh_node: &MeshNode,
        rig: &NodeRig,
        is_mirrored: bool,
    ) -> Result<(), Fault> {
        const UNUSED: u32 = u32::MAX;
        self.budget.spend::<Part>(mesh.primitives.len())?;
        self.budget.spend::<u32>(mesh.vertex_sets.iter().map(|set| set.positions.len()).sum())?;
        let mut numbers: Vec<_> =
            mesh.vertex_sets.iter().map(|set| vec![UNUSED; set.positions.len()]).collect();

        for primitive in mesh.primitives.iter().filter(|primitive| !primitive.triangles.is_empty())
        {
            let set = &mesh.vertex_sets[primitive.vertex_set];
            let baker = VertexBaker::new(set, self.model, mesh_node, rig, self.skins);
            let start = self.geometry.indices.len();
            self.budget.spend::<[u32; 6]>(primitive.triangles.len())?;
            for &triangle in &primitive.triangles {
                let [a, b, c] = triangle;
                for corner in if is_mirrored { [a, c, b] } else { triangle } {
                    let number = &mut numbers[primitive.vertex_set][corner as usize];
                    // Without normals a mesh is shaded flat, so its triangles share no vertex.
                    if *number == UNUSED || set.normals.is_empty() {
                        *number = self.add_vertex(&baker, corner as usize, triangle)?;
                    }
                    self.geometry.indices.push(*number);
                }
            }
            let material = primitive
                .material
                .filter(|&material| material < self.model.document.materials.len());
            let material = material
                .or(self.model.document.default_material)
                .expect("checking adds a default material");
            let winding = Winding { slot: rig.slot, is_mirrored_at_rest: is_mirrored };
            self.add_part(mesh_node, material, winding, start);
        }
        Ok(())
    }

    fn add_vertex(
        &mut self,
        baker: &VertexBaker<'_>,
        index: usize,
        triangle: [u32; 3],
    ) -> Result<u32, Fault> {
        let head = self.model.bones.node(Bone::Head);
        let mut on_head = false;
        let mut vertex = baker.vertex(index, triangle, self.skins, |node| {
            on_head |= head.is_some_and(|head| self.model.hierarchy.is_within(node, head));
        })?;
        let morphs = baker.morphs(index);
        self.budget.spend::<Vertex>(1)?;
        self.budget.spend::<Morph>(morphs.len())?;

        let geometry = &mut self.geometry;
        vertex.morphs =
            [geometry.morphs.len() as u32, (geometry.morphs.len() + morphs.len()) as u32];
        geometry.morphs.extend(morphs);
        geometry.vertices.push(vertex);
        self.on_head.push(on_head);
        Ok(geometry.vertices.len() as u32 - 1)
    }

    /// Makes a part of the indices from `start` on.
    fn add_part(&mut self, mesh_node: &MeshNode, material: usize, winding: Winding, start: usize) {
        let indices = &mut self.geometry.indices;
        let (all, none) = (start as u32..indices.len() as u32, 0..0);
        let (third_person, first_person) = match mesh_node.annotation {
            Annotation::Both => (all.clone(), all),
            Annotation::ThirdPersonOnly => (all, none),
            Annotation::FirstPersonOnly => (none, all),
            Annotation::Auto => {
                let triangles = indices[start..].as_chunks::<3>().0.iter();
                let headless = triangles
                    .filter(|corners| !corners.iter().any(|&corner| self.on_head[corner as usize]));
                let headless: Vec<u32> = headless.flatten().copied().collect();
                if headless.len() == all.len() {
                    (all.clone(), all)
                } else {
                    indices.extend(headless);
                    (all.clone(), all.end..indices.len() as u32)
                }
            }
        };
        self.geometry.parts.push(Part {
            node: mesh_node.node,
            material,
            third_person,
            first_person,
            winding,
        });
    }
}
