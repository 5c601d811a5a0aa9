//! `VRMC_node_constraint`.

use super::read;

objects! {
    /// The `VRMC_node_constraint` extension of a node.
    NodeConstraint {
        /// The specification's version.
        spec_version: String = "1.0".into(),
        /// The constraint.
        constraint: Constraint,
    }

    /// One of three constraints.
    Constraint {
        /// Copies a twist.
        roll: Option<Roll>,
        /// Points at a node.
        aim: Option<Aim>,
        /// Copies a rotation.
        rotation: Option<Rotation>,
    }

    /// Copies the source's twist about one of the node's axes.
    Roll {
        /// The node to copy.
        #[serde(deserialize_with = "read::index")]
        source: Option<usize>,
        /// The axis.
        roll_axis: RollAxis,
        /// How much of it, from 0 to 1.
        weight: f32 = 1.0,
    }

    /// Points one of the node's axes at the source.
    Aim {
        /// The node to point at.
        #[serde(deserialize_with = "read::index")]
        source: Option<usize>,
        /// The axis.
        aim_axis: AimAxis,
        /// How much of the turn, from 0 to 1.
        weight: f32 = 1.0,
    }

    /// Copies the source's local rotation away from rest.
    Rotation {
        /// The node to copy.
        #[serde(deserialize_with = "read::index")]
        source: Option<usize>,
        /// How much of it, from 0 to 1.
        weight: f32 = 1.0,
    }
}

words! {
    /// The axis of a twist.
    RollAxis { X = "X", Y = "Y", Z = "Z" }

    /// The axis that points.
    AimAxis {
        PositiveX = "PositiveX",
        NegativeX = "NegativeX",
        PositiveY = "PositiveY",
        NegativeY = "NegativeY",
        PositiveZ = "PositiveZ",
        NegativeZ = "NegativeZ"
    }
}
