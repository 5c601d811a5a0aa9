//! Cubism 2 physics: single pendulums whose roots parameters shake. Gravity points to +y.

use glam::Vec2;

use super::{Values, lerp};
use crate::live2d::rig::physics::{Pendulum, Quantity, Swing};

#[derive(Clone, Copy, Default)]
pub(crate) struct PendulumState {
    root: Vec2,
    root_velocity: Vec2,
    gravity_degrees: f32,
    bob: Vec2,
    velocity: Vec2,
    degrees: f32,
    degrees_per_second: f32,
    started: bool,
}

impl PendulumState {
    /// As in Cubism, the first update that takes any time only starts the clock.
    pub(crate) fn update(&mut self, pendulum: &Pendulum, dt: f32, parameters: &mut Values) {
        let rest = Self { bob: Vec2::Y * pendulum.length, started: dt > 0.0, ..Self::default() };
        if !self.started {
            *self = rest;
            return;
        }
        if dt > 0.0 {
            self.step(pendulum, dt, parameters);
            if !(self.velocity + self.root_velocity + self.gravity_degrees).is_finite() {
                *self = rest;
            }
        }
        for output in &pendulum.outputs {
            let swing = match output.kind {
                Swing::Angle => self.degrees,
                Swing::AngularVelocity => self.degrees_per_second,
            };
            parameters.blend(output.parameter, output.scale * swing, output.weight);
        }
    }

    fn step(&mut self, pendulum: &Pendulum, dt: f32, parameters: &Values) {
        const GRAVITY: f32 = 9.8;
        /// Cubism's floor, which makes hair swing faster above 30 updates a second.
        const SHORTEST_STEP: f32 = 0.033;
        let (step, last_root) = (dt.max(SHORTEST_STEP), self.root);
        for input in &pendulum.inputs {
            let driven = match input.kind {
                Quantity::X => &mut self.root.x,
                Quantity::Y => &mut self.root.y,
                Quantity::Angle => &mut self.gravity_degrees,
            };
            *driven = lerp(*driven, input.scale * parameters.get(input.parameter), input.weight);
        }
        let root_velocity = (self.root - last_root) / step;
        let root_acceleration = (root_velocity - self.root_velocity) / step;
        self.root_velocity = root_velocity;

        let to_root = (self.root - self.bob).normalize_or(Vec2::X);
        let tangent = Vec2::new(-to_root.y, to_root.x);
        let gravity = Vec2::from(self.gravity_degrees.to_radians().sin_cos());
        let weight = tangent * (GRAVITY * tangent.dot(gravity));
        let inertia = root_acceleration * tangent * -tangent.x;
        self.velocity += (weight + inertia - self.velocity * pendulum.drag) * step;

        let arm = (self.bob + self.velocity * step - self.root).normalize_or(Vec2::Y);
        let bob = self.root + arm * pendulum.length;
        let degrees = arm.x.atan2(arm.y).to_degrees();
        (self.velocity, self.bob) = ((bob - self.bob) / step, bob);
        (self.degrees_per_second, self.degrees) = ((degrees - self.degrees) / dt, degrees);
    }
}
