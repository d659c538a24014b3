//! Starts the threads of a search. Helpers search the same position, and help only through the shared table.

use std::sync::atomic::AtomicU64;
use std::thread;
use std::time::Instant;

use super::iteration::Root;
use super::worker::{Shared, Worker};
use super::{Budget, Limits, Progress, Report, Stop, Table};
use crate::eval::Weights;
use crate::game::Position;
use crate::grid::Bitboard;

/// Everything that a search needs.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub position: &'a Position,
    pub limits: &'a Limits,
    pub stop: &'a Stop,
    pub table: &'a Table,
    pub weights: &'a Weights,
    pub threads: usize,
}

/// Searches a position. There is no report only if the board is full.
pub fn search(job: Job<'_>, progress: &mut dyn FnMut(Progress<'_>)) -> Option<Report> {
    job.position.empty_points().next()?;
    let shared = Shared {
        job,
        started: job.limits.started.unwrap_or_else(Instant::now),
        budget: Budget::of(job.limits),
        finished: Stop::new(),
        nodes: AtomicU64::new(0),
    };
    let run = if Bitboard::<4>::fits(job.position.size()) { run::<4> } else { run::<8> };
    Some(thread::scope(|scope| {
        for _ in 1..job.threads {
            // If the system refuses a thread, the search goes on with fewer.
            let _ = thread::Builder::new().spawn_scoped(scope, || run(&shared, &mut |_| {}));
        }
        let _finish = FinishOnDrop(&shared.finished);
        run(&shared, progress)
    }))
}

fn run<const WORDS: usize>(shared: &Shared<'_>, progress: &mut dyn FnMut(Progress<'_>)) -> Report {
    Root::new(Worker::<WORDS>::new(shared), progress).run()
}

/// Stops the helpers even if the caller's `progress` panics.
struct FinishOnDrop<'a>(&'a Stop);

impl Drop for FinishOnDrop<'_> {
    fn drop(&mut self) {
        self.0.request();
    }
}
