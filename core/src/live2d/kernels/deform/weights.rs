//! From parameter values to the keyforms that count and their weights.

use fearless_simd::{f32x8, i32x8, prelude::*};
use fearless_simd_macros::simd;

use super::{lerp, room};
use crate::{
    lanes::LANES,
    live2d::rig::{
        Span,
        keys::{AxisPack, Binding, BindingAxis, Keys, Parameter, ShapeDriver},
    },
};

/// A keyform with its weight.
#[derive(Clone, Copy, Default)]
pub(super) struct Corner {
    pub(super) form: u32,
    pub(super) weight: f32,
}

/// A key, and how far a value is on the way to the next. Outside the keys nothing is extrapolated:
/// the fraction is negative, and the object vanishes.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Place {
    key: u32,
    fraction: f32,
}

/// The keyforms around the parameters of a binding.
#[derive(Default)]
pub(super) struct Cell {
    /// The keyform at the lower key of every axis.
    pub(super) lowest: u32,
    /// For each axis that is between two keys, its stride and the upper key's weight. Each doubles
    /// the number of keyforms, so there are never more.
    slopes: [Corner; u32::BITS as usize],
    count: usize,
}

impl Cell {
    #[inline(always)]
    pub(super) fn slopes(&self) -> &[Corner] {
        &self.slopes[..self.count]
    }
}

/// The corner that is at the upper key of those `slopes` whose bit is set in `number`.
#[inline(always)]
pub(super) fn corner(lowest: u32, slopes: &[Corner], number: usize) -> Corner {
    let mut corner = Corner { form: lowest, weight: 1.0 };
    for (bit, slope) in slopes.iter().enumerate() {
        let is_upper = number >> bit & 1 == 1;
        corner.form += if is_upper { slope.form } else { 0 };
        corner.weight *= if is_upper { slope.weight } else { 1.0 - slope.weight };
    }
    corner
}

#[derive(Default)]
pub(super) struct WeightSpace {
    values: Vec<f32>,
    places: Vec<[Place; LANES]>,
}

impl WeightSpace {
    pub(super) fn fit(&mut self, keys: &Keys) {
        room(&mut self.values, keys.undriven() + 1);
        room(&mut self.places, keys.packs.len());
    }
}

#[derive(Clone, Copy)]
pub(super) struct Weights<'a> {
    keys: &'a Keys,
    binding_axes: &'a [BindingAxis],
    values: &'a [f32],
    places: &'a [Place],
}

#[simd]
pub(super) fn weigh<'a, S: Simd>(
    simd: S,
    keys: &'a Keys,
    parameters: &[f32],
    space: &'a mut WeightSpace,
) -> Weights<'a> {
    let values = &mut space.values[..=keys.undriven()];
    for ((value, &input), parameter) in values.iter_mut().zip(parameters).zip(&keys.parameters) {
        *value = within_range(input, parameter);
    }
    values[keys.undriven()] = 0.0;

    let places = &mut space.places[..keys.packs.len()];
    for (places, pack) in places.iter_mut().zip(&keys.packs) {
        *places = locate(simd, pack, keys, values);
    }
    Weights { keys, binding_axes: &keys.binding_axes, values, places: places.as_flattened() }
}

#[inline(always)]
fn within_range(value: f32, &Parameter { range, repeats }: &Parameter) -> f32 {
    if !repeats {
        return range.clamp(value);
    }
    let laps = (value - range.min) / (range.max - range.min);
    range.clamp((laps - laps.floor()) * (range.max - range.min) + range.min)
}

