//! VRM crowds: whole frames, and each kernel. All times are per frame of the whole crowd.

#![allow(missing_docs, reason = "criterion's macros declare public items")]

use std::time::Duration;

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use rayon::{ThreadPool, ThreadPoolBuilder};
use throng_core::{
    SimdLevel,
    vrm::{
        AvatarMut, Bone, BoneMask, Clip, Crowd, Gaze, Limb, LoadOptions, Model, Node, Placement,
        Play, Reach, SpringOptions,
        schema::constraint::{Aim, NodeConstraint, Roll, Rotation},
    },
};

const DT: f32 = 1.0 / 60.0;
/// Few enough to stay in cache, so that a kernel's time is its own.
const FEW: usize = 32;

fn sample() -> Model {
    Model::from_bytes("avatar", &throng_fixtures::vrm::avatar(), &LoadOptions::default()).unwrap()
}

fn walk() -> Clip {
    Clip::from_bytes("walk", &throng_fixtures::vrm::walk(), &LoadOptions::default()).unwrap()
}

/// The sample with 120 more nodes: 40 each that copy, roll with and aim at a bone.
fn constrained() -> Model {
    let model = sample();
    let mut document = model.document().clone();
    for number in 0..120 {
        let source = model.bone_node(Bone::ALL[1 + number % 40]);
        let mut extension = NodeConstraint::default();
        let constraint = &mut extension.constraint;
        match number % 3 {
            0 => constraint.rotation.insert(Rotation::default()).source = source,
            1 => constraint.roll.insert(Roll::default()).source = source,
            _ => constraint.aim.insert(Aim::default()).source = source,
        }
        let mut node = Node::default();
        (node.parent, node.constraint) = (model.bone_node(Bone::Hips), Some(extension));
        document.nodes.push(node);
    }
    Model::from_document(document, &LoadOptions::default()).unwrap()
}

