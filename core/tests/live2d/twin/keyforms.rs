//! The state of one object under given parameter values.

use glam::{DVec2, DVec3, Vec2, Vec3};
use throng_fixtures::live2d::{Axis, Form, Keyed};

#[derive(Clone, Default)]
pub(crate) struct State {
    pub(crate) opacity: f64,
    pub(crate) order: f64,
    /// Whether rounding in single precision could have given another order.
    pub(crate) order_is_close: bool,
    pub(crate) multiply: DVec3,
    pub(crate) screen: DVec3,
    pub(crate) points: Vec<DVec2>,
    pub(crate) degrees: f64,
    pub(crate) scale: f64,
    pub(crate) reflect: [bool; 2],
}

impl State {
    fn round_order(&mut self) {
        let order = self.order + 0.001;
        self.order_is_close |= (order - order.round()).abs() < 3e-4;
        self.order = order.trunc();
    }

    fn add(&mut self, form: &Form, weight: f64, points_only: bool) {
        self.points.resize(form.points.len(), DVec2::ZERO);
        for (sum, &point) in self.points.iter_mut().zip(&form.points) {
            *sum += Vec2::from(point).as_dvec2() * weight;
        }
        let weight = if points_only { 0.0 } else { weight };
        self.opacity += f64::from(form.opacity) * weight;
        self.order += f64::from(form.draw_order) * weight;
        self.multiply += Vec3::from(form.multiply).as_dvec3() * weight;
        self.screen += Vec3::from(form.screen).as_dvec3() * weight;
        self.degrees += f64::from(form.degrees) * weight;
        self.scale += f64::from(form.scale) * weight;
    }
}

/// The key at or below the value, and the fraction beyond it. Ends hold.
fn segment(axis: &Axis, values: &[f32]) -> (usize, f64) {
    let (keys, value) = (&axis.keys, values[axis.parameter]);
    match keys.iter().rposition(|&key| key <= value) {
        Some(key) if key + 1 < keys.len() => {
            (key, f64::from(value - keys[key]) / f64::from(keys[key + 1] - keys[key]))
        }
        last => (last.unwrap_or(0), 0.0),
    }
}

/// None outside the keys. `version` is that of a `.moc3`, or 0 for a `.moc`.
pub(crate) fn blend(keyed: &Keyed, values: &[f32], version: u8) -> Option<State> {
    let snap = if version == 0 { 1e-4 } else { 1e-3 };
    let (mut corners, mut stride) = (vec![(0, 1.0)], 1);
    for axis in &keyed.axes {
        let value = values[axis.parameter];
        let (key, fraction) = match axis.keys.iter().position(|key| (key - value).abs() < snap) {
            Some(key) => (key, 0.0),
            None if value < axis.keys[0] || value > *axis.keys.last()? => return None,
            None => segment(axis, values),
        };
        let sides =
            [(key, 1.0 - fraction), (key + 1, fraction)].into_iter().filter(|side| side.1 > 0.0);
        let split = sides.flat_map(|(key, share)| {
            corners.iter().map(move |(form, w)| (form + key * stride, w * share))
        });
        corners = split.collect();
        stride *= axis.keys.len();
    }
    let mut state = State { reflect: keyed.forms[corners[0].0].reflect, ..State::default() };
    corners.iter().for_each(|&(form, weight)| state.add(&keyed.forms[form], weight, false));
    state.round_order();
    add_shapes(&mut state, keyed, values, version);
    Some(state)
}

fn add_shapes(state: &mut State, keyed: &Keyed, values: &[f32], version: u8) {
    for shape in &keyed.shapes {
        let limits = shape.limits.iter().map(|limit| {
            let (key, fraction) = segment(&limit.axis, values);
            let weight = |key| limit.weights.get(key).copied().map_or(0.0, f64::from);
            weight(key) * (1.0 - fraction) + weight(key + 1) * fraction
        });
        let (gain, (key, fraction)) = (limits.fold(1.0, f64::min), segment(&shape.axis, values));
        for (key, weight) in [(key, 1.0 - fraction), (key + 1, fraction)] {
            if key != shape.base_key && weight > 0.0 {
                state.add(&shape.deltas[key], gain * weight, version < 5);
            }
        }
    }
    if !keyed.shapes.is_empty() && version >= 5 {
        state.opacity = state.opacity.clamp(0.0, 1.0);
        state.round_order();
        state.multiply = state.multiply.clamp(DVec3::ZERO, DVec3::ONE);
        state.screen = state.screen.clamp(DVec3::ZERO, DVec3::ONE);
        state.scale = state.scale.clamp(0.0001, 100.0);
    }
}
