//! Spring chains in packs of eight. A *row* is one depth of one pack.

use std::{collections::HashMap, ops::Range};

use glam::Vec3;

use super::{
    NodeRig, append,
    plan::{Chain, Plan, Wave, rows_of},
};
use crate::{
    lanes::{LANES, Lanes, Vec3Lanes},
    vrm::format::{Checked, Collider, NodeCollider, SpringSettings},
};

#[derive(Default)]
pub(crate) struct Springs {
    /// Packs that do not depend on each other, and the collider rows to place before them.
    pub(crate) waves: Vec<(Range<usize>, Range<usize>)>,
    pub(crate) packs: Vec<Pack>,
    pub(crate) rows: Vec<SpringRow>,
    /// One per row. An avatar may have its own.
    pub(crate) forces: Vec<Forces>,
    pub(crate) colliders: Vec<ColliderRow>,
    pub(crate) tests: Vec<Test>,
    /// The lane of each node that swings, counted through all rows.
    pub(crate) lane_of_node: HashMap<usize, usize>,
}

pub(crate) struct Pack {
    /// How far each chain's tails can get from its first head, at rest scale.
    pub(crate) reach: Lanes,
    pub(crate) parent_slots: [u16; LANES],
    /// The slot in whose space the tails are kept, if not in the world's.
    pub(crate) center: Option<u16>,
    pub(crate) rows: Range<usize>,
    pub(crate) tests: Range<usize>,
}

/// Bones at rest. Spare lanes hold an ordinary bone, which swings but is never stored.
pub(crate) struct SpringRow {
    pub(crate) heads: Vec3Lanes,
    /// Unit vectors.
    pub(crate) axes: Vec3Lanes,
    pub(crate) lengths: Lanes,
    /// One for each lane in use.
    pub(crate) slots: Range<usize>,
}

#[derive(Clone, Copy)]
pub(crate) struct Forces {
    pub(crate) gravity: Vec3Lanes,
    pub(crate) stiffness: Lanes,
    /// One less the drag.
    pub(crate) inertia: Lanes,
    pub(crate) hit_radius: Lanes,
}

impl Forces {
    fn plain() -> Self {
        let zero = Lanes::default();
        Self {
            gravity: Vec3Lanes::default(),
            stiffness: Lanes::splat(1.0),
            inertia: zero,
            hit_radius: zero,
        }
    }

    pub(crate) fn set(&mut self, lane: usize, settings: &SpringSettings) {
        self.gravity.set(lane, Vec3::from(settings.gravity_direction) * settings.gravity_power);
        self.stiffness.0[lane] = settings.stiffness;
        self.inertia.0[lane] = 1.0 - settings.drag;
        self.hit_radius.0[lane] = settings.hit_radius;
    }
}

/// The points and vectors of eight [`Obstacle`]s at rest.
#[derive(Default)]
pub(crate) struct ColliderRow {
    pub(crate) points: Vec3Lanes,
    pub(crate) vectors: Vec3Lanes,
    pub(crate) slots: [u16; LANES],
}

/// A collider that some lanes of a pack avoid.
#[derive(Clone, Copy)]
pub(crate) struct Test {
    /// Its lane, counted through all collider rows.
    pub(crate) collider: u32,
    pub(crate) radius: f32,
    pub(crate) kind: ObstacleKind,
    pub(crate) lanes: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ObstacleKind {
    Sphere,
    Capsule,
    InsideCapsule,
    Plane,
}

/// A collider as the kernel meets it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Obstacle {
    pub(crate) point: Vec3,
    /// From a capsule's point to its other end, or a plane's normal.
    pub(crate) vector: Vec3,
    pub(crate) radius: f32,
    pub(crate) kind: ObstacleKind,
    /// A bit for each lane that avoids it.
    pub(crate) lanes: u8,
}

impl From<Collider> for Obstacle {
    fn from(collider: Collider) -> Self {
        let (kind, point, vector, radius) = match collider {
            Collider::Sphere { center, radius, inside } => (
                if inside { ObstacleKind::InsideCapsule } else { ObstacleKind::Sphere },
                center,
                Vec3::ZERO,
                radius,
            ),
            Collider::Capsule { ends: [start, end], radius, inside } => {
                let kind = if inside { ObstacleKind::InsideCapsule } else { ObstacleKind::Capsule };
                (kind, start, Vec3::from(end) - Vec3::from(start), radius)
            }
            Collider::Plane { point, normal } => {
                (ObstacleKind::Plane, point, Vec3::from(normal).normalize(), 0.0)
            }
        };
        Self { point: point.into(), vector, radius, kind, lanes: u8::MAX }
    }
}

