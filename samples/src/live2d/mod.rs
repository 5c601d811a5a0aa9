//! A Live2D avatar in both generations, and the writers that tests make models of their own with.

mod companions;
mod design;
mod figure;
mod moc2;
mod moc3;
mod random;
mod sketch;
mod texture;

pub use companions::{SETTINGS, avatar, avatar_cubism2, package};
pub use design::{
    Axis, Canvas, Compositing, Deformer, DeformerKind, Design, Form, Glue, Keyed, Limit, Mesh,
    Object, Parameter, Part, Point, Shape,
};
pub use texture::png;

/// The paths and bytes of a model's files.
pub type Files = Vec<(String, Vec<u8>)>;
