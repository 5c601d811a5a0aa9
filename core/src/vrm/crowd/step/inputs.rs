//! From the host's inputs and the layers of clips to a pose.

use fearless_simd::Simd;
use glam::{Quat, Vec3};

use crate::{
    lanes::QuatLanes,
    vrm::{
        Gaze, Placement,
        crowd::state::{AvatarRow, Inputs, State},
        kernels::{
            Pose, gaze,
            sampling::{self, Mix},
        },
        rig::{BONE_ROWS, GAZE_LOCAL, Rig},
    },
};

/// Starts a pose from what the host has set.
#[inline]
pub(super) fn load(rig: &Rig, row: &AvatarRow<'_>, pose: &mut Pose) {
    pose.value_rows[..row.values.len()].copy_from_slice(row.values);
    load_rotations(row, &mut pose.rotations[..row.nodes.len()]);
    if row.state.follows_humanoid {
        pose.set_vector(rig.values.hips_offset(), row.state.hips_offset);
    }
}

#[inline]
fn load_rotations(row: &AvatarRow<'_>, rotations: &mut [QuatLanes]) {
    let (bones, others) = rotations.split_at_mut(BONE_ROWS);
    match (row.state.follows_humanoid, row.state.has_bone_inputs) {
        (true, false) => bones.fill(QuatLanes::default()),
        (true, true) => bones.copy_from_slice(row.bones),
        (false, _) => bones.copy_from_slice(&row.nodes[..BONE_ROWS]),
    }
    others.copy_from_slice(&row.nodes[BONE_ROWS..]);
}

pub(in crate::vrm::crowd) fn remember(rig: &Rig, row: &AvatarRow<'_>) -> Inputs {
    let rotations = vec![QuatLanes::default(); rig.skeleton.input_rows];
    let mut inputs =
        Inputs { placement: row.state.placement, hips_offset: row.state.hips_offset, rotations };
    remember_in(row, &mut inputs);
    inputs
}

pub(super) fn remember_in(row: &AvatarRow<'_>, inputs: &mut Inputs) {
    (inputs.placement, inputs.hips_offset) = (row.state.placement, row.state.hips_offset);
    load_rotations(row, &mut inputs.rotations);
}

/// Takes a loaded pose `share` of the way back to earlier inputs, and gives the placement there.
pub(super) fn rewind<S: Simd>(
    simd: S,
    rig: &Rig,
    row: &AvatarRow<'_>,
    earlier: &Inputs,
    share: f32,
    pose: &mut Pose,
) -> Placement {
    sampling::blend(simd, &mut pose.rotations, &earlier.rotations, share);
    if row.state.follows_humanoid {
        pose.set_vector(
            rig.values.hips_offset(),
            row.state.hips_offset.lerp(earlier.hips_offset, share),
        );
    }
    let (now, then) = (row.state.placement, earlier.placement);
    Placement {
        translation: Vec3::from(now.translation).lerp(then.translation.into(), share).into(),
        rotation: now.quat().lerp(then.quat(), share).into(),
        scale: Vec3::from(now.scale).lerp(then.scale.into(), share).into(),
    }
}

/// Applies each layer over the ones below it. Gives whether any of them moves the gaze.
#[inline]
pub(super) fn animate<S: Simd>(
    simd: S,
    rig: &Rig,
    state: &State,
    mix: &mut Mix,
    pose: &mut Pose,
) -> bool {
    let playbacks = state.layers.playbacks();
    let is_gaze_animated = playbacks.iter().any(|playback| playback.moves_gaze());
    if is_gaze_animated && let Gaze::Angles { yaw, pitch } = state.gaze {
        pose.set_rotation(GAZE_LOCAL, gaze::rotation([yaw, pitch]));
    }

    for layer in playbacks.chunk_by(|a, b| a.layer == b.layer) {
        let samples = |additive| {
            let alike = layer.iter().filter(move |playback| playback.is_additive == additive);
            alike.map(|playback| playback.sample(state.follows_humanoid))
        };
        match layer {
            [only] if !only.is_additive && only.weight() == 1.0 => {
                sampling::overwrite(simd, &only.sample(state.follows_humanoid), rig, pose);
                continue;
            }
            _ if samples(false).next().is_some() => {
                mix.start(rig);
                samples(false).for_each(|sample| sampling::mix_in(simd, &sample, rig, pose, mix));
                sampling::finish_mix(simd, mix, pose);
            }
            _ => {}
        }
        samples(true).for_each(|sample| sampling::add(simd, &sample, rig, pose));
    }

    sampling::inherit(&rig.body.heirs, pose);
    if state.springs_enabled {
        rig.skeleton
            .sprung_inputs
            .iter()
            .for_each(|&local| pose.set_rotation(local, Quat::IDENTITY));
    }
    is_gaze_animated
}
