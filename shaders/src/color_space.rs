//! What the values of a colour target mean.

/// How a colour target holds its values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ColorSpace {
    /// It takes and blends linear light up to 1: an sRGB format. MToon is exact on it.
    Linear,
    /// It takes and blends sRGB-encoded values: a UNORM format. Live2D is exact on it.
    Encoded,
    /// It takes and blends linear light of any brightness: a float format.
    Hdr,
}
