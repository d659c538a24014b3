//! Projecting a whole count from a sample of its units.

use std::convert::Infallible;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::counter::{Counter, Job, Method, Resources};
use super::size::Size;
use crate::store::Shard;

/// Units are sampled for this long, and until there are enough to even out their costs.
const SAMPLING_TIME: Duration = Duration::from_secs(2);
const FEWEST_UNITS: u64 = 24;
/// The largest boards whose units are short enough to sample, for each method. Both are even.
const LARGEST_JOINED: u32 = 24;
const LARGEST_SEARCHED: u32 = 20;

/// What a whole count would take and find.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    pub core_seconds: f64,
    pub solutions: f64,
    pub units: u64,
    /// How many threads fit in the memory.
    pub threads: usize,
    pub sampled_units: u64,
    /// The board that was sampled. It is smaller than the job's if a sample of that would take too long.
    pub sampled_size: Size,
}

impl Estimate {
    /// How long one shard would take by the clock.
    pub fn seconds(&self, shard: Shard) -> f64 {
        self.core_seconds / self.threads as f64 / f64::from(shard.count())
    }
}

/// Projects `job` from a few seconds of work.
pub fn estimate(job: Job, resources: Resources) -> Estimate {
    let largest_sampled = if job.method == Method::Join { LARGEST_JOINED } else { LARGEST_SEARCHED };
    let size = job.size.get();
    if size <= largest_sampled {
        return sample(job, resources);
    }
    // Odd and even boards cost differently, so extrapolate from two of the same kind.
    let base = largest_sampled - size % 2;
    let [smaller, mut estimate] = [base - 2, base]
        .map(|size| sample(Job { size: Size::new(size).expect("the bases are small"), ..job }, resources));
    let growth = (estimate.core_seconds / smaller.core_seconds, estimate.solutions / smaller.solutions);
    for size in (base + 2..=size).step_by(2) {
        // The counts grow like a factorial, so two steps multiply them by about the square of the size.
        let steepening = (f64::from(size) / f64::from(base)).powi(2);
        estimate.core_seconds *= growth.0 * steepening;
        estimate.solutions *= growth.1 * steepening;
    }
    Estimate { units: Counter::new(job, resources).unit_count(), ..estimate }
}

fn sample(job: Job, resources: Resources) -> Estimate {
    let counter = Counter::new(job, resources);
    let (units, count) = counter.units(Shard::WHOLE);
    let start = Instant::now();
    let mut taken = 0;
    let in_time = units.take_while(|_| {
        let wanted = taken < FEWEST_UNITS || start.elapsed() < SAMPLING_TIME;
        taken += u64::from(wanted);
        wanted
    });
    let (solutions, busy) = timed(&counter, in_time);
    let scale = count as f64 / taken.max(1) as f64;
    let (core_seconds, solutions) = (busy.as_secs_f64() * scale, solutions as f64 * scale);
    Estimate {
        core_seconds,
        solutions,
        units: count,
        threads: counter.threads(),
        sampled_units: taken,
        sampled_size: job.size,
    }
}

/// The sum of `units`, and the time that all threads spent on them, leaving out the wait for the last.
fn timed(counter: &Counter, units: impl Iterator<Item = u64> + Send) -> (u128, Duration) {
    let start = Instant::now();
    let busy_until = Mutex::new(vec![Duration::ZERO; rayon::current_num_threads()]);
    let Ok(sum) = counter.run(units, |_, _| {
        let thread = rayon::current_thread_index().unwrap_or(0);
        busy_until.lock().expect("no thread panics while it notes the time")[thread] = start.elapsed();
        Ok::<_, Infallible>(())
    });
    (sum, busy_until.into_inner().expect("no thread has panicked").into_iter().sum())
}
