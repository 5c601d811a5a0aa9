//! Blinking, breathing and turning towards a point.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::{Vec2, Vec3};

use super::Values;
use crate::live2d::{Generation, rig::effects::Effects};

/// Each phase starts at the update that ends the one before, so even a slow host sees the eyes shut.
#[derive(Clone, Copy, Default)]
pub(crate) struct Blink {
    phase: Phase,
    elapsed: f32,
}

#[derive(Clone, Copy, Default)]
enum Phase {
    #[default]
    Unstarted,
    Open {
        seconds: f32,
    },
    Closing,
    Closed,
    Opening,
}

impl Blink {
    pub(crate) fn step(
        &mut self,
        effects: &Effects,
        dt: f32,
        random: &mut Rng,
        parameters: &mut Values,
    ) {
        const CLOSING_SECONDS: f32 = 0.10;
        const CLOSED_SECONDS: f32 = 0.05;
        const OPENING_SECONDS: f32 = 0.15;
        self.elapsed += dt;
        let (seconds, from, to) = match self.phase {
            Phase::Unstarted => (0.0, 1.0, 1.0),
            Phase::Open { seconds } => (seconds, 1.0, 1.0),
            Phase::Closing => (CLOSING_SECONDS, 1.0, 0.0),
            Phase::Closed => (CLOSED_SECONDS, 0.0, 0.0),
            Phase::Opening => (OPENING_SECONDS, 0.0, 1.0),
        };
        let mut openness = to;
        if self.elapsed < seconds {
            openness = from + (to - from) * self.elapsed / seconds;
        } else {
            self.elapsed = 0.0;
            self.phase = match self.phase {
                Phase::Open { .. } => Phase::Closing,
                Phase::Closing => Phase::Closed,
                Phase::Closed => Phase::Opening,
                Phase::Opening | Phase::Unstarted => {
                    Phase::Open { seconds: random.f32() * effects.longest_blink_wait }
                }
            };
        }
        effects.eyes.iter().for_each(|&eye| parameters.set(eye, openness));
    }
}

pub(crate) fn breathe(effects: &Effects, seconds: f64, parameters: &mut Values) {
    for sway in &effects.sways {
        // Whole laps go in double precision, so that the phase is as exact after days.
        let laps = seconds * sway.frequency;
        let phase = (laps - laps as i64 as f64) as f32;
        let value = sway.offset + sway.peak * (TAU * phase).sin();
        let base = if sway.replaces { 0.0 } else { parameters.get(sway.parameter) };
        parameters.set(sway.parameter, base + value);
    }
}

/// A point that chases a target. As in Cubism, its velocity is per update and not per second.
#[derive(Clone, Copy, Default)]
pub(crate) struct Gaze {
    pub(crate) target: Vec2,
    point: Vec2,
    velocity: Vec2,
    started: bool,
}

impl Gaze {
    pub(crate) fn step(&mut self, effects: &Effects, generation: Generation, dt: f32) {
        const NEAR_ENOUGH: f32 = 0.01;
        let gap = self.target - self.point;
        if self.started && gap.abs().max_element() > NEAR_ENOUGH {
            self.chase(gap, effects.top_gaze_speed, dt);
        }
        self.started |= dt > 0.0 || generation == Generation::Cubism2;
    }

    pub(crate) fn apply(&self, effects: &Effects, parameters: &mut Values) {
        let terms = self.point.extend(self.point.x * self.point.y);
        for follow in &effects.follows {
            parameters.add(follow.parameter, Vec3::from(follow.gains).dot(terms));
        }
    }

    fn chase(&mut self, gap: Vec2, top_speed: f32, dt: f32) {
        const SECONDS_TO_TOP_SPEED: f32 = 0.15;
        /// Beyond this the acceleration is no limit anyway, and its square could overflow.
        const LONGEST_STEP: f32 = 60.0;
        let acceleration = top_speed * dt.min(LONGEST_STEP) / SECONDS_TO_TOP_SPEED;
        let wanted = gap.normalize_or_zero() * top_speed;
        self.velocity += (wanted - self.velocity).clamp_length_max(acceleration);
        // The speed from which it can still brake to a stop at the target.
        let brakeable =
            ((acceleration * (acceleration + 8.0 * gap.length())).sqrt() - acceleration) / 2.0;
        self.velocity = self.velocity.clamp_length_max(brakeable.max(0.0));
        self.point += self.velocity;
    }
}
