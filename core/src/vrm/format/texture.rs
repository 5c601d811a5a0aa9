//! Textures and their samplers.

/// An image and the way to sample it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Texture {
    /// The image's index. No material uses a texture whose image is absent or unusable.
    pub image: Option<usize>,
    /// How to sample it.
    pub sampler: Sampler,
}

/// How to sample a texture. The default is trilinear and repeating.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Sampler {
    /// Where a texel is larger than a pixel.
    pub magnify: Filter,
    /// Where it is smaller.
    pub minify: Filter,
    /// Between mip levels. With `None`, only the top level is read.
    pub mipmap: Option<Filter>,
    /// Outside the image, along u and v.
    pub wrap: [Wrap; 2],
}

/// How neighbouring texels are mixed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Filter {
    /// Not at all.
    Nearest,
    /// Linearly.
    Linear,
}

/// What lies outside an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// Its copies.
    Repeat,
    /// Its copies, every other one mirrored.
    MirroredRepeat,
    /// Its edge.
    ClampToEdge,
}
