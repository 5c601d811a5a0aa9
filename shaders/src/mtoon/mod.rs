//! The shaders of VRM avatars: MToon 1.0, unlit and plain glTF materials, with morphs and skinning.
//!
//! | Group | Binding | Holds |
//! | --- | --- | --- |
//! | 0 | 0 | uniform: a [`View`] |
//! | 1 | 0, 1, 2 | storage: the palettes, morph weights and material values of a batch |
//! | 2 | 0 | storage: the model's morphs |
//! | 3 | 0 | uniform: a [`Material`] |
//! | 3 | 2n + 1, 2n + 2 | the texture and the sampler of [`texture_slots`]`[n]`; white where there is none |
//!
//! The first vertex buffer is the model's, and the second holds an [`Instance`] for each avatar.
//! [`VERTEX_ATTRIBUTES`] and [`INSTANCE_ATTRIBUTES`] describe them.
//!
//! | To draw | Vertex entry point | Fragment entry point | Culled | Depth test |
//! | --- | --- | --- | --- | --- |
//! | a surface | `surface_vertex` | `surface_fragment` | back, unless double-sided | less or equal |
//! | its outline, if it [has one](Material::has_outline) | `outline_vertex` | `outline_fragment` | front | less |
//! | a shadow | `surface_vertex` | none | as the surface | less or equal |
//!
//! Cut-out materials take `surface_cutout_fragment`, `outline_cutout_fragment` and
//! `depth_cutout_fragment`. Colours come out with premultiplied alpha.
//!
//! The two tables are a promise. The rest of the WGSL is not, nor are the sizes and the members of
//! the blocks, the attributes or the number of texture slots. Take those from this module, and
//! upload the blocks as bytes, with `bytemuck` 1.

mod abilities;
mod material;
mod vertex;
mod view;

#[doc(hidden)]
pub use abilities::Abilities;
pub use material::{Material, TEXTURE_SLOTS, TextureSlot, texture_slots};
pub use vertex::{Attribute, AttributeFormat, INSTANCE_ATTRIBUTES, Instance, VERTEX_ATTRIBUTES};
pub use view::View;

use self::{material::TextureTransform, view::ViewLight};

/// The source of all entry points.
pub const WGSL: &str = include_str!(concat!(env!("OUT_DIR"), "/mtoon.wgsl"));

/// The compiled entry points.
#[doc(hidden)]
pub mod spirv {
    include!(concat!(env!("OUT_DIR"), "/mtoon.rs"));
}

/// An index that points at nothing.
const NONE: u32 = u32::MAX;
