//! Coarser triangles for avatars that are small on the screen.
//!
//! A level is another range of indices over the same vertices, so skins and morphs carry over.

mod order;
mod simplifier;

use std::{f32::consts::SQRT_2, iter, ops::Range};

use glam::Vec3;
use rayon::prelude::*;
use throng_core::vrm::{AlphaMode, Model};

use self::{order::Order, simplifier::Simplifier};

pub(super) const LEVELS: usize = 12;
/// The error of level 1, as a share of the model's size. It doubles every second level.
const FIRST_ERROR: f32 = 1.0 / 1600.0;

/// A part's indices at each level, from full detail on.
pub(super) type Levels = [Range<u32>; LEVELS];

pub(super) struct Detail {
    /// How far each level strays from the full mesh, in metres.
    pub(super) errors: [f32; LEVELS],
    /// Of the box around the rest pose.
    pub(super) centre: Vec3,
    pub(super) parts: Vec<Levels>,
    /// The model's indices, and then those of the coarser levels.
    pub(super) indices: Vec<u32>,
}

impl Detail {
    /// Without `simplify`, every level is the full mesh.
    pub(super) fn new(model: &Model, simplify: bool) -> Self {
        let geometry = model.geometry();
        let positions = geometry.vertices().iter().map(|vertex| Vec3::from(vertex.position));
        let (min, max) =
            positions.fold((Vec3::MAX, Vec3::MIN), |(min, max), at| (min.min(at), max.max(at)));
        let is_finite =
            geometry.vertices().iter().all(|vertex| Vec3::from(vertex.position).is_finite());
        let size = (max - min).max_element();
        let errors = std::array::from_fn(|level| match level {
            0 => 0.0,
            _ => size * FIRST_ERROR * SQRT_2.powi(level as i32 - 1),
        });

        let coarser = if simplify && size.is_normal() && is_finite {
            coarsen(model, &errors[1..])
        } else {
            Vec::new()
        };

        let mut indices = geometry.indices().to_vec();
        let mut parts = Vec::new();
        for (part, coarser) in
            geometry.parts().iter().zip(coarser.into_iter().chain(iter::repeat(Vec::new())))
        {
            let (mut last, mut coarser) = (part.third_person.clone(), coarser.into_iter());
            parts.push(std::array::from_fn(|level| {
                // A level that saves little is not worth its memory.
                let next = (level > 0).then(|| coarser.next()).flatten();
                if let Some(next) = next.filter(|next| next.len() < last.len() - last.len() / 16) {
                    last = indices.len() as u32..(indices.len() + next.len()) as u32;
                    indices.extend(next);
                }
                last.clone()
            }));
        }
        Self { errors, centre: min.midpoint(max), parts, indices }
    }
}

/// For each part, its triangles within each error.
fn coarsen(model: &Model, errors: &[f32]) -> Vec<Vec<Vec<u32>>> {
    let geometry = model.geometry();
    let (simplifier, order) = (Simplifier::new(geometry), Order::new(geometry));
    let levels: Vec<_> = errors.iter().map(|&error| simplifier.within(error)).collect();
    let parts = geometry.parts().par_iter().map(|part| {
        let Range { start, end } = part.third_person;
        let is_blended = model.materials()[part.material].alpha_mode == AlphaMode::Blend;
        let levels = levels.par_iter().filter(|_| start < end).map(|simplify| {
            let mut kept = simplify(&geometry.indices()[start as usize..end as usize]);
            if !is_blended {
                order.optimize(&mut kept);
            }
            kept
        });
        levels.collect()
    });
    parts.collect()
}
