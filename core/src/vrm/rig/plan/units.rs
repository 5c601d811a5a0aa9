//! The pieces of work on a skeleton, and what each waits for.

use std::{ops::Range, sync::Arc};

use super::schedule::{Cycle, Graph, Kind, Need};
use crate::{
    load::Report,
    vrm::{
        format::{Bone, Checked, ConstraintKind, schema::v1::LookAtKind},
        rig::nodes::Roles,
    },
};

pub(super) const EYES: [Bone; 2] = [Bone::LeftEye, Bone::RightEye];

/// Joints that each hang from the one before with nothing movable in between.
pub(crate) type Chain = Range<usize>;

/// Every piece of work, as a kind and the index of its node, constraint or chain.
pub(super) struct Units<'a> {
    pub(super) model: &'a Checked,
    pub(super) roles: &'a Roles,
    pub(super) chains: Vec<Chain>,
    pub(super) list: Vec<(Kind, usize)>,
    of_node: Vec<NodeUnits>,
    gaze: Option<usize>,
}

#[derive(Clone, Copy, Default)]
struct NodeUnits {
    link: Option<usize>,
    chain: Option<usize>,
    /// What computes its rotation, if that is no input.
    rotation: Option<usize>,
    capture: Option<usize>,
}

impl<'a> Units<'a> {
    pub(super) fn new(model: &'a Checked, roles: &'a Roles) -> Self {
        let of_node = vec![NodeUnits::default(); roles.of_node.len()];
        let mut units = Self {
            model,
            roles,
            chains: chains(model, roles),
            list: Vec::new(),
            of_node,
            gaze: None,
        };
        for &node in model.hierarchy.parents_first() {
            units.of_node[node].link =
                roles.of_node[node].is_linked().then(|| units.add(Kind::Link, node));
        }
        if model.document.look_at.is_some() && model.bones.node(Bone::Head).is_some() {
            units.gaze = Some(units.add(Kind::Gaze, 0));
            for (_, eye) in units.gazing_eyes().collect::<Vec<_>>() {
                units.of_node[eye].rotation = units.gaze;
            }
        }
        for (index, constraint) in model.constraints.iter().enumerate() {
            let kind = if matches!(constraint.kind, ConstraintKind::Aim(_)) {
                Kind::Aim
            } else {
                Kind::Copy
            };
            units.of_node[constraint.node].rotation = Some(units.add(kind, index));
            let source = constraint.source;
            if kind == Kind::Copy
                && roles.of_node[source].joint.is_some()
                && units.of_node[source].capture.is_none()
            {
                units.of_node[source].capture = Some(units.add(Kind::Capture, source));
            }
        }
        for index in 0..units.chains.len() {
            let unit = units.add(Kind::Chain, index);
            units.chains[index]
                .clone()
                .for_each(|joint| units.of_node[model.joints[joint].node].chain = Some(unit));
        }
        units
    }

    fn add(&mut self, kind: Kind, index: usize) -> usize {
        self.list.push((kind, index));
        self.list.len() - 1
    }

    /// The lane and the node of each eye that the gaze turns. A constraint on an eye wins.
    pub(super) fn gazing_eyes(&self) -> impl Iterator<Item = (usize, usize)> {
        let turns_bones = self
            .model
            .document
            .look_at
            .as_ref()
            .is_some_and(|look_at| look_at.kind == LookAtKind::Bone);
        let eyes = EYES
            .into_iter()
            .enumerate()
            .filter_map(|(lane, eye)| Some((lane, self.model.bones.node(eye)?)));
        eyes.filter(move |&(_, node)| turns_bones && self.roles.of_node[node].constraint.is_none())
    }

    /// The unit after which a node's deformation is final.
    fn finisher(&self, node: Option<usize>) -> Option<usize> {
        let units = self.of_node[self.roles.mover(node)?];
        units.chain.or(units.link)
    }

    pub(super) fn graph(&self) -> Graph {
        let model = self.model;
        let above = |node: usize| self.finisher(model.document.nodes[node].parent);
        let mut graph = Graph::new(self.list.iter().map(|unit| unit.0).collect());
        for (unit, &(kind, index)) in self.list.iter().enumerate() {
            let mut depend = |on, need| graph.depend(unit, on, need);
            match kind {
                Kind::Link => {
                    depend(above(index), Need::Hard);
                    depend(self.of_node[index].rotation, Need::Hard);
                }
                Kind::Gaze => depend(self.finisher(model.bones.node(Bone::Head)), Need::Fresh),
                Kind::Copy => {
                    let source = self.of_node[model.constraints[index].source];
                    depend(source.capture.or(source.rotation), Need::Source);
                }
                Kind::Aim => {
                    depend(above(model.constraints[index].node), Need::Hard);
                    depend(self.finisher(Some(model.constraints[index].source)), Need::Source);
                }
                Kind::Capture => depend(self.of_node[index].chain, Need::Hard),
                Kind::Chain => {
                    let joint = &model.joints[self.chains[index].start];
                    depend(self.of_node[joint.node].link.or_else(|| above(joint.node)), Need::Hard);
                    let read = joint
                        .colliders
                        .iter()
                        .map(|&collider| model.colliders[collider].node)
                        .chain(joint.center);
                    let mut read: Vec<_> = read.map(|node| self.finisher(Some(node))).collect();
                    read.sort_unstable();
                    read.dedup();
                    read.into_iter().for_each(|on| depend(on, Need::Fresh));
                }
            }
        }
        graph
    }

    fn node_of(&self, unit: usize) -> usize {
        let (kind, index) = self.list[unit];
        match kind {
            Kind::Link | Kind::Capture => index,
            Kind::Gaze => self.model.bones.node(Bone::Head).expect("a gaze has a head"),
            Kind::Copy | Kind::Aim => self.model.constraints[index].node,
            Kind::Chain => self.model.joints[self.chains[index].start].node,
        }
    }

    pub(super) fn report_cycle(&self, cycle: &Cycle, report: &mut Report) {
        const MOST_NAMES: usize = 16;
        let describe = |node| self.model.document.describe_node(node);
        let mut nodes: Vec<_> = cycle.units.iter().map(|&unit| self.node_of(unit)).collect();
        nodes.dedup();
        let names = nodes
            .iter()
            .take(MOST_NAMES)
            .map(|&node| describe(node))
            .collect::<Vec<_>>()
            .join(", ");
        let more = if nodes.len() > MOST_NAMES { " and more" } else { "" };
        let repair = match cycle.cut_need {
            Need::Source => "its constraint is ignored",
            _ => "it reads where the others were a frame ago",
        };
        let problem =
            format_args!("it depends on itself, in a cycle through {names}{more}; {repair}");
        report.warn(describe(self.node_of(cycle.cut_unit)), problem);
    }
}

fn chains(model: &Checked, roles: &Roles) -> Vec<Chain> {
    let mut chains: Vec<Chain> = Vec::new();
    for (index, joint) in model.joints.iter().enumerate() {
        let role = roles.of_node[joint.node];
        if role.joint.is_none() {
            continue;
        }
        let continued = chains.last_mut().filter(|chain| {
            let last = &model.joints[chain.end - 1];
            chain.end == index
                && !role.is_linked()
                && roles.mover(model.document.nodes[joint.node].parent) == Some(last.node)
                && Arc::ptr_eq(&last.colliders, &joint.colliders)
                && last.center == joint.center
        });
        match continued {
            Some(chain) => chain.end += 1,
            None => chains.push(index..index + 1),
        }
    }
    chains
}
