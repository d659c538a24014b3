//! The N-queens kernels, and whole counts on one thread.

use std::hint::black_box;

use criterion::{BatchSize, Criterion, Throughput, criterion_group, criterion_main};
use fivefold::queens::internal::{Block, Counter, Job, Kernel, Matcher, Method, Resources, Size};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// About how often a half board uses a diagonal, and a quarter.
const HALF_DENSITY: f64 = 0.4;
const QUARTER_DENSITY: f64 = 0.18;

fn masks(seed: u64, len: usize, bits: u32, density: f64) -> Vec<u64> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    (0..len).map(|_| (0..bits).map(|bit| u64::from(random.random_bool(density)) << bit).sum()).collect()
}

/// Pairing two lists of quarters, as long as at N=20.
fn combine(criterion: &mut Criterion) {
    let [left, right] = [1, 2].map(|seed| masks(seed, 45, 38, QUARTER_DENSITY));
    let (mut group, mut halves) = (criterion.benchmark_group("combine"), Vec::new());
    group.throughput(Throughput::Elements((left.len() * right.len()) as u64));
    for kernel in Kernel::available() {
        group.bench_function(kernel.name(), |bencher| {
            bencher.iter(|| {
                halves.clear();
                kernel.combine(black_box(&left), black_box(&right), 0, &mut halves);
            });
        });
    }
}

/// Tabulating one block, and meeting it with one query or with a group's worth.
fn block(criterion: &mut Criterion) {
    let words = |seed, len| masks(seed, len, 32, HALF_DENSITY).into_iter().map(|mask| mask as u32).collect();
    let (stored, queries): (Vec<_>, Vec<_>) = (words(1, 512), words(2, 1024));
    let (mut group, mut block) = (criterion.benchmark_group("block"), Block::default());
    for kernel in Kernel::available() {
        for queries in [&queries[..1], &queries[..]] {
            group.bench_function(format!("{}/{}", kernel.name(), queries.len()), |bencher| {
                bencher.iter(|| {
                    block.add((0, black_box(&stored)));
                    kernel.count_matches(&mut block, &[(0, black_box(queries))])
                });
            });
        }
    }
}

/// Sorting and matching two lists of halves, as long as at N=20.
fn matcher(criterion: &mut Criterion) {
    let lists = [1, 2].map(|seed| masks(seed, 30_000, 38, HALF_DENSITY));
    let mut group = criterion.benchmark_group("matcher");
    for kernel in Kernel::available() {
        let mut matcher = Matcher::new(kernel);
        group.bench_function(kernel.name(), |bencher| {
            bencher.iter_batched_ref(
                || lists.clone(),
                |[a, b]| matcher.count(a, b, 38),
                BatchSize::LargeInput,
            );
        });
    }
}

fn count(criterion: &mut Criterion) {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().expect("a thread can be started");
    let mut group = criterion.benchmark_group("count");
    for (method, n) in [(Method::Join, 15), (Method::Join, 16), (Method::Search, 13)] {
        let job = Job { size: Size::new(n).expect("the size is in range"), method };
        group.bench_function(format!("{method}/{n}"), |bencher| {
            bencher.iter(|| pool.install(|| Counter::new(job, Resources::default()).total()));
        });
    }
}

criterion_group!(benches, combine, block, matcher, count);
criterion_main!(benches);
