//! Projecting a whole count from a sample of its units.

use std::hint::black_box;

use super::counter::{Counter, Job, Method, Resources, Worker};
use super::probes::probed_solutions;
use super::sample::Approximation;
use super::size::Size;
use super::timing::{Cost, Sampling, Timer};

/// The largest boards whose units are short enough to sample in seconds, for each method. Both are even.
const LARGEST_JOINED: u32 = 24;
const LARGEST_SEARCHED: u32 = 20;
/// The relative error that each two steps of extrapolation are taken to add, beside that of the samples.
const ERROR_OF_GROWTH: f64 = 0.15;

/// What a whole count would take and find.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    /// Its items are units.
    pub cost: Cost,
    pub solutions: Approximation,
    /// The board that was sampled. It is smaller than the job's if a sample of that would take too long.
    pub sampled_size: Size,
}

/// Projects `job` from a few seconds of work, or from as much work on its own board as `sampling` asks for.
pub fn estimate(job: Job, resources: Resources, sampling: Sampling) -> Estimate {
    let largest_sampled = if job.method == Method::Join { LARGEST_JOINED } else { LARGEST_SEARCHED };
    let size = job.size.get();
    // Odd and even boards cost differently, so extrapolate from two of the same kind.
    let base =
        if size <= largest_sampled || sampling.within.is_some() { size } else { largest_sampled - size % 2 };
    let board = |size| Size::new(size).expect("it is no larger than the job's");
    let sample = |size| sample(&Counter::new(Job { size: board(size), ..job }, resources), sampling);
    let mut cost = sample(base);
    if base < size {
        let core_seconds = extrapolate([sample(base - 2).core_seconds, cost.core_seconds], base, size);
        let counter = Counter::new(job, resources);
        cost = Cost { core_seconds, items: counter.unit_count(), threads: counter.threads(), ..cost };
    }
    Estimate { cost, solutions: probed_solutions(job.size), sampled_size: board(base) }
}

/// The cost of `size`, from those of `base - 2` and `base`.
fn extrapolate([smaller, larger]: [Approximation; 2], base: u32, size: u32) -> Approximation {
    // The counts grow like a factorial, so two steps multiply them by about the square of the size.
    let growth = |size| larger.value / smaller.value * (f64::from(size) / f64::from(base)).powi(2);
    let value = larger.value * (base + 2..=size).step_by(2).map(growth).product::<f64>();
    let steps = f64::from((size - base) / 2);
    let of_samples = f64::hypot((steps + 1.0) * larger.relative_error(), steps * smaller.relative_error());
    Approximation { value, standard_error: value * of_samples.hypot(steps * ERROR_OF_GROWTH) }
}

fn sample(counter: &Counter, sampling: Sampling) -> Cost {
    sampling.cost(counter.unit_count(), counter.threads(), || {
        let mut worker = counter.worker();
        move |unit, timer: &mut Timer| match &mut worker {
            Worker::Join(worker) => worker.for_each_part(unit, |halves, count| match halves {
                Some(halves) => timer.offer(halves, count),
                None => _ = black_box(count()),
            }),
            Worker::Search(_) => _ = black_box(worker.subtotal(unit)),
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_range_widens_with_each_step_of_extrapolation() {
        let costs = [1.0, 50.0].map(|value| Approximation { value, standard_error: value / 20.0 });
        let [near, far] = [26, 28].map(|size| extrapolate(costs, 24, size));
        assert!((near.value - 2934.0).abs() < 1.0, "{near:?}");
        assert!(0.1 < near.relative_error() && 1.5 * near.relative_error() < far.relative_error());
    }
}
