//! Springs and colliders with their references resolved.

use std::{cell::LazyCell, sync::Arc};

use glam::{Affine3A, DAffine3};

use super::{all_finite, cost::HEAVY_STEP, existing};
use crate::{
    Fault,
    load::Report,
    vrm::format::{
        Collider, Document, Hierarchy, LoadOptions, NodeCollider, SpringJoint, SpringSettings,
        schema::spring,
    },
};

pub(super) fn check(
    document: &Document,
    hierarchy: &Hierarchy,
    options: &LoadOptions,
    report: &mut Report,
) -> Result<(Vec<NodeCollider>, Vec<SpringJoint>), Fault> {
    let (colliders, groups) = collider_groups(document, report);
    let node_count = document.nodes.len();
    let turns_gravity = document.assets.faces_back && !options.keep_file_axes;
    let mut swings = vec![false; node_count];
    let worlds = LazyCell::new(|| rest_matrices(document, hierarchy));
    let (mut joints, mut tests) = (Vec::new(), 0);
    for (index, spring) in document.spring_bone.springs.iter().enumerate() {
        let place = format_args!("springs[{index}]");
        let listed = spring.collider_groups.iter();
        let listed = listed.filter_map(|&group| {
            Some(&groups[existing(Some(group), groups.len(), "collider group", place, report)?])
        });
        let listed: Vec<_> = listed.collect();
        tests += listed.iter().map(|group| group.len() as u64).sum::<u64>()
            * spring.joints.len().max(1) as u64;
        Fault::check_limit(
            "the number of collision tests in a frame",
            tests,
            options.limits.frame_work / HEAVY_STEP,
        )?;
        let colliders: Arc<[usize]> = listed.into_iter().flatten().copied().collect();
        let center = existing(spring.center, node_count, "node", place, report);

        let entries = spring.joints.iter();
        let entries = entries.filter_map(|joint| {
            Some((existing(joint.node, node_count, "node", place, report)?, joint))
        });
        for &[(node, joint), (next, _)] in entries.collect::<Vec<_>>().array_windows() {
            let mut settings = SpringSettings::of(joint);
            if !all_finite(&settings.numbers(), place, report) {
                continue;
            }
            if std::mem::replace(&mut swings[node], true) {
                report.warn(
                    place,
                    format_args!("node {node} already swings; the first listing counts"),
                );
                continue;
            }
            if turns_gravity {
                let [x, y, z] = settings.gravity_direction;
                settings.gravity_direction = [-x, y, -z];
            }
            let is_below = next != node && hierarchy.is_within(next, node);
            if !is_below {
                let problem = "its own translation is the tail";
                report.warn(place, format_args!("node {next} is not below node {node}; {problem}"));
            }
            let skips_nodes = is_below && document.nodes[next].parent != Some(node);
            let tail = skips_nodes.then(|| position_in(&worlds[next], &worlds[node])).flatten();
            let tail = tail.unwrap_or(document.nodes[next].rest.translation);
            joints.push(SpringJoint { node, tail, settings, center, colliders: colliders.clone() });
        }
    }
    Ok((colliders, joints))
}

/// In model space. `f64` loses nothing on the way back into a node's space.
fn rest_matrices(document: &Document, hierarchy: &Hierarchy) -> Vec<DAffine3> {
    let mut worlds = vec![DAffine3::IDENTITY; document.nodes.len()];
    for &index in hierarchy.parents_first() {
        let node = &document.nodes[index];
        let Affine3A { matrix3, translation } = node.rest.to_affine();
        let local = DAffine3::from_mat3_translation(matrix3.as_dmat3(), translation.as_dvec3());
        worlds[index] = node.parent.map_or(local, |parent| worlds[parent] * local);
    }
    worlds
}

/// None if the space has collapsed.
fn position_in(node: &DAffine3, space: &DAffine3) -> Option<[f32; 3]> {
    let position = (space.matrix3.inverse() * (node.translation - space.translation)).as_vec3();
    position.is_finite().then_some(position.into())
}

/// The usable colliders, and each group as positions among them.
fn collider_groups(
    document: &Document,
    report: &mut Report,
) -> (Vec<NodeCollider>, Vec<Vec<usize>>) {
    let mut colliders = Vec::new();
    let mut keep = |(index, collider): (usize, &spring::Collider)| {
        let place = format_args!("colliders[{index}]");
        let node = existing(collider.node, document.nodes.len(), "node", place, report)?;
        let shape = Collider::from_shape(collider.effective_shape())
            .or_else(|| Collider::from_shape(&collider.shape));
        let Some(shape) = shape.filter(|shape| shape.check().is_ok()) else {
            report.warn(place, "it has no usable shape; it is ignored");
            return None;
        };
        colliders.push(NodeCollider { node, shape });
        Some(colliders.len() - 1)
    };
    let positions: Vec<_> =
        document.spring_bone.colliders.iter().enumerate().map(&mut keep).collect();

    let groups = document.spring_bone.collider_groups.iter().enumerate().map(|(index, group)| {
        let place = format_args!("colliderGroups[{index}]");
        let position = |&collider| {
            positions[existing(Some(collider), positions.len(), "collider", place, report)?]
        };
        group.colliders.iter().filter_map(position).collect()
    });
    let groups = groups.collect();
    (colliders, groups)
}
