//! Projecting a whole count from a sample of its units.

use std::convert::Infallible;
use std::sync::Mutex;
use std::time::Duration;

use super::counter::{Counter, Job, Method, Resources};
use super::probes::probed_solutions;
use super::sample::{Approximation, Sample};
use super::size::Size;
use crate::store::Shard;

/// Units are sampled for this much CPU time on each thread, and until there are enough to even out their costs.
const SAMPLING_TIME: Duration = Duration::from_secs(2);
const FEWEST_UNITS: usize = 24;
/// The largest boards whose units are short enough to sample, for each method. Both are even.
const LARGEST_JOINED: u32 = 24;
const LARGEST_SEARCHED: u32 = 20;
/// The relative error that each two steps of extrapolation are taken to add, beside that of the samples.
const ERROR_OF_GROWTH: f64 = 0.15;

/// The CPU time that the calling thread has used, since any fixed moment.
pub type ThreadClock<'a> = &'a (dyn Fn() -> Duration + Sync);

/// What a whole count would take and find.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    pub core_seconds: Approximation,
    pub solutions: Approximation,
    pub units: u64,
    /// How many threads fit in the memory.
    pub threads: usize,
    pub sampled_units: usize,
    /// The board that was sampled. It is smaller than the job's if a sample of that would take too long.
    pub sampled_size: Size,
}

impl Estimate {
    /// How long one shard would take by the clock, if each thread had a core to itself.
    pub fn seconds(&self, shard: Shard) -> Approximation {
        let cores = self.threads as f64 * f64::from(shard.count());
        let Approximation { value, standard_error } = self.core_seconds;
        Approximation { value: value / cores, standard_error: standard_error / cores }
    }
}

/// Projects `job` from a few seconds of work.
pub fn estimate(job: Job, resources: Resources, clock: ThreadClock) -> Estimate {
    let largest_sampled = if job.method == Method::Join { LARGEST_JOINED } else { LARGEST_SEARCHED };
    let size = job.size.get();
    // Odd and even boards cost differently, so extrapolate from two of the same kind.
    let base = if size <= largest_sampled { size } else { largest_sampled - size % 2 };
    let board = |size| Size::new(size).expect("it is no larger than the job's");
    let sample = |size| sample(&Counter::new(Job { size: board(size), ..job }, resources), clock);
    let (mut core_seconds, sampled_units) = sample(base);
    if base < size {
        core_seconds = extrapolate([sample(base - 2).0, core_seconds], base, size);
    }
    let counter = Counter::new(job, resources);
    Estimate {
        core_seconds,
        solutions: probed_solutions(job.size),
        units: counter.unit_count(),
        threads: counter.threads(),
        sampled_units,
        sampled_size: board(base),
    }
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

/// The CPU seconds that all units would take, and how many were timed.
fn sample(counter: &Counter, clock: ThreadClock) -> (Approximation, usize) {
    let timings = Mutex::new(Timings {
        begun: vec![Duration::ZERO; rayon::current_num_threads()],
        ..Timings::default()
    });
    let lock = || timings.lock().expect("no thread panics while it notes the time");
    let thread = || rayon::current_thread_index().unwrap_or(0);
    let (units, count) = counter.units(Shard::WHOLE);
    // A unit is taken by the thread that will count it.
    let in_time = units.take_while(|_| {
        let mut timings = lock();
        timings.begun[thread()] = clock();
        timings.seconds.len() < FEWEST_UNITS || timings.spent < SAMPLING_TIME * counter.threads() as u32
    });
    let Ok(_) = counter.run(in_time, |_, _| {
        let mut timings = lock();
        let time = clock().saturating_sub(timings.begun[thread()]);
        timings.seconds.push(time.as_secs_f64());
        timings.spent += time;
        Ok::<_, Infallible>(())
    });
    let seconds = &lock().seconds;
    (seconds.iter().copied().collect::<Sample>().total_of(count), seconds.len())
}

#[derive(Default)]
struct Timings {
    /// When each thread began its unit, by its own clock.
    begun: Vec<Duration>,
    seconds: Vec<f64>,
    spent: Duration,
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[test]
    fn only_the_threads_own_clocks_count() {
        thread_local!(static READINGS: Cell<u64> = const { Cell::new(0) });
        let clock = || Duration::from_secs(READINGS.replace(READINGS.get() + 1));
        let job = Job { size: Size::new(14).unwrap(), method: Method::Join };
        let estimate = estimate(job, Resources::default(), &clock);
        assert_eq!(estimate.core_seconds.range(), [estimate.units as f64; 2]);
        assert!((FEWEST_UNITS..estimate.units as usize).contains(&estimate.sampled_units));
    }

    #[test]
    fn the_range_widens_with_each_step_of_extrapolation() {
        let costs = [1.0, 50.0].map(|value| Approximation { value, standard_error: value / 20.0 });
        let [near, far] = [26, 28].map(|size| extrapolate(costs, 24, size));
        assert!((near.value - 2934.0).abs() < 1.0, "{near:?}");
        assert!(0.1 < near.relative_error() && 1.5 * near.relative_error() < far.relative_error());
    }
}
