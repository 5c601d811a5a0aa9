//! Live2D frames by crowd size and thread count, each stage, SIMD level and level of detail.
//!
//! `THRONG_BENCH_LIVE2D` names a model to time in place of the sample.

use std::{env, time::Instant};

use criterion::{BenchmarkId, Criterion, Throughput};
use rayon::{ThreadPool, ThreadPoolBuilder};
use throng_core::{
    MemorySource, SimdLevel,
    live2d::{AvatarMut, Crowd, LoadOptions, Model, Placement, Play, Stage},
};
use throng_fixtures::live2d::{Files, SETTINGS, avatar, avatar_cubism2};

const DT: f32 = 1.0 / 60.0;
/// Few enough to stay in cache, so that a stage's own arithmetic shows.
const STAGE_AVATARS: usize = 32;

fn load(files: Files) -> Model {
    let source: MemorySource = files.into_iter().collect();
    Model::from_source(&source, SETTINGS, &LoadOptions::default()).expect("the sample loads")
}

/// Every stage of every avatar has work to do.
fn busy_crowd(model: &Model, size: usize, simd: SimdLevel) -> Crowd {
    let mut crowd = Crowd::with_simd(simd);
    for number in 0..size {
        let id = crowd.spawn(model, Placement::IDENTITY).unwrap();
        let mut avatar = crowd.avatar_mut(id).unwrap();
        avatar.set_seed(number as u64);
        avatar.play_random(None, Play::looped()).ok();
        avatar.set_random_expression().ok();
        avatar.set_gaze([0.5, -0.25]).unwrap();
        avatar.set_mouth_level(0.5).unwrap();
        avatar.update(DT).unwrap();
        avatar.update(number as f32 * 0.37 % 4.0).unwrap();
    }
    crowd
}

fn pool(threads: usize) -> ThreadPool {
    ThreadPoolBuilder::new().num_threads(threads).build().unwrap()
}

fn frames(criterion: &mut Criterion, model: &Model) {
    let mut group = criterion.benchmark_group("live2d/frame");
    let mut thread_counts = vec![1, rayon::current_num_threads()];
    thread_counts.dedup();
    for threads in thread_counts {
        for size in [1, 100, 1000, 10_000] {
            group.throughput(Throughput::Elements(size as u64));
            let mut crowd = None;
            group.bench_function(BenchmarkId::new(format!("{threads} threads"), size), |bencher| {
                let crowd =
                    crowd.get_or_insert_with(|| busy_crowd(model, size, SimdLevel::default()));
                pool(threads).install(|| bencher.iter(|| crowd.update(DT)));
            });
        }
    }
}

fn stages(criterion: &mut Criterion, model: &Model) {
    use Stage::*;
    let mut group = criterion.benchmark_group("live2d/stage");
    group.throughput(Throughput::Elements(STAGE_AVATARS as u64));
    let mut time = |name: String, model: &Model, stage, simd| {
        group.bench_function(name, |bencher| {
            let mut crowd = busy_crowd(model, STAGE_AVATARS, simd);
            let mut frame = |_| {
                // Or else there would be nothing new to deform.
                crowd.animate(DT).unwrap();
                let start = Instant::now();
                crowd.run_stage(stage, DT).unwrap();
                start.elapsed()
            };
            pool(1).install(|| bencher.iter_custom(|frames| (0..frames).map(&mut frame).sum()));
        });
    };
    for stage in [Motion, Blink, Expression, Gaze, Breath, Pose, LipSync] {
        time(format!("{stage:?}"), model, stage, SimdLevel::default());
    }
    time("Physics/pendulums".into(), &load(avatar_cubism2()), Physics, SimdLevel::default());
    // A helper that is not inlined into its kernel shows as a wide level slower than a narrow one.
    for simd in SimdLevel::available() {
        for stage in [Physics, Deform] {
            time(format!("{stage:?}/{simd}"), model, stage, simd);
        }
    }
}

fn detail(criterion: &mut Criterion, model: &Model) {
    const AVATARS: usize = 1000;
    let mut group = criterion.benchmark_group("live2d/importance");
    group.throughput(Throughput::Elements(AVATARS as u64));
    for importance in [256_u16, 128, 64, 32, 16, 2, 0] {
        let mut crowd = None;
        group.bench_function(BenchmarkId::from_parameter(importance), |bencher| {
            let crowd =
                crowd.get_or_insert_with(|| busy_crowd(model, AVATARS, SimdLevel::default()));
            crowd.enable_detail();
            let rate =
                |avatar: &mut AvatarMut| avatar.set_importance(Some(importance.into())).unwrap();
            crowd.update_with(DT, rate).unwrap();
            pool(1).install(|| bencher.iter(|| crowd.update(DT)));
        });
    }
}

fn churn(criterion: &mut Criterion, model: &Model) {
    let mut group = criterion.benchmark_group("live2d/spawn and despawn");
    for size in [32, 10_000] {
        let (mut crowd, mut row) = (None, 0);
        group.bench_function(BenchmarkId::from_parameter(size), |bencher| {
            let crowd = crowd.get_or_insert_with(|| busy_crowd(model, size, SimdLevel::default()));
            bencher.iter(|| {
                crowd.spawn(model, Placement::IDENTITY).unwrap();
                row = (row + 1) % size;
                let leaver = crowd.batches().next().unwrap().avatars()[row];
                crowd.despawn(leaver)
            });
        });
    }
}

fn main() {
    let model = match env::var_os("THRONG_BENCH_LIVE2D") {
        Some(path) => Model::open(path).unwrap_or_else(|error| panic!("{error}")),
        None => load(avatar()),
    };
    let mut criterion = Criterion::default().configure_from_args();
    for group in [frames, stages, detail, churn] {
        group(&mut criterion, &model);
    }
    criterion.final_summary();
}
