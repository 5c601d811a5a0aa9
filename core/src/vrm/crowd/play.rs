//! How a host asks for a clip to be played.

use std::ops::BitOr;

use crate::{
    Error,
    vrm::{Bone, rig::FACE_BIT},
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
    /// A higher layer that replaces the hips replaces that too, and there is none while the bones do
    /// not [follow](super::AvatarMut::set_follows_humanoid) the humanoid.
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
        Error::check_share("weight", self.weight)?;
        (self.layer < Self::LAYERS).then_some(()).ok_or(Error::OutOfRange("layer"))
    }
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
