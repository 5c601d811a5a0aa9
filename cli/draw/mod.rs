//! All of the command that touches Vulkan.

mod script_view;
mod studio;

use std::env;

use anyhow::{Context, Result};
use image::RgbaImage;
use throng_vulkan::{
    Content, FrameStats, Light, View,
    headless::{Headless, Output, Settings},
};

pub(crate) use self::{
    script_view::script_view,
    studio::{DrawFigures, Studio},
};
use crate::family::AnyCrowd;

const VRM_BACKGROUND: [f32; 4] = [0.2, 0.4, 0.4, 1.0];
const LIVE2D_BACKGROUND: [f32; 4] = [0.5, 0.5, 0.5, 1.0];
const SUN: Light = Light::Directional { direction: [0.75, 0.5, 0.45], color: [0.9; 3] };
const AMBIENT: [f32; 3] = [0.1; 3];

/// A host for one frame at a time. With `THRONG_VALIDATE=1`, any validation message is an error.
fn settings(size: [u32; 2], output: Output) -> Settings {
    let mut settings = Settings::new(size);
    settings.output = output;
    settings.validate =
        env::var_os("THRONG_VALIDATE").is_some_and(|value| !value.is_empty() && value != "0");
    settings.renderer.frames_in_flight = 1;
    settings
}

fn content(crowd: AnyCrowd<'_>) -> Content<'_> {
    match crowd {
        AnyCrowd::Vrm(crowd) => Content::Vrm(crowd),
        AnyCrowd::Live2d(crowd) => Content::Live2d(crowd),
    }
}

/// Draws until no model is missing, which takes more than one frame only where memory is short.
fn draw_whole(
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
fn picture(host: &mut Headless, [width, height]: [u32; 2]) -> Result<RgbaImage> {
    RgbaImage::from_raw(width, height, host.straight_pixels()?)
        .context("the picture has the wrong size")
}
