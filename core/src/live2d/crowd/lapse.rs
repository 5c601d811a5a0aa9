//! The steps of an avatar that is not simulated in every one.

use super::{Stage, stages::Runner, state::AvatarRow};
use crate::{
    crowd::Key,
    live2d::kernels::{Values, lerp, room},
};

/// How long hair takes to stop swinging, and to start again.
const SWING_FADE_SECONDS: f32 = 0.5;

/// Time that one step has to make up for.
#[derive(Clone, Copy, Default)]
pub(super) struct Lapse {
    pub(super) seconds: f32,
    /// Those in which time passed. It saturates.
    steps: u8,
}

impl Lapse {
    pub(super) fn plus(self, dt: f32) -> Self {
        let steps = self.steps.saturating_add((dt > 0.0).into());
        Self { seconds: (self.seconds + dt).min(f32::MAX), steps }
    }

    pub(super) fn is_empty(self) -> bool {
        self.steps == 0
    }

    /// How many steps it stands for, at least one, and the length of each.
    pub(super) fn steps(self) -> (u8, f32) {
        let count = self.steps.max(1);
        (count, self.seconds / f32::from(count))
    }
}

impl Runner<'_> {
    /// A step that only keeps time and reports events. It leaves the live parameters alone, but for
    /// the switches of a pose.
    pub(super) fn run_clocks(&mut self, avatar: &mut AvatarRow, dt: f32) {
        let (state, parameters) = (&mut *avatar.state, &self.rig.parameters);
        state.skipped = state.skipped.plus(dt);
        if state.stages.contains(Stage::Expression) {
            state.expressions.update(parameters.generation, dt, None, &mut self.scratch.mixes);
        }
        if state.stages.contains(Stage::Breath) {
            state.breath_seconds += f64::from(dt);
        }
        if state.stages.contains(Stage::LipSync) {
            state.voice.advance(dt);
        }
        if state.stages.contains(Stage::Motion) {
            state.motions.advance(dt, &mut state.events);
            if state.motions.must_apply() {
                // These are never restored, so it is their live values that last.
                let kept = parameters.restored()..;
                avatar.saved[kept.clone()].copy_from_slice(&avatar.live[kept.clone()]);
                let values = &mut Values { values: avatar.saved, ranges: &parameters.ranges };
                state.motions.apply(values, avatar.part_opacities);
                avatar.live[kept.clone()].copy_from_slice(&avatar.saved[kept]);
                avatar.write_opacity();
            }
            avatar.finish_motions();
        }
        // The first pose resets the switches. Put off, it would undo what motions have done by then.
        if !avatar.state.has_posed && avatar.state.stages.contains(Stage::Pose) {
            self.run(avatar, Stage::Pose, dt);
        }
    }

    /// Physics, as far as the key has it. Its outputs fade out and in, so that hair never jumps.
    pub(super) fn swing(&mut self, avatar: &mut AvatarRow, dt: f32, lapse: Lapse, key: &Key) {
        let mut swing = avatar.state.swing;
        if key.follows_gap || key.wakes && !key.has_springs {
            swing = 0.0;
        }
        let was_still = swing == 0.0;
        let lapse = if was_still { Lapse::default().plus(dt) } else { lapse };
        let change = lapse.seconds / SWING_FADE_SECONDS;
        swing = if key.has_springs { swing + change } else { swing - change }.clamp(0.0, 1.0);
        avatar.state.swing = swing;
        if swing == 0.0 {
            return;
        }
        if was_still {
            avatar.reset_physics();
        }

        // Chains with a rate of their own divide the time by themselves.
        let has_rate = self.rig.physics.chains.step.is_some();
        let (steps, step) = if has_rate { (1, lapse.seconds) } else { lapse.steps() };
        if steps == 1 && swing == 1.0 {
            return self.physics(avatar, step);
        }
        let mut unswung = std::mem::take(&mut self.scratch.values);
        room(&mut unswung, avatar.live.len()).copy_from_slice(avatar.live);
        // The others swing by the step and not by the second, so they take every step.
        for left in (1..=steps).rev() {
            let ends = avatar.physics_inputs.iter().zip(&unswung);
            for (live, (&last, &next)) in avatar.live.iter_mut().zip(ends) {
                *live = lerp(last, next, f32::from(left).recip());
            }
            self.physics(avatar, step);
        }
        for (live, &still) in avatar.live.iter_mut().zip(&unswung) {
            *live = lerp(still, *live, swing);
        }
        self.scratch.values = unswung;
    }
}
