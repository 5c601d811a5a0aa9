//! How the scene looks: all its constants. Lengths are in metres, and angles in degrees.

use throng_samples::vrm::{idle, walk, wave};
use throng_vulkan::{Light, Lighting};

/// sRGB-encoded.
pub(crate) const BACKGROUND: [f32; 4] = [0.84, 0.89, 0.96, 1.0];
pub(crate) const LIGHTING: Lighting<'static> = Lighting::new(
    &[Light::Directional { direction: [0.35, 0.55, 0.75], color: [0.87; 3] }],
    [0.2; 3],
);

/// The disc under each avatar. Its colour is linear.
pub(super) const SHADOW_COLOR: [f32; 4] = [0.5, 0.6, 0.79, 1.0];
pub(super) const SHADOW_RADIUS: f32 = 0.34;
/// It lies this far below the ground, since a walk's soles dip.
pub(super) const SHADOW_DEPTH: f32 = 0.02;
/// A card stands this far before its spot, since the feet on it have no depth to reach forward with.
pub(super) const CARD_AHEAD: f32 = 0.12;

/// Every model is scaled to this height, unless that makes it too wide.
pub(crate) const HEIGHT: f32 = 1.5;
pub(super) const MOST_WIDTH: f32 = 1.4;
/// The most that a humanoid counts as, since its arms come down from the T-pose.
pub(super) const HUMANOID_WIDTH: f32 = 1.1;

/// Between neighbours in a row, and between rows.
pub(super) const SPACING: [f32; 2] = [1.25, 1.35];
/// How far an avatar may stand from its place in the grid, along x and z.
pub(super) const JITTER: [f32; 2] = [0.14, 0.22];
/// How far an avatar may be turned from the camera, either way.
pub(super) const MOST_TURN: f32 = 32.0;
/// How far a Live2D avatar may look aside, where 1 is as far as it can.
pub(super) const MOST_GLANCE: f32 = 0.5;

pub(super) const FIELD_OF_VIEW: f32 = 22.0;
/// The camera rises from the first angle for one avatar to the second for a crowd.
pub(super) const PITCH: [f32; 2] = [6.0, 21.0];
pub(super) const CROWD_FROM: usize = 12;
/// The room around all that is framed, for hops and raised hands.
pub(super) const HEADROOM: f32 = 0.12;

/// A clip's name, and what writes its file.
pub(super) type SampleClip = (&'static str, fn() -> Vec<u8>);
/// Humanoids share these evenly. A lone avatar takes the first.
pub(super) const CLIPS: [SampleClip; 3] = [("wave", wave), ("walk", walk), ("idle", idle)];
/// Avatars share these expressions evenly, where their model has them.
pub(super) const MOODS: [Option<&str>; 5] = [None, Some("happy"), None, Some("relaxed"), None];
/// What a clicked avatar plays and shows.
pub(super) const GREETING: (&str, &str) = ("wave", "happy");
/// The seconds over which one animation gives way to another.
pub(super) const FADE: f32 = 0.3;
