//! From a target to angles, and from angles to eyes or expressions. Angles are in degrees.

use fearless_simd::{f32x8, prelude::*};
use fearless_simd_macros::simd;
use glam::{Quat, Vec3, Vec4, Vec4Swizzles};

use super::{Pose, transform_point};
use crate::{
    lanes::{Quatx8, Vec3x8, atan2, sin_cos},
    vrm::{Matrix, rig::GazeRig},
};

/// The direction of a point in the world, as the head sees it.
#[inline(always)]
pub(crate) fn towards(gaze: &GazeRig, palette: &[Matrix], target: Vec3) -> Vec3 {
    let head = &palette[usize::from(gaze.head_slot)];
    let offset = target - transform_point(head, gaze.origin);
    let [x, y, z] = head.map(Vec4::from);
    // Only the head's rotation counts, so each of its axes is taken at unit length.
    ((x * offset.x + y * offset.y + z * offset.z) / (x * x + y * y + z * z).sqrt()).xyz()
}

/// The rotation that takes +Z to the gaze.
pub(crate) fn rotation([yaw, pitch]: [f32; 2]) -> Quat {
    Quat::from_rotation_y(yaw.to_radians()) * Quat::from_rotation_x(pitch.to_radians())
}

/// The yaw, to the left, and the pitch, downwards, of a direction.
#[simd]
pub(crate) fn angles<S: Simd>(simd: S, direction: Vec3) -> [f32; 2] {
    let Vec3 { x, y, z } = if direction.length_squared().is_finite() { direction } else { Vec3::Z };
    let across = f32x8::load_array(simd, [x, -y, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]);
    let along = f32x8::load_array(simd, [z, (x * x + z * z).sqrt(), 1.0, 1.0, 1.0, 1.0, 1.0, 1.0]);
    let degrees = atan2(across, along).to_degrees();
    [degrees[0], degrees[1]]
}

#[simd]
pub(crate) fn apply<S: Simd>(simd: S, gaze: &GazeRig, angles: [f32; 2], pose: &mut Pose) {
    let [yaw, pitch] = angles;
    let inputs = f32x8::load_array(simd, [yaw, -yaw, pitch, -pitch, yaw, -yaw, 0.0, 0.0]);
    let outputs = (inputs * gaze.slopes.load(simd)).max(0.0).min(1.0) * gaze.outputs.load(simd);
    let [outer_left, outer_right, down, up, inner_left, inner_right, ..] = outputs.to_array();

    for (expression, weight) in gaze.expressions.iter().zip(outputs.to_array()) {
        if let Some(expression) = expression {
            pose.values_mut()[*expression as usize] = weight;
        }
    }
    if let Some(row) = gaze.eye_row {
        const HALF_RADIANS: f32 = std::f32::consts::PI / 360.0;
        let yaws =
            [outer_left - inner_right, inner_left - outer_right, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0];
        let (sin_yaw, cos_yaw) = sin_cos(f32x8::load_array(simd, yaws) * HALF_RADIANS);
        let (sin_pitch, cos_pitch) = sin_cos(f32x8::splat(simd, (down - up) * HALF_RADIANS));
        let vector =
            Vec3x8 { x: cos_yaw * sin_pitch, y: sin_yaw * cos_pitch, z: -sin_yaw * sin_pitch };
        pose.rotations[row].store(Quatx8 { vector, w: cos_yaw * cos_pitch });
    }
}
