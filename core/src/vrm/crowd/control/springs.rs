//! Tuning, resetting and carrying springs.

use std::collections::HashMap;

use fearless_simd::dispatch;

use super::AvatarMut;
use crate::{
    Error,
    lanes::{LANES, Vec3Lanes, from_rows, to_rows, try_inverse},
    vrm::{
        Placement, SpringOptions, SpringSettings,
        crowd::{
            state::{FixedStep, OwnSprings, root_matrix},
            step::inputs,
        },
        kernels::springs,
        rig::ROOT_SLOT,
    },
};

const SHORTEST_STEP: f32 = 1e-3;

impl AvatarMut<'_> {
    /// Sets how its springs run.
    ///
    /// # Errors
    /// If the fixed step is under a millisecond, or not finite.
    pub fn set_spring_options(&mut self, options: SpringOptions) -> Result<(), Error> {
        if let Some(step) = options.fixed_step {
            Error::check_not_negative("fixed step", step - SHORTEST_STEP)?;
        }
        self.row.state.springs_enabled = options.enabled;
        self.row.state.springs_follow_scale = options.follow_scale;
        match (options.fixed_step, self.row.state.fixed_step_mut()) {
            (None, None) => {}
            (Some(step), Some(fixed)) => {
                (fixed.step, fixed.elapsed) = (step, fixed.elapsed.min(step.into()))
            }
            (step, _) => {
                self.row.state.extras_mut().fixed_step = step.map(|step| self.new_fixed_step(step))
            }
        }
        Ok(())
    }

    fn new_fixed_step(&self, step: f32) -> Box<FixedStep> {
        let rig = self.model.rig();
        let mut bends: Box<[_]> = vec![Vec3Lanes::default(); rig.springs.rows.len()].into();
        dispatch!(self.simd.level(), simd => springs::read_bends(simd, &rig.springs, self.row.palette, &mut bends));
        Box::new(FixedStep {
            step,
            elapsed: 0.0,
            bends: [bends.clone(), bends],
            last_inputs: inputs::remember(rig, &self.row),
        })
    }

    /// Gives one of its spring joints, by its node, settings of its own.
    ///
    /// # Errors
    /// If no spring turns that node, or a number is not finite.
    pub fn set_spring_settings(
        &mut self,
        node: usize,
        settings: SpringSettings,
    ) -> Result<(), Error> {
        Error::check_finite("spring setting", &settings.numbers())?;
        let springs = &self.model.rig().springs;
        // A joint of no length never moves, so it has no lane.
        let lane = springs.lane_of_node.get(&node);
        if lane.is_none() && !self.model.spring_joints().iter().any(|joint| joint.node == node) {
            return Err(Error::Missing("spring joint"));
        }
        let copy = || {
            Box::new(OwnSprings {
                settings: HashMap::new(),
                forces: springs.forces.as_slice().into(),
            })
        };
        let own = self.row.state.extras_mut().springs.get_or_insert_with(copy);
        own.settings.insert(node, settings);
        if let Some(lane) = lane {
            own.forces[lane / LANES].set(lane % LANES, &settings);
        }
        Ok(())
    }

    /// Gives all its spring joints the model's settings again.
    pub fn reset_spring_settings(&mut self) {
        if let Some(extras) = &mut self.row.state.extras {
            extras.springs = None;
        }
    }

    /// Puts its springs at rest in the next pose that is simulated, before they step.
    pub fn reset_springs(&mut self) {
        self.row.state.must_reset_springs = true;
    }

    /// Moves it so that its springs feel nothing: they swing on as they did, at the new place.
    ///
    /// # Errors
    /// If the placement is not finite, or its rotation is 0.
    pub fn teleport(&mut self, placement: Placement) -> Result<(), Error> {
        self.set_placement(placement)?;
        let (rig, placement) = (self.model.rig(), self.placement());
        if let Some(fixed) = self.row.state.fixed_step_mut() {
            fixed.last_inputs.placement = placement;
        }
        self.row.state.momentum.shift_to(placement.translation.into());
        match try_inverse(&from_rows(&self.row.palette[usize::from(ROOT_SLOT)])) {
            Some(from_old) => {
                let root = root_matrix(rig, placement);
                let jump = root * from_old;
                dispatch!(self.simd.level(), simd => springs::carry(simd, &rig.springs, &to_rows(&jump), self.row.tails));
                self.row
                    .palette
                    .iter_mut()
                    .for_each(|matrix| *matrix = to_rows(&(jump * from_rows(matrix))));
            }
            None => self.reset_springs(),
        }
        Ok(())
    }
}
