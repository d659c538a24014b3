//! The engine, as every front end sees it: give it a position and limits, and get its best moves.
//!
//! ```
//! use fivefold::engine::{Engine, Limits};
//! use fivefold::game::{Position, Rule};
//! use fivefold::grid::Size;
//!
//! let size = Size::square(15)?;
//! let position = Position::from_moves(size, Rule::Freestyle, &size.parse_points("h8g8i8a1j8a3k8")?)?;
//! let report = Engine::new().search(&position, &Limits::nodes(10_000)).expect("the board is not full");
//! assert_eq!(size.name(report.best()), "l8");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bench;
mod choice;
mod evaluation;
mod oversight;
mod strength;

use std::sync::Arc;

use crate::book::Book;
use crate::game::Position;
use crate::search::{self, Budget, Job, Mode, TranspositionTable};

pub use crate::eval::{DecodeError, Score, Weights, WeightsError};
pub use crate::search::{Clock, Limits, Line, Progress, Report};
pub use crate::stop::Stop;
pub use crate::stopwatch::Stopwatch;
pub(crate) use bench::BENCH_DEPTH;
#[doc(hidden)]
pub use bench::bench_positions;
pub use choice::Choice;
pub use evaluation::Evaluation;
pub use strength::{Strength, StrengthError};

/// A generous guess at one thread's speed, which turns a time into a size of table.
const NODES_PER_MILLISECOND: u64 = 2000;
/// About one node in four is a new position, which takes a cache line in the eval cache, and the next search wants it too.
const TABLE_BYTES_PER_NODE: u64 = 64;
const SMALLEST_TABLE: u64 = 1 << 16;
/// Bitboards of this width hold any board.
const WORDS: usize = 8;

/// A player that remembers what it has searched from one move to the next.
pub struct Engine {
    table: TranspositionTable,
    /// The size that `table` was asked to have.
    table_bytes: usize,
    table_limit: usize,
    threads: usize,
    strength: Strength,
    seed: u64,
    weights: Arc<Weights>,
    book: Option<Arc<Book>>,
}

impl Engine {
    /// The most memory that the table takes, until [`set_table_limit`](Self::set_table_limit) says otherwise.
    pub const DEFAULT_TABLE_LIMIT: usize = 256 << 20;
    /// The most threads that a search uses.
    pub const MAX_THREADS: usize = 256;

    /// An engine with one thread, the embedded weights and no book, at full strength.
    pub fn new() -> Self {
        Self {
            table: TranspositionTable::new(0),
            table_bytes: 0,
            table_limit: Self::DEFAULT_TABLE_LIMIT,
            threads: 1,
            strength: Strength::FULL,
            seed: 0,
            weights: Weights::embedded(),
            book: None,
        }
    }

    /// Bounds the transposition table, in bytes. It grows only as far as the searches can use it.
    pub fn set_table_limit(&mut self, bytes: usize) {
        self.table_limit = bytes;
        if self.table_bytes > bytes {
            self.clear();
        }
    }

    /// Sets the number of threads, from 1 to [`MAX_THREADS`](Self::MAX_THREADS).
    pub fn set_threads(&mut self, threads: usize) {
        self.threads = threads.clamp(1, Self::MAX_THREADS);
    }

    /// Weakens the engine, or restores its strength.
    pub fn set_strength(&mut self, strength: Strength) {
        self.strength = strength;
    }

    /// How strongly it plays.
    pub fn strength(&self) -> Strength {
        self.strength
    }

    /// Seeds the choice among book moves, and the mistakes of a weakened engine.
    pub fn set_seed(&mut self, seed: u64) {
        self.seed = seed;
    }

    /// Evaluates with other weights, and so forgets all earlier searches.
    pub fn set_weights(&mut self, weights: Arc<Weights>) {
        self.weights = weights;
        self.clear();
    }

    /// Gives [`choose`](Self::choose) a book to play from, or takes it away. A [search](Self::search) never uses one.
    pub fn set_book(&mut self, book: Option<Arc<Book>>) {
        self.book = book;
    }

