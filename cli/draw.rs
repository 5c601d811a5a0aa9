//! Drawing without a window.

use std::env;

use anyhow::{Context, Result};
use image::RgbaImage;
use throng_vulkan::{
    Content, FrameStats, Light, View,
    headless::{Headless, Output, Settings},
};

use crate::script::AnyCrowd;

/// The light of scripts and of the benchmark, which is that of the peers' scenes.
pub(crate) const SUN: Light = Light::Directional { direction: [0.75, 0.5, 0.45], color: [0.9; 3] };
pub(crate) const AMBIENT: [f32; 3] = [0.1; 3];

/// What the peers draw a family into, and on what background.
pub(crate) fn backdrop(crowd: AnyCrowd<'_>) -> (Output, [f32; 4]) {
    match crowd {
        AnyCrowd::Vrm(_) => (Output::Srgb, [0.2, 0.4, 0.4, 1.0]),
        AnyCrowd::Live2d(_) => (Output::Unorm, [0.5, 0.5, 0.5, 1.0]),
    }
}

/// Whether to draw under the validation layer, and take any of its messages for an error.
pub(crate) fn validates() -> bool {
    env::var_os("THRONG_VALIDATE").is_some_and(|value| !value.is_empty() && value != "0")
}

/// A host for one frame at a time.
pub(crate) fn settings(size: [u32; 2], output: Output) -> Settings {
    let mut settings = Settings::new(size);
    settings.output = output;
    settings.validate = validates();
    settings.renderer.frames_in_flight = 1;
    settings
}

pub(crate) fn content(crowd: AnyCrowd<'_>) -> Content<'_> {
    match crowd {
        AnyCrowd::Vrm(crowd) => Content::Vrm(crowd),
        AnyCrowd::Live2d(crowd) => Content::Live2d(crowd),
    }
}

/// Draws until no model is missing, which takes more than one frame only where memory is short.
pub(crate) fn draw_whole(
    host: &mut Headless,
    background: [f32; 4],
    contents: &[Content<'_>],
    views: &[View<'_>],
) -> Result<FrameStats> {
    loop {
        let stats = host.draw(background, contents, views)?;
        if stats.waiting_models == 0 {
            return Ok(stats);
        }
    }
}

/// The last frame, with the straight alpha that a PNG has.
pub(crate) fn picture(host: &mut Headless, [width, height]: [u32; 2]) -> Result<RgbaImage> {
    RgbaImage::from_raw(width, height, host.straight_pixels()?)
        .context("the picture has the wrong size")
}
