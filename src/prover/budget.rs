//! What a search may spend, and what it has spent.

use std::time::Duration;

use thiserror::Error;

use crate::stopwatch::Stopwatch;

/// How many nodes pass between looks at the clock.
const POLL_INTERVAL: u64 = 1024;

/// The limits of one search. By default only memory is limited.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Limits {
    /// The time for the search, and for putting its proof together.
    pub time: Option<Duration>,
    /// What measures that time. By default it is the system's clock, from the start of the search.
    pub stopwatch: Option<Stopwatch>,
    /// The most positions to visit.
    pub nodes: Option<u64>,
    /// The most bytes for tables and the proof. They are taken only as they are needed.
    pub memory: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { time: None, stopwatch: None, nodes: None, memory: 512 << 20 }
    }
}

/// Why a search ended without an answer: the limit that it reached, or a stop.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shortage {
    /// [`Limits::time`] was reached.
    #[error("time ran out")]
    Time,
    /// [`Limits::nodes`] was reached.
    #[error("the node limit was reached")]
    Nodes,
    /// [`Limits::memory`] cannot hold what the search must keep.
    #[error("memory ran out")]
    Memory,
    /// The caller asked for a stop.
    #[error("the search was stopped")]
    Stopped,
    /// The [full solver](crate::solver) has no move left that the engine believes in.
    #[error("the engine finds no winning move")]
    Candidates,
    /// The full solver has done its shard of the work.
    #[error("this shard is done, and the rest is for the others")]
    OtherShards,
}

pub struct Budget<'a> {
    limits: &'a Limits,
    should_stop: &'a dyn Fn() -> bool,
    /// The time allowed, and what measures it.
    deadline: Option<(Duration, Stopwatch)>,
    nodes: u64,
}

impl<'a> Budget<'a> {
    pub fn new(limits: &'a Limits, should_stop: &'a dyn Fn() -> bool) -> Self {
        let deadline =
            limits.time.map(|time| (time, limits.stopwatch.clone().unwrap_or_else(Stopwatch::start)));
        Self { limits, should_stop, deadline, nodes: 0 }
    }

    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// Three quarters of the memory go to the TT, an eighth to the VCF cache, and an eighth to the proof.
    pub fn tt_bytes(&self) -> usize {
        self.limits.memory / 4 * 3
    }

    pub fn vcf_cache_bytes(&self) -> usize {
        self.limits.memory / 8
    }

    pub fn proof_bytes(&self) -> usize {
        self.limits.memory / 8
    }

    /// Counts a node.
    #[inline]
    pub fn spend(&mut self) -> Result<(), Shortage> {
        if self.limits.nodes == Some(self.nodes) {
            return Err(Shortage::Nodes);
        }
        self.nodes += 1;
        if self.nodes.is_multiple_of(POLL_INTERVAL) { self.poll() } else { Ok(()) }
    }

    #[cold]
    fn poll(&self) -> Result<(), Shortage> {
        if (self.should_stop)() {
            Err(Shortage::Stopped)
        } else if self.deadline.as_ref().is_some_and(|(time, stopwatch)| stopwatch.elapsed() >= *time) {
            Err(Shortage::Time)
        } else {
            Ok(())
        }
    }
}
