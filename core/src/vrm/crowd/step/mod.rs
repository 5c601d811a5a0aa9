//! One avatar's frame: clocks, pose, limbs, skeleton with springs, and face.

mod clocks;
mod fixed_step;
mod foresight;
pub(super) mod inputs;
mod pass;
mod turn;

use fearless_simd::{Simd, dispatch};
use glam::{Affine3A, Vec3};

use self::pass::{Pass, Swing};
pub(super) use self::turn::{Control, advance};
use super::{
    profile::{Kernel, Stopwatch},
    state::{AvatarRow, root_matrix},
};
use crate::{
    Detail, SimdLevel,
    crowd::Key,
    lanes::{LANES, Vec3Lanes, try_inverse},
    vrm::{
        Matrix, Placement,
        kernels::{Pose, expressions, limbs, sampling::Mix, springs},
        rig::{Obstacle, Rig},
    },
};

/// What all avatars of a crowd share.
#[derive(Clone, Default)]
pub(super) struct Environment {
    pub(super) simd: SimdLevel,
    pub(super) wind: Vec3,
    pub(super) colliders: Vec<Obstacle>,
    pub(super) is_profiling: bool,
    pub(super) detail: Option<Detail>,
}

impl Environment {
    pub(super) fn begin_frame(&mut self, times: Times) -> Job<'_> {
        self.detail.as_mut().map(Detail::begin_frame);
        Job { times, environment: self, detail: self.detail.as_ref() }
    }
}

/// What all tasks of a frame are to do.
#[derive(Clone, Copy)]
pub(super) struct Job<'a> {
    pub(super) times: Times,
    pub(super) environment: &'a Environment,
    pub(super) detail: Option<&'a Detail>,
}

/// The seconds that pass for each stage.
#[derive(Clone, Copy)]
pub(super) struct Times {
    pub(super) pose: f32,
    pub(super) springs: f32,
}

impl Times {
    pub(super) fn both(dt: f32) -> Self {
        Self { pose: dt, springs: dt }
    }
}

/// Memory that one avatar after another uses during its frame, and that so stays in cache.
#[derive(Default)]
pub(super) struct Scratch {
    pose: Pose,
    mix: Mix,
    locals: Vec<[Matrix; LANES]>,
    springs: springs::Scratch,
    bends: Vec<Vec3Lanes>,
    pub(super) watch: Stopwatch,
}

impl Scratch {
    /// It allocates only for a larger rig than any before.
    fn fit(&mut self, rig: &Rig, environment: &Environment) {
        fn grow<T: Clone + Default>(list: &mut Vec<T>, len: usize) {
            list.resize(list.len().max(len), T::default());
        }
        grow(&mut self.pose.rotations, rig.skeleton.pivots.len());
        grow(&mut self.pose.value_rows, rig.rest_values.len());
        grow(&mut self.locals, rig.skeleton.pivots.len());
        grow(&mut self.springs.placed, rig.springs.colliders.len());
        grow(&mut self.bends, rig.springs.rows.len());
        self.mix.reserve(rig);
        self.springs.nearby.clear();
        self.springs.nearby.reserve(rig.springs.tests.len() + environment.colliders.len());
    }
}

/// Gives a new avatar its inputs, and outputs that show the file's pose.
pub(super) fn start(
    rig: &Rig,
    row: &mut AvatarRow<'_>,
    environment: &Environment,
    scratch: &mut Scratch,
) {
    row.values.copy_from_slice(&rig.rest_values);
    row.base_materials.copy_from_slice(&rig.face.rest_materials);
    scratch.fit(rig, environment);
    scratch.watch.set_running(false);
    dispatch!(environment.simd.level(), simd => {
        let mut runner = Runner { simd, rig, environment, row, scratch };
        let mut pass = runner.pose(None, true);
        pass.is_constrained = false;
        runner.run_pass(&pass, Swing::Rest);
        runner.express();
    });
}

/// One avatar with all that its frame needs. This only orders the kernels, which do the work.
struct Runner<'a, 'row, S> {
    simd: S,
    rig: &'a Rig,
    environment: &'a Environment,
    row: &'a mut AvatarRow<'row>,
    scratch: &'a mut Scratch,
}

impl<S: Simd> Runner<'_, '_, S> {
    /// `dt` is the time for the clips; the key has that of the springs.
    fn simulate(&mut self, dt: f32, key: &Key) {
        let state = &mut *self.row.state;
        state.momentum.begin(key);
        match state.extras.as_mut().and_then(|extras| extras.fixed_step.take()) {
            None => self.advance_in_one_step(dt, key, key.steps),
            Some(mut fixed) => {
                self.advance_with_fixed_step(dt, key, &mut fixed);
                self.row.state.extras_mut().fixed_step = Some(fixed);
            }
        }
        if key.has_expressions {
            self.express();
        }
    }

