//! Pip's proportions: a little over three heads.

use glam::{Vec3, vec3};

use crate::write::vrm::Proportions;

pub(super) const ARM_HEIGHT: f32 = 0.865;

pub(super) const PIP: Proportions = Proportions {
    bones: [
        ("hips", [0.0, 0.57, 0.0]),
        ("spine", [0.0, 0.65, 0.0]),
        ("chest", [0.0, 0.73, 0.0]),
        ("upperChest", [0.0, 0.81, 0.0]),
        ("neck", [0.0, 0.91, 0.0]),
        ("head", [0.0, 0.97, 0.0]),
        ("jaw", [0.0, 1.01, 0.06]),
        ("Eye", [0.088, 1.085, 0.1]),
        ("UpperLeg", [0.062, 0.53, 0.0]),
        ("LowerLeg", [0.062, 0.295, 0.0]),
        ("Foot", [0.062, 0.065, 0.0]),
        ("Toes", [0.062, 0.015, 0.065]),
        ("Shoulder", [0.03, ARM_HEIGHT, 0.0]),
        ("UpperArm", [0.094, ARM_HEIGHT, 0.0]),
        ("LowerArm", [0.234, ARM_HEIGHT, 0.0]),
        ("Hand", [0.36, ARM_HEIGHT, 0.0]),
    ],
    fingers: [
        [[0.378, ARM_HEIGHT - 0.004, 0.014], [0.012, -0.002, 0.015]],
        [[0.419, ARM_HEIGHT, 0.024], [0.016, 0.0, 0.002]],
        [[0.422, ARM_HEIGHT, 0.008], [0.017, 0.0, 0.0005]],
        [[0.42, ARM_HEIGHT, -0.008], [0.016, 0.0, -0.001]],
        [[0.415, ARM_HEIGHT, -0.023], [0.013, 0.0, -0.002]],
    ],
};

/// Where the heel meets the floor, from the ankle.
pub(super) const HEEL: Vec3 = vec3(0.0, -0.065, -0.045);
