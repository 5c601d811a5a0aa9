//! Opacities, colours and draw orders down the trees of parts and deformers. They come before any
//! geometry, because they tell which of it nobody will see.

use bytemuck::cast;
use fearless_simd::{f32x8, prelude::*};
use fearless_simd_macros::simd;

use super::{
    Outputs, room,
    tracks::{Tracks, clamp},
};
use crate::{
    lanes::{Lanes, prefetch},
    live2d::{
        Appearance,
        rig::{
            geometry::{Geometry, Mesh},
            keyforms::Track,
            looks::{Inputs, Looks, Object},
        },
    },
};

const NEUTRAL: Appearance =
    Appearance { multiply: [1.0; 3], opacity: 1.0, screen: [0.0; 3], draw_order: 0.0 };
const DISABLED: Appearance = Appearance { opacity: 0.0, ..NEUTRAL };
const DRAW_ORDER_LANE: usize = 7;

/// What blend shapes are held to.
const SHAPED_RANGE: [Lanes; 2] =
    [Lanes::splat(0.0), Lanes([1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1000.0])];
/// What a mesh's tint is held to: with no parent deformer nothing, and with one the colours alone.
const FINAL_RANGES: [[Lanes; 2]; 2] = [
    [Lanes::splat(f32::MIN), Lanes::splat(f32::MAX)],
    [
        Lanes([0.0, 0.0, 0.0, f32::MIN, 0.0, 0.0, 0.0, f32::MIN]),
        Lanes([1.0, 1.0, 1.0, f32::MAX, 1.0, 1.0, 1.0, f32::MAX]),
    ],
];

/// What geometry has to do for a mesh.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Status {
    /// It or an ancestor is switched off or out of its keys, so it has no shape.
    #[default]
    Disabled,
    /// Nothing reads its shape in this frame.
    Unused,
    /// It is not drawn, but its shape is read.
    Hidden,
    Visible,
}

impl Status {
    #[inline(always)]
    pub(super) fn is_placed(self) -> bool {
        matches!(self, Self::Hidden | Self::Visible)
    }
}

#[derive(Clone, Copy, Default)]
struct PartState {
    enabled: bool,
    /// With its ancestors'.
    opacity: f32,
    /// What it multiplies its content by. An off-screen part fades its finished layer instead.
    passed_opacity: f32,
}

#[derive(Clone, Copy, Default)]
struct TinterState {
    enabled: bool,
    /// With its ancestors'.
    tint: Lanes,
}

#[derive(Default)]
pub(super) struct AppearanceSpace {
    parts: Vec<PartState>,
    tinters: Vec<TinterState>,
}

impl AppearanceSpace {
    pub(super) fn fit(&mut self, looks: &Looks) {
        room(&mut self.parts, looks.parts.len() + 1);
        room(&mut self.tinters, looks.tinters.len() + 1);
    }
}

/// What differs from the last frame.
#[derive(Default)]
pub(super) struct Verdict {
    pub(super) new_statuses: bool,
    pub(super) reordered: bool,
}

/// Rewrites the rows that follow any of the `changed` inputs.
#[simd]
pub(super) fn resolve<S: Simd>(
    simd: S,
    Geometry { looks, meshes, .. }: &Geometry,
    tracks: &mut Tracks<S>,
    (changed, part_opacities): (Inputs, &[f32]),
    outputs: &mut Outputs,
    AppearanceSpace { parts, tinters }: &mut AppearanceSpace,
) -> Verdict {
    let stale = looks.mesh_inputs.iter().enumerate().filter(|&(_, inputs)| inputs & changed != 0);
    let stale = stale.map(|(index, _)| index);
    for index in stale.clone() {
        prefetch(simd.level(), outputs.drawables.as_ptr().wrapping_add(index));
    }
    parts[0] = PartState { enabled: true, opacity: 1.0, passed_opacity: 1.0 };
    tinters[0] = TinterState { enabled: true, tint: cast(NEUTRAL) };
    let mut pass = Pass { tracks, parts, tinters, verdict: Verdict::default() };
    pass.parts(looks, part_opacities, outputs.part_orders);
    pass.offscreens(looks, outputs.offscreens);
    pass.tinters(looks, changed);
    for index in stale {
        let mesh = &meshes[index];
        let status = pass.mesh(&looks.meshes[index], mesh, &mut outputs.drawables[index]);
        if status != std::mem::replace(&mut outputs.statuses[index], status) {
            pass.verdict.new_statuses = true;
            if status == Status::Disabled && mesh.always_needed {
                // Collapsed to a point, it masks nothing.
                mesh.quads.of_mut(outputs.vertices).fill(Lanes::default());
            }
        }
    }
    pass.verdict
}

