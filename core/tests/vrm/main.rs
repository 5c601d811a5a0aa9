//! VRM through the public API, on generated models.

mod clips;
mod crowds;
mod face;
mod geometry;
mod limbs;
mod loading;
mod properties;
mod random_rig;
mod retargeting;
mod schemas;
mod springs;
mod support;
mod twin;
