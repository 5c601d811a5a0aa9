//! `VRMC_springBone` and `VRMC_springBone_extended_collider`.

use super::read;

objects! {
    /// The `VRMC_springBone` extension.
    SpringBone {
        /// The specification's version.
        spec_version: String = "1.0".into(),
        /// Shapes that springs avoid.
        colliders: Vec<Collider>,
        /// Lists of colliders.
        collider_groups: Vec<ColliderGroup>,
        /// The chains.
        springs: Vec<Spring>,
    }

    /// A shape on a node.
    Collider {
        /// The node.
        #[serde(deserialize_with = "read::index")]
        node: Option<usize>,
        /// A sphere or a capsule, which an extended collider replaces.
        shape: Shape,
        /// Its extensions.
        extensions: Option<ColliderExtensions>,
    }

    /// The extensions of a collider.
    ColliderExtensions {
        /// The shape to use in place of the plain one.
        #[serde(rename = "VRMC_springBone_extended_collider")]
        extended_collider: Option<ExtendedCollider>,
    }

    /// The `VRMC_springBone_extended_collider` extension.
    ExtendedCollider {
        /// The specification's version.
        spec_version: String = "1.0".into(),
        /// The shape.
        shape: Option<Shape>,
    }

    /// One of three shapes.
    Shape {
        /// A sphere.
        sphere: Option<Sphere>,
        /// A capsule.
        capsule: Option<Capsule>,
        /// A plane. Only extended colliders have one.
        plane: Option<Plane>,
    }

    /// A sphere, in its node's space.
    Sphere {
        /// The centre.
        offset: [f32; 3],
        /// The radius in metres.
        radius: f32,
        /// Whether it keeps joints in, not out. Only extended colliders have this.
        inside: Option<bool>,
    }

    /// A capsule, in its node's space.
    Capsule {
        /// The centre of one end.
        offset: [f32; 3],
        /// The radius in metres.
        radius: f32,
        /// The centre of the other end.
        tail: [f32; 3],
        /// Whether it keeps joints in, not out. Only extended colliders have this.
        inside: Option<bool>,
    }

    /// A plane, in its node's space.
    Plane {
        /// A point on it.
        offset: [f32; 3],
        /// The side that joints keep to.
        normal: [f32; 3] = [0.0, 0.0, 1.0],
    }

    /// A list of colliders.
    ColliderGroup {
        /// Its name.
        name: Option<String>,
        /// The colliders, in the order that they push.
        #[serde(deserialize_with = "read::indices")]
        colliders: Vec<usize>,
    }

    /// A chain of joints.
    Spring {
        /// Its name.
        name: Option<String>,
        /// From root to tip. The last only marks where the one before it ends.
        joints: Vec<Joint>,
        /// The groups that it avoids, in the order that they push.
        #[serde(deserialize_with = "read::indices")]
        collider_groups: Vec<usize>,
        /// A node whose own movement causes no swing.
        #[serde(deserialize_with = "read::index")]
        center: Option<usize>,
    }

    /// A node that swings.
    Joint {
        /// The node.
        #[serde(deserialize_with = "read::index")]
        node: Option<usize>,
        /// The radius of its tail in collisions, in metres.
        hit_radius: f32,
        /// How hard it returns to rest.
        stiffness: f32 = 1.0,
        /// How hard gravity pulls.
        gravity_power: f32,
        /// Where gravity pulls, in world space.
        gravity_dir: [f32; 3] = [0.0, -1.0, 0.0],
        /// The share of its speed that it loses in each step.
        drag_force: f32 = 0.5,
    }
}

impl Collider {
    /// The extended shape if there is one, or else the plain one.
    #[must_use]
    pub fn effective_shape(&self) -> &Shape {
        let extended = self.extensions.as_ref().and_then(|all| all.extended_collider.as_ref());
        extended.and_then(|extended| extended.shape.as_ref()).unwrap_or(&self.shape)
    }
}
