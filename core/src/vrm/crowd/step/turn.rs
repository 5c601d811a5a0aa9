//! What the detail schedule gives an avatar to do in a frame.

use fearless_simd::{Simd, dispatch};
use glam::Vec3A;

use super::{
    Job, Runner, Scratch, clocks,
    foresight::{Foresight, fetch_first},
};
use crate::{
    crowd::{Key, Presence, Turn},
    vrm::{
        AvatarMut, Model, Placement,
        crowd::{
            layers::Layers,
            profile::Kernel,
            state::{AvatarRow, AvatarRun, root_matrix},
        },
        kernels::blend,
        rig::Rig,
    },
};

pub(in crate::vrm::crowd) type Control<'a> = &'a mut dyn FnMut(&mut AvatarMut<'_>);

/// Takes each avatar of a run through its whole frame.
pub(in crate::vrm::crowd) fn advance(
    model: &Model,
    mut run: AvatarRun<'_>,
    job: Job<'_>,
    mut control: Option<Control<'_>>,
    scratch: &mut Scratch,
) {
    let (rig, environment) = (model.rig(), job.environment);
    scratch.fit(rig, environment);
    scratch.watch.set_running(environment.is_profiling);
    let mut foresight = Foresight::default();
    let mut is_first = true;
    while let Some(row) = run.next() {
        if std::mem::take(&mut is_first) && job.detail.is_none() {
            fetch_first(environment.simd.level(), rig, &row);
        }
        if let Some(detail) = job.detail {
            foresight.fetch(environment.simd.level(), detail, &row, run.state);
        }
        let mut avatar = AvatarMut::new(model, row, environment.simd);
        if let Some(control) = &mut control {
            control(&mut avatar);
            scratch.watch.lap(Kernel::Control);
        }
        take_turn(rig, &mut avatar.row, job, scratch);
    }
}

#[inline]
fn take_turn(rig: &Rig, row: &mut AvatarRow<'_>, job: Job<'_>, scratch: &mut Scratch) {
    let (state, instance, environment) = (&mut *row.state, &mut row.instance[0], job.environment);
    let presence = || presence(rig, &state.placement, &state.layers, state.hips_offset);
    let turn = state.pace.next(job.detail, job.times.springs, instance.is_shown != 0, presence);
    instance.is_asleep = matches!(turn, Turn::Sleep).into();

    clocks::advance_face(row, job.times.pose);
    if !matches!(turn, Turn::Simulate(_)) {
        clocks::advance_clips(rig, row, job.times.pose.into());
    }
    scratch.watch.lap(Kernel::Schedule);
    match turn {
        Turn::Sleep => row.state.momentum.shift_to(row.state.placement.translation.into()),
        Turn::Wait => {}
        Turn::Blend(share) => dispatch!(environment.simd.level(), simd => {
            Runner { simd, rig, environment, row, scratch }.blend(share)
        }),
        Turn::Simulate(key) => dispatch!(environment.simd.level(), simd => {
            Runner { simd, rig, environment, row, scratch }.run_key(job.times.pose, &key)
        }),
    }
}

#[inline]
fn presence(rig: &Rig, placement: &Placement, layers: &Layers, hips_offset: Vec3A) -> Presence {
    let (scale, stature) = (Vec3A::from(placement.scale), rig.stature);
    let travel = layers.playbacks().iter().map(|playback| playback.travel(rig)).sum::<f32>();
    let anchor = stature.anchor.map(|anchor| placement.quat() * (scale * rig.flip_vector(anchor)));
    let greatest_scale = scale.abs().max_element();
    Presence {
        center: anchor.unwrap_or_default() + Vec3A::from(placement.translation),
        radius: greatest_scale * (stature.radius + travel + hips_offset.length()),
        size: greatest_scale * stature.size,
    }
}

impl<S: Simd> Runner<'_, '_, S> {
    fn run_key(&mut self, dt: f32, key: &Key) {
        let Some(share) = key.blend else { return self.simulate(dt, key) };
        // Springs read their bends, and cycles their nodes, from the palette of the key before.
        if !key.follows_blend {
            self.row.key_palette.copy_from_slice(self.row.palette);
        }
        self.row.swap_outputs_with_key();
        self.simulate(dt, key);
        self.row.swap_outputs_with_key();
        self.row.state.blends_morphs = key.has_expressions;
        self.blend(share);
    }

    /// The placement is never late: only the pose within it is.
    fn blend(&mut self, share: f32) {
        let row = &mut *self.row;
        let root = root_matrix(self.rig, row.state.placement);
        blend::palettes(self.simd, &root, row.key_palette, share, row.palette);
        if row.state.blends_morphs {
            blend::weights(row.key_morphs, share, row.morphs);
            row.instance[0].note_morphs(row.morphs);
        }
        self.scratch.watch.lap(Kernel::Blending);
    }
}
