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
mod node;
mod options;
pub mod schema;
mod springs;
mod texture;
mod transform;

pub use self::{
    bone::Bone,
    document::{Document, OverrideGroups},
    material::{AlphaMode, BlendQueue, Material, Shading},
    meta::{Meta, Preview},
    node::Node,
    options::LoadOptions,
    springs::{Collider, NodeCollider, SpringJoint, SpringSettings},
    texture::{Filter, Sampler, Texture, Wrap},
    transform::{Placement, Transform},
};
pub(crate) use self::{
    bone::BoneMap,
    check::{Checked, ConstraintKind},
    gltf::{Animation, Interpolation, Mesh, MorphDelta, Property, Skin, Track, VertexSet},
    hierarchy::Hierarchy,
    motion::Motion,
    transform::{check_rotation, unit_rotation},
};
