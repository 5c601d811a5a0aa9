//! Nodes and skins.

use glam::{Affine3A, Mat4};
use gltf::json::{self, Index};

use super::{Gltf, element, elements, extension_of};
use crate::{
    Fault,
    load::Report,
    vrm::format::{Hierarchy, Node, Transform},
};

#[derive(Debug, Default)]
pub(crate) struct Skin {
    /// Each joint's node, if it exists, and its inverse bind matrix.
    pub(crate) joints: Vec<(Option<usize>, Affine3A)>,
}

impl Gltf<'_> {
    /// The child that each node lists first, which a 0.x spring joint points at. Call it before `nodes`.
    pub(crate) fn first_children(&self) -> Vec<Option<usize>> {
        let nodes = self.json["nodes"].as_array().into_iter().flatten();
        nodes.map(|node| usize::try_from(node["children"][0].as_u64()?).ok()).collect()
    }

    /// The nodes, as a forest. A mesh outside the file's scene is left out.
    pub(crate) fn nodes(&mut self, report: &mut Report) -> Result<Vec<Node>, Fault> {
        let values = self.take_list("nodes", "the number of nodes")?;
        let mut nodes = Vec::with_capacity(values.len());
        let mut children = Vec::with_capacity(values.len());
        for (index, mut value) in values.into_iter().enumerate() {
            let place = format_args!("nodes[{index}]");
            let constraint = extension_of(&mut value, "VRMC_node_constraint", place, report);
            let node: json::Node = element(value, place, report).unwrap_or_default();
            nodes.push(Node {
                rest: rest_transform(&node),
                name: node.name.unwrap_or_default(),
                constraint,
                mesh: node.mesh.as_ref().map(Index::value),
                skin: node.skin.as_ref().map(Index::value),
                morph_weights: node.weights,
                ..Node::default()
            });
            children.push(node.children.unwrap_or_default());
        }

        for (parent, children) in children.iter().enumerate() {
            for child in children {
                match nodes.get_mut(child.value()).map(|child| &mut child.parent) {
                    Some(slot @ None) => *slot = Some(parent),
                    Some(Some(_)) => report.warn(
                        format_args!("nodes[{child}]"),
                        "it has two parents; the first counts",
                    ),
                    None => report.warn(
                        format_args!("nodes[{parent}].children"),
                        format_args!("there is no node {child}; it is ignored"),
                    ),
                }
            }
        }
        let hierarchy = Hierarchy::repair(&mut nodes, report);
        self.drop_meshes_outside_scene(&mut nodes, &hierarchy);
        Ok(nodes)
    }

    fn drop_meshes_outside_scene(&self, nodes: &mut [Node], hierarchy: &Hierarchy) {
        let scene = self.json["scene"].as_u64().unwrap_or(0) as usize;
        let roots = self.json["scenes"][scene]["nodes"].as_array().into_iter().flatten();
        let mut inside = vec![false; nodes.len()];
        for root in roots.filter_map(|root| root.as_u64()).filter(|&root| root < nodes.len() as u64)
        {
            inside[root as usize] = true;
        }
        // A file with no usable scene shows all that it has.
        if !inside.contains(&true) {
            return;
        }
        for &index in hierarchy.parents_first() {
            inside[index] |= nodes[index].parent.is_some_and(|parent| inside[parent]);
            nodes[index].mesh.take_if(|_| !inside[index]);
        }
    }

    pub(crate) fn skins(
        &mut self,
        node_count: usize,
        report: &mut Report,
    ) -> Result<Vec<Skin>, Fault> {
        let mut skins = Vec::new();
        for (index, skin) in elements::<json::Skin>(
            self.take_list("skins", "the number of skins")?,
            "skins",
            report,
        )?
        .into_iter()
        .enumerate()
        {
            let (joints, matrices) =
                skin.map(|skin| (skin.joints, skin.inverse_bind_matrices)).unwrap_or_default();
            self.data.budget.spend::<(usize, Affine3A)>(joints.len())?;
            let matrices = matrices.map(|matrices| {
                Ok::<_, Fault>(
                    report.tolerate(self.data.floats(matrices, [0.0; 16]))?.unwrap_or_default(),
                )
            });
            let matrices = matrices.transpose()?;
            let joints = joints.iter().enumerate().map(|(joint, node)| {
                let stored = |all: &Vec<_>| all.get(joint).map_or(Mat4::NAN, Mat4::from_cols_array);
                let matrix = matrices.as_ref().map_or(Mat4::IDENTITY, stored);
                let node =
                    Some(node.value()).filter(|&node| node < node_count && matrix.is_finite());
                if node.is_none() {
                    let problem = "it lacks a node or a finite matrix; its weights are ignored";
                    report.warn(format_args!("skins[{index}].joints[{joint}]"), problem);
                }
                (node, Affine3A::from_mat4(matrix))
            });
            skins.push(Skin { joints: joints.collect() });
        }
        Ok(skins)
    }
}

fn rest_transform(node: &json::Node) -> Transform {
    // Some exporters write an identity matrix beside the three parts that they mean.
    match node
        .matrix
        .map(|matrix| Mat4::from_cols_array(&matrix))
        .filter(|&matrix| matrix != Mat4::IDENTITY)
    {
        Some(matrix) => Transform::from_affine(&Affine3A::from_mat4(matrix)),
        None => Transform {
            translation: node.translation.unwrap_or_default(),
            rotation: node.rotation.unwrap_or_default().0,
            scale: node.scale.unwrap_or([1.0; 3]),
        },
    }
}
