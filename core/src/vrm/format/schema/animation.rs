//! `VRMC_vrm_animation`.

use std::collections::BTreeMap;

use super::{
    read,
    v1::{Humanoid, NodeReference},
};

objects! {
    /// The `VRMC_vrm_animation` extension: what each animated node stands for.
    VrmAnimation {
        /// The specification's version.
        spec_version: String = "1.0".into(),
        /// The nodes that are bones.
        humanoid: Option<Humanoid>,
        /// The nodes whose x is an expression's weight.
        expressions: Option<Expressions>,
        /// The node whose rotation is the gaze.
        look_at: Option<LookAt>,
    }

    /// Nodes by the name of their expression.
    Expressions {
        /// Those that VRM names.
        preset: BTreeMap<String, NodeReference>,
        /// The others.
        custom: BTreeMap<String, NodeReference>,
    }

    /// The gaze.
    LookAt {
        /// The node whose +Z is the gaze.
        #[serde(deserialize_with = "read::index")]
        node: Option<usize>,
        /// The point between the eyes, in the head's space.
        offset_from_head_bone: Option<[f32; 3]>,
    }
}
