//! Springs on a clock of their own.
//!
//! Each step poses the body for its own instant, so the springs meet the same body at any frame rate.
//! The frame then shows the body of its instant, with each joint's bend between the last two steps.
//! Bends, unlike tails, are relative to the parent, so the hair does not trail a moving avatar.

use fearless_simd::Simd;
use glam::Vec3A;

use super::{Runner, clocks, inputs, pass::Swing};
use crate::{
    crowd::Key,
    vrm::{crowd::state::FixedStep, kernels::springs},
};

/// The springs take the last of a longer frame's steps, and miss the rest. Clips miss nothing.
const MOST_STEPS: f64 = 16.0;

impl<S: Simd> Runner<'_, '_, S> {
    pub(super) fn advance_with_fixed_step(&mut self, dt: f32, key: &Key, fixed: &mut FixedStep) {
        let saves_steps = key.steps > 1 && key.seconds > 1.5 * fixed.step;
        if !saves_steps && self.row.state.momentum.is_warm() {
            return self.advance_in_fixed_steps(dt, key, fixed);
        }
        // Taking every step would save nothing at a low rate, so one move stands for them all.
        let steps = (key.seconds / fixed.step).round().clamp(1.0, MOST_STEPS as f32);
        self.advance_in_one_step(dt, key, steps as u8);
        fixed.elapsed = 0.0;
        self.record_bends(fixed);
        self.record_bends(fixed);
        inputs::remember_in(self.row, &mut fixed.last_inputs);
    }

    fn advance_in_fixed_steps(&mut self, clips_dt: f32, key: &Key, fixed: &mut FixedStep) {
        let rests = self.take_reset();
        let (step, dt) = (f64::from(fixed.step), f64::from(key.seconds));
        let due = if rests { 0.0 } else { ((fixed.elapsed + dt) / step).floor() };
        fixed.elapsed = (fixed.elapsed + dt) % step;

        // The share of the frame that the clips have yet to play.
        let mut ahead = 1.0;
        for later_steps in (0..due.min(MOST_STEPS) as u32).rev() {
            let then_ahead = ((fixed.elapsed + f64::from(later_steps) * step) / dt).min(ahead);
            let travel = clocks::advance_clips(
                self.rig,
                self.row,
                (ahead - then_ahead) * f64::from(clips_dt),
            );
            let last = &mut fixed.last_inputs.placement.translation;
            *last = (Vec3A::from(*last) + travel).into();
            ahead = then_ahead;

            let pass = self.pose(Some((&fixed.last_inputs, ahead as f32)), key.has_face);
            let stride = self.row.state.momentum.stride(fixed.step, 1, key.has_collisions);
            self.run_pass(&pass, Swing::Step(stride));
            self.record_bends(fixed);
        }

        clocks::advance_clips(self.rig, self.row, ahead * f64::from(clips_dt));
        let pass = self.pose(None, key.has_face);
        self.row.state.momentum.travel_to(pass.root.translation.into(), key.seconds);
        if rests {
            self.run_pass(&pass, Swing::Rest);
            self.record_bends(fixed);
            self.record_bends(fixed);
        } else {
            let [from, to] = &fixed.bends;
            springs::lerp_bends(
                self.simd,
                from,
                to,
                (fixed.elapsed / step) as f32,
                &mut self.scratch.bends,
            );
            self.run_pass(&pass, Swing::Hold);
        }
        if rests || dt > 0.0 {
            inputs::remember_in(self.row, &mut fixed.last_inputs);
        }
    }

    fn record_bends(&self, fixed: &mut FixedStep) {
        fixed.bends.swap(0, 1);
        springs::read_bends(self.simd, &self.rig.springs, self.row.palette, &mut fixed.bends[1]);
    }
}
