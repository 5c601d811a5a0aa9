//! The order of one frame's work on the skeleton, and the numbers of its slots and locals.

mod schedule;
mod units;

use std::{cmp::Reverse, collections::HashSet};

pub(super) use self::units::Chain;
use self::{
    schedule::{Kind, Need},
    units::{EYES, Units},
};
use super::{ROOT_SLOT, nodes::Roles};
use crate::{Fault, Limits, lanes::LANES, load::Report, vrm::format::Checked};

/// Work that runs together. Constraints and captures fill rows of locals from `first_row` on.
pub(super) enum Wave {
    Links {
        nodes: Vec<usize>,
    },
    Gaze,
    Copies {
        first_row: usize,
        constraints: Vec<usize>,
    },
    Aims {
        first_row: usize,
        constraints: Vec<usize>,
    },
    /// Reads back the rotations of spring joints that constraints copy.
    Captures {
        nodes: Vec<usize>,
    },
    /// Each pack has up to eight chains with one centre, longest first.
    Springs {
        packs: Vec<Vec<Chain>>,
    },
}

#[derive(Clone, Copy, Default)]
pub(super) struct Numbers {
    /// The local that its link reads.
    pub(super) local: Option<usize>,
    /// The local that holds a spring joint's rotation.
    pub(super) captured: Option<usize>,
    pub(super) link_slot: Option<u16>,
    pub(super) spring_slot: Option<u16>,
}

pub(super) struct Plan {
    pub(super) waves: Vec<Wave>,
    pub(super) of_node: Vec<Numbers>,
    /// The row that the gaze writes the eyes to, if it turns bones.
    pub(super) eye_row: Option<usize>,
    /// The constraints that a cycle switched off.
    pub(super) cut: HashSet<usize>,
    pub(super) row_count: usize,
    pub(super) slot_count: usize,
}

impl Plan {
    pub(super) fn new(
        model: &Checked,
        roles: &Roles,
        limits: &Limits,
        report: &mut Report,
    ) -> Result<Self, Fault> {
        let units = Units::new(model, roles);
        let slots = roles
            .of_node
            .iter()
            .map(|role| u64::from(role.is_linked()) + u64::from(role.joint.is_some()));
        check_slot_count(1 + slots.sum::<u64>())?;

        let mut cut = HashSet::new();
        let waves = units.graph().sort(limits, |cycle| {
            if cycle.cut_need == Need::Source {
                cut.insert(units.list[cycle.cut_unit].1);
            }
            units.report_cycle(&cycle, report);
        })?;
        let mut plan = Self {
            waves: Vec::new(),
            of_node: roles
                .of_node
                .iter()
                .map(|role| Numbers { local: role.input, ..Numbers::default() })
                .collect(),
            eye_row: None,
            cut,
            row_count: roles.input_rows,
            slot_count: usize::from(ROOT_SLOT) + 1,
        };
        for (kind, members) in waves {
            let wave =
                plan.number(kind, members.iter().map(|&unit| units.list[unit].1).collect(), &units);
            plan.waves.push(wave);
        }
        Ok(plan)
    }

    /// The slot that holds a moving node's whole deformation.
    pub(super) fn final_slot(&self, node: usize) -> u16 {
        let Numbers { link_slot, spring_slot, .. } = self.of_node[node];
        spring_slot.or(link_slot).expect("a moving node has a slot")
    }

    fn number(&mut self, kind: Kind, members: Vec<usize>, units: &Units<'_>) -> Wave {
        let model = units.model;
        match kind {
            Kind::Link => {
                members.iter().for_each(|&node| {
                    self.of_node[node].link_slot = Some(next_slot(&mut self.slot_count))
                });
                Wave::Links { nodes: members }
            }
            Kind::Gaze => {
                if units.gazing_eyes().next().is_some() {
                    let row = self.new_rows(EYES.len());
                    self.eye_row = Some(row);
                    units.gazing_eyes().for_each(|(lane, node)| {
                        self.of_node[node].local = Some(row * LANES + lane)
                    });
                }
                Wave::Gaze
            }
            Kind::Copy | Kind::Aim => {
                let first_row = self.new_rows(members.len());
                for (&constraint, local) in members.iter().zip(first_row * LANES..) {
                    self.of_node[model.constraints[constraint].node].local = Some(local);
                }
                match kind {
                    Kind::Copy => Wave::Copies { first_row, constraints: members },
                    _ => Wave::Aims { first_row, constraints: members },
                }
            }
            Kind::Capture => {
                let locals = self.new_rows(members.len()) * LANES..;
                members
                    .iter()
                    .zip(locals)
                    .for_each(|(&node, local)| self.of_node[node].captured = Some(local));
                Wave::Captures { nodes: members }
            }
            Kind::Chain => {
                let packs = pack(
                    members.iter().map(|&chain| units.chains[chain].clone()).collect(),
                    model,
                    units.roles,
                );
                for joint in packs.iter().flat_map(|pack| rows_of(pack)).flatten() {
                    self.of_node[model.joints[joint].node].spring_slot =
                        Some(next_slot(&mut self.slot_count));
                }
                Wave::Springs { packs }
            }
        }
    }

    fn new_rows(&mut self, locals: usize) -> usize {
        self.row_count += locals.div_ceil(LANES);
        self.row_count - locals.div_ceil(LANES)
    }
}

/// Vertices name their slots in 16 bits.
pub(super) fn check_slot_count(count: u64) -> Result<(), Fault> {
    Fault::check_limit("the number of skin matrices", count, u16::MAX.into())
}

fn next_slot(count: &mut usize) -> u16 {
    *count += 1;
    (*count - 1) as u16
}

/// Chains of like length fill rows best. Among those, like colliders keep the packs' lists short.
fn pack(mut chains: Vec<Chain>, model: &Checked, roles: &Roles) -> Vec<Vec<Chain>> {
    let center =
        |chain: &Chain| model.joints[chain.start].center.map(|node| roles.mover(Some(node)));
    chains.sort_by_key(|chain| {
        (center(chain), Reverse(chain.len()), Reverse(&*model.joints[chain.start].colliders))
    });
    chains
        .chunk_by(|a, b| center(a) == center(b))
        .flat_map(|alike| alike.chunks(LANES))
        .map(<[_]>::to_vec)
        .collect()
}

/// The joints of each depth of a pack. They fill the lanes from the first on.
pub(super) fn rows_of(pack: &[Chain]) -> impl Iterator<Item = impl Iterator<Item = usize>> {
    (0..pack[0].len())
        .map(move |depth| pack.iter().map_while(move |chain| chain.clone().nth(depth)))
}
