//! The box of the vertices that each slot moves, and the spheres that no pose leaves.

use std::collections::BTreeMap;

use glam::Vec3;

use super::{Geometry, NodeRig, ROOT_SLOT, Vertex};
use crate::lanes::{LANES, Lanes, Vec3Lanes};

/// A skinned vertex is a mean of its joints' results, so the posed boxes together hold every vertex.
pub(crate) struct Extents {
    pub(crate) rows: Box<[ExtentRow]>,
    /// Together they hold every vertex too. A humanoid has one.
    pub(crate) spheres: Box<[Sphere]>,
    /// The furthest that each morph target moves a vertex.
    pub(crate) morph_reach: Box<[f32]>,
}

/// Spare lanes repeat the first.
#[derive(Default)]
pub(crate) struct ExtentRow {
    pub(crate) centers: Vec3Lanes,
    pub(crate) half_sizes: Vec3Lanes,
    /// 1 where a morph target moves any of the vertices.
    pub(crate) morphed: Lanes,
    pub(crate) slots: [u16; LANES],
}

/// Holds the vertices of a slot, and of all below it that can only turn. At rest.
#[derive(Clone, Copy)]
pub(crate) struct Sphere {
    pub(crate) slot: u16,
    pub(crate) center: Vec3,
    pub(crate) radius: f32,
}

/// The sphere that a slot belongs to, with the furthest that its pivot gets from the centre.
#[derive(Clone, Copy)]
struct Tether {
    sphere: Sphere,
    pivot: Vec3,
}

impl Tether {
    fn anchored(slot: u16, pivot: Vec3) -> Self {
        Self { sphere: Sphere { slot, center: pivot, radius: 0.0 }, pivot }
    }
}

fn spheres(geometry: &Geometry, nodes: &[NodeRig], parents_first: &[usize]) -> Box<[Sphere]> {
    let mut tethers = BTreeMap::<u16, Tether>::new();
    let nodes = parents_first.iter().map(|&node| &nodes[node]);
    for node in nodes.filter(|node| node.slot != node.parent_slot && node.slot != ROOT_SLOT) {
        let pivot = node.frame.origin;
        let above = tethers.get(&node.parent_slot).filter(|_| node.shape.is_none());
        let tether = above.map_or(Tether::anchored(node.slot, pivot), |above| {
            let radius = above.sphere.radius + pivot.distance(above.pivot);
            Tether { sphere: Sphere { radius, ..above.sphere }, pivot }
        });
        tethers.insert(node.slot, tether);
    }
    let mut spheres = BTreeMap::new();
    for vertex in geometry.vertices() {
        let position = Vec3::from(vertex.position);
        for slot in slots_of(vertex) {
            let Tether { sphere, pivot } =
                *tethers.entry(slot).or_insert(Tether::anchored(slot, position));
            let widest = &mut spheres.entry(sphere.slot).or_insert(sphere).radius;
            *widest = widest.max(sphere.radius + position.distance(pivot));
        }
    }
    spheres.into_values().collect()
}

fn slots_of(vertex: &Vertex) -> impl Iterator<Item = u16> {
    vertex
        .joints
        .into_iter()
        .zip(vertex.weights)
        .filter_map(|(slot, weight)| (weight > 0.0).then_some(slot))
}

impl Extents {
    pub(super) fn new(geometry: &Geometry, nodes: &[NodeRig], parents_first: &[usize]) -> Self {
        let mut boxes = BTreeMap::new();
        for vertex in geometry.vertices() {
            let position = Vec3::from(vertex.position);
            for slot in slots_of(vertex) {
                let (min, max, morphed) = boxes.entry(slot).or_insert((position, position, false));
                (*min, *max) = (min.min(position), max.max(position));
                *morphed |= vertex.morphs[0] < vertex.morphs[1];
            }
        }
        let boxes: Vec<_> = boxes.into_iter().collect();
        let rows = boxes.chunks(LANES).map(|boxes| {
            let mut row = ExtentRow::default();
            for lane in 0..LANES {
                let &(slot, (min, max, morphed)) = boxes.get(lane).unwrap_or(&boxes[0]);
                row.centers.set(lane, min.midpoint(max));
                row.half_sizes.set(lane, (max - min) / 2.0);
                row.morphed.0[lane] = f32::from(morphed);
                row.slots[lane] = slot;
            }
            row
        });

        let mut morph_reach = vec![0.0_f32; geometry.morph_count()];
        for morph in geometry.morphs() {
            let reach = &mut morph_reach[morph.weight as usize];
            *reach = reach.max(Vec3::from(morph.position).length());
        }
        Self {
            rows: rows.collect(),
            spheres: spheres(geometry, nodes, parents_first),
            morph_reach: morph_reach.into(),
        }
    }
}