#[inline(always)]
fn locate<S: Simd>(simd: S, pack: &AxisPack, keys: &Keys, values: &[f32]) -> [Place; LANES] {
    let mut value = [0.0; LANES];
    for lane in 0..LANES {
        value[lane] = values[pack.parameters[lane] as usize];
    }
    let (value, snap) = (f32x8::load_array(simd, value), pack.snaps.load(simd));
    let (zero, none) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, f32::INFINITY));
    let rows = pack.rows.of(&keys.key_rows);
    let (mut passed, mut lower, mut upper) = (zero, zero, none);
    for row in rows {
        let key = row.load(simd);
        let is_passed = value.simd_ge(key + snap);
        passed += is_passed.select(zero + 1.0, zero);
        (lower, upper) = (is_passed.select(key, lower), upper.min(is_passed.select(none, key)));
    }

    let snapped = value.simd_gt(upper - snap);
    let between = !snapped & passed.simd_gt(0.0) & upper.simd_lt(none);
    let at_first_edge = value.simd_eq(upper - snap) & rows[1].load(simd).simd_lt(none);
    let on_key = (snapped | at_first_edge).select(zero, zero - 1.0);
    let fraction = between.select((value - lower) / (upper - lower), on_key);
    let key: i32x8<S> = snapped.select(passed, (passed - 1.0).max(0.0)).to_int();
    let (low, high) = key.bitcast::<f32x8<S>>().interleave(fraction);
    bytemuck::cast([low.to_array(), high.to_array()])
}

impl Weights<'_> {
    #[inline(always)]
    pub(super) fn in_range(&self, binding: Binding) -> bool {
        let mut outside = false;
        for axis in binding.of(self.binding_axes) {
            outside |= self.places[axis.axis as usize].fraction < 0.0;
        }
        !outside
    }

    /// Outside its keys, an axis counts as on the nearest.
    #[inline(always)]
    pub(super) fn find_cell(&self, binding: Binding, cell: &mut Cell) {
        let (mut lowest, mut count) = (0, 0);
        for &BindingAxis { axis, stride } in binding.of(self.binding_axes) {
            let Place { key, fraction } = self.places[axis as usize];
            lowest += key * stride;
            // Always written and only sometimes counted, since a branch here is hard to predict.
            cell.slopes[count % cell.slopes.len()] = Corner { form: stride, weight: fraction };
            count += usize::from(fraction > 0.0);
        }
        (cell.lowest, cell.count) = (lowest, count);
    }

    /// The keyforms of a blend shape that count. A term that adds nothing has weight 0.
    #[inline(always)]
    pub(super) fn shape_terms(&self, driver: u32) -> Option<[Corner; 2]> {
        let driver = &self.keys.shapes[driver as usize];
        let is_idle = self.values[driver.parameter as usize] == driver.idle_value;
        if is_idle { None } else { Some(shape_terms(driver, self.keys, self.values)) }
    }
}

/// Unlike an ordinary axis, that of a blend shape or a limit holds its end values and never snaps.
fn locate_clamped(keys: &[f32], value: f32) -> Place {
    match keys.iter().position(|&key| value < key) {
        _ if value <= keys[0] => Place::default(),
        Some(next) => {
            let fraction = (value - keys[next - 1]) / (keys[next] - keys[next - 1]);
            Place { key: next as u32 - 1, fraction }
        }
        None => Place { key: keys.len() as u32 - 1, fraction: 0.0 },
    }
}

fn shape_terms(driver: &ShapeDriver, keys: &Keys, values: &[f32]) -> [Corner; 2] {
    let place = |span: Span, parameter| {
        locate_clamped(span.of(&keys.shape_keys), values[parameter as usize])
    };
    let Place { key, fraction } = place(driver.keys, driver.parameter);
    let limits = driver.limits.of(&keys.limits).iter().map(|limit| {
        let Place { key, fraction } = place(limit.keys, limit.parameter);
        match limit.weights.of(&keys.shape_keys)[key as usize..] {
            [weight, next, ..] => lerp(weight, next, fraction),
            ref last => last[0],
        }
    });
    let gain = limits.fold(1.0, f32::min);
    // A fraction of 0 stays 0 whatever the gain, since there may be no keyform after `key`.
    [(key, 1.0 - fraction), (key + 1, fraction)].map(|(form, weight)| Corner {
        form,
        weight: if form == driver.base_key || weight == 0.0 { 0.0 } else { gain * weight },
    })
}
