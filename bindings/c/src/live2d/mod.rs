//! What only Live2D has.

pub(crate) mod model;

mod drawables;

mod placement;

mod animation;
mod expressions;
mod parameters;

mod looks;
mod outputs;

pub(crate) mod clicks;
