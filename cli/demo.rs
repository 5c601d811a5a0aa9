//! `throng demo`.

use std::{
    num::NonZeroU32,
    path::PathBuf,
    time::{Duration, Instant},
};

use anyhow::Result;
use clap::Args;
use throng_core::SimdLevel;
use throng_vulkan::headless::{Headless, Output};

use crate::{
    draw,
    output::{self, Film, PictureOptions, Progress, counted, milliseconds},
    scene::{self, Eye, Scene, style},
};

/// The steps of a second, as a game would take them.
const STEP_RATE: u32 = 60;
/// Long enough for motions to fade in and for hair to swing.
const WARM_UP_STEPS: u32 = 2 * STEP_RATE;
const MOVIE_SECONDS: u32 = 4;

#[derive(Args)]
pub(crate) struct Options {
    #[command(flatten)]
    scene: scene::Options,
    /// The picture to write: a PNG, or a movie for .apng and .gif
    #[arg(long, value_name = "FILE", default_value = "throng-demo.png")]
    out: PathBuf,
    #[command(flatten)]
    picture: PictureOptions,
    /// Write a movie of so many frames [default for a movie: four seconds]
    #[arg(long, value_name = "F")]
    frames: Option<NonZeroU32>,
    /// A movie's frames to a second
    #[arg(long, value_name = "RATE", default_value_t = 25, value_parser = clap::value_parser!(u32).range(1..=240))]
    fps: u32,
    /// Samples to a pixel
    #[arg(long, value_name = "N", default_value = "4")]
    samples: u32,
}

pub(crate) fn run(options: &Options, simd: SimdLevel) -> Result<()> {
    let usual =
        if options.picture.is_movie(&options.out) { MOVIE_SECONDS * options.fps } else { 1 };
    let frames = options.frames.map_or(usual, NonZeroU32::get);
    let (size, mut scene) = (options.scene.size, Scene::load(&options.scene, simd)?);
    scene.set_count(options.scene.crowd.instances())?;
    scene.has_shadows = !options.picture.transparent;
    let eye = Eye { orbit: scene.framing(None, size), size, pointer: None };

    let mut film = Film::new(&options.out, frames)?;
    let mut settings = draw::settings(size, Output::Srgb);
    settings.samples = options.samples;
    let mut host = Headless::new(&settings)?;
    warm_up(&mut scene, &eye, simd)?;

    let mut view = host.view(eye.camera());
    view.lighting = style::LIGHTING;
    let background = options.picture.background(style::BACKGROUND);
    // The first drawing also uploads the models, and so is not timed.
    draw::draw_whole(&mut host, background, &scene.contents(), &[view])?;
    host.wait()?;
    let (progress, mut drawing) = (Progress::new("drawing", frames as usize), Duration::ZERO);
    let steps = STEP_RATE.div_ceil(options.fps);
    for _ in 0..frames {
        let start = Instant::now();
        draw::draw_whole(&mut host, background, &scene.contents(), &[view])?;
        host.wait()?;
        drawing += start.elapsed();
        film.add(draw::picture(&mut host, size)?, 1.0 / f64::from(options.fps))?;
        (0..steps).try_for_each(|_| scene.update(1.0 / (steps * options.fps) as f32, &eye))?;
        progress.advance();
    }
    drop(progress);

    let device = host.device_name().to_owned();
    host.close()?;
    film.save()?;
    output::print(&format!("drew them in {:.1} ms on {device}", milliseconds(drawing / frames)))?;
    output::print(&format!("wrote {}", options.out.display()))
}

/// Gets the crowd under way, at full detail, and prints how fast that went.
fn warm_up(scene: &mut Scene, eye: &Eye, simd: SimdLevel) -> Result<()> {
    let (progress, mut time) = (Progress::new("animating", WARM_UP_STEPS as usize), Duration::ZERO);
    for _ in 0..WARM_UP_STEPS {
        let start = Instant::now();
        scene.update(1.0 / STEP_RATE as f32, eye)?;
        time += start.elapsed();
        progress.advance();
    }
    drop(progress);
    let (frame_ms, avatars) = (milliseconds(time / WARM_UP_STEPS), scene.members().len());
    output::print(&format!(
        "animated {}: {frame_ms:.3} ms per frame, {:.2} µs per avatar ({simd}, {})",
        counted(avatars, "avatar"),
        1000.0 * frame_ms / avatars as f64,
        counted(rayon::current_num_threads(), "thread"),
    ))
}
