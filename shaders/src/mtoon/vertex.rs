//! What the two vertex buffers hold.

use std::mem::offset_of;

use bytemuck::{Pod, Zeroable};
use throng_core::vrm::{self, Vertex};

use self::AttributeFormat::*;
use super::NONE;

/// The format of a vertex attribute, under WebGPU's name for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs)]
#[non_exhaustive]
pub enum AttributeFormat {
    Float32x2,
    Float32x3,
    Float32x4,
    Uint32x2,
    Uint32x3,
    Uint16x4,
    Unorm16x4,
    Snorm16x4,
}

/// One input of the vertex shaders.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Attribute {
    /// Its `@location`.
    pub location: u32,
    /// How it is stored.
    pub format: AttributeFormat,
    /// Bytes from the start of its element.
    pub offset: usize,
}

impl Attribute {
    const fn new(location: u32, format: AttributeFormat, offset: usize) -> Self {
        Self { location, format, offset }
    }
}

/// The attributes of a [`Vertex`].
pub const VERTEX_ATTRIBUTES: &[Attribute] = &[
    Attribute::new(0, Float32x3, offset_of!(Vertex, position)),
    Attribute::new(1, Float32x3, offset_of!(Vertex, normal)),
    Attribute::new(2, Float32x4, offset_of!(Vertex, uvs)),
    Attribute::new(3, Float32x4, offset_of!(Vertex, weights)),
    Attribute::new(4, Uint16x4, offset_of!(Vertex, joints)),
    Attribute::new(5, Unorm16x4, offset_of!(Vertex, color)),
    Attribute::new(6, Snorm16x4, offset_of!(Vertex, tangent)),
    Attribute::new(7, Uint32x2, offset_of!(Vertex, morphs)),
];

/// The attributes of an [`Instance`].
pub const INSTANCE_ATTRIBUTES: &[Attribute] = &[
    Attribute::new(8, Float32x4, offset_of!(Instance, tint)),
    Attribute::new(9, Uint32x3, offset_of!(Instance, firsts)),
    Attribute::new(10, Float32x2, offset_of!(Instance, time)),
];

/// One avatar of a draw.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Instance {
    tint: [f32; 4],
    firsts: [u32; 3],
    /// Whole laps, and the seconds since.
    time: [f32; 2],
}

impl Instance {
    /// An avatar whose rows begin at these elements of the three buffers of group 1. Without
    /// `morph_weights` the shader skips its morphs.
    #[must_use]
    pub fn new(
        avatar: &vrm::Instance,
        palette: u32,
        morph_weights: Option<u32>,
        material_values: u32,
    ) -> Self {
        /// As in the WGSL. Up to here an `f32` counts quarter milliseconds.
        const LAP_SECONDS: f64 = 4096.0;
        let laps = (avatar.time / LAP_SECONDS) as i64 as f64;
        Self {
            tint: avatar.tint,
            firsts: [palette, morph_weights.unwrap_or(NONE), material_values],
            time: [laps as f32, (avatar.time - laps * LAP_SECONDS) as f32],
        }
    }
}