    /// Forgets all earlier searches. What the engine then plays depends only on its settings and what it is asked.
    pub fn clear(&mut self) {
        (self.table, self.table_bytes) = (TranspositionTable::new(0), 0);
    }

    /// The share of the table that is in use, in thousandths.
    #[doc(hidden)]
    pub fn table_permille_used(&self) -> usize {
        self.table.permille_used()
    }

    /// Searches until a limit is reached. There is no report only if the board is full.
    ///
    /// The move is legal, unless renju forbids every empty point.
    pub fn search(&mut self, position: &Position, limits: &Limits) -> Option<Report> {
        self.search_with(position, limits, &Stop::new(), |_| {})
    }

    /// As [`search`](Self::search), but another thread can `stop` it, and it tells its `progress` on this thread.
    pub fn search_with(
        &mut self,
        position: &Position,
        limits: &Limits,
        stop: &Stop,
        mut progress: impl FnMut(Progress<'_>),
    ) -> Option<Report> {
        self.search_in(Mode::of(limits), position, limits, stop, &mut progress)
    }

    /// As [`search`](Self::search), for a score that the network is to be trained on.
    #[doc(hidden)]
    pub fn label(&mut self, position: &Position, limits: &Limits) -> Option<Report> {
        self.search_in(Mode::Labelling, position, limits, &Stop::new(), &mut |_| {})
    }

    fn search_in(
        &mut self,
        mode: Mode,
        position: &Position,
        limits: &Limits,
        stop: &Stop,
        progress: &mut dyn FnMut(Progress<'_>),
    ) -> Option<Report> {
        let limits = &Limits { stopwatch: Some(limits.running_stopwatch()), ..limits.clone() };
        let Some(handicap) = self.strength.handicap() else {
            self.prepare_table(limits);
            let (tt, weights, threads) = (&self.table, &*self.weights, self.threads);
            return search::search(Job { position, limits, mode, stop, tt, weights, threads }, progress);
        };
        let (noticed, limits) = &handicap.apply(self, position, limits);
        self.prepare_table(limits);
        // One thread keeps the node limit exactly, so a level is the same on every machine.
        let (tt, weights) = (&self.table, &*self.weights);
        let job = Job { position: noticed, limits, mode, stop, tt, weights, threads: 1 };
        if noticed == position {
            return search::search(job, progress);
        }
        // Beyond its first move, a line may run over a stone that was overlooked.
        let mut report = search::search(job, &mut |_| {})?;
        report.lines[0].moves.truncate(1);
        report.lines[0].mirrors.clear();
        Some(report)
    }

    /// A table no larger than the search can fill stays in the CPU's caches, and has few pages to fault in.
    ///
    /// It starts empty when it grows, so searches that build on each other should prepare it for the longest of them.
    pub(crate) fn prepare_table(&mut self, limits: &Limits) {
        let nodes_in_time = Budget::of(limits).map(|budget| {
            let milliseconds = u64::try_from(budget.deadline.as_millis()).unwrap_or(u64::MAX);
            milliseconds.saturating_mul(NODES_PER_MILLISECOND * self.threads as u64)
        });
        let nodes = nodes_in_time.into_iter().chain(limits.nodes).min().unwrap_or(u64::MAX);
        let useful =
            nodes.saturating_mul(TABLE_BYTES_PER_NODE).max(SMALLEST_TABLE).checked_next_power_of_two();
        let bytes =
            useful.and_then(|bytes| usize::try_from(bytes).ok()).unwrap_or(usize::MAX).min(self.table_limit);
        if bytes > self.table_bytes {
            // The old table goes first, so that the two never count against a memory limit together.
            self.clear();
            (self.table, self.table_bytes) = (TranspositionTable::new(bytes), bytes);
        }
        self.table.begin_search();
    }
}

impl Default for Engine {
    fn default() -> Self {
        Self::new()
    }
}
