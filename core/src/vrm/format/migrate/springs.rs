//! Trees of spring bones as chains.

use glam::Vec3;

use crate::{
    Fault,
    load::{Budget, Report},
    vrm::format::{
        Node, Transform,
        schema::{
            spring::{Collider, ColliderGroup, Joint, Shape, Sphere, Spring, SpringBone},
            v0,
        },
    },
};

/// A 0.x leaf swings too, as if its bone went on for this many metres.
const LEAF_LENGTH: f32 = 0.07;

/// Each chain follows first children down to a leaf, and gets a new node for its end.
pub(super) fn convert(
    old: &v0::SecondaryAnimation,
    nodes: &mut Vec<Node>,
    first_children: &[Option<usize>],
    budget: &Budget,
    report: &mut Report,
) -> Result<SpringBone, Fault> {
    let mut new = colliders(old);
    let mut children = vec![Vec::new(); nodes.len()];
    for (index, node) in nodes.iter().enumerate() {
        if let Some(parent) = node.parent {
            children[parent].push(index);
        }
    }
    for (children, first) in children.iter_mut().zip(first_children) {
        children.sort_by_key(|&child| Some(child) != *first);
    }

    let mut taken = vec![false; nodes.len()];
    for (index, group) in old.bone_groups.iter().enumerate() {
        let place = format_args!("extensions.VRM.secondaryAnimation.boneGroups[{index}]");
        let mut roots: Vec<_> = group.bones.iter().rev().copied().collect();
        while let Some(root) = roots.pop() {
            let mut chain = Vec::new();
            let mut next = Some(root);
            while let Some(node) = next.take() {
                match taken.get_mut(node) {
                    None => {
                        report.warn(place, format_args!("there is no node {node}; it is ignored"))
                    }
                    Some(true) => {
                        report.warn(
                            place,
                            format_args!("node {node} already swings; the first listing counts"),
                        );
                        chain.push(node);
                    }
                    Some(taken) => {
                        *taken = true;
                        chain.push(node);
                        roots.extend(children[node].iter().skip(1).rev());
                        next = children[node].first().copied();
                        if next.is_none() {
                            chain.push(add_end(nodes, node));
                        }
                    }
                }
            }
            if chain.len() > 1 {
                budget.spend::<usize>(group.collider_groups.len())?;
                budget.spend::<u8>(group.comment.as_ref().map_or(0, String::len))?;
                new.springs.push(spring(group, &chain));
            }
        }
    }
    Ok(new)
}

fn add_end(nodes: &mut Vec<Node>, leaf: usize) -> usize {
    let offset = Vec3::from(nodes[leaf].rest.translation).normalize_or_zero() * LEAF_LENGTH;
    let name = format!("{}_end", nodes[leaf].name);
    nodes.push(Node {
        name,
        parent: Some(leaf),
        rest: Transform::at(offset.into()),
        ..Node::default()
    });
    nodes.len() - 1
}

fn spring(group: &v0::BoneGroup, chain: &[usize]) -> Spring {
    let plain = Joint::default();
    let joint = Joint {
        hit_radius: group.hit_radius,
        stiffness: group.stiffiness,
        gravity_power: group.gravity_power,
        gravity_dir: group.gravity_dir.as_ref().map_or(plain.gravity_dir, v0::Vector::to_gltf),
        drag_force: group.drag_force,
        ..plain
    };
    Spring {
        name: group.comment.clone(),
        joints: chain.iter().map(|&node| Joint { node: Some(node), ..joint.clone() }).collect(),
        collider_groups: group.collider_groups.clone(),
        center: group.center,
        ..Spring::default()
    }
}

fn colliders(old: &v0::SecondaryAnimation) -> SpringBone {
    let mut new = SpringBone::default();
    for group in &old.collider_groups {
        let first = new.colliders.len();
        new.colliders.extend(group.colliders.iter().map(|collider| {
            let sphere = Sphere {
                offset: collider.offset.to_gltf(),
                radius: collider.radius,
                ..Sphere::default()
            };
            Collider {
                node: group.node,
                shape: Shape { sphere: Some(sphere), ..Shape::default() },
                ..Collider::default()
            }
        }));
        new.collider_groups.push(ColliderGroup {
            colliders: (first..new.colliders.len()).collect(),
            ..ColliderGroup::default()
        });
    }
    new
}
