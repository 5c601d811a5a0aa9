//! One avatar's frame, stage by stage.

use super::state::AvatarRow;
use crate::{
    Error, SimdLevel,
    crowd::Key,
    live2d::{
        Generation,
        kernels::{
            Values,
            chains::{self, ChainSpace, ChainState},
            deform::DeformSpace,
            effects::breathe,
            expression::Mix,
            lerp, pose, room,
        },
        rig::Rig,
    },
};

/// A step of an update. They run in the order in which they are listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stage {
    /// Restores the saved parameters, applies the motions, and saves the result. What the later
    /// stages write lasts for this frame alone.
    Motion,
    /// Shuts the eyes now and then. An update skips it while a motion plays.
    Blink,
    /// Applies the expression that is set, then the stacked ones.
    Expression,
    /// Turns the head, the body and the eyes.
    Gaze,
    /// Breathes and sways.
    Breath,
    /// Writes the held parameters. It runs here, so that physics feels them, and again after lip
    /// sync, so that they win over everything.
    Hold,
    /// Swings hair and clothes.
    Physics,
    /// Fades between the parts of each pose group.
    Pose,
    /// Moves the mouth.
    LipSync,
    /// Turns parameters and part opacities into vertices, colours, order and bounds.
    Deform,
}

/// The stages that an avatar has switched on.
#[derive(Clone, Copy)]
pub(super) struct Stages(u16);

impl Stages {
    pub(super) const ALL: Self = Self(u16::MAX);

    pub(super) fn contains(self, stage: Stage) -> bool {
        self.0 >> stage as u16 & 1 == 1
    }

    pub(super) fn set(&mut self, stage: Stage, on: bool) {
        self.0 = self.0 & !(1 << stage as u16) | u16::from(on) << stage as u16;
    }
}

/// How a crowd treats time. The default is as in Cubism.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Timing {
    /// Animate in steps of this many seconds, and show the parameters between the last two.
    ///
    /// Cubism's fades, gaze and some physics advance per update, so they vary with the frame rate.
    /// With a fixed step all rates look alike, at the cost of one step's delay.
    pub fixed_step: Option<f32>,
    /// Keep showing the swing of Cubism 3 physics when `dt` is 0. Cubism freezes the chains but
    /// leaves their outputs unwritten, so that hair drops for as long as the pause lasts.
    pub show_paused_physics: bool,
}

impl Timing {
    pub(super) fn check(&self) -> Result<(), Error> {
        let usable = self.fixed_step.is_none_or(|step| step.is_normal() && step > 0.0);
        usable.then_some(()).ok_or(Error::OutOfRange("fixed step"))
    }
}

/// A task's working memory.
#[derive(Default)]
pub(super) struct Scratch {
    pub(super) mixes: Vec<Mix>,
    /// Room for the parameters and the part opacities.
    pub(super) values: Vec<f32>,
    chains: ChainSpace,
    pub(super) deform: DeformSpace,
}

impl Scratch {
    /// Stages make room as they need it, but one that seldom runs must not allocate when it does.
    pub(super) fn fit(&mut self, rig: &Rig) {
        let parameters = rig.parameters.len();
        room(&mut self.mixes, parameters);
        room(&mut self.values, parameters + rig.geometry.looks.parts.len());
        self.chains.fit(&rig.physics.chains, parameters);
        self.deform.fit(&rig.geometry);
    }
}

/// All that the stages need besides the avatar.
pub(super) struct Runner<'a> {
    pub(super) rig: &'a Rig,
    pub(super) simd: SimdLevel,
    pub(super) timing: Timing,
    pub(super) scratch: &'a mut Scratch,
}

