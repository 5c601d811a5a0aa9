//! Each page that has a Rust example, as a doctest.

#![cfg(doctest)]

#[doc = include_str!("../../README.md")]
mod readme {}

#[doc = include_str!("../../docs/crowds.md")]
mod crowds {}

#[doc = include_str!("../../docs/embedding.md")]
mod embedding {}

#[doc = include_str!("../../docs/live2d.md")]
mod live2d {}

#[doc = include_str!("../../docs/safety.md")]
mod safety {}

#[doc = include_str!("../../docs/vrm.md")]
mod vrm {}
