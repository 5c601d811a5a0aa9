//! The shaders of Live2D meshes, masks and layers, as `throng-vulkan` uses them.
//!
//! Unlike [`mtoon`](crate::mtoon), their interface is no promise to other hosts. Specialization
//! constant 0 says whether the target takes linear light.

use bytemuck::{Pod, Zeroable};

/// The compiled entry points.
pub mod spirv {
    include!(concat!(env!("OUT_DIR"), "/live2d.rs"));
}

/// The bits of [`Vertex::flags`] and [`Instance::flags`]. The lowest byte is the colour mode.
pub mod flags {
    /// Where the alpha mode's byte begins.
    pub const ALPHA_MODE_SHIFT: u32 = 8;
    /// Both sides of the mesh are drawn.
    pub const DOUBLE_SIDED: u32 = 1 << 16;
    /// The mesh has a mask.
    pub const MASKED: u32 = 1 << 17;
    /// The mesh shows outside its mask.
    pub const MASK_INVERTED: u32 = 1 << 18;
    /// The instance reverses the winding.
    pub const MIRRORED: u32 = 1 << 19;
    /// Where the channel that a mask instance writes begins.
    pub const CHANNEL_SHIFT: u32 = 24;
}

/// What never changes about a vertex.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    /// Texture coordinates, or a quad's corner.
    pub uv: [f32; 2],
    /// Its mesh's appearance, counted from the instance's first.
    pub appearance: u32,
    /// Its mask's tile, counted from the instance's first.
    pub tile: u32,
    /// Its layer of the bound texture.
    pub layer: u32,
    /// See [`flags`].
    pub flags: u32,
}

/// Where a pixel lies in an atlas: at the texel `pixel * scale + offset`.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Tile {
    /// In texels.
    pub offset: [f32; 2],
    /// Texels per pixel. With 0, a mask covers nothing.
    pub scale: f32,
    /// Four times the page, plus the channel.
    pub plane: f32,
}

/// One avatar on its way to one place.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Instance {
    /// The x axis, the y axis and the origin of the model's plane, in clip space.
    pub to_clip: [[f32; 4]; 3],
    /// The least and the greatest corner of the pixels that it may touch.
    pub bounds: [f32; 4],
    /// What a quad shows.
    pub source: Tile,
    /// The index of its first position.
    pub positions: u32,
    /// The index of its first appearance.
    pub appearances: u32,
    /// The index of its first mask tile.
    pub tiles: u32,
    /// See [`flags`].
    pub flags: u32,
}
