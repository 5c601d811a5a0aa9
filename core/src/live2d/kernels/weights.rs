//! From parameter values to the keyforms that count and their weights.

use super::{lerp, room};
use crate::live2d::rig::{
    Span,
    keys::{Axis, BindingAxis, CONSTANT, Keys, NEVER, Parameter, ShapeDriver},
};

/// A keyform with its weight.
#[derive(Clone, Copy, Default)]
pub(super) struct Corner {
    pub(super) form: u32,
    pub(super) weight: f32,
}

/// A key, and how far a value is on the way to the next.
#[derive(Clone, Copy, Default)]
struct Place {
    key: u32,
    fraction: f32,
}

#[derive(Default)]
pub(super) struct WeightSpace {
    values: Vec<f32>,
    places: Vec<Option<Place>>,
    bindings: Vec<Span>,
    corners: Vec<Corner>,
    shapes: Vec<[Corner; 2]>,
}

#[derive(Clone, Copy)]
pub(super) struct Weights<'a> {
    bindings: &'a [Span],
    corners: &'a [Corner],
    /// For each blend shape. A term that adds nothing has weight 0.
    pub(super) shapes: &'a [[Corner; 2]],
}

impl<'a> Weights<'a> {
    /// A power of two of them, or none if the binding is out of range.
    #[inline(always)]
    pub(super) fn corners(&self, binding: u32) -> &'a [Corner] {
        self.bindings[binding as usize].of(self.corners)
    }

    #[inline(always)]
    pub(super) fn in_range(&self, binding: u32) -> bool {
        self.bindings[binding as usize].len != 0
    }
}

pub(super) fn weigh<'a>(
    keys: &Keys,
    parameters: &[f32],
    space: &'a mut WeightSpace,
) -> Weights<'a> {
    let values = room(&mut space.values, keys.undriven() + 1);
    for ((value, &input), parameter) in values.iter_mut().zip(parameters).zip(&keys.parameters) {
        *value = within_range(input, parameter);
    }
    values[keys.undriven()] = 0.0;

    let places = room(&mut space.places, keys.axes.len());
    for (place, axis) in places.iter_mut().zip(&keys.axes) {
        *place = locate(axis, &keys.keys, values[axis.parameter as usize]);
    }

    let bindings = room(&mut space.bindings, keys.binding_count());
    let corners = room(&mut space.corners, keys.most_corners);
    corners[0] = Corner { form: 0, weight: 1.0 };
    bindings[CONSTANT as usize] = Span::new(0, 1);
    bindings[NEVER as usize] = Span::default();
    let mut used = 1;
    for (binding, axes) in bindings[NEVER as usize + 1..].iter_mut().zip(&keys.bindings) {
        let count = expand(axes.of(&keys.binding_axes), places, &mut corners[used..]);
        *binding = Span::new(used, count);
        used += count;
    }

    let shapes = room(&mut space.shapes, keys.shapes.len());
    for (terms, driver) in shapes.iter_mut().zip(&keys.shapes) {
        *terms = shape_terms(driver, keys, values);
    }
    Weights { bindings, corners, shapes }
}

fn within_range(value: f32, &Parameter { range, repeats }: &Parameter) -> f32 {
    if !repeats {
        return range.clamp(value);
    }
    let laps = (value - range.min) / (range.max - range.min);
    range.clamp((laps - laps.floor()) * (range.max - range.min) + range.min)
}

/// None beyond the keys: nothing is extrapolated, and the object vanishes.
fn locate(axis: &Axis, keys: &[f32], value: f32) -> Option<Place> {
    let keys = axis.keys.of(keys);
    // Counting, unlike searching, has no branch that depends on the value.
    let next = keys.iter().filter(|&key| value >= key + axis.snap).count();
    if value > keys.get(next)? - axis.snap {
        return Some(Place { key: next as u32, fraction: 0.0 });
    }
    match next.checked_sub(1) {
        Some(key) => Some(between(keys, key, value)),
        None => (keys.len() > 1 && value == keys[0] - axis.snap).then_some(Place::default()),
    }
}

fn between(keys: &[f32], key: usize, value: f32) -> Place {
    Place { key: key as u32, fraction: (value - keys[key]) / (keys[key + 1] - keys[key]) }
}

/// Writes the corners of the cell of keyforms that the axes' places lie in, and counts them.
fn expand(axes: &[BindingAxis], places: &[Option<Place>], corners: &mut [Corner]) -> usize {
    corners[0] = Corner { form: 0, weight: 1.0 };
    let mut count = 1;
    for &BindingAxis { axis, stride } in axes {
        let Some(Place { key, fraction }) = places[axis as usize] else { return 0 };
        let (lower, upper) = corners.split_at_mut(count);
        if fraction == 0.0 {
            lower.iter_mut().for_each(|corner| corner.form += key * stride);
            continue;
        }
        for (lower, upper) in lower.iter_mut().zip(upper) {
            let (form, weight) = (lower.form + key * stride, lower.weight);
            *lower = Corner { form, weight: weight * (1.0 - fraction) };
            *upper = Corner { form: form + stride, weight: weight * fraction };
        }
        count *= 2;
    }
    count
}

/// Unlike an ordinary axis, that of a blend shape or a limit holds its end values and never snaps.
fn locate_clamped(keys: &[f32], value: f32) -> Place {
    match keys.iter().position(|&key| value < key) {
        _ if value <= keys[0] => Place::default(),
        Some(next) => between(keys, next - 1, value),
        None => Place { key: keys.len() as u32 - 1, fraction: 0.0 },
    }
}

fn shape_terms(driver: &ShapeDriver, keys: &Keys, values: &[f32]) -> [Corner; 2] {
    let place =
        |span: Span, parameter| locate_clamped(span.of(&keys.keys), values[parameter as usize]);
    let Place { key, fraction } = place(driver.keys, driver.parameter);
    if key == driver.base_key && fraction == 0.0 {
        return [Corner::default(); 2];
    }
    let limits = driver.limits.of(&keys.limits).iter().map(|limit| {
        let Place { key, fraction } = place(limit.keys, limit.parameter);
        match limit.weights.of(&keys.keys)[key as usize..] {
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
