//! The steps that turn rotations into a palette.

use std::ops::Range;

use glam::{Mat3A, Vec3A};

use super::{
    NodeRig, append,
    constraints::{self, AimRow, Capture, CopyRow},
    nodes::Roles,
    plan::{Plan, Wave},
};
use crate::{
    lanes::{LANES, Vec3Lanes},
    vrm::{Matrix, format::Checked},
};

/// One kernel on a range of its table.
#[derive(Clone, Debug)]
pub(crate) enum Step {
    Links {
        shapes: Range<usize>,
        links: Range<usize>,
    },
    Gaze,
    Copies(Range<usize>),
    Aims(Range<usize>),
    Captures(Range<usize>),
    /// That wave of the springs.
    Springs(usize),
}

/// `palette[slot] = palette[parent] · matrices[local]`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Link {
    pub(crate) slot: u16,
    pub(crate) parent: u16,
    pub(crate) local: u32,
}

/// A local that also shifts and scales.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shape {
    /// The node's own axes, along which it scales.
    pub(crate) axes: Mat3A,
    pub(crate) pivot: Vec3A,
    pub(crate) local: usize,
    pub(crate) shape: usize,
}

#[derive(Default)]
pub(crate) struct Skeleton {
    pub(crate) steps: Vec<Step>,
    /// The rest position of each local's node.
    pub(crate) pivots: Vec<Vec3Lanes>,
    pub(crate) input_rows: usize,
    /// The input rows that any link reads.
    pub(crate) linked_rows: Vec<usize>,
    /// The inputs of spring joints, which count only while the springs are off.
    pub(crate) sprung_inputs: Vec<usize>,
    pub(crate) links: Vec<Link>,
    pub(crate) shapes: Vec<Shape>,
    pub(crate) copies: Vec<CopyRow>,
    pub(crate) aims: Vec<AimRow>,
    pub(crate) captures: Vec<Capture>,
    /// After all steps, for the skin joints that were bound in another pose than the rest pose.
    pub(crate) rebinds: Vec<Link>,
    pub(crate) rebind_matrices: Vec<Matrix>,
}

impl Skeleton {
    pub(super) fn new(
        model: &Checked,
        nodes: &[NodeRig],
        roles: &Roles,
        plan: &Plan,
        (rebinds, rebind_matrices): (Vec<Link>, Vec<Matrix>),
    ) -> Self {
        let sprung = roles.of_node.iter().filter(|role| role.joint.is_some());
        let mut skeleton = Self {
            pivots: vec![Vec3Lanes::default(); plan.row_count],
            input_rows: roles.input_rows,
            sprung_inputs: sprung.filter_map(|role| role.input).collect(),
            rebinds,
            rebind_matrices,
            ..Self::default()
        };
        let mut spring_waves = 0;
        for wave in &plan.waves {
            let step = match wave {
                Wave::Links { nodes: linked } => skeleton.add_links(linked, nodes, plan),
                Wave::Gaze => Step::Gaze,
                Wave::Copies { first_row, constraints } => {
                    let rows = constraints.chunks(LANES).zip(*first_row..);
                    let rows =
                        rows.map(|(members, row)| CopyRow::new(row, members, model, nodes, plan));
                    Step::Copies(append(&mut skeleton.copies, rows))
                }
                Wave::Aims { first_row, constraints } => {
                    let rows = constraints.chunks(LANES).zip(*first_row..);
                    let rows =
                        rows.map(|(members, row)| AimRow::new(row, members, model, nodes, plan));
                    Step::Aims(append(&mut skeleton.aims, rows))
                }
                Wave::Captures { nodes: sources } => {
                    let captures =
                        sources.iter().filter_map(|&node| constraints::capture(node, nodes, plan));
                    Step::Captures(append(&mut skeleton.captures, captures))
                }
                Wave::Springs { .. } => {
                    spring_waves += 1;
                    Step::Springs(spring_waves - 1)
                }
            };
            skeleton.steps.push(step);
        }
        let rows = skeleton.links.iter().map(|link| link.local as usize / LANES);
        skeleton.linked_rows = rows.filter(|&row| row < roles.input_rows).collect();
        skeleton.linked_rows.sort_unstable();
        skeleton.linked_rows.dedup();
        skeleton
    }

    fn add_links(&mut self, linked: &[usize], nodes: &[NodeRig], plan: &Plan) -> Step {
        let (first_shape, first_link) = (self.shapes.len(), self.links.len());
        for &index in linked {
            let NodeRig { frame, parent_slot, shape, .. } = nodes[index];
            let numbers = plan.of_node[index];
            let (local, slot) =
                numbers.local.zip(numbers.link_slot).expect("the plan numbers every link");
            self.pivots[local / LANES].set(local % LANES, frame.origin);
            self.links.push(Link { slot, parent: parent_slot, local: local as u32 });
            let (axes, pivot) = (Mat3A::from_quat(frame.rotation), frame.origin.into());
            self.shapes.extend(shape.map(|shape| Shape { axes, pivot, local, shape }));
        }
        Step::Links { shapes: first_shape..self.shapes.len(), links: first_link..self.links.len() }
    }
}
