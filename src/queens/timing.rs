//! Times a sample of some items of work, such as units, until it says what all of them would take.
//!
//! A unit of a large board takes minutes, but a survey soon tells how many halves its parts have. So most parts are only
//! measured that way. A few are counted, chosen in proportion to their halves, and give the time for each half.

use std::hint::black_box;
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use rayon::iter::{IntoParallelIterator, ParallelIterator};

use super::counter::scattered;
use super::sample::{Approximation, Sample};

/// Work is sampled for this much CPU time on each thread, and until there is enough to even out its costs.
const SAMPLING_TIME: Duration = Duration::from_secs(2);
const FEWEST_TIMED: usize = 24;
/// A part is counted for about this many items.
const ITEMS_PER_PART: f64 = 8.0;

/// How to take a sample.
#[derive(Clone, Copy)]
pub struct Sampling<'a> {
    /// The CPU time that the calling thread has used, since any fixed moment.
    pub clock: &'a (dyn Fn() -> Duration + Sync),
    /// Sampling goes on until the 95% range lies within this share of the result.
    pub within: Option<f64>,
    /// Is told the core seconds so far, after each item.
    pub report: &'a (dyn Fn(Approximation) + Sync),
}

/// What all items would take.
#[derive(Clone, Copy, Debug)]
pub struct Cost {
    pub core_seconds: Approximation,
    pub items: u64,
    pub sampled_items: usize,
    pub threads: usize,
}

impl Cost {
    /// How long it would take by the clock on so many machines, if each thread had a core to itself.
    pub fn seconds(&self, machines: u32) -> Approximation {
        let cores = self.threads as f64 * f64::from(machines);
        let Approximation { value, standard_error } = self.core_seconds;
        Approximation { value: value / cores, standard_error: standard_error / cores }
    }
}

#[derive(Debug, Default)]
struct Timings {
    /// For each item, its time outside the surveyed parts, and the halves of those.
    seconds: Sample,
    halves: Sample,
    seconds_per_half: Sample,
    /// The halves that have gone by since a part was counted.
    passed: f64,
    spent: Duration,
}

/// Times the work on one item.
pub struct Timer<'a> {
    sampling: Sampling<'a>,
    timings: &'a Mutex<Timings>,
    halves: f64,
    in_parts: Duration,
}

impl Timer<'_> {
    /// Notes a part with about so many halves, and perhaps counts it.
    pub fn offer<T>(&mut self, halves: usize, count: impl FnOnce() -> T) {
        let halves = halves.max(1) as f64;
        self.halves += halves;
        let draws = lock(self.timings).draws(halves);
        if draws > 0 {
            let begun = (self.sampling.clock)();
            black_box(count());
            let time = (self.sampling.clock)().saturating_sub(begun);
            self.in_parts += time;
            (0..draws).for_each(|_| lock(self.timings).seconds_per_half.add(time.as_secs_f64() / halves));
        }
    }
}

impl Sampling<'_> {
    /// Each of so many `threads` makes a `worker`, and has it do items whose numbers are below `items`.
    pub(super) fn cost<Work: FnMut(u64, &mut Timer)>(
        self,
        items: u64,
        threads: usize,
        worker: impl Fn() -> Work + Sync,
    ) -> Cost {
        let (queue, timings) = (Mutex::new(scattered(items)), Mutex::new(Timings::default()));
        let is_enough = |timings: &Timings| {
            let seconds = timings.total(items);
            timings.has_enough_of_each()
                && timings.spent >= SAMPLING_TIME * threads as u32
                && self.within.is_none_or(|share| seconds.range()[1] <= seconds.value * (1.0 + share))
        };
        let next = || lock(&queue).next().filter(|_| !is_enough(&lock(&timings)));
        (0..threads).into_par_iter().for_each(|_| {
            let mut work = worker();
            while let Some(item) = next() {
                let mut timer =
                    Timer { sampling: self, timings: &timings, halves: 0.0, in_parts: Duration::ZERO };
                let begun = (self.clock)();
                work(item, &mut timer);
                let (time, mut timings) = ((self.clock)().saturating_sub(begun), lock(&timings));
                timings.seconds.add(time.saturating_sub(timer.in_parts).as_secs_f64());
                timings.halves.add(timer.halves);
                timings.spent += time;
                if timings.has_enough_of_each() {
                    (self.report)(timings.total(items));
                }
            }
        });
        let timings = lock(&timings);
        Cost { core_seconds: timings.total(items), items, sampled_items: timings.seconds.len(), threads }
    }
}

impl Timings {
    /// How many times a part is drawn, as a draw falls after every so many halves.
    fn draws(&mut self, halves: f64) -> usize {
        let interval = ITEMS_PER_PART * self.halves.mean().value;
        // The first few items only show how far apart the draws should be.
        if self.halves.len() < FEWEST_TIMED || interval == 0.0 {
            return 0;
        }
        let draws = ((self.passed + halves) / interval).floor();
        self.passed += halves - draws * interval;
        draws as usize
    }

    fn has_enough_of_each(&self) -> bool {
        self.seconds.len() >= FEWEST_TIMED
            && (self.halves.mean().value == 0.0 || self.seconds_per_half.len() >= FEWEST_TIMED)
    }

    fn total(&self, items: u64) -> Approximation {
        let (outside, halves, each) =
            (self.seconds.total_of(items), self.halves.total_of(items), self.seconds_per_half.mean());
        let in_parts = halves.value * each.value;
        let error_in_parts = in_parts * halves.relative_error().hypot(each.relative_error());
        Approximation {
            value: outside.value + in_parts,
            standard_error: outside.standard_error.hypot(error_in_parts),
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("no thread panics while it notes the time")
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    thread_local!(static NOW: Cell<Duration> = const { Cell::new(Duration::ZERO) });

    fn spend(seconds: f64) {
        NOW.set(NOW.get() + Duration::from_secs_f64(seconds));
    }

    fn sampling(within: Option<f64>) -> Sampling<'static> {
        Sampling { clock: &|| NOW.get(), within, report: &|_| {} }
    }

    #[test]
    fn only_the_threads_own_clocks_count() {
        let cost = sampling(None).cost(1000, 2, || |_, _: &mut Timer| spend(1.0));
        assert_eq!(cost.core_seconds.range(), [1000.0; 2]);
        assert!((FEWEST_TIMED..=FEWEST_TIMED + 1).contains(&cost.sampled_items));
        assert_eq!(cost.seconds(5).value, 100.0);
    }

    #[test]
    fn a_few_parts_give_the_cost_of_all_to_the_precision_asked() {
        // Items differ in their number of parts, and larger parts take longer for each half.
        let parts =
            |item: u64| (0..item % 41).map(move |part| 1000 + (item * 7919 + part * 104_729) as usize % 9000);
        let seconds = |halves: usize| (halves as f64 / 1000.0).powi(2);
        let truth: f64 = (0..100_000).map(|item| 0.5 + parts(item).map(seconds).sum::<f64>()).sum();
        for within in [0.25, 0.05] {
            let started = Mutex::new(0);
            let cost = sampling(Some(within)).cost(100_000, 1, || {
                |item, timer: &mut Timer| {
                    spend(0.5);
                    for halves in parts(item) {
                        timer.offer(halves, || (spend(seconds(halves)), *lock(&started) += 1));
                    }
                }
            });
            let [low, high] = cost.core_seconds.range();
            assert!(
                (low..high).contains(&truth) && high <= cost.core_seconds.value * (1.0 + within),
                "{truth} {cost:?}"
            );
            assert!(*lock(&started) < cost.sampled_items / 4);
        }
    }
}
