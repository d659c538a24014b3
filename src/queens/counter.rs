//! Running a count's units on several threads.
//!
//! The units of a [`Job`], and their subtotals, are the same on any machine and with any [`Resources`].

use std::convert::Infallible;
use std::fmt;
use std::str::FromStr;
use std::sync::Mutex;

use rayon::iter::{IntoParallelIterator, ParallelIterator};

use super::join::{self, Join, Kernel};
use super::search::Search;
use super::size::Size;
use crate::stop::Stop;
use crate::store::Shard;

/// The memory that the process needs whatever it counts.
const PROCESS_BYTES: u64 = 10 << 20;
/// The memory that a thread needs beside its lists. A thread is only started if its lists get as much again.
const THREAD_BYTES: u64 = 1 << 20;
/// The join's shelves get this part of the memory, up to a size past which they save little.
const SHELVES_PART: u64 = 4;
const MOST_SHELF_BYTES: u64 = 512 << 20;

/// An algorithm for counting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Join,
    Search,
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Join { "join" } else { "search" })
    }
}

impl FromStr for Method {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let method = [Self::Join, Self::Search].into_iter().find(|method| method.to_string() == name);
        method.ok_or("the methods are join and search")
    }
}

/// What is counted, and how it is cut into units.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Job {
    pub size: Size,
    pub method: Method,
}

impl fmt::Display for Job {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "N={} by {}", self.size, self.method)
    }
}

/// What a count may use, beside the threads of the current rayon pool.
#[derive(Clone, Copy, Debug)]
pub struct Resources {
    /// In bytes, and at least [`Self::LEAST_MEMORY`].
    pub memory: u64,
    pub kernel: Kernel,
}

impl Resources {
    pub const LEAST_MEMORY: u64 = 16 << 20;
}

impl Default for Resources {
    fn default() -> Self {
        Self { memory: 2 << 30, kernel: Kernel::default() }
    }
}

#[derive(Debug)]
enum Algorithm {
    Join(Box<Join>),
    Search(Search),
}

/// Counts the units of one job.
#[derive(Debug)]
pub struct Counter {
    job: Job,
    algorithm: Algorithm,
    threads: usize,
    memory_per_thread: u64,
}

impl Counter {
    pub fn new(job @ Job { size, method }: Job, Resources { memory, kernel }: Resources) -> Self {
        let memory = memory.max(Resources::LEAST_MEMORY) - PROCESS_BYTES;
        let (algorithm, memory) = match method {
            Method::Join => {
                let join = Join::new(size.get(), kernel, (memory / SHELVES_PART).min(MOST_SHELF_BYTES));
                let left = memory - join.shelf_bytes();
                (Algorithm::Join(Box::new(join)), left)
            }
            Method::Search => (Algorithm::Search(Search::new(size.get())), memory),
        };
        let threads = (rayon::current_num_threads() as u64).min(memory / (2 * THREAD_BYTES));
        Self { job, algorithm, threads: threads as usize, memory_per_thread: memory / threads - THREAD_BYTES }
    }

    pub fn job(&self) -> Job {
        self.job
    }

    /// The join's kernel. The search has none.
    pub fn kernel(&self) -> Option<Kernel> {
        match &self.algorithm {
            Algorithm::Join(join) => Some(join.kernel()),
            Algorithm::Search(_) => None,
        }
    }

    /// How many threads fit in the memory.
    pub fn threads(&self) -> usize {
        self.threads
    }

    pub fn unit_count(&self) -> u64 {
        match &self.algorithm {
            Algorithm::Join(join) => join.unit_count(),
            Algorithm::Search(search) => search.unit_count(),
        }
    }

    /// The units of `shard`, and how many they are.
    ///
    /// Neighbouring units cost about the same, so dealing them round makes even shards. They come in a scattered
    /// order, so that any stretch of the run is a fair sample of it.
    pub fn units(&self, shard: Shard) -> (impl Iterator<Item = u64> + use<>, u64) {
        let (first, step) = (u64::from(shard.index() - 1), u64::from(shard.count()));
        let count = self.unit_count().saturating_sub(first).div_ceil(step);
        (scattered(count).map(move |index| first + index * step), count)
    }

    /// The number of solutions.
    pub fn total(&self) -> u128 {
        let Ok(total) = self.run(0..self.unit_count(), |_, _| Ok::<_, Infallible>(()));
        total
    }

    /// Adds up `units`, telling `finished` of each unit and its subtotal. Its first error stops every thread.
    pub fn run<E: Send>(
        &self,
        units: impl Iterator<Item = u64> + Send,
        finished: impl Fn(u64, u128) -> Result<(), E> + Sync,
    ) -> Result<u128, E> {
        let (queue, ending) = (Mutex::new(units.fuse()), Stop::new());
        let next = || queue.lock().expect("no thread panics while it takes a unit").next();
        let work = |_| {
            let (mut worker, mut sum) = (self.worker(), 0);
            let _ends_the_others = ending.on_drop();
            while !ending.is_requested()
                && let Some(unit) = next()
            {
                let subtotal = worker.subtotal(unit);
                finished(unit, subtotal)?;
                sum += subtotal;
            }
            Ok(sum)
        };
        (0..self.threads).into_par_iter().map(work).sum()
    }

    pub(super) fn worker(&self) -> Worker<'_> {
        match &self.algorithm {
            Algorithm::Join(join) => Worker::Join(Box::new(join.worker(self.memory_per_thread))),
            Algorithm::Search(search) => Worker::Search(search),
        }
    }
}

/// What one thread counts with.
#[derive(Debug)]
pub enum Worker<'a> {
    Join(Box<join::Worker<'a>>),
    Search(&'a Search),
}

impl Worker<'_> {
    pub fn subtotal(&mut self, unit: u64) -> u128 {
        match self {
            Self::Join(worker) => worker.subtotal(unit),
            Self::Search(search) => search.subtotal(unit),
        }
    }
}

/// Every number below `count`, in steps of the golden ratio around a circle, which leave no large gap at any time.
pub fn scattered(count: u64) -> impl Iterator<Item = u64> {
    let golden = (count as f64 / std::f64::consts::GOLDEN_RATIO) as u64;
    let stride = (golden..count).find(|&stride| greatest_common_divisor(stride, count) == 1).unwrap_or(1);
    (1..=count).map(move |index| index * stride % count)
}

fn greatest_common_divisor(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scattering_visits_everything_once() {
        for count in 0..300 {
            let mut order: Vec<_> = scattered(count).collect();
            order.sort_unstable();
            assert!(order.into_iter().eq(0..count));
        }
    }
}
