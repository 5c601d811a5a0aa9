//! One avatar's frame: clocks, pose, limbs, skeleton with springs, and face.

mod fixed_step;
pub(super) mod inputs;
mod pass;

use fearless_simd::{Simd, dispatch};
use glam::{Affine3A, Vec3, Vec3A};

use self::pass::{Pass, Swing};
use super::{
    AvatarMut, Kernel,
    profile::Stopwatch,
    state::{AvatarRow, AvatarRun, root_matrix, turn_rotation, turn_vector},
};
use crate::{
    SimdLevel,
    lanes::{LANES, Vec3Lanes},
    vrm::{
        Matrix, Model, Placement,
        kernels::{Pose, expressions, limbs, sampling::Mix, springs},
        rig::{Obstacle, Rig, try_inverse},
    },
};

/// What all avatars of a crowd share.
#[derive(Default)]
pub(super) struct Environment {
    pub(super) simd: SimdLevel,
    pub(super) wind: Vec3,
    pub(super) colliders: Vec<Obstacle>,
    pub(super) is_profiling: bool,
}

/// The seconds that pass for each stage.
#[derive(Clone, Copy)]
pub(super) struct Times {
    pub(super) pose: f32,
    pub(super) springs: f32,
}

pub(super) type Control<'a> = &'a (dyn Fn(&mut AvatarMut<'_>) + Sync);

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
        let mut frame = Frame { simd, rig, environment, row, scratch };
        let mut pass = frame.pose(None);
        pass.is_constrained = false;
        frame.run_pass(&pass, Swing::Rest);
        frame.finish(&pass);
    });
}

/// Takes each avatar of a run through its whole frame.
pub(super) fn advance(
    model: &Model,
    run: AvatarRun<'_>,
    times: Times,
    control: Option<Control<'_>>,
    environment: &Environment,
    scratch: &mut Scratch,
) {
    let rig = model.rig();
    scratch.fit(rig, environment);
    scratch.watch.set_running(environment.is_profiling);
    for row in run {
        let mut avatar = AvatarMut::new(model, row, environment.simd);
        if let Some(control) = control {
            control(&mut avatar);
            scratch.watch.lap(Kernel::Control);
        }
        dispatch!(environment.simd.level(), simd => Frame { simd, rig, environment, row: &mut avatar.row, scratch }.advance(times));
    }
}

/// One avatar with all that its frame needs. This only orders the kernels, which do the work.
struct Frame<'a, 'row, S> {
    simd: S,
    rig: &'a Rig,
    environment: &'a Environment,
    row: &'a mut AvatarRow<'row>,
    scratch: &'a mut Scratch,
}

impl<S: Simd> Frame<'_, '_, S> {
    fn advance(&mut self, times: Times) {
        self.row.instance[0].time += f64::from(times.pose);
        if let Some(extras) = &mut self.row.state.extras {
            extras.life.advance(times.pose);
        }
        let pass = match self.row.state.extras.as_mut().and_then(|extras| extras.fixed_step.take())
        {
            None => self.advance_in_one_step(times),
            Some(mut fixed) => {
                let pass = self.advance_in_fixed_steps(times, &mut fixed);
                self.row.state.extras_mut().fixed_step = Some(fixed);
                pass
            }
        };
        self.finish(&pass);
    }

    fn advance_in_one_step(&mut self, times: Times) -> Pass {
        let rests = self.take_reset();
        let steps = self.row.state.springs_enabled && times.springs > 0.0;
        let holds = !rests && !steps;
        if holds {
            springs::read_bends(
                self.simd,
                &self.rig.springs,
                self.row.palette,
                &mut self.scratch.bends,
            );
        }
        self.advance_clips(times.pose.into());
        let pass = self.pose(None);
        if rests {
            self.run_pass(&pass, Swing::Rest);
        }
        if steps || holds {
            self.run_pass(&pass, if steps { Swing::Step(times.springs) } else { Swing::Hold });
        }
        pass
    }

    /// Whether the springs go to rest in this frame.
    fn take_reset(&mut self) -> bool {
        std::mem::take(&mut self.row.state.must_reset_springs) || !self.row.state.springs_enabled
    }

    /// Gives the root motion that it added to the placement.
    fn advance_clips(&mut self, dt: f64) -> Vec3A {
        let travel = self.row.state.layers.advance(dt);
        if travel == Vec3A::ZERO {
            return travel;
        }
        let placement = &mut self.row.state.placement;
        let travel =
            placement.to_affine().matrix3 * turn_vector(self.rig, travel * self.rig.body.hips.y);
        let moved = Vec3A::from(placement.translation) + travel;
        if !moved.is_finite() {
            return Vec3A::ZERO;
        }
        placement.translation = moved.into();
        travel
    }

    /// Fills the scratch pose. With `earlier`, the host's inputs are that share of the way back to older ones.
    fn pose(&mut self, earlier: Option<(&super::state::Inputs, f32)>) -> Pass {
        let Scratch { pose, mix, watch, .. } = &mut *self.scratch;
        inputs::load(self.rig, self.row, pose);
        let placement = self.row.state.placement;
        let placement = earlier.map_or(placement, |(earlier, share)| {
            inputs::rewind(self.simd, self.rig, self.row, earlier, share, pose)
        });
        let is_gaze_animated = inputs::animate(self.simd, self.rig, self.row.state, mix, pose);
        watch.lap(Kernel::Sampling);

        let pass =
            Pass { root: root_matrix(self.rig, placement), is_gaze_animated, is_constrained: true };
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
                turn_rotation(
                    self.rig,
                    placement.quat().conjugate() * glam::Quat::from_array(rotation),
                )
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

    /// The face, and the flags for a renderer.
    fn finish(&mut self, pass: &Pass) {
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

        instance.has_morphs =
            row.morphs.iter().fold(false, |any, &weight| any | (weight != 0.0)).into();
        instance.is_mirrored = (pass.root.matrix3.determinant() < 0.0).into();
        self.scratch.watch.lap(Kernel::Expressions);
    }
}
