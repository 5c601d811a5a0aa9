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
            geometry::{Geometry, Object},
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
/// What a mesh's inherited tint is held to: the colours alone.
const INHERITED_RANGE: [Lanes; 2] = [
    Lanes([0.0, 0.0, 0.0, f32::MIN, 0.0, 0.0, 0.0, f32::MIN]),
    Lanes([1.0, 1.0, 1.0, f32::MAX, 1.0, 1.0, 1.0, f32::MAX]),
];

/// What geometry has to do for an object.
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

#[derive(Default)]
pub(super) struct AppearanceSpace {
    parts: Vec<PartState>,
    tints: Vec<Lanes>,
    deformers: Vec<Status>,
    meshes: Vec<Status>,
}

pub(super) struct Verdict<'a> {
    /// By slot.
    pub(super) deformers: &'a [Status],
    pub(super) meshes: &'a [Status],
    /// Whether a draw order differs from the last frame's.
    pub(super) reordered: bool,
}

#[simd]
pub(super) fn resolve<'a, S: Simd>(
    simd: S,
    geometry: &Geometry,
    values: Blender<S>,
    part_opacities: &[f32],
    outputs: &mut Outputs,
    space: &'a mut AppearanceSpace,
) -> Verdict<'a> {
    let mut pass = Pass {
        values,
        parts: room(&mut space.parts, geometry.parts.len() + 1),
        tints: room(&mut space.tints, geometry.deformers.len() + 1),
        deformers: room(&mut space.deformers, geometry.deformers.len() + 1),
        reordered: false,
    };
    pass.parts[0] = PartState { enabled: true, opacity: 1.0, passed_opacity: 1.0 };
    pass.tints[0].store(f32x8::load_array(simd, cast(NEUTRAL)));
    pass.deformers[0] = Status::Unused;

    let meshes = room(&mut space.meshes, geometry.meshes.len());
    pass.parts(geometry, part_opacities, outputs.part_orders);
    pass.offscreens(geometry, outputs.offscreens);
    pass.deformers(geometry);
    pass.meshes(geometry, outputs.drawables, meshes);
    for (index, deformer) in geometry.deformers.iter().enumerate().rev() {
        if pass.deformers[index + 1] == Status::Needed {
            pass.deformers[deformer.object.deformer as usize] = Status::Needed;
        }
    }
    Verdict { deformers: pass.deformers, meshes, reordered: pass.reordered }
}

struct Pass<'a, 'b, S> {
    values: Blender<'b, S>,
    parts: &'a mut [PartState],
    tints: &'a mut [Lanes],
    deformers: &'a mut [Status],
    reordered: bool,
}

impl<S: Simd> Pass<'_, '_, S> {
    #[inline(always)]
    fn is_enabled(&self, object: &Object) -> bool {
        self.values.weights.in_range(object.gate)
            & self.parts[object.part as usize].enabled
            & (self.deformers[object.deformer as usize] != Status::Disabled)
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
            (self.own_tint(object.tint), self.tints[object.deformer as usize].load(simd));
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
    fn deformers(&mut self, geometry: &Geometry) {
        for (slot, deformer) in (1..).zip(&geometry.deformers) {
            self.deformers[slot] = Status::Disabled;
            if self.is_enabled(&deformer.object) {
                let tint = self.inherited_tint(&deformer.object);
                self.tints[slot].store(tint);
                self.deformers[slot] = Status::Unused;
            }
        }
    }

    #[inline(always)]
    fn meshes(&mut self, geometry: &Geometry, rows: &mut [Appearance], statuses: &mut [Status]) {
        for ((mesh, row), status) in geometry.meshes.iter().zip(rows).zip(statuses) {
            let (object, last_order) = (&mesh.object, row.draw_order);
            if self.is_enabled(object) {
                let tint = self.inherited_tint(object);
                let tint = if object.deformer == 0 { tint } else { clamp(tint, &INHERITED_RANGE) };
                *row = cast(tint.to_array());
                row.opacity *= self.parts[object.part as usize].passed_opacity;
                row.draw_order = whole_order(row.draw_order);
                *status = Status::Unused;
                if row.is_visible() | mesh.always_needed {
                    *status = Status::Needed;
                    self.deformers[object.deformer as usize] = Status::Needed;
                }
            } else {
                (*row, *status) = (DISABLED, Status::Disabled);
            }
            self.reordered |= row.draw_order != last_order;
        }
    }
}

/// The margin keeps a blend of equal orders from rounding down to the one below.
#[inline(always)]
fn whole_order(order: f32) -> f32 {
    (order + 0.001) as i32 as f32
}
