//! VRM through the public API, on generated models.

mod clips;
mod crowds;
mod detail;
mod face;
mod geometry;
mod limbs;
mod loading;
mod properties;
mod random_rig;
mod replay;
mod retargeting;
mod schedule;
mod schemas;
mod springs;
mod support;
mod twin;
