//! Evaluates a file's tracks, for baking.

use glam::{Quat, Vec3, Vec4};

use crate::vrm::format::{Interpolation, Property, Track, Transform};

impl Track {
    /// The value at `time`, as glTF defines it. Where the track jumps, `before` picks the side.
    pub(crate) fn sample(&self, time: f32, before: bool) -> Vec4 {
        let next = self.times.partition_point(|&key| if before { key < time } else { key <= time });
        let value = |key: usize| {
            self.values[if self.interpolation == Interpolation::Cubic { 3 * key + 1 } else { key }]
        };
        if next == 0 || next == self.times.len() {
            return value(next.saturating_sub(1));
        }
        let (from, to) = (value(next - 1), value(next));
        let span = self.times[next] - self.times[next - 1];
        let share = (time - self.times[next - 1]) / span;
        match self.interpolation {
            Interpolation::Step => from,
            Interpolation::Linear if self.property == Property::Rotation => {
                slerp(unit(from), unit(to), share).into()
            }
            Interpolation::Linear => from.lerp(to, share),
            Interpolation::Cubic => {
                let (leaving, arriving) = (self.values[3 * next - 1], self.values[3 * next]);
                let rest = 1.0 - share;
                let tangents = (leaving * rest - arriving * share) * (span * share * rest);
                from.lerp(to, share * share * (3.0 - 2.0 * share)) + tangents
            }
        }
    }

    /// About how many lerps it takes, at the least, to stay within `tolerance` of the way from a key
    /// to the next. For what is no rotation, that is a share of the value's size if it is above 1.
    pub(crate) fn lerps_after(&self, key: usize, tolerance: f32) -> f32 {
        let is_rotation = self.property == Property::Rotation;
        match self.interpolation {
            Interpolation::Linear if is_rotation => {
                let cosine = unit(self.values[key]).dot(unit(self.values[key + 1])).abs();
                // At a quarter of an arc of the angle θ, a lerp is off by θ³ / 64.
                cosine.min(1.0).acos() / (64.0 * tolerance).cbrt()
            }
            Interpolation::Step | Interpolation::Linear => 1.0,
            Interpolation::Cubic => {
                let span = self.times[key + 1] - self.times[key];
                let [from, leaving, arriving, to] =
                    [1, 2, 3, 4].map(|at| self.values[3 * key + at]);
                let bend = |end: Vec4, near: Vec4, far: Vec4| {
                    let bend = 6.0 * (to - from) - (4.0 * near + 2.0 * far) * span;
                    match is_rotation {
                        true => bend.reject_from(end).length() / end.length(),
                        false => {
                            bend.abs().max_element()
                                / from.abs().max(to.abs()).max_element().max(1.0)
                        }
                    }
                };
                // At a quarter of a curve, a lerp is off by 3/32 of its second derivative. That is
                // greatest at an end, and so much less elsewhere that half as many lerps may do.
                let greatest = bend(from, leaving, arriving).max(bend(to, arriving, leaving));
                0.5 * (3.0 / 32.0 * greatest / tolerance).sqrt()
            }
        }
    }

    /// Whether it only repeats a rest transform, as exporters write for every node that they bake.
    pub(crate) fn stays_at(&self, rest: &Transform) -> bool {
        const ROUNDING: f32 = 1e-5;
        let rest = match self.property {
            Property::Translation => Vec3::from(rest.translation).extend(0.0),
            Property::Scale => Vec3::from(rest.scale).extend(0.0),
            Property::Rotation => {
                Vec4::from(rest.rotation)
                    * self.sample(0.0, false).dot(rest.rotation.into()).signum()
            }
            Property::Weight(_) => return false,
        };
        let is_tangent =
            |index: usize| self.interpolation == Interpolation::Cubic && index % 3 != 1;
        let mut values = self.values.iter().enumerate();
        values.all(|(index, value)| {
            value.abs_diff_eq(if is_tangent(index) { Vec4::ZERO } else { rest }, ROUNDING)
        })
    }

    pub(crate) fn sample_rotation(&self, time: f32, before: bool) -> Quat {
        unit(self.sample(time, before))
    }
}

fn unit(value: Vec4) -> Quat {
    Quat::from_vec4(value.normalize_or(Vec4::W))
}

/// glam's own trades the last digits for speed, and baking would take that error for curvature.
fn slerp(from: Quat, to: Quat, share: f32) -> Quat {
    let turn = from.conjugate() * if from.dot(to) < 0.0 { -to } else { to };
    let half_angle = turn.xyz().length().atan2(turn.w);
    from * Quat::from_scaled_axis(turn.xyz().normalize_or_zero() * (2.0 * half_angle * share))
}
