//! The counts of a frame.

/// What a frame costs, over all its views and its own passes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct FrameStats {
    /// Avatars that were not culled, counted once for each view.
    pub avatars: usize,
    /// Draw commands. A multi-draw counts once.
    pub draw_calls: usize,
    /// The indexed draws that they hold.
    pub draw_records: usize,
    /// Triangles in those.
    pub triangles: u64,
    /// Passes on the mask atlas, one for each page.
    pub mask_passes: usize,
    /// Texels of the coarsest mask to a pixel: 1, unless the atlas's budget or its side has taken
    /// resolution.
    pub mask_scale: f32,
    /// Passes on the layers of fading avatars, off-screen groups and Cubism 5.3 blend modes.
    pub layer_passes: usize,
    /// As `mask_scale`, for the coarsest layer.
    pub layer_scale: f32,
    /// Bytes of model data that were uploaded.
    pub uploaded_bytes: usize,
    /// Models that could not be drawn yet, since the upload budget or the memory spreads their
    /// upload over frames.
    pub waiting_models: usize,
}
