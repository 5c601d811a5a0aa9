//! Opacities, colours and draw orders down the trees of parts and deformers. They come before any
//! geometry, because they tell which of it nobody will see.

use bytemuck::cast;
use fearless_simd::{f32x8, prelude::*};
use fearless_simd_macros::simd;

use super::{
    blend::{Blender, clamp},
    deform::Outputs,
    room,
};
use crate::{
    lanes::Lanes,
    live2d::{
        Appearance,
        rig::{
            geometry::{Geometry, Mesh, Object},
            keyforms::Track,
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
pub(super) enum Status {
    /// It or an ancestor is switched off or out of its keys, so it has no shape.
    #[default]
    Disabled,
    /// Nothing reads its shape in this frame.
    Unused,
    Needed,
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
    needed_deformers: Vec<bool>,
    meshes: Vec<Status>,
}

pub(super) struct Verdict<'a> {
    /// By slot.
    pub(super) needed_deformers: &'a [bool],
    pub(super) meshes: &'a [Status],
    /// Whether a draw order differs from the last frame's.
    pub(super) reordered: bool,
}

#[simd]
pub(super) fn resolve<'a, S: Simd>(
    _: S,
    geometry: &Geometry,
    values: Blender<S>,
    part_opacities: &[f32],
    outputs: &mut Outputs,
    space: &'a mut AppearanceSpace,
) -> Verdict<'a> {
    let mut pass = Pass {
        values,
        parts: room(&mut space.parts, geometry.parts.len() + 1),
        tinters: room(&mut space.tinters, geometry.tinters.len() + 1),
        reordered: false,
    };
    pass.parts[0] = PartState { enabled: true, opacity: 1.0, passed_opacity: 1.0 };
    pass.tinters[0] = TinterState { enabled: true, tint: cast(NEUTRAL) };
    let meshes = room(&mut space.meshes, geometry.meshes.len());
    let needed = room(&mut space.needed_deformers, geometry.deformers.len() + 1);
    needed.fill(false);

    pass.parts(geometry, part_opacities, outputs.part_orders);
    pass.offscreens(geometry, outputs.offscreens);
    pass.tinters(geometry);
    for ((mesh, row), status) in
        geometry.meshes.iter().zip(&mut *outputs.drawables).zip(&mut *meshes)
    {
        *status = pass.mesh(mesh, row);
        needed[mesh.parent as usize] |= *status == Status::Needed;
    }
    for (index, deformer) in geometry.deformers.iter().enumerate().rev() {
        needed[deformer.parent as usize] |= needed[index + 1];
    }
    Verdict { needed_deformers: needed, meshes, reordered: pass.reordered }
}

struct Pass<'a, S> {
    values: Blender<'a, S>,
    parts: &'a mut [PartState],
    tinters: &'a mut [TinterState],
    reordered: bool,
}

impl<S: Simd> Pass<'_, S> {
    #[inline(always)]
    fn is_enabled(&self, object: &Object) -> bool {
        self.values.weights.in_range(object.gate)
            & self.parts[object.part as usize].enabled
            & self.tinters[object.tinter as usize].enabled
    }

    #[inline(always)]
    fn own_tint(&self, track: Track) -> f32x8<S> {
        let tint = self.values.value(track);
        if track.shapes.len == 0 {
            return tint;
        }
        let mut lanes = tint.to_array();
        lanes[DRAW_ORDER_LANE] = whole_order(lanes[DRAW_ORDER_LANE]);
        self.values.shaped(f32x8::load_array(self.values.simd, lanes), track, &SHAPED_RANGE)
    }

    /// Multiply colours and opacities multiply; screen colours give `a + b − a·b`.
    #[inline(always)]
    fn inherited_tint(&self, object: &Object) -> f32x8<S> {
        const PRODUCT: Lanes = Lanes([1.0, 1.0, 1.0, 1.0, -1.0, -1.0, -1.0, 0.0]);
        const SUM: Lanes = Lanes([0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0]);
        let simd = self.values.simd;
        let (own, parent) =
            (self.own_tint(object.tint), self.tinters[object.tinter as usize].tint.load(simd));
        (own * parent).mul_add(PRODUCT.load(simd), (own + parent) * SUM.load(simd))
    }

    #[inline(always)]
    fn parts(&mut self, geometry: &Geometry, opacities: &[f32], orders: &mut [f32]) {
        for (index, (part, order)) in geometry.parts.iter().zip(orders).enumerate() {
            let enabled = self.is_enabled(&part.object);
            let opacity = opacities[index] * self.parts[part.object.part as usize].passed_opacity;
            let passed_opacity = if part.is_offscreen { 1.0 } else { opacity };
            self.parts[index + 1] = PartState { enabled, opacity, passed_opacity };

            let new_order = whole_order(self.own_tint(part.object.tint)[DRAW_ORDER_LANE]);
            self.reordered |= new_order != std::mem::replace(order, new_order);
        }
    }

    #[inline(always)]
    fn offscreens(&self, geometry: &Geometry, rows: &mut [Appearance]) {
        for (offscreen, row) in geometry.offscreens.iter().zip(rows) {
            let part = self.parts[offscreen.part as usize];
            *row = DISABLED;
            if part.enabled {
                *row = cast(self.own_tint(offscreen.tint).to_array());
                row.opacity *= part.opacity;
            }
        }
    }

    #[inline(always)]
    fn tinters(&mut self, geometry: &Geometry) {
        for (slot, object) in (1..).zip(&geometry.tinters) {
            let tint = Lanes(self.inherited_tint(object).to_array());
            self.tinters[slot] = TinterState { enabled: self.is_enabled(object), tint };
        }
    }

    #[inline(always)]
    fn mesh(&mut self, mesh: &Mesh, row: &mut Appearance) -> Status {
        let (object, last_order) = (&mesh.object, row.draw_order);
        if !self.is_enabled(object) {
            *row = DISABLED;
            self.reordered |= last_order != DISABLED.draw_order;
            return Status::Disabled;
        }
        let tint = clamp(self.inherited_tint(object), &FINAL_RANGES[usize::from(mesh.parent != 0)]);
        *row = cast(tint.to_array());
        row.opacity *= self.parts[object.part as usize].passed_opacity;
        row.draw_order = whole_order(row.draw_order);
        self.reordered |= row.draw_order != last_order;
        if row.is_visible() | mesh.always_needed { Status::Needed } else { Status::Unused }
    }
}

/// The margin keeps a blend of equal orders from rounding down to the one below.
#[inline(always)]
fn whole_order(order: f32) -> f32 {
    (order + 0.001).trunc()
}
