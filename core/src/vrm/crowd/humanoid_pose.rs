//! A whole pose that fits any humanoid.

use crate::{
    Error,
    vrm::{Bone, format::check_rotation},
};

/// Normalized rotations: each bone's turn from the T-pose, in the model's axes. The default is the T-pose.
#[derive(Clone, Debug, PartialEq)]
pub struct HumanoidPose {
    rotations: [[f32; 4]; Bone::COUNT],
    /// How far the hips are from their rest position, in model space.
    pub hips_offset: [f32; 3],
}

impl Default for HumanoidPose {
    fn default() -> Self {
        Self { rotations: [[0.0, 0.0, 0.0, 1.0]; Bone::COUNT], hips_offset: [0.0; 3] }
    }
}

/// A bone's rotation, as a quaternion `[x, y, z, w]`.
impl std::ops::Index<Bone> for HumanoidPose {
    type Output = [f32; 4];

    fn index(&self, bone: Bone) -> &[f32; 4] {
        &self.rotations[bone as usize]
    }
}

impl std::ops::IndexMut<Bone> for HumanoidPose {
    fn index_mut(&mut self, bone: Bone) -> &mut [f32; 4] {
        &mut self.rotations[bone as usize]
    }
}

impl HumanoidPose {
    pub(super) fn check(&self) -> Result<(), Error> {
        Error::check_finite("hips' offset", &self.hips_offset)?;
        self.rotations.iter().try_for_each(|&rotation| check_rotation(rotation))
    }
}
