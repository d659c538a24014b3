//! The N-queens kernels, and whole counts on one thread.

use std::hint::black_box;

use criterion::{BatchSize, Criterion, Throughput, criterion_group, criterion_main};
use fivefold::queens::internal::{Counter, Job, Kernel, Matcher, Method, Resources, Size};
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

/// Sorting and matching two lists of halves, as long as at N=20.
fn matcher(criterion: &mut Criterion) {
    let lists = [1, 2].map(|seed| masks(seed, 30_000, 38, HALF_DENSITY));
    let mut group = criterion.benchmark_group("matcher");
    for kernel in Kernel::available() {
        let mut matcher = Matcher::new(kernel, 1 << 30);
        group.bench_function(kernel.name(), |bencher| {
            bencher.iter_batched_ref(
                || lists.clone(),
                |[a, b]| matcher.count(a, b, (1 << 38) - 1),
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

criterion_group!(benches, combine, matcher, count);
criterion_main!(benches);