impl Springs {
    pub(super) fn new(model: &Checked, nodes: &[NodeRig], plan: &Plan) -> Self {
        let mut springs = Self::default();
        for wave in &plan.waves {
            let Wave::Springs { packs } = wave else { continue };
            let (first_pack, first_collider_row) = (springs.packs.len(), springs.colliders.len());
            let mut placed = HashMap::new();
            for pack in packs {
                let tests = merged_colliders(pack, model).into_iter().map(|(collider, lanes)| {
                    let NodeCollider { node, shape } = model.colliders[collider];
                    let (obstacle, next_lane) =
                        (Obstacle::from(shape), first_collider_row * LANES + placed.len());
                    let lane = *placed.entry(collider).or_insert_with(|| {
                        add_collider(&mut springs.colliders, next_lane, &obstacle, &nodes[node]);
                        next_lane
                    });
                    Test {
                        collider: lane as u32,
                        radius: obstacle.radius,
                        kind: obstacle.kind,
                        lanes,
                    }
                });
                let tests = append(&mut springs.tests, tests);
                springs.add_pack(pack, tests, model, nodes, plan);
            }
            springs.waves.push((
                first_pack..springs.packs.len(),
                first_collider_row..springs.colliders.len(),
            ));
        }
        springs
    }

    fn add_pack(
        &mut self,
        chains: &[Chain],
        tests: Range<usize>,
        model: &Checked,
        nodes: &[NodeRig],
        plan: &Plan,
    ) {
        let first_row = self.rows.len();
        let mut reach = Lanes::default();
        // How far each chain's latest head can be from its first.
        let mut travelled = [0.0; LANES];
        for joints in rows_of(chains) {
            let mut row = SpringRow {
                heads: Vec3Lanes::default(),
                axes: Vec3Lanes::splat(Vec3::Y),
                lengths: Lanes::splat(1.0),
                slots: 0..0,
            };
            let mut forces = Forces::plain();
            for (lane, joint) in joints.map(|joint| &model.joints[joint]).enumerate() {
                let NodeRig { frame, slot, .. } = nodes[joint.node];
                let (axis, length) = frame.vector(joint.tail.into()).normalize_and_length();
                row.heads.set(lane, frame.origin);
                row.axes.set(lane, axis);
                row.lengths.0[lane] = length;
                row.slots = usize::from(slot) - lane..usize::from(slot) + 1;
                forces.set(lane, &joint.settings);
                if let Some(above) = self.rows[first_row..].last() {
                    travelled[lane] += above.heads.get(lane).distance(frame.origin);
                }
                reach.0[lane] = reach.0[lane].max(travelled[lane] + length);
                self.lane_of_node.insert(joint.node, self.rows.len() * LANES + lane);
            }
            self.rows.push(row);
            self.forces.push(forces);
        }
        let parent_slots = std::array::from_fn(|lane| {
            let node = model.joints[chains.get(lane).unwrap_or(&chains[0]).start].node;
            plan.of_node[node].link_slot.unwrap_or(nodes[node].parent_slot)
        });
        let center = model.joints[chains[0].start].center.map(|node| nodes[node].slot);
        self.packs.push(Pack {
            reach,
            parent_slots,
            center,
            rows: first_row..self.rows.len(),
            tests,
        });
    }
}

fn add_collider(rows: &mut Vec<ColliderRow>, lane: usize, obstacle: &Obstacle, node: &NodeRig) {
    rows.resize_with(lane / LANES + 1, ColliderRow::default);
    let (row, lane) = (&mut rows[lane / LANES], lane % LANES);
    row.points.set(lane, node.frame.point(obstacle.point));
    row.vectors.set(lane, node.frame.vector(obstacle.vector));
    row.slots[lane] = node.slot;
}

/// One list of colliders, each with its lanes, that has every chain's own list in its own order.
fn merged_colliders(chains: &[Chain], model: &Checked) -> Vec<(usize, u8)> {
    let mut merged: Vec<(usize, u8)> = Vec::new();
    for (lane, chain) in chains.iter().enumerate() {
        let mut next = 0;
        for &collider in model.joints[chain.start].colliders.iter() {
            next += merged[next..].iter().take_while(|entry| entry.0 != collider).count();
            if next == merged.len() {
                merged.push((collider, 0));
            }
            merged[next].1 |= 1 << lane;
            next += 1;
        }
    }
    merged
}
