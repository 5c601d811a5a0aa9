//! From bytes to checked plain data. Nothing here evaluates anything.

mod bone;
mod check;
mod document;
mod gltf;
mod hierarchy;
mod material;
mod meta;
mod migrate;
mod motion;
mod options;
pub mod schema;
mod transform;

pub use self::{
    bone::Bone,
    check::{Collider, SpringJoint, SpringSettings},
    document::{Document, OverrideGroups},
    gltf::{Filter, Node, Sampler, Texture, Wrap},
    material::{AlphaMode, BlendQueue, Material, Shading},
    meta::{Meta, Preview},
    options::LoadOptions,
    transform::{Placement, Transform},
};
pub(crate) use self::{
    bone::BoneMap,
    check::{Checked, ConstraintKind},
    gltf::{Animation, Mesh, MorphDelta, Property, Skin, Track, VertexSet},
    hierarchy::Hierarchy,
    motion::Motion,
    transform::checked_rotation,
};
pub(crate) use crate::load::Budget;
