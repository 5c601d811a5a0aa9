//! The clips. Each is a function from time to a pose, sampled into a file.

mod idle;
mod pose;
mod walk;
mod wave;

pub use idle::idle;
use pose::Pose;
pub use walk::{WALK_SPEED, walk};
pub use wave::wave;

use super::skeleton::PIP;
use crate::write::vrm::Tracks;

/// Samples `pose`, which takes the share of the clip that has passed, at the ends of equal `spans`.
fn record(name: &str, seconds: f32, spans: u16, pose: impl Fn(f32) -> Pose) -> Vec<u8> {
    let shares = (0..=spans).map(|key| f32::from(key) / f32::from(spans));
    let (times, poses): (Vec<_>, Vec<_>) =
        shares.map(|share| (share * seconds, pose(share))).unzip();
    let mut tracks = Tracks::new(&PIP, &times);
    tracks.add(
        "hips",
        "translation",
        &Vec::from_iter(poses.iter().map(|pose| pose.hips.to_array())),
    );
    for bone in poses[0].rotations.keys() {
        let keys = poses.iter().map(|pose| pose.rotations[bone].to_array());
        tracks.add(bone, "rotation", &Vec::from_iter(keys));
    }
    // A clip that does not smile leaves the face to the host.
    if poses.iter().any(|pose| pose.smile > 0.0) {
        tracks.express("happy", poses.iter().map(|pose| pose.smile));
    }
    tracks.bytes(name)
}
