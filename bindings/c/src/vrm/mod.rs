//! What only VRM has.

pub(crate) mod bones;
pub(crate) mod model;

mod geometry;
mod material;

mod placement;

mod pose;

mod clips;
mod face;
mod looks;
mod springs;

mod outputs;
