//! Live2D through its public API, on generated models.

mod clicks;
mod control;
mod expressions;
mod features;
mod isolation;
mod loading;
mod motions;
mod properties;
mod sources;
mod support;
mod time;
mod twin;