struct Pass<'a, 'b, S> {
    tracks: &'a mut Tracks<'b, S>,
    parts: &'a mut [PartState],
    tinters: &'a mut [TinterState],
    verdict: Verdict,
}

impl<S: Simd> Pass<'_, '_, S> {
    #[inline(always)]
    fn is_enabled(&self, object: &Object) -> bool {
        self.tracks.weights.in_range(object.gate)
            & self.parts[object.part as usize].enabled
            & self.tinters[object.tinter as usize].enabled
    }

    #[inline(always)]
    fn own_tint(&mut self, track: Track) -> f32x8<S> {
        let tint = self.tracks.value(track);
        if track.shapes.len == 0 {
            return tint;
        }
        let mut lanes = tint.to_array();
        lanes[DRAW_ORDER_LANE] = whole_order(lanes[DRAW_ORDER_LANE]);
        self.tracks.shaped(f32x8::load_array(self.tracks.simd, lanes), track, &SHAPED_RANGE)
    }

    /// Multiply colours and opacities multiply; screen colours give `a + b − a·b`.
    #[inline(always)]
    fn inherited_tint(&mut self, object: &Object) -> f32x8<S> {
        const PRODUCT: Lanes = Lanes([1.0, 1.0, 1.0, 1.0, -1.0, -1.0, -1.0, 0.0]);
        const SUM: Lanes = Lanes([0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0]);
        let simd = self.tracks.simd;
        let (own, parent) =
            (self.own_tint(object.tint), self.tinters[object.tinter as usize].tint.load(simd));
        (own * parent).mul_add(PRODUCT.load(simd), (own + parent) * SUM.load(simd))
    }

    #[inline(always)]
    fn parts(&mut self, looks: &Looks, opacities: &[f32], orders: &mut [f32]) {
        for (index, (part, order)) in looks.parts.iter().zip(orders).enumerate() {
            let enabled = self.is_enabled(&part.object);
            let opacity = opacities[index] * self.parts[part.object.part as usize].passed_opacity;
            let passed_opacity = if part.is_offscreen { 1.0 } else { opacity };
            self.parts[index + 1] = PartState { enabled, opacity, passed_opacity };

            let new_order = whole_order(self.own_tint(part.object.tint)[DRAW_ORDER_LANE]);
            self.verdict.reordered |= new_order != std::mem::replace(order, new_order);
        }
    }

    #[inline(always)]
    fn offscreens(&mut self, looks: &Looks, rows: &mut [Appearance]) {
        for (offscreen, row) in looks.offscreens.iter().zip(rows) {
            let part = self.parts[offscreen.part as usize];
            *row = DISABLED;
            if part.enabled {
                *row = cast(self.own_tint(offscreen.tint).to_array());
                row.opacity *= part.opacity;
            }
        }
    }

    #[inline(always)]
    fn tinters(&mut self, looks: &Looks, changed: Inputs) {
        for (index, inputs) in looks.tinter_inputs.iter().enumerate() {
            if inputs & changed != 0 {
                let object = &looks.tinters[index];
                let tint = Lanes(self.inherited_tint(object).to_array());
                self.tinters[index + 1] = TinterState { enabled: self.is_enabled(object), tint };
            }
        }
    }

    #[inline(always)]
    fn mesh(&mut self, object: &Object, mesh: &Mesh, row: &mut Appearance) -> Status {
        let last_order = row.draw_order;
        if !self.is_enabled(object) {
            *row = DISABLED;
            self.verdict.reordered |= last_order != DISABLED.draw_order;
            return Status::Disabled;
        }
        let tint = clamp(self.inherited_tint(object), &FINAL_RANGES[usize::from(mesh.parent != 0)]);
        *row = cast(tint.to_array());
        row.opacity *= self.parts[object.part as usize].passed_opacity;
        row.draw_order = whole_order(row.draw_order);
        self.verdict.reordered |= row.draw_order != last_order;
        match row.is_visible() {
            true => Status::Visible,
            false if mesh.always_needed => Status::Hidden,
            false => Status::Unused,
        }
    }
}

/// The margin keeps a blend of equal orders from rounding down to the one below.
#[inline(always)]
fn whole_order(order: f32) -> f32 {
    (order + 0.001).trunc()
}
