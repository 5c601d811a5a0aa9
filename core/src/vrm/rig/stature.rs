//! A model's rough place and size, by which a crowd judges its importance.

use glam::{Vec3, Vec3A};

use super::{Geometry, NodeRig};

/// The box around the rest pose, in model space.
#[derive(Clone, Copy)]
pub(crate) struct Stature {
    /// Its centre; or none where the origin is near enough to serve, which saves a rotation.
    pub(crate) anchor: Option<Vec3A>,
    /// Around the anchor. It is ample, so that the model may also stretch or lie down.
    pub(crate) radius: f32,
    /// Its longest side.
    pub(crate) size: f32,
}

impl Stature {
    /// A host may hang meshes of its own on a bare skeleton, so there the nodes count.
    pub(super) fn new(geometry: &Geometry, nodes: &[NodeRig]) -> Self {
        let vertices = geometry.vertices().iter().map(|vertex| Vec3::from(vertex.position));
        let origins = nodes.iter().map(|node| node.frame.origin);
        let [min, max] = corners(vertices).or_else(|| corners(origins)).unwrap_or_default();
        let (center, size) = (Vec3A::from(min.midpoint(max)), (max - min).max_element());
        if center.length() < size {
            Self { anchor: None, radius: center.length() + size, size }
        } else {
            Self { anchor: Some(center), radius: size, size }
        }
    }
}

fn corners(points: impl Iterator<Item = Vec3>) -> Option<[Vec3; 2]> {
    points.map(|point| [point; 2]).reduce(|[min, max], [point, _]| [min.min(point), max.max(point)])
}
