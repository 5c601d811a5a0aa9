//! From parameter values and part opacities to all that a renderer needs.

mod appearance;
mod blend;
mod lookahead;
mod meshes;
mod needs;
mod order;
mod quads;
mod rotations;
mod tracks;
mod warp;
mod weights;

use fearless_simd::{Simd, dispatch};

use self::{
    appearance::AppearanceSpace,
    blend::blend,
    lookahead::Lookahead,
    needs::{NeedSpace, Needs},
    order::OrderSpace,
    quads::{QuadSpace, Sources},
    rotations::RotationSpace,
    tracks::Tracks,
    weights::WeightSpace,
};
pub(crate) use self::{appearance::Status, needs::word_count as need_words};
use super::{lerp, room};
use crate::{
    SimdLevel,
    lanes::Lanes,
    live2d::{
        Appearance, Bounds,
        rig::{
            geometry::Geometry,
            looks::{HOST_INPUT, Inputs},
            steps::Step,
        },
    },
};

/// What a deformation follows from.
#[derive(Clone, Copy)]
pub(crate) struct Causes<'a> {
    pub(crate) parameters: &'a [f32],
    pub(crate) part_opacities: &'a [f32],
    /// Whether the rows of appearances must all be written again.
    pub(crate) repaint: bool,
}

/// One avatar's rows. They hold the last frame's values, so what has not changed is left alone.
/// Before the first frame, draw orders are NaN.
pub(crate) struct Outputs<'a> {
    pub(crate) vertices: &'a mut [Lanes],
    pub(crate) drawables: &'a mut [Appearance],
    pub(crate) offscreens: &'a mut [Appearance],
    pub(crate) part_orders: &'a mut [f32],
    pub(crate) order: &'a mut [u32],
    pub(crate) bounds: &'a mut Bounds,
    /// The parameters, and then the part opacities, that all these were made from.
    pub(crate) shown: &'a mut [f32],
    pub(crate) statuses: &'a mut [Status],
    /// There are [`need_words`].
    pub(crate) needs: &'a mut [u64],
}

/// Working memory that carries nothing from one avatar to the next.
#[derive(Default)]
pub(crate) struct DeformSpace {
    weights: WeightSpace,
    appearance: AppearanceSpace,
    order: OrderSpace,
    needs: NeedSpace,
    points: PointSpace,
}

#[derive(Default)]
struct PointSpace {
    /// The blends, each in its parent's space.
    slots: Vec<Lanes>,
    /// The nodes of all warps, in model units.
    banks: [Vec<Lanes>; 2],
    rotations: RotationSpace,
    quads: QuadSpace,
}

impl DeformSpace {
    /// A frame may skip any pass, so room is made for all: a later one must not allocate.
    pub(crate) fn fit(&mut self, geometry: &Geometry) {
        self.weights.fit(&geometry.keys);
        self.appearance.fit(&geometry.looks);
        self.order.fit(&geometry.draw_groups);
        self.needs.fit(geometry);
        self.points.rotations.fit(&geometry.steps);
        room(&mut self.points.slots, geometry.blends.slots);
        for bank in &mut self.points.banks {
            room(bank, quads::bank_size(&geometry.steps));
        }
    }
}

pub(crate) fn deform(
    level: SimdLevel,
    geometry: &Geometry,
    causes: Causes,
    outputs: &mut Outputs,
    space: &mut DeformSpace,
) {
    space.fit(geometry);
    if let Some(changed) = take_changes(geometry, causes, outputs.shown) {
        dispatch!(level.level(), simd => run_passes(simd, geometry, causes, changed, outputs, space));
    }
}

/// Makes `causes`, which are laid out as what is [shown](Outputs::shown), only `share` of the way
/// from that. A parameter that repeats takes the shorter way round.
pub(crate) fn approach(geometry: &Geometry, shown: &[f32], share: f32, causes: &mut [f32]) {
    if share == 1.0 {
        return;
    }
    for ((cause, &from), parameter) in causes.iter_mut().zip(shown).zip(&geometry.keys.parameters) {
        if parameter.repeats {
            let lap = parameter.range.max - parameter.range.min;
            *cause -= ((*cause - from) / lap).round() * lap;
        }
    }
    causes.iter_mut().zip(shown).for_each(|(cause, &from)| *cause = lerp(from, *cause, share));
}

/// The inputs of appearances that differ from those `shown`. None if nothing at all does.
fn take_changes(geometry: &Geometry, causes: Causes, shown: &mut [f32]) -> Option<Inputs> {
    let (parameters, part_opacities) = shown.split_at_mut(causes.parameters.len());
    let by_host = causes.repaint || part_opacities != causes.part_opacities;
    if !by_host && parameters == causes.parameters {
        return None;
    }
    let mut changed = if by_host { HOST_INPUT } else { 0 };
    for &(parameter, bit) in &geometry.looks.watched {
        let differs = parameters[parameter as usize] != causes.parameters[parameter as usize];
        changed |= bit * Inputs::from(differs);
    }
    parameters.copy_from_slice(causes.parameters);
    part_opacities.copy_from_slice(causes.part_opacities);
    Some(changed)
}

fn run_passes<S: Simd>(
    simd: S,
    geometry: &Geometry,
    causes: Causes,
    changed: Inputs,
    outputs: &mut Outputs,
    space: &mut DeformSpace,
) {
    let weights = weights::weigh(simd, &geometry.keys, causes.parameters, &mut space.weights);
    let tracks = &mut Tracks::new(simd, &geometry.values, weights);
    if changed != 0 {
        let (inputs, own) = ((changed, causes.part_opacities), &mut space.appearance);
        let verdict = appearance::resolve(simd, geometry, tracks, inputs, outputs, own);
        if verdict.reordered {
            order::sort(&geometry.draw_groups, outputs, &mut space.order);
        }
        if verdict.new_statuses {
            needs::find(geometry, outputs.statuses, outputs.needs, &mut space.needs);
        }
    }
    let needs = Needs::new(geometry, outputs.needs);
    place_vertices(geometry, tracks, needs, outputs.vertices, &mut space.points);
    meshes::glue(simd, geometry, tracks, outputs.statuses, outputs.vertices);
    *outputs.bounds = meshes::bounds(simd, needs.visible, outputs.vertices);
}

fn place_vertices<S: Simd>(
    geometry: &Geometry,
    tracks: &mut Tracks<S>,
    needs: Needs,
    vertices: &mut [Lanes],
    PointSpace { slots, banks, rotations, quads }: &mut PointSpace,
) {
    let (simd, steps) = (tracks.simd, &geometry.steps);
    let blended = blend(simd, &geometry.blends, tracks.weights, needs.slots, slots);
    rotations::prepare(simd, steps, blended, rotations);
    let ahead = &mut Lookahead::new(vertices);
    for step in &steps.of_deformers {
        match *step {
            Step::Rotations(members) => {
                rotations::resolve(simd, steps, members, tracks, needs.rotations, banks, rotations);
            }
            Step::Grids { ref step, bank } => {
                let [even, odd] = banks;
                let (bank, targets) = if bank == 0 { (odd, even) } else { (even, odd) };
                let sources = Sources { steps, needs, blended, rigids: &rotations.rigids, bank };
                quads::map(simd, step, &sources, targets, quads, ahead);
            }
        }
    }
    for step in &steps.of_meshes {
        let bank = &banks[step.lattice.map_or(0, |lattice| lattice.bank.into())];
        let sources = Sources { steps, needs, blended, rigids: &rotations.rigids, bank };
        quads::map(simd, step, &sources, vertices, quads, ahead);
    }
}
