//! From bytes to checked plain data. Nothing here evaluates anything.

mod bone;
mod check;
mod document;
mod gltf;
mod hierarchy;
mod input;
mod material;
mod meta;
mod migrate;
mod motion;
pub mod schema;
mod transform;

pub use self::{
    bone::Bone,
    check::{Collider, SpringJoint, SpringSettings},
    document::{Document, OverrideGroups},
    gltf::{Filter, Node, Sampler, Texture, Wrap},
    input::LoadOptions,
    material::{AlphaMode, BlendQueue, Material, Shading},
    meta::{Meta, Preview},
    transform::{Placement, Transform},
};
pub(crate) use self::{
    bone::BoneMap,
    check::{Checked, ConstraintKind},
    gltf::{Animation, Budget, Mesh, MorphDelta, Property, Skin, Track, VertexSet},
    hierarchy::Hierarchy,
    input::Input,
    motion::Motion,
    transform::checked_rotation,
};