    /// The springs make one move, which stands for `steps`.
    fn advance_in_one_step(&mut self, dt: f32, key: &Key, steps: u8) {
        let (simd, springs) = (self.simd, &self.rig.springs);
        let rests = self.take_reset();
        let swing = self.choose_swing(key, steps, rests);
        if let Some(Swing::Hold | Swing::Hang(Some(_))) = swing {
            springs::read_bends(simd, springs, self.row.palette, &mut self.scratch.bends);
        }
        clocks::advance_clips(self.rig, self.row, dt.into());
        let pass = self.pose(None, key.has_face);
        let seconds = if key.wakes { dt } else { key.seconds };
        self.row.state.momentum.travel_to(pass.root.translation.into(), seconds);
        if rests {
            self.run_pass(&pass, Swing::Rest);
        }
        if let Some(swing) = swing {
            self.run_pass(&pass, swing);
        }
        if matches!(swing, Some(Swing::Hold)) && key.steps > 0 {
            springs::follow(simd, springs, self.row.palette, self.row.tails);
            self.row.state.momentum.follow(steps);
        }
    }

    /// What the springs do, after going to rest if they do that.
    fn choose_swing(&mut self, key: &Key, steps: u8, rests: bool) -> Option<Swing> {
        let state = &mut *self.row.state;
        let momentum = &mut state.momentum;
        if !state.springs_enabled {
            None
        } else if !key.has_springs {
            Some(Swing::Hang(momentum.settle(key.steps)))
        } else if key.steps > 0 && momentum.is_warm() && !key.follows_gap {
            Some(Swing::Step(momentum.stride(key.seconds, steps, key.has_collisions)))
        } else {
            (!rests).then_some(Swing::Hold)
        }
    }

    /// Whether the springs go to rest in this frame.
    fn take_reset(&mut self) -> bool {
        let state = &mut *self.row.state;
        let rests = std::mem::take(&mut state.must_reset_springs) || !state.springs_enabled;
        if rests {
            state.momentum.rest();
        }
        rests
    }

    /// Fills the scratch pose. With `earlier`, the host's inputs are that share of the way back to older ones.
    fn pose(&mut self, earlier: Option<(&super::state::Inputs, f32)>, has_gaze: bool) -> Pass {
        let Scratch { pose, mix, watch, .. } = &mut *self.scratch;
        inputs::load(self.rig, self.row, pose);
        let placement = self.row.state.placement;
        let placement = earlier.map_or(placement, |(earlier, share)| {
            inputs::rewind(self.simd, self.rig, self.row, earlier, share, pose)
        });
        let is_gaze_animated = inputs::animate(self.simd, self.rig, self.row.state, mix, pose);
        watch.lap(Kernel::Sampling);

        let pass = Pass {
            root: root_matrix(self.rig, placement),
            has_gaze,
            is_gaze_animated,
            is_constrained: true,
        };
        let is_grounded = self.scratch.pose.values()[self.rig.values.ground()] > 0.0;
        let reaches = self
            .row
            .state
            .extras
            .as_ref()
            .is_some_and(|extras| extras.reaches.iter().any(Option::is_some));
        if (is_grounded || reaches)
            && let Some(to_model) = try_inverse(&pass.root)
        {
            if is_grounded {
                self.run_pass(&pass, Swing::Skip);
                limbs::ground(self.rig, self.row.palette, &to_model, &mut self.scratch.pose);
            }
            if reaches {
                self.run_pass(&pass, Swing::Skip);
                self.reach(&placement, &to_model);
            }
            self.scratch.watch.lap(Kernel::Limbs);
        }
        pass
    }

    fn reach(&mut self, placement: &Placement, to_model: &Affine3A) {
        let reaches = self.row.state.extras.iter().flat_map(|extras| &extras.reaches);
        for (reach, limb) in reaches.zip(self.rig.body.limbs.iter()) {
            let (Some(reach), Some(limb)) = (reach, limb) else { continue };
            let in_model = |rotation| {
                self.rig
                    .flip_rotation(placement.quat().conjugate() * glam::Quat::from_array(rotation))
            };
            let goal = limbs::Goal {
                position: to_model.transform_point3(reach.position.into()),
                rotation: reach.rotation.map(in_model),
                pole: reach.pole.map(|pole| to_model.transform_point3(pole.into())),
                weight: reach.weight,
            };
            limbs::reach(limb, &goal, self.row.palette, to_model, &mut self.scratch.pose);
        }
    }

    /// From the pose's expression weights to morph weights and material values.
    fn express(&mut self) {
        let (simd, rig, row, pose) = (self.simd, self.rig, &mut *self.row, &mut self.scratch.pose);
        let instance = &mut row.instance[0];
        if let Some(extras) = &row.state.extras {
            extras.life.apply(instance.time, pose.values_mut());
        }
        row.morphs.copy_from_slice(&pose.values()[rig.values.morphs()]);
        row.materials.copy_from_slice(row.base_materials);
        expressions::settle(simd, &rig.face, &pose.value_rows, row.expressions);
        expressions::bind(
            simd,
            &rig.face,
            row.expressions,
            row.base_materials,
            row.morphs,
            row.materials,
        );

        instance.note_morphs(row.morphs);
        self.scratch.watch.lap(Kernel::Expressions);
    }
}