impl Runner<'_> {
    /// With no `key`, only the clocks run.
    pub(super) fn animate(&mut self, avatar: &mut AvatarRow, dt: f32, key: Option<&Key>) {
        match self.timing.fixed_step {
            Some(step) => self.animate_in_steps(avatar, dt, step, key),
            None => {
                avatar.state.unstepped = None;
                self.step(avatar, dt, key);
            }
        }
    }

    fn animate_in_steps(&mut self, avatar: &mut AvatarRow, dt: f32, step: f32, key: Option<&Key>) {
        /// Past this, the first step takes all the surplus, so motions still advance by all of it.
        const MOST_STEPS: f64 = 32.0;
        let count = avatar.live.len();
        let unstepped = avatar.state.unstepped.unwrap_or_else(|| {
            avatar.note_step(f32::INFINITY);
            0.0
        });
        let due = (unstepped + f64::from(dt)) / f64::from(step);
        let steps = due.floor().min(MOST_STEPS);
        avatar.state.unstepped = Some(due.fract() * f64::from(step));

        let mut length =
            ((due.floor() - steps + 1.0) * f64::from(step)).min(f32::MAX.into()) as f32;
        let mut take_step = |avatar: &mut AvatarRow, dt| {
            let (steps, _) = avatar.state.skipped.plus(dt).steps();
            self.step(avatar, dt, key);
            if key.is_some() {
                avatar.note_step(steps.into());
            }
        };
        (0..steps as u32).for_each(|_| take_step(avatar, std::mem::replace(&mut length, step)));
        if key.is_none() {
            return;
        }
        if !avatar.state.skipped.is_empty() {
            // No step is due, and the last one only ran the clocks.
            take_step(avatar, 0.0);
        }
        let (previous, latest) = avatar.stepped.split_at(count);
        for index in 0..self.rig.parameters.restored() {
            avatar.live[index] = lerp(previous[index], latest[index], due.fract() as f32);
        }
    }

    fn step(&mut self, avatar: &mut AvatarRow, dt: f32, key: Option<&Key>) {
        use Stage::*;
        let Some(key) = key else { return self.run_clocks(avatar, dt) };
        let lapse = std::mem::take(&mut avatar.state.skipped).plus(dt);
        if !avatar.state.stages.contains(Motion) {
            // Or else what the other stages add would pile up.
            avatar.restore_parameters(self.rig);
            avatar.state.motions.applied = false;
        }
        for stage in [Motion, Blink, Expression, Gaze, Breath, Hold, Physics, Pose, LipSync, Hold] {
            match stage {
                _ if !avatar.state.stages.contains(stage) => {}
                Blink if avatar.state.motions.applied || !key.has_face => {}
                LipSync if !key.has_face => _ = avatar.state.voice.advance(dt),
                // These have no clock that ran in the skipped steps.
                Blink | Pose => self.run(avatar, stage, lapse.seconds),
                Gaze => self.look(avatar, lapse.steps()),
                Physics => self.swing(avatar, dt, lapse, key),
                _ => self.run(avatar, stage, dt),
            }
        }
    }

    pub(super) fn run(&mut self, avatar: &mut AvatarRow, stage: Stage, dt: f32) {
        let (rig, state) = (self.rig, &mut *avatar.state);
        let (effects, generation) = (&rig.effects, rig.parameters.generation);
        let values = &mut Values { values: avatar.live, ranges: &rig.parameters.ranges };
        match stage {
            Stage::Motion => self.motion(avatar, dt),
            Stage::Blink => state.blink.step(effects, dt, &mut state.random, values),
            Stage::Expression => {
                state.expressions.update(generation, dt, Some(values), &mut self.scratch.mixes)
            }
            Stage::Gaze => self.look(avatar, (1, dt)),
            Stage::Breath => {
                state.breath_seconds += f64::from(dt);
                breathe(effects, state.breath_seconds, values);
            }
            Stage::Hold => {
                state.holds.iter().for_each(|&(parameter, value)| values.set(parameter, value))
            }
            Stage::Physics => self.physics(avatar, dt),
            Stage::Pose => {
                // Cubism 2 does this when it loads a model.
                if !std::mem::replace(&mut state.has_posed, true)
                    && rig.pose.generation == Generation::Cubism3
                {
                    pose::reset(&rig.pose, values, avatar.part_opacities);
                }
                pose::step(&rig.pose, dt, values, avatar.part_opacities);
            }
            Stage::LipSync => {
                if let Some(level) = state.voice.advance(dt) {
                    effects.mouths.iter().for_each(|&mouth| values.set(mouth, level));
                }
            }
            Stage::Deform => self.deform(avatar, None),
        }
    }

    fn motion(&self, avatar: &mut AvatarRow, dt: f32) {
        avatar.restore_parameters(self.rig);
        let values = &mut Values { values: avatar.live, ranges: &self.rig.parameters.ranges };
        avatar.state.motions.advance(dt, &mut avatar.state.events);
        avatar.state.motions.apply(values, avatar.part_opacities);
        avatar.finish_motions();
        avatar.saved.copy_from_slice(avatar.live);
        avatar.write_opacity();
    }

    fn look(&self, avatar: &mut AvatarRow, (steps, dt): (u8, f32)) {
        let (Rig { effects, parameters, .. }, gaze) = (self.rig, &mut avatar.state.gaze);
        (0..steps).for_each(|_| gaze.step(effects, parameters.generation, dt));
        gaze.apply(effects, &mut Values { values: avatar.live, ranges: &parameters.ranges });
    }

    pub(super) fn physics(&mut self, avatar: &mut AvatarRow, dt: f32) {
        let (physics, chains) = (&self.rig.physics, &self.rig.physics.chains);
        if !physics.pendulums.is_empty() {
            avatar.physics_inputs.copy_from_slice(avatar.live);
        }
        let values = &mut Values { values: avatar.live, ranges: &self.rig.parameters.ranges };
        for (state, pendulum) in avatar.pendulums.iter_mut().zip(&physics.pendulums) {
            state.update(pendulum, dt, values);
        }
        if chains.outputs.is_empty() || dt == 0.0 && !self.timing.show_paused_physics {
            return;
        }
        let state = ChainState {
            clock: &mut avatar.state.physics_clock,
            particles: avatar.particles,
            tilts: avatar.tilts,
            bends: avatar.bends,
            inputs: avatar.physics_inputs,
            wind: avatar.state.wind,
        };
        chains::update(self.simd, chains, dt, state, values, &mut self.scratch.chains);
    }
}
