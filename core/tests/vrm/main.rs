//! VRM through the public API, on generated models.

mod clips;
mod crowds;
mod detail;
mod face;
mod geometry;
mod limbs;
mod limits;
mod loading;
mod properties;
mod quirks;
mod random_rig;
mod replay;
mod retargeting;
mod schedule;
mod schemas;
mod sources;
mod springs;
mod support;
mod twin;
