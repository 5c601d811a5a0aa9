//! VRM 0.x and 1.0 avatars.
//!
//! ```
//! use throng_core::vrm::{Clip, Crowd, LoadOptions, Model, Placement, Play};
//!
//! let options = LoadOptions::default();
//! let model = Model::from_bytes("sample.vrm", &throng_samples::vrm::avatar(), &options)?;
//! let walk = Clip::from_bytes("walk.vrma", &throng_samples::vrm::walk(), &options)?;
//!
//! let mut crowd = Crowd::new();
//! for number in 0..100 {
//!     let avatar = crowd.spawn(&model, Placement::at([number as f32, 0.0, 0.0]))?;
//!     crowd.avatar_mut(avatar)?.play(&walk, Play::looped())?;
//! }
//! crowd.update(1.0 / 60.0)?;
//! for batch in crowd.batches() {
//!     assert_eq!(batch.palettes().len(), 100 * model.palette_len());
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod clip;
mod crowd;
mod format;
mod frame;
mod kernels;
mod model;
mod rig;

pub use self::{
    clip::Clip,
    crowd::{
        Avatar, AvatarMut, Batch, BoneMask, Crowd, Event, EventKind, Gaze, HumanoidPose, Play,
        Playback, Profile, Reach, Sight, Snapshot, SpringOptions, Stage, Task,
    },
    format::{
        AlphaMode, BlendQueue, Bone, Collider, Document, Filter, LoadOptions, Material, Meta, Node,
        NodeCollider, OverrideGroups, Placement, Preview, Sampler, Shading, SpringJoint,
        SpringSettings, Texture, Transform, Wrap, schema, schema::v1::MaterialColor,
    },
    frame::{Bounds, Instance, MaterialValues},
    model::{ExpressionId, Model, MorphId},
    rig::{Geometry, Limb, MeshNode, Morph, Part, Vertex, Winding},
};
pub use crate::lanes::Matrix;
