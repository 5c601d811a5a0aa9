//! The nodes of a model.

use super::{Transform, schema::constraint::NodeConstraint};

/// A node of a model.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Node {
    /// Its name, which may be empty or repeat.
    pub name: String,
    /// Its parent's index.
    pub parent: Option<usize>,
    /// Its local transform at rest.
    pub rest: Transform,
    /// What turns it.
    pub constraint: Option<NodeConstraint>,
    /// Whether a host can set its whole local transform per avatar. A bone's rotation can be set
    /// anyway. It is off by default, since a node that nothing moves costs nothing.
    pub posable: bool,
    pub(crate) mesh: Option<usize>,
    pub(crate) skin: Option<usize>,
    pub(crate) morph_weights: Option<Vec<f32>>,
}
