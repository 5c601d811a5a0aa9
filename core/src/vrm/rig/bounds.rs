//! The box of the vertices that each slot moves.

use std::collections::BTreeMap;

use glam::Vec3;

use super::Geometry;
use crate::lanes::{LANES, Lanes, Vec3Lanes};

/// A skinned vertex is a mean of its joints' results, so the posed boxes together hold every vertex.
pub(crate) struct Extents {
    pub(crate) rows: Box<[ExtentRow]>,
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

impl Extents {
    pub(super) fn new(geometry: &Geometry) -> Self {
        let mut boxes = BTreeMap::new();
        for vertex in geometry.vertices() {
            let position = Vec3::from(vertex.position);
            for (&slot, _) in
                vertex.joints.iter().zip(vertex.weights).filter(|&(_, weight)| weight > 0.0)
            {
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
        Self { rows: rows.collect(), morph_reach: morph_reach.into() }
    }
}
