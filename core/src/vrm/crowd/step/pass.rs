//! One run through the skeleton's steps, from a pose to a palette.

use fearless_simd::Simd;
use glam::{Affine3A, Vec3};

use super::{Runner, Scratch};
use crate::{
    lanes::{QuatLanes, to_rows},
    vrm::{
        Bone, Gaze,
        crowd::profile::Kernel,
        kernels::{
            colliders, constraints, gaze, hierarchy,
            springs::{self, Influences, Pulls, Stride},
        },
        rig::{GAZE_LOCAL, ROOT_SLOT, Step},
    },
};

/// What goes with the scratch pose.
pub(super) struct Pass {
    pub(super) root: Affine3A,
    /// If not, the eyes do as they do with [`Gaze::Off`].
    pub(super) has_gaze: bool,
    pub(super) is_gaze_animated: bool,
    /// False only at a spawn: springs start from the file's pose, which constraints may not keep.
    pub(super) is_constrained: bool,
}

/// What a pass does with the springs.
#[derive(Clone, Copy)]
pub(super) enum Swing {
    Step(Stride),
    /// Gives them the scratch bends.
    Hold,
    /// Lets them hang; or with a share, takes them that far towards it from the scratch bends.
    Hang(Option<f32>),
    Rest,
    /// Leaves their slots as they are, since only the body is wanted.
    Skip,
}

impl<S: Simd> Runner<'_, '_, S> {
    pub(super) fn run_pass(&mut self, pass: &Pass, swing: Swing) {
        let (simd, skeleton) = (self.simd, &self.rig.skeleton);
        self.row.palette[usize::from(ROOT_SLOT)] = to_rows(&pass.root);
        self.turn_rows(&skeleton.linked_rows);
        for step in &skeleton.steps {
            let kernel = self.run_step(step, pass, swing);
            self.scratch.watch.lap(kernel);
        }
        if !skeleton.rebinds.is_empty() {
            hierarchy::link(simd, &skeleton.rebinds, &skeleton.rebind_matrices, self.row.palette);
            self.scratch.watch.lap(Kernel::Hierarchy);
        }
    }

    #[inline(always)]
    fn run_step(&mut self, step: &Step, pass: &Pass, swing: Swing) -> Kernel {
        let (simd, rig, skeleton) = (self.simd, self.rig, &self.rig.skeleton);
        match step {
            Step::Links { shapes, links } => {
                let locals = self.scratch.locals.as_flattened_mut();
                hierarchy::reshape(
                    &skeleton.shapes[shapes.clone()],
                    &rig.values,
                    &self.scratch.pose,
                    locals,
                );
                hierarchy::link(simd, &skeleton.links[links.clone()], locals, self.row.palette);
                return Kernel::Hierarchy;
            }
            Step::Gaze => {
                self.look(pass);
                return Kernel::Gaze;
            }
            Step::Springs(wave) => {
                self.swing(*wave, pass, swing);
                return Kernel::Springs;
            }
            Step::Copies(rows) => {
                for copies in &skeleton.copies[rows.clone()] {
                    constraints::copy(simd, copies, &mut self.scratch.pose);
                    self.turn_constrained_row(copies.row, pass);
                }
            }
            Step::Aims(rows) => {
                for aims in &skeleton.aims[rows.clone()] {
                    constraints::aim(simd, aims, rig, self.row.palette, &mut self.scratch.pose);
                    self.turn_constrained_row(aims.row, pass);
                }
            }
            Step::Captures(captures) => {
                constraints::capture(
                    &skeleton.captures[captures.clone()],
                    self.row.palette,
                    &mut self.scratch.pose,
                );
            }
        }
        Kernel::Constraints
    }

    fn turn_rows(&mut self, rows: &[usize]) {
        hierarchy::turn_about_pivots(
            self.simd,
            rows,
            &self.rig.skeleton,
            &self.scratch.pose,
            &mut self.scratch.locals,
        );
    }

    fn turn_constrained_row(&mut self, row: usize, pass: &Pass) {
        if !pass.is_constrained {
            self.scratch.pose.rotations[row] = QuatLanes::default();
        }
        self.turn_rows(&[row]);
    }

    fn look(&mut self, pass: &Pass) {
        let Some(rig) = &self.rig.gaze else { return };
        let (simd, pose) = (self.simd, &mut self.scratch.pose);
        let angles = match self.row.state.gaze {
            _ if !pass.has_gaze => None,
            Gaze::Target(point) => {
                Some(gaze::angles(simd, gaze::towards(rig, self.row.palette, point.into())))
            }
            Gaze::Angles { .. } if pass.is_gaze_animated => {
                Some(gaze::angles(simd, pose.rotation(GAZE_LOCAL) * Vec3::Z))
            }
            Gaze::Angles { yaw, pitch } => Some([yaw, pitch]),
            Gaze::Off => None,
        };
        self.row.state.sight = angles.unwrap_or_default();
        match (angles, rig.eye_row) {
            (Some(angles), _) => gaze::apply(simd, rig, angles, pose),
            (None, Some(row)) => {
                let [left, right] =
                    [Bone::LeftEye, Bone::RightEye].map(|eye| pose.rotation(eye as usize));
                pose.rotations[row].set(0, left);
                pose.rotations[row].set(1, right);
            }
            (None, None) => {}
        }
        self.turn_rows(rig.eye_row.as_slice());
    }

    fn swing(&mut self, wave: usize, pass: &Pass, swing: Swing) {
        let (simd, rig, row) = (self.simd, &self.rig.springs, &mut *self.row);
        let Scratch { springs: scratch, bends, watch, .. } = &mut *self.scratch;
        let (packs, collider_rows) = rig.waves[wave].clone();
        let packs = &rig.packs[packs];
        let own = row.state.extras.as_ref().and_then(|extras| extras.springs.as_deref());
        let forces = own.map_or(&*rig.forces, |own| &own.forces);
        let pulls = Pulls { forces, wind: self.environment.wind };
        let follows_scale = row.state.springs_follow_scale;
        let scale =
            || if follows_scale { pass.root.matrix3.determinant().abs().cbrt() } else { 1.0 };
        match swing {
            Swing::Step(stride) => {
                if stride.firmness > 0.0 {
                    let placed = &mut scratch.placed[collider_rows.clone()];
                    colliders::place(simd, &rig.colliders[collider_rows], row.palette, placed);
                    watch.lap(Kernel::Colliders);
                }
                let influences = Influences {
                    stride,
                    pulls,
                    scale: scale(),
                    host_colliders: &self.environment.colliders,
                };
                springs::step(simd, rig, packs, &influences, scratch, row.tails, row.palette);
            }
            Swing::Hold => springs::hold(simd, rig, packs, bends, row.palette),
            Swing::Hang(share) => {
                let from = share.map(|share| (bends.as_slice(), share));
                let velocity = row.state.momentum.velocity() / scale();
                springs::hang(simd, rig, packs, &pulls, velocity, from, row.palette);
            }
            Swing::Rest => springs::rest(simd, rig, packs, row.tails, row.palette),
            Swing::Skip => {}
        }
    }
}
