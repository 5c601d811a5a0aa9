//! `throng bench`. `docs/performance.md` says what a frame holds.

use std::{
    alloc::System,
    num::NonZeroUsize,
    path::PathBuf,
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};
use clap::Args;
use serde::Serialize;
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};
use throng_core::SimdLevel;

use crate::{
    draw::{DrawFigures, Studio},
    output,
    workload::{Casting, Checksum, CrowdOptions, Mode, Workload},
};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const WARM_UP_FRAMES: usize = 10;

#[derive(Args)]
pub(crate) struct Options {
    #[command(flatten)]
    crowd: CrowdOptions,
    /// How many frames to time, after 10 to warm up
    #[arg(long, value_name = "F", default_value = "120")]
    frames: NonZeroUsize,
    /// How many threads [default: one per core]
    #[arg(long, value_name = "T")]
    threads: Option<NonZeroUsize>,
    /// What a frame holds
    #[arg(long, value_enum, default_value = "full")]
    mode: Mode,
    /// Load the model once per avatar, to stand for a room where all differ
    #[arg(long)]
    distinct: bool,
    /// In draw mode, the size in pixels below which detail may be dropped
    #[arg(long, value_name = "PIXELS", default_value_t = 1.0 / 3.0)]
    detail_px: f32,
    /// In draw mode, save the last frame
    #[arg(long, value_name = "FILE.png")]
    out: Option<PathBuf>,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Figures {
    mode: Mode,
    instances: usize,
    frames: usize,
    threads: usize,
    simd: &'static str,
    us_per_avatar_frame: f64,
    frame_ms: f64,
    frame_ms_p50: f64,
    frame_ms_p99: f64,
    bytes_per_avatar: usize,
    /// To load one model.
    load_ms: f64,
    checksum: String,
    #[serde(flatten)]
    draw: Option<DrawFigures>,
}

pub(crate) fn run(options: &Options, simd: SimdLevel) -> Result<()> {
    ensure!(options.out.is_none() || options.mode == Mode::Draw, "--out needs --mode draw");
    ensure!(options.detail_px >= 0.0, "--detail-px must be 0 or more");
    let threads = options.threads.map_or(0, NonZeroUsize::get);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
    let figures = pool.install(|| measure(options, simd))?;
    if options.json {
        return output::print(&serde_json::to_string(&figures)?);
    }
    let figures: serde_json::Map<_, _> = serde_json::from_value(serde_json::to_value(figures)?)?;
    let lines =
        figures.iter().map(|(name, value)| match value.as_f64().filter(|_| value.is_f64()) {
            Some(number) => format!("{name:<20} {number:.3}"),
            None => format!("{name:<20} {}", value.to_string().trim_matches('"')),
        });
    output::print(&lines.collect::<Vec<_>>().join("\n"))
}

fn measure(options: &Options, simd: SimdLevel) -> Result<Figures> {
    let instances = options.crowd.instances.get();
    let casting = if options.distinct { Casting::Distinct } else { Casting::Copies };
    let start = Instant::now();
    let mut workloads = options.crowd.load(options.mode, casting, simd)?;
    let load_ms = milliseconds(start.elapsed()) / options.crowd.models().len() as f64;

    let heap_before = heap_bytes();
    workloads.iter_mut().try_for_each(|workload| workload.populate())?;
    let bytes_per_avatar = heap_bytes().saturating_sub(heap_before) / instances;

    let mut studio = (options.mode == Mode::Draw)
        .then(|| Studio::new(&workloads, options.detail_px))
        .transpose()?;
    time_frames(&mut workloads, studio.as_mut(), WARM_UP_FRAMES)?;
    studio.as_mut().map(Studio::take_figures);
    let mut times = time_frames(&mut workloads, studio.as_mut(), options.frames.get())?;
    times.sort_unstable();
    if let (Some(studio), Some(out)) = (&mut studio, &options.out) {
        output::save_picture(out, &studio.picture()?)?;
    }

    let mut checksum = Checksum::new();
    workloads.iter().for_each(|workload| workload.hash_outputs(&mut checksum));
    let frame_ms = milliseconds(times.iter().sum()) / times.len() as f64;
    let percentile = |share: usize| milliseconds(times[(times.len() * share).div_ceil(100) - 1]);
    Ok(Figures {
        mode: options.mode,
        instances,
        frames: times.len(),
        threads: rayon::current_num_threads(),
        simd: simd.name(),
        us_per_avatar_frame: 1000.0 * frame_ms / instances as f64,
        frame_ms,
        frame_ms_p50: percentile(50),
        frame_ms_p99: percentile(99),
        bytes_per_avatar,
        load_ms,
        checksum: format!("{:016x}", checksum.0),
        draw: studio.as_mut().map(Studio::take_figures),
    })
}

/// Runs `count` frames, drawn if there is a studio, and gives the time of each.
pub(crate) fn time_frames(
    workloads: &mut [Box<dyn Workload>],
    mut studio: Option<&mut Studio>,
    count: usize,
) -> Result<Vec<Duration>> {
    let mut time_frame = |_| {
        workloads.iter_mut().try_for_each(|workload| workload.prepare())?;
        let start = Instant::now();
        workloads.iter_mut().try_for_each(|workload| workload.frame())?;
        if let Some(studio) = &mut studio {
            studio.draw(workloads)?;
        }
        Ok(start.elapsed())
    };
    (0..count).map(&mut time_frame).collect()
}

pub(crate) fn milliseconds(duration: Duration) -> f64 {
    1000.0 * duration.as_secs_f64()
}

fn heap_bytes() -> usize {
    let stats = ALLOCATOR.stats();
    stats.bytes_allocated.saturating_sub(stats.bytes_deallocated)
}
