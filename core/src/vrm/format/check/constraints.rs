//! Node constraints with their references resolved.

use std::collections::HashSet;

use glam::Vec3;

use super::{SpringJoint, all_finite, existing};
use crate::{
    load::Report,
    vrm::format::{
        Document,
        schema::constraint::{self, AimAxis, RollAxis},
    },
};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Constraint {
    pub(crate) node: usize,
    pub(crate) source: usize,
    pub(crate) kind: ConstraintKind,
    /// From 0 to 1.
    pub(crate) weight: f32,
}

/// Axes are unit vectors in the node's space.
#[derive(Clone, Copy, Debug)]
pub(crate) enum ConstraintKind {
    Rotation,
    Roll(Vec3),
    Aim(Vec3),
}

pub(super) fn check(
    document: &Document,
    joints: &[SpringJoint],
    report: &mut Report,
) -> Vec<Constraint> {
    let swinging: HashSet<_> = joints.iter().map(|joint| joint.node).collect();
    let resolve = |node: usize| {
        let place = format_args!("nodes[{node}].constraint");
        let (source, kind, weight) = parts(&document.nodes[node].constraint.as_ref()?.constraint)?;
        let source = existing(source, document.nodes.len(), "node", place, report)?;
        if swinging.contains(&node) {
            report.warn(place, "a spring turns this node; the constraint is ignored");
            return None;
        }
        all_finite(&[weight], place, report).then(|| Constraint {
            node,
            source,
            kind,
            weight: weight.clamp(0.0, 1.0),
        })
    };
    (0..document.nodes.len()).filter_map(resolve).collect()
}

fn parts(constraint: &constraint::Constraint) -> Option<(Option<usize>, ConstraintKind, f32)> {
    if let Some(roll) = &constraint.roll {
        let axis = match roll.roll_axis {
            RollAxis::X => Vec3::X,
            RollAxis::Y => Vec3::Y,
            RollAxis::Z => Vec3::Z,
        };
        return Some((roll.source, ConstraintKind::Roll(axis), roll.weight));
    }
    if let Some(aim) = &constraint.aim {
        let axis = match aim.aim_axis {
            AimAxis::PositiveX => Vec3::X,
            AimAxis::NegativeX => Vec3::NEG_X,
            AimAxis::PositiveY => Vec3::Y,
            AimAxis::NegativeY => Vec3::NEG_Y,
            AimAxis::PositiveZ => Vec3::Z,
            AimAxis::NegativeZ => Vec3::NEG_Z,
        };
        return Some((aim.source, ConstraintKind::Aim(axis), aim.weight));
    }
    constraint
        .rotation
        .as_ref()
        .map(|rotation| (rotation.source, ConstraintKind::Rotation, rotation.weight))
}