fn walkers(
    model: &Model,
    size: usize,
    simd: SimdLevel,
    set_up: impl Fn(&mut AvatarMut<'_>),
) -> Crowd {
    let (mut crowd, walk) = (Crowd::with_simd(simd), walk());
    for number in 0..size {
        let id = crowd.spawn(model, Placement::IDENTITY).unwrap();
        let mut avatar = crowd.avatar_mut(id).unwrap();
        avatar.play(&walk, Play::looped().starting_at(0.137 * number as f32)).unwrap();
        avatar.set_gaze(Gaze::Target([1.0, 1.5, 3.0])).unwrap();
        avatar.set_expression(model.expression("happy").unwrap(), 0.5).unwrap();
        set_up(&mut avatar);
    }
    crowd
}

fn pool(threads: usize) -> ThreadPool {
    ThreadPoolBuilder::new().num_threads(threads).build().unwrap()
}

fn frames(criterion: &mut Criterion) {
    let (mut group, model) = (criterion.benchmark_group("vrm/frame"), sample());
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    for threads in (0..=cores.ilog2()).map(|power| 1 << power) {
        let pool = pool(threads);
        for size in [1, 100, 1000, 10_000] {
            let mut crowd = walkers(&model, size, SimdLevel::default(), |_| ());
            group.throughput(Throughput::Elements(size as u64));
            group.bench_function(BenchmarkId::new(format!("{threads} threads"), size), |bencher| {
                bencher.iter_custom(|frames| pool.install(|| time_frames(&mut crowd, frames)));
            });
        }
    }
}

fn time_frames(crowd: &mut Crowd, frames: u64) -> Duration {
    let start = std::time::Instant::now();
    (0..frames).for_each(|_| crowd.update(DT).unwrap());
    start.elapsed()
}

/// A kernel that has lost its CPU features shows here, and nowhere else: its level is then no faster.
fn levels(criterion: &mut Criterion) {
    let (mut group, model, pool) = (criterion.benchmark_group("vrm/level"), sample(), pool(1));
    group.throughput(Throughput::Elements(FEW as u64));
    for simd in SimdLevel::available() {
        let mut crowd = walkers(&model, FEW, simd, |_| ());
        group.bench_function(simd.name(), |bencher| {
            bencher.iter_custom(|frames| pool.install(|| time_frames(&mut crowd, frames)))
        });
    }
}

fn kernels(criterion: &mut Criterion) {
    let (mut group, plain, walk, pool) =
        (criterion.benchmark_group("vrm/kernel"), sample(), walk(), pool(1));
    group.throughput(Throughput::Elements(FEW as u64));
    let mut bench =
        |name: &str, kernel: &str, model: &Model, set_up: &dyn Fn(&mut AvatarMut<'_>)| {
            let mut crowd = walkers(model, FEW, SimdLevel::default(), set_up);
            crowd.set_profiling(true);
            group.bench_function(name, |bencher| {
                bencher.iter_custom(|frames| {
                    pool.install(|| time_frames(&mut crowd, frames));
                    crowd.take_profile().iter().find(|&(name, _)| name == kernel).unwrap().1
                });
            });
        };
    for kernel in ["sampling", "hierarchy", "gaze", "colliders", "springs", "expressions"] {
        bench(kernel, kernel, &plain, &|_| ());
    }
    bench("120 constraints", "constraints", &constrained(), &|_| ());
    bench("cross-fade", "sampling", &plain, &|avatar| {
        avatar.play(&walk, Play::looped().fading(1e9)).unwrap()
    });
    bench("additive layer", "sampling", &plain, &|avatar| {
        let mut play = Play::looped().on_layer(1, BoneMask::subtree(Bone::Spine));
        play.additive = true;
        avatar.play(&walk, play).unwrap();
    });
    bench("ik", "limbs", &plain, &|avatar| {
        avatar.set_reach(Limb::LeftArm, Some(Reach::to([0.3, 1.0, 0.3]))).unwrap()
    });
    bench("grounding", "limbs", &plain, &|avatar| {
        let mut play = Play::looped();
        play.grounded = Some(true);
        avatar.play(&walk, play).unwrap();
    });
    bench("fixed step", "springs", &plain, &|avatar| {
        let mut options = SpringOptions::default();
        options.fixed_step = Some(DT);
        avatar.set_spring_options(options).unwrap();
    });

    let crowd = walkers(&plain, FEW, SimdLevel::default(), |_| ());
    let batch = crowd.batches().next().unwrap();
    group.bench_function("bounds", |bencher| {
        bencher.iter(|| {
            std::array::from_fn::<_, FEW, _>(|row| batch.avatar(row).map(|avatar| avatar.bounds()))
        })
    });
}

fn churn(criterion: &mut Criterion) {
    let (mut group, model) = (criterion.benchmark_group("vrm/spawn and despawn"), sample());
    for size in [100, 10_000] {
        let mut crowd = walkers(&model, size, SimdLevel::default(), |_| ());
        group.bench_function(size.to_string(), |bencher| {
            bencher.iter(|| {
                let first = crowd.batches().next().unwrap().avatars()[0];
                crowd.spawn(&model, Placement::IDENTITY).unwrap();
                crowd.despawn(first).unwrap();
            });
        });
    }
}

/// A frame with every avatar at one importance, from full detail to sleep.
fn detail(criterion: &mut Criterion) {
    const SIZE: usize = 1000;
    let (mut group, model, pool) = (criterion.benchmark_group("vrm/importance"), sample(), pool(1));
    group.throughput(Throughput::Elements(SIZE as u64));
    for importance in [256.0, 128.0, 64.0, 32.0, 16.0, 8.0, 1.0, 0.0] {
        let rate = |avatar: &mut AvatarMut<'_>| avatar.set_importance(Some(importance)).unwrap();
        let mut crowd = walkers(&model, SIZE, SimdLevel::default(), rate);
        crowd.enable_detail();
        group.bench_function(importance.to_string(), |bencher| {
            bencher.iter_custom(|frames| pool.install(|| time_frames(&mut crowd, frames)))
        });
    }
}

criterion_group!(benches, frames, levels, kernels, detail, churn);
criterion_main!(benches);
