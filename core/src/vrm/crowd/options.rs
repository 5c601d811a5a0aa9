//! What a host can ask of an avatar.

use crate::{
    Error,
    vrm::format::{check_rotation, unit_rotation},
};

/// Where an avatar looks. The default is straight ahead.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Gaze {
    /// Relative to the head, in degrees. A clip's gaze replaces it.
    Angles {
        /// To the avatar's left.
        yaw: f32,
        /// Downwards.
        pitch: f32,
    },
    /// At a point in world space, whatever a clip says.
    Target([f32; 3]),
    /// The eye bones and the `look…` expressions are left to the host and to clips.
    Off,
}

impl Default for Gaze {
    fn default() -> Self {
        Self::Angles { yaw: 0.0, pitch: 0.0 }
    }
}

impl Gaze {
    #[inline]
    pub(super) fn check(&self) -> Result<(), Error> {
        match *self {
            Self::Angles { yaw, pitch } => Error::check_finite("gaze", &[yaw, pitch]),
            Self::Target(point) => Error::check_finite("gaze", &point),
            Self::Off => Ok(()),
        }
    }
}

/// Where a hand or a foot should be, in world space. Start from [`to`](Self::to).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Reach {
    /// The wrist or the ankle. If that is too far, the limb points at it.
    pub position: [f32; 3],
    /// The hand's or the foot's turn from the T-pose of an avatar whose placement has no rotation.
    /// Without one, it keeps its rotation relative to the limb.
    pub rotation: Option<[f32; 4]>,
    /// A point that the elbow or the knee turns towards. Without one, the pose decides.
    pub pole: Option<[f32; 3]>,
    /// How far the limb leaves its pose for this, from 0 to 1. Default: 1.
    pub weight: f32,
}

impl Reach {
    /// A reach for that point.
    #[must_use]
    pub const fn to(position: [f32; 3]) -> Self {
        Self { position, rotation: None, pole: None, weight: 1.0 }
    }

    pub(super) fn checked(self) -> Result<Self, Error> {
        Error::check_finite("position", &self.position)?;
        Error::check_finite("pole", &self.pole.unwrap_or_default())?;
        Error::check_share("weight", self.weight)?;
        self.rotation.map_or(Ok(()), check_rotation)?;
        Ok(Self { rotation: self.rotation.map(|rotation| unit_rotation(rotation).into()), ..self })
    }
}

/// How one avatar's springs run. The defaults are what the specification describes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SpringOptions {
    /// Whether they swing at all. If not, they stay at rest. Default: true.
    pub enabled: bool,
    /// Steps of this many seconds, 1 ms or more, with interpolation between them, so that hair moves
    /// alike at any frame rate. It shows a step late. The default is one step per update.
    pub fixed_step: Option<f32>,
    /// Whether forces and radii grow with the placement's scale, so that hair moves alike at any size.
    pub follow_scale: bool,
}

impl Default for SpringOptions {
    fn default() -> Self {
        Self { enabled: true, fixed_step: None, follow_scale: false }
    }
}
