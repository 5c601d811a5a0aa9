//! Views of what goes into a colour.

/// What VRM surfaces show in place of their colour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum DebugView {
    /// Their colour after all.
    #[default]
    Off,
    /// The world normal, from −1 as black to 1 as white.
    Normals,
    /// The light that falls on the lit side: black in the shade.
    LitRate,
    /// The animated texture coordinates, as red and green.
    Uv,
}
