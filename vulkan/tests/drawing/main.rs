//! Draws generated models under the validation layer, and looks at the pixels.

mod blend_modes;
mod crowds;
mod detail;
mod live2d;
mod materials;
mod memory;
mod models;
mod mtoon;
mod mutants;
mod order;
mod resources;
mod stage;
mod targets;
