//! `throng bench`. `docs/performance.md` says what a frame holds.

mod field;
mod frames;
mod live2d;
mod studio;
mod vrm;
mod workload;

use std::{
    alloc::System,
    collections::BTreeMap,
    num::NonZeroUsize,
    path::PathBuf,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use clap::Args;
use serde::Serialize;
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};
use throng_core::SimdLevel;

use self::{
    field::Field,
    frames::Frames,
    studio::{DrawFigures, Studio},
    workload::{Checksum, Mode, Workload},
};
use crate::{
    input::CrowdOptions,
    output::{self, milliseconds},
};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const WARM_UP_FRAMES: usize = 10;
/// A budget starts from full detail, and needs some frames to find its level.
const BUDGET_WARM_UP_FRAMES: usize = 60;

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
    /// Stand the crowd on a field before one camera, and give it detail by its size on screen
    #[arg(long)]
    lod: bool,
    /// Drop detail until the update takes no more than this; warms up for 60 frames
    #[arg(long, value_name = "B")]
    budget_ms: Option<f64>,
    /// Replace this share of the avatars in each frame
    #[arg(long, value_name = "PERCENT", default_value_t = 0.0)]
    churn: f64,
    /// In draw mode, the size in pixels below which detail may be dropped
    #[arg(long, value_name = "PIXELS", default_value_t = 1.0 / 3.0)]
    detail_px: f32,
    /// In draw mode, prepare and record each frame but leave out its draws, to time the CPU alone
    #[arg(long, conflicts_with = "out")]
    dry_run: bool,
    /// In draw mode, save the last frame
    #[arg(long, value_name = "FILE")]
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
    /// To despawn an avatar, spawn another, and start its animation.
    #[serde(skip_serializing_if = "Option::is_none")]
    replace_us: Option<f64>,
    #[serde(flatten)]
    detail: Option<DetailFigures>,
    #[serde(flatten)]
    draw: Option<DrawFigures>,
}

/// As of the last frame.
#[derive(Default, Serialize)]
struct DetailFigures {
    allowance: f32,
    asleep: usize,
    by_interval: BTreeMap<u32, usize>,
}

impl Options {
    fn has_detail(&self) -> bool {
        self.lod || self.budget_ms.is_some()
    }

    fn budget(&self) -> Result<Option<Duration>> {
        let budget = |ms: f64| Duration::try_from_secs_f64(ms / 1000.0).ok().filter(|_| ms > 0.0);
        self.budget_ms.map(|ms| budget(ms).context("--budget-ms must be above 0")).transpose()
    }
}

pub(crate) fn run(options: &Options, simd: SimdLevel) -> Result<()> {
    ensure!(options.out.is_none() || options.mode == Mode::Draw, "--out needs --mode draw");
    ensure!(options.detail_px >= 0.0, "--detail-px must be 0 or more");
    ensure!((0.0..=100.0).contains(&options.churn), "--churn must be from 0 to 100");
    ensure!(
        options.mode != Mode::Core || !options.has_detail(),
        "--mode core has no detail levels; use --mode full"
    );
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
    let instances = options.crowd.instances();
    let (budget, field) = (options.budget()?, options.lod.then(|| Field::for_crowd(instances)));
    let start = Instant::now();
    let mut workloads = workload::load(options, field, simd)?;
    let load_ms = milliseconds(start.elapsed()) / options.crowd.models().len() as f64;

    for workload in workloads.iter_mut().filter(|_| options.has_detail()) {
        workload.enable_detail().set_viewpoints(field.map(Field::viewpoint).as_slice())?;
    }
    let heap_before = heap_bytes();
    workloads.iter_mut().try_for_each(|workload| workload.populate())?;
    let bytes_per_avatar = heap_bytes().saturating_sub(heap_before) / instances;

    let mut studio = (options.mode == Mode::Draw)
        .then(|| Studio::new(&workloads, options.detail_px, options.dry_run))
        .transpose()?;
    studio.iter_mut().for_each(|studio| studio.field = field);
    let churn = options.churn / 100.0 * instances as f64 / workloads.len() as f64;
    let mut frames = Frames::new(budget, churn);
    let warm_up = if budget.is_some() { BUDGET_WARM_UP_FRAMES } else { WARM_UP_FRAMES };
    frames.time("warming up", &mut workloads, studio.as_mut(), warm_up)?;
    studio.as_mut().map(Studio::take_figures);
    let mut times = frames.time("timing", &mut workloads, studio.as_mut(), options.frames.get())?;
    times.sort_unstable();
    if let (Some(studio), Some(out)) = (&mut studio, &options.out) {
        output::save_picture(out, studio.picture()?)?;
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
        replace_us: frames
            .time_to_replace()
            .map(|time| 1000.0 * milliseconds(time) / workloads.len() as f64),
        detail: options.has_detail().then(|| detail_figures(&mut workloads)),
        draw: studio.as_mut().map(Studio::take_figures),
    })
}

fn detail_figures(workloads: &mut [Box<dyn Workload>]) -> DetailFigures {
    let mut figures = DetailFigures { allowance: 1.0, ..DetailFigures::default() };
    for workload in workloads {
        figures.allowance = figures.allowance.min(workload.enable_detail().allowance());
        for interval in workload.update_intervals() {
            match interval {
                Some(interval) => *figures.by_interval.entry(interval).or_default() += 1,
                None => figures.asleep += 1,
            }
        }
    }
    figures
}

fn heap_bytes() -> usize {
    let stats = ALLOCATOR.stats();
    stats.bytes_allocated.saturating_sub(stats.bytes_deallocated)
}
