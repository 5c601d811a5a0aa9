//! What a host can ask of an avatar.

use std::ops::BitOr;

use crate::{
    Error,
    vrm::{Bone, format::checked_rotation, rig::FACE_BIT},
};

/// How to play a clip. Start from [`once`](Self::once) or [`looped`](Self::looped).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Play {
    /// Whether it starts again at its end. If not, it holds its last pose.
    pub looping: bool,
    /// Clip seconds per second; negative plays it backwards. Default: 1.
    pub speed: f32,
    /// Where to start, in seconds. Default: 0.
    pub start: f32,
    /// How far it replaces what lies below it, from 0 to 1. Default: 1.
    pub weight: f32,
    /// The seconds over which it fades in, and what its layer played before fades out. Default: 0.
    pub fade: f32,
    /// Below [`LAYERS`](Self::LAYERS). Higher layers apply later. Default: 0.
    pub layer: u8,
    /// What it may move. Default: everything.
    pub mask: BoneMask,
    /// Whether it adds its change since its first key to what lies below it, rather than replacing that.
    pub additive: bool,
    /// Whether the horizontal travel of its hips moves the avatar's placement instead, lap after lap.
    pub root_motion: bool,
    /// Whether the hips shift so that the feet touch the floor when the clip's own do, whatever the
    /// model's proportions. By default, only clips from a Mixamo skeleton do that.
    pub grounded: Option<bool>,
}

impl Default for Play {
    fn default() -> Self {
        Self::once()
    }
}

impl Play {
    /// The number of layers.
    pub const LAYERS: u8 = 8;

    /// Plays to the end, and holds the last pose.
    #[must_use]
    pub const fn once() -> Self {
        Self {
            looping: false,
            speed: 1.0,
            start: 0.0,
            weight: 1.0,
            fade: 0.0,
            layer: 0,
            mask: BoneMask::ALL,
            additive: false,
            root_motion: false,
            grounded: None,
        }
    }

    /// Plays for ever.
    #[must_use]
    pub const fn looped() -> Self {
        Self { looping: true, ..Self::once() }
    }

    /// The same, from that time on.
    #[must_use]
    pub const fn starting_at(self, start: f32) -> Self {
        Self { start, ..self }
    }

    /// The same, with a cross-fade of that many seconds.
    #[must_use]
    pub const fn fading(self, fade: f32) -> Self {
        Self { fade, ..self }
    }

    /// The same, on that layer and with that mask.
    #[must_use]
    pub const fn on_layer(self, layer: u8, mask: BoneMask) -> Self {
        Self { layer, mask, ..self }
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        Error::check_finite("speed", &[self.speed])?;
        Error::check_finite("start", &[self.start])?;
        Error::check_not_negative("fade", self.fade)?;
        check_share("weight", self.weight)?;
        (self.layer < Self::LAYERS).then_some(()).ok_or(Error::OutOfRange("layer"))
    }
}

pub(super) fn check_share(what: &'static str, share: f32) -> Result<(), Error> {
    Error::check_not_negative(what, share)?;
    (share <= 1.0).then_some(()).ok_or(Error::OutOfRange(what))
}

/// The parts of an avatar that a clip may move. Join masks with `|`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BoneMask(pub(super) u64);

impl BoneMask {
    /// Nothing.
    pub const NONE: Self = Self(0);
    /// Everything, with the nodes that are no bones.
    pub const ALL: Self = Self(u64::MAX);
    /// The gaze, the expressions and the morph targets.
    pub const FACE: Self = Self(1 << FACE_BIT);

    /// One bone. The hips include their translation.
    #[must_use]
    pub const fn bone(bone: Bone) -> Self {
        Self(1 << bone as u32)
    }

    /// A bone and all below it.
    #[must_use]
    pub fn subtree(root: Bone) -> Self {
        let below = Bone::ALL.iter().filter(|bone| bone.lineage().any(|above| above == root));
        below.fold(Self::NONE, |mask, &bone| mask | Self::bone(bone))
    }

    /// This mask less another.
    #[must_use]
    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub(super) fn has_bit(self, bit: usize) -> bool {
        self.0 & (1 << bit) != 0
    }
}

impl BitOr for BoneMask {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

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
        check_share("weight", self.weight)?;
        Ok(Self {
            rotation: self.rotation.map(checked_rotation).transpose()?.map(Into::into),
            ..self
        })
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
