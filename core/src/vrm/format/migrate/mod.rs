//! VRM 0.x in the terms of 1.0. Only the way that the model faces is left to the rig.

mod expressions;
mod materials;
mod springs;

use std::collections::HashMap;

use super::{
    Document, Meta,
    schema::{v0, v1},
};
use crate::{
    Fault,
    load::{Budget, Report},
};

pub(super) fn migrate(
    old: v0::Vrm,
    document: &mut Document,
    first_children: &[Option<usize>],
    budget: &Budget,
    report: &mut Report,
) -> Result<(), Fault> {
    let mut mesh_nodes = MeshNodes::default();
    for (index, node) in document.nodes.iter().enumerate() {
        mesh_nodes.0.entry(node.mesh).or_default().push(index);
    }
    document.meta = Some(Meta::V0(old.meta.into()));
    document.humanoid = humanoid(&old.humanoid);
    if let Some(first_person) = &old.first_person {
        document.look_at = Some(look_at(first_person));
        document.first_person = annotations(first_person, &mesh_nodes, budget, report)?;
    }
    materials::convert(&old.material_properties, &mut document.materials, report);
    document.expressions = expressions::convert(
        &old.blend_shape_master,
        &document.materials,
        &mesh_nodes,
        budget,
        report,
    )?;
    // A file that has the 1.0 extension beside the old one means the same springs twice.
    if document.spring_bone.springs.is_empty() {
        document.spring_bone = springs::convert(
            &old.secondary_animation,
            &mut document.nodes,
            first_children,
            budget,
            report,
        )?;
    }
    Ok(())
}

/// 0.x names a mesh where 1.0 names each node that has it.
#[derive(Default)]
struct MeshNodes(HashMap<Option<usize>, Vec<usize>>);

impl MeshNodes {
    fn of(&self, mesh: Option<usize>) -> &[usize] {
        self.0.get(&mesh).filter(|_| mesh.is_some()).map_or(&[], Vec::as_slice)
    }
}

fn humanoid(old: &v0::Humanoid) -> v1::Humanoid {
    let mut new = v1::Humanoid::default();
    for v0::HumanBone { bone, node, .. } in &old.human_bones {
        let name = bone
            .replace("ThumbProximal", "ThumbMetacarpal")
            .replace("ThumbIntermediate", "ThumbProximal");
        if let Some(node) = *node {
            new.human_bones.entry(name).or_insert(v1::NodeReference::new(node));
        }
    }
    new
}

fn look_at(old: &v0::FirstPerson) -> v1::LookAt {
    let range = |map: &Option<v0::DegreeMap>| {
        let map = map.as_ref()?;
        Some(v1::RangeMap {
            input_max_value: map.x_range,
            output_scale: map.y_range,
            ..v1::RangeMap::default()
        })
    };
    let plain = v1::LookAt::default();
    v1::LookAt {
        offset_from_head_bone: old
            .first_person_bone_offset
            .as_ref()
            .map_or(plain.offset_from_head_bone, v0::Vector::to_gltf),
        kind: match old.look_at_type_name.as_deref() {
            Some("BlendShape") => v1::LookAtKind::Expression,
            _ => v1::LookAtKind::Bone,
        },
        range_map_horizontal_inner: range(&old.look_at_horizontal_inner),
        range_map_horizontal_outer: range(&old.look_at_horizontal_outer),
        range_map_vertical_down: range(&old.look_at_vertical_down),
        range_map_vertical_up: range(&old.look_at_vertical_up),
        ..plain
    }
}

fn annotations(
    old: &v0::FirstPerson,
    mesh_nodes: &MeshNodes,
    budget: &Budget,
    report: &mut Report,
) -> Result<v1::FirstPerson, Fault> {
    let mut new = v1::FirstPerson::default();
    for annotation in &old.mesh_annotations {
        let kind = match annotation.first_person_flag.as_str() {
            "Both" => v1::Annotation::Both,
            "ThirdPersonOnly" => v1::Annotation::ThirdPersonOnly,
            "FirstPersonOnly" => v1::Annotation::FirstPersonOnly,
            _ => v1::Annotation::Auto,
        };
        let nodes = mesh_nodes.of(annotation.mesh);
        if let (Some(mesh), []) = (annotation.mesh, nodes) {
            let problem = format_args!("no node has mesh {mesh}; the annotation is ignored");
            report.warn("extensions.VRM.firstPerson", problem);
        }
        budget.spend::<v1::MeshAnnotation>(nodes.len())?;
        let annotate =
            |&node| v1::MeshAnnotation { node: Some(node), kind, ..v1::MeshAnnotation::default() };
        new.mesh_annotations.extend(nodes.iter().map(annotate));
    }
    Ok(new)
}
