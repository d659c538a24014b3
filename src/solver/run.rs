//! One search: what its threads share, and how they keep to its limits.

use std::sync::{Arc, Mutex};

use super::journal::Findings;
use super::leaves::{Killers, Leaves};
use super::progress::{Progress, Tracker};
use super::strategies::Strategies;
use super::{Options, locked};
use crate::engine::{Engine, Stopwatch, Weights};
use crate::game::{Colour, Position};
use crate::proof::StepId;
use crate::prover::{self, Answer, Budget, Limits, Method, Shortage};
use crate::stop::Stop;

/// The engines' tables get one part of the memory in this many, and so do the provers'. The steps get the rest.
const MEMORY_PARTS: usize = 8;
const LARGEST_TABLE: usize = 32 << 20;

pub struct Run<'a, const WORDS: usize> {
    pub position: &'a Position,
    pub attacker: Colour,
    pub options: &'a Options,
    pub stop: &'a Stop,
    pub stopwatch: Stopwatch,
    pub strategies: Strategies<WORDS>,
    pub findings: Mutex<Findings>,
    pub tracker: Mutex<Tracker>,
    report: &'a (dyn Fn(&Progress) + Sync),
    weights: Arc<Weights>,
    /// Those that no thread is using. A thread holds one only while it waits for no other, so there is one for each.
    workers: Mutex<Vec<Worker>>,
}

/// What is worth keeping from one job to the next.
struct Worker {
    engine: Engine,
    killers: Killers,
}

impl<'a, const WORDS: usize> Run<'a, WORDS> {
    pub fn new(
        position: &'a Position,
        options: &'a Options,
        stop: &'a Stop,
        report: &'a (dyn Fn(&Progress) + Sync),
    ) -> Self {
        Self {
            position,
            attacker: options.winner.unwrap_or(position.turn()),
            options,
            stop,
            stopwatch: options.limits.stopwatch.clone().unwrap_or_else(Stopwatch::start),
            strategies: Strategies::new(position.size()),
            findings: Mutex::default(),
            tracker: Mutex::default(),
            report,
            weights: Weights::embedded(),
            workers: Mutex::default(),
        }
    }

    /// The limits for a job that starts now, unless the run is over.
    pub fn limits_left(&self) -> Result<Limits, Shortage> {
        let limits = &self.options.limits;
        let time = limits.time.map(|time| time.saturating_sub(self.stopwatch.elapsed()));
        let nodes = limits.nodes.map(|nodes| nodes.saturating_sub(self.nodes()));
        if self.stop.is_requested() {
            Err(Shortage::Stopped)
        } else if time.is_some_and(|time| time.is_zero()) {
            Err(Shortage::Time)
        } else if nodes == Some(0) {
            Err(Shortage::Nodes)
        } else if !self.has_room() {
            Err(Shortage::Memory)
        } else {
            Ok(Limits {
                time,
                nodes,
                stopwatch: Some(self.stopwatch.restarted()),
                memory: self.table_bytes(),
            })
        }
    }

    /// Is there memory for more steps?
    pub fn has_room(&self) -> bool {
        self.strategies.bytes() < self.options.limits.memory / MEMORY_PARTS * (MEMORY_PARTS - 2)
    }

    pub fn nodes(&self) -> u64 {
        locked(&self.tracker).progress.nodes
    }

    /// Counts the nodes of a job, and tells the caller.
    pub fn count(&self, nodes: u64) {
        let mut tracker = locked(&self.tracker);
        tracker.count(nodes);
        (self.report)(&tracker.progress);
    }

    pub fn with_engine<T>(&self, job: impl FnOnce(&mut Engine) -> T) -> T {
        self.with_worker(|worker| job(&mut worker.engine))
    }

    /// Runs a job on the fast board.
    pub fn with_leaves<T>(
        &self,
        position: &Position,
        job: impl FnOnce(&mut Leaves<'_, WORDS>) -> Result<T, Shortage>,
    ) -> Result<T, Shortage> {
        let (limits, should_stop) = (self.limits_left()?, || self.stop.is_requested());
        self.with_worker(|Worker { killers, .. }| {
            let budget = Budget::new(&limits, &should_stop);
            let mut leaves =
                Leaves::new((position, self.attacker), budget, &self.weights, &self.strategies, killers);
            let result = job(&mut leaves);
            self.count(leaves.prover.budget.nodes());
            result
        })
    }

    /// The prover's win by threats, if it finds one within `nodes`.
    pub fn ask_prover(&self, position: &Position, nodes: u64) -> Result<Option<StepId>, Shortage> {
        let left = self.limits_left()?;
        let limits = Limits { nodes: Some(left.nodes.map_or(nodes, |left| left.min(nodes))), ..left };
        let solution = prover::solve_with(position, Method::Vct, &limits, self.stop);
        self.count(solution.nodes);
        Ok(if let Answer::Win(proof) = solution.answer {
            Some(self.strategies.add_proof(&proof))
        } else {
            None
        })
    }

    fn with_worker<T>(&self, job: impl FnOnce(&mut Worker) -> T) -> T {
        let idle = locked(&self.workers).pop();
        let mut worker = idle.unwrap_or_else(|| {
            let mut engine = Engine::new();
            engine.set_table_limit(self.table_bytes());
            Worker { engine, killers: Killers::new() }
        });
        let result = job(&mut worker);
        locked(&self.workers).push(worker);
        result
    }

    fn table_bytes(&self) -> usize {
        (self.options.limits.memory / MEMORY_PARTS / self.options.threads.max(1)).min(LARGEST_TABLE)
    }
}
