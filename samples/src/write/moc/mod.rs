//! Writes Live2D models of both generations.

mod design;
mod moc2;
mod moc3;

pub use design::{
    Axis, Canvas, Compositing, Deformer, DeformerKind, Design, Form, Glue, Keyed, Limit, Mesh,
    Object, Parameter, Part, Point, Shape, lattice,
};
