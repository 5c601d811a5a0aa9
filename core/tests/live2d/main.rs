//! Live2D through its public API, on generated models.

mod clicks;
mod control;
mod detail;
mod expressions;
mod features;
mod isolation;
mod loading;
mod motions;
mod properties;
mod replay;
mod sources;
mod support;
mod time;
mod twin;
