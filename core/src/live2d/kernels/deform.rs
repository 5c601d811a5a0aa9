//! From parameter values and part opacities to all that a renderer needs.

use fearless_simd::{Simd, dispatch};

use super::{
    appearance::{self, AppearanceSpace},
    blend::Blender,
    meshes,
    order::{self, OrderSpace},
    spaces::{self, DeformerSpace, ObjectSpace},
    weights::{self, WeightSpace},
};
use crate::{
    SimdLevel,
    lanes::Lanes,
    live2d::{Appearance, Bounds, rig::geometry::Geometry},
};

/// One avatar's rows. They hold the last frame's values, or NaN as draw orders before the first.
pub(crate) struct Outputs<'a> {
    pub(crate) vertices: &'a mut [Lanes],
    pub(crate) drawables: &'a mut [Appearance],
    pub(crate) offscreens: &'a mut [Appearance],
    pub(crate) part_orders: &'a mut [f32],
    pub(crate) order: &'a mut [u32],
    pub(crate) bounds: &'a mut Bounds,
}

/// Working memory that carries nothing from one avatar to the next.
#[derive(Default)]
pub(crate) struct DeformSpace {
    weights: WeightSpace,
    appearance: AppearanceSpace,
    deformers: DeformerSpace,
    order: OrderSpace,
    object: ObjectSpace,
}

pub(crate) fn deform(
    level: SimdLevel,
    geometry: &Geometry,
    parameters: &[f32],
    part_opacities: &[f32],
    outputs: &mut Outputs,
    space: &mut DeformSpace,
) {
    dispatch!(level.level(), simd => {
        run_passes(simd, geometry, parameters, part_opacities, outputs, space)
    });
}

fn run_passes<S: Simd>(
    simd: S,
    geometry: &Geometry,
    parameters: &[f32],
    part_opacities: &[f32],
    outputs: &mut Outputs,
    DeformSpace { weights, appearance, deformers, order, object }: &mut DeformSpace,
) {
    order.fit(&geometry.draw_groups);
    object.fit(geometry);
    let weights = weights::weigh(&geometry.keys, parameters, weights);
    let [values, points] =
        [&geometry.values, &geometry.points].map(|table| Blender { simd, table, weights });

    let verdict = appearance::resolve(simd, geometry, values, part_opacities, outputs, appearance);
    if verdict.reordered {
        order::sort(&geometry.draw_groups, outputs, order);
    }

    let needed = verdict.needed_deformers;
    let spaces = spaces::resolve(simd, geometry, [values, points], needed, object, deformers);
    meshes::place(simd, geometry, points, spaces, verdict.meshes, object, outputs.vertices);
    meshes::glue(simd, geometry, values, verdict.meshes, outputs.vertices);
    *outputs.bounds = meshes::bounds(simd, geometry, outputs.drawables, outputs.vertices);
}
