//! One thread's state, and the bookkeeping for each move that it makes.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use arrayvec::ArrayVec;

use super::claims::Claims;
use super::correction::Corrections;
use super::depth::Depth;
use super::history::History;
use super::parameters::MAX_PLY;
use super::trail::Trail;
use super::{Budget, Job};
use crate::eval::{Evaluator, Score};
use crate::game::Position;
use crate::grid::{Bitboard, Cell};
use crate::stop::Stop;
use crate::stopwatch::Stopwatch;
use crate::threats::{Board, Verdict};

/// The nodes between looks at the clock: a small fraction of a millisecond.
const POLL_INTERVAL: u64 = 256;

/// The search must end now. The board is left where it was.
#[derive(Clone, Copy, Debug)]
pub struct Stopped;

pub type Variation = ArrayVec<Cell, MAX_PLY>;

/// What the threads of one search have in common.
pub struct Shared<'a> {
    pub job: Job<'a>,
    pub started: Stopwatch,
    pub budget: Option<Budget>,
    /// Set when the main thread has its answer.
    pub finished: Stop,
    pub nodes: AtomicU64,
    pub claims: Claims,
    /// What each thread starts from.
    pub history: History,
}

impl<'a> Shared<'a> {
    pub fn new(job: Job<'a>) -> Self {
        Self {
            job,
            started: job.limits.running_stopwatch(),
            budget: Budget::of(job.limits),
            finished: Stop::new(),
            nodes: AtomicU64::new(0),
            claims: Claims::new(job.threads),
            history: job.table.history.take_aged(),
        }
    }

    /// Has the time run out, or has anyone asked for a stop?
    pub fn is_over(&self) -> bool {
        self.job.stop.is_requested()
            || self.finished.is_requested()
            || self.budget.is_some_and(|budget| self.started.elapsed() >= budget.deadline)
    }
}

pub struct Worker<'a, const WORDS: usize> {
    pub shared: &'a Shared<'a>,
    pub board: Board<WORDS>,
    pub evaluator: Evaluator<'a, WORDS>,
    pub history: History,
    pub corrections: Corrections,
    pub trail: Trail,
    /// The best line found from each ply of the principal variation.
    pub variations: Vec<Variation>,
    pub deepest_ply: usize,
    /// The nodes not yet added to the shared count.
    uncounted_nodes: u64,
}

impl<'a, const WORDS: usize> Worker<'a, WORDS> {
    pub fn new(shared: &'a Shared<'a>) -> Self {
        let board = Board::new(shared.job.position);
        Self {
            shared,
            evaluator: Evaluator::new(shared.job.weights, &board),
            board,
            history: shared.history.clone(),
            corrections: Corrections::new(),
            trail: Trail::new(),
            variations: vec![Variation::new(); MAX_PLY + 1],
            deepest_ply: 0,
            uncounted_nodes: 0,
        }
    }

    /// Makes a move, which counts as one node.
    pub fn play(&mut self, cell: Cell) -> Result<(), Stopped> {
        if self.uncounted_nodes == POLL_INTERVAL {
            self.count_nodes(0)?;
        }
        self.uncounted_nodes += 1;
        self.board.play(cell);
        self.deepest_ply = self.deepest_ply.max(self.board.ply());
        Ok(())
    }

    /// Is another thread searching this move, from a node of this `depth`?
    pub fn is_taken(&self, cell: Cell, depth: Depth) -> bool {
        self.shared.claims.is_taken(self.board.key_after(cell), depth)
    }

    /// The nodes of all threads so far.
    pub fn nodes(&self) -> u64 {
        self.shared.nodes.load(Relaxed) + self.uncounted_nodes
    }

    /// The score of a verdict on the current position.
    pub fn score_of(&self, verdict: Verdict) -> Score {
        match verdict {
            Verdict::Win { plies, .. } => Score::win_in(self.board.ply() + plies),
            Verdict::Loss { plies } => Score::loss_in(self.board.ply() + plies),
        }
    }

    /// Makes this ply's line just `cell`.
    pub fn set_variation(&mut self, cell: Cell) {
        self.variations[self.board.ply() + 1].clear();
        self.extend_variation(cell);
    }

    /// Makes this ply's line `cell`, followed by the next ply's line.
    pub fn extend_variation(&mut self, cell: Cell) {
        let [line, rest, ..] = &mut self.variations[self.board.ply()..] else { return };
        line.clear();
        line.push(cell);
        line.extend(rest.iter().copied());
    }

    /// Takes back the moves of a search that was stopped, or of a line that was played out.
    pub fn return_to_root(&mut self) {
        (0..self.board.ply()).for_each(|_| self.board.undo());
    }

    /// The root's position after `line`, on the plain board.
    pub fn position_after(&self, line: &[Cell]) -> Position {
        let mut position = self.shared.job.position.clone();
        for &cell in line {
            position
                .place(Bitboard::<WORDS>::point(cell), position.turn())
                .expect("a line is on empty points");
        }
        position
    }

    /// Adds the nodes of other work to the count, and checks the limits.
    #[cold]
    pub fn count_nodes(&mut self, more: u64) -> Result<(), Stopped> {
        self.shared.nodes.fetch_add(std::mem::take(&mut self.uncounted_nodes) + more, Relaxed);
        let is_spent = self.shared.job.limits.nodes.is_some_and(|limit| self.nodes() + POLL_INTERVAL > limit);
        if is_spent || self.shared.is_over() { Err(Stopped) } else { Ok(()) }
    }
}
