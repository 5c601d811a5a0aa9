//! `throng demo`.

use std::{path::PathBuf, time::Instant};

use anyhow::Result;
use clap::Args;
use throng_core::SimdLevel;

use crate::{
    bench::{Frames, milliseconds},
    draw::Studio,
    output,
    workload::{Casting, CrowdOptions, Mode},
};

/// Two seconds: long enough for motions to fade in and for hair to swing.
const FRAMES: usize = 120;

#[derive(Args)]
pub(crate) struct Options {
    #[command(flatten)]
    crowd: CrowdOptions,
    /// The picture to write
    #[arg(long, value_name = "FILE.png", default_value = "throng-demo.png")]
    out: PathBuf,
}

pub(crate) fn run(options: &Options, simd: SimdLevel) -> Result<()> {
    let mut workloads = options.crowd.load(Mode::Draw, Casting::Varied, None, simd)?;
    workloads.iter_mut().try_for_each(|workload| workload.populate())?;

    let times = Frames::default().time(&mut workloads, None, FRAMES)?;
    let frame_ms = milliseconds(times.iter().sum()) / FRAMES as f64;
    let instances = options.crowd.instances.get();
    output::print(&format!(
        "animated {instances} avatars: {frame_ms:.3} ms per frame, {:.2} µs per avatar ({simd}, {} threads)",
        1000.0 * frame_ms / instances as f64,
        rayon::current_num_threads(),
    ))?;

    let mut studio = Studio::new(&workloads, 0.0, false)?;
    // The first drawing also uploads the models.
    studio.draw(&workloads)?;
    let start = Instant::now();
    studio.draw(&workloads)?;
    let draw_ms = milliseconds(start.elapsed());
    output::save_picture(&options.out, &studio.picture()?)?;
    output::print(&format!("drew them in {draw_ms:.1} ms on {}", studio.device_name()))?;
    output::print(&format!("wrote {}", options.out.display()))
}
