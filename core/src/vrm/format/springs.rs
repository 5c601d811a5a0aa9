//! Spring joints and colliders, as hosts see them.

use std::sync::Arc;

use glam::Vec3;

use super::schema::spring;
use crate::Error;

/// A shape that spring joints avoid.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Collider {
    /// A ball.
    Sphere {
        /// Its centre.
        center: [f32; 3],
        /// In metres, whatever the scale of its node.
        radius: f32,
        /// Whether it keeps joints in, not out.
        inside: bool,
    },
    /// All that lies within a radius of a segment.
    Capsule {
        /// The segment.
        ends: [[f32; 3]; 2],
        /// In metres, whatever the scale of its node.
        radius: f32,
        /// Whether it keeps joints in, not out.
        inside: bool,
    },
    /// All that lies behind a plane.
    Plane {
        /// A point on it.
        point: [f32; 3],
        /// The side that joints keep to, of any length but 0.
        normal: [f32; 3],
    },
}

impl Collider {
    pub(crate) fn check(&self) -> Result<(), Error> {
        let (points, radius) = match *self {
            Self::Sphere { center, radius, .. } => ([center; 2], radius),
            Self::Capsule { ends, radius, .. } => (ends, radius),
            Self::Plane { point, normal } => {
                Vec3::from(normal).try_normalize().ok_or(Error::OutOfRange("plane's normal"))?;
                ([point; 2], 0.0)
            }
        };
        Error::check_finite("collider's position", points.as_flattened())?;
        Error::check_finite("collider's radius", &[radius])
    }

    pub(super) fn from_shape(shape: &spring::Shape) -> Option<Self> {
        if let Some(spring::Sphere { offset, radius, inside, .. }) = shape.sphere {
            return Some(Self::Sphere { center: offset, radius, inside: inside == Some(true) });
        }
        if let Some(spring::Capsule { offset, tail, radius, inside, .. }) = shape.capsule {
            return Some(Self::Capsule {
                ends: [offset, tail],
                radius,
                inside: inside == Some(true),
            });
        }
        shape.plane.as_ref().map(|plane| Self::Plane { point: plane.offset, normal: plane.normal })
    }
}

/// One of a model's own colliders.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct NodeCollider {
    /// The node in whose space it lies.
    pub node: usize,
    /// Its shape.
    pub shape: Collider,
}

/// How a spring joint swings.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SpringSettings {
    /// How hard it returns to rest. Default: 1.
    pub stiffness: f32,
    /// The share of its speed that it loses in each step. Default: 0.5.
    pub drag: f32,
    /// How hard gravity pulls. Default: 0.
    pub gravity_power: f32,
    /// Where gravity pulls, in world space. Default: down.
    pub gravity_direction: [f32; 3],
    /// The radius of its tail in collisions, in metres. Default: 0.
    pub hit_radius: f32,
}

impl Default for SpringSettings {
    fn default() -> Self {
        Self::of(&spring::Joint::default())
    }
}

impl SpringSettings {
    pub(super) fn of(joint: &spring::Joint) -> Self {
        Self {
            stiffness: joint.stiffness,
            drag: joint.drag_force,
            gravity_power: joint.gravity_power,
            gravity_direction: joint.gravity_dir,
            hit_radius: joint.hit_radius,
        }
    }

    pub(crate) fn numbers(&self) -> [f32; 7] {
        let [x, y, z] = self.gravity_direction;
        [self.stiffness, self.drag, self.gravity_power, x, y, z, self.hit_radius]
    }
}

/// A node that a spring turns.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SpringJoint {
    /// The node.
    pub node: usize,
    /// Where its bone ends, in its own space.
    pub tail: [f32; 3],
    /// How it swings, unless an avatar has other settings.
    pub settings: SpringSettings,
    /// A node whose own movement causes no swing.
    pub center: Option<usize>,
    /// The joints of one spring share it.
    pub(crate) colliders: Arc<[usize]>,
}

impl SpringJoint {
    /// Positions in [`Model::colliders`](crate::vrm::Model::colliders), in the order that they push.
    #[must_use]
    pub fn colliders(&self) -> &[usize] {
        &self.colliders
    }
}
