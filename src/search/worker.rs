//! One thread's state, and the bookkeeping for each move that it makes.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use arrayvec::ArrayVec;

use super::abdada::Abdada;
use super::context::Contexts;
use super::depth::Depth;
use super::eval_stack::EvalStack;
use super::experience::Experience;
use super::parameters::MAX_PLY;
use super::{Budget, Job};
use crate::eval::{Evaluator, Prediction, Score};
use crate::game::Position;
use crate::grid::{Bitboard, Cell};
use crate::stop::Stop;
use crate::stopwatch::Stopwatch;
use crate::threats::{Board, Verdict};

/// The most nodes between checks of the limits: a small fraction of a millisecond.
const POLL_INTERVAL: u64 = 256;

/// The search must end now. The board is left where it was.
#[derive(Clone, Copy, Debug)]
pub struct Stopped;

pub type Pv = ArrayVec<Cell, MAX_PLY>;

/// What the threads of one search have in common.
pub struct Shared<'a> {
    pub job: Job<'a>,
    pub stopwatch: Stopwatch,
    pub budget: Option<Budget>,
    /// Set when the main thread has its answer.
    pub finished: Stop,
    pub nodes: AtomicU64,
    pub abdada: Abdada,
}

impl<'a> Shared<'a> {
    pub fn new(job: Job<'a>) -> Self {
        Self {
            job,
            stopwatch: job.limits.running_stopwatch(),
            budget: Budget::of(job.limits),
            finished: Stop::new(),
            nodes: AtomicU64::new(0),
            abdada: Abdada::new(job.threads),
        }
    }

    /// Has the time run out, or has anyone asked for a stop?
    pub fn is_over(&self) -> bool {
        self.job.stop.is_requested()
            || self.finished.is_requested()
            || self.budget.is_some_and(|budget| self.stopwatch.elapsed() >= budget.deadline)
    }

    /// The nodes that a thread may search before it checks the limits again. It is zero at the node limit.
    fn nodes_before_poll(&self) -> u64 {
        let left = self.job.limits.nodes.map(|limit| limit.saturating_sub(self.nodes.load(Relaxed)));
        left.map_or(POLL_INTERVAL, |left| left.min(POLL_INTERVAL))
    }
}

pub struct Worker<'a, const WORDS: usize> {
    pub shared: &'a Shared<'a>,
    pub board: Board<WORDS>,
    pub evaluator: Evaluator<'a, WORDS>,
    pub experience: Experience,
    pub eval_stack: EvalStack,
    /// The triangular PV table: the best line found from each ply.
    pub pv_table: Vec<Pv>,
    pub selective_depth: usize,
    /// The nodes not yet added to the shared count.
    uncounted_nodes: u64,
    /// The limits are checked again when `uncounted_nodes` reaches this.
    next_poll: u64,
}

impl<'a, const WORDS: usize> Worker<'a, WORDS> {
    pub fn new(shared: &'a Shared<'a>, experience: Experience) -> Self {
        let board = Board::new(shared.job.position);
        Self {
            shared,
            evaluator: Evaluator::new(shared.job.weights, &board),
            board,
            experience,
            eval_stack: EvalStack::new(),
            pv_table: vec![Pv::new(); MAX_PLY + 1],
            selective_depth: 0,
            uncounted_nodes: 0,
            next_poll: shared.nodes_before_poll(),
        }
    }

    /// Makes a move, which counts as one node.
    pub fn play(&mut self, cell: Cell) -> Result<(), Stopped> {
        if self.uncounted_nodes == self.next_poll {
            self.count_nodes(0)?;
        }
        self.uncounted_nodes += 1;
        self.board.play(cell);
        self.selective_depth = self.selective_depth.max(self.board.ply());
        Ok(())
    }

    /// The prediction for the current position, from the eval cache or else the network.
    pub fn predict(&mut self) -> Prediction {
        let (eval_cache, key) = (&self.shared.job.tt.eval_cache, self.board.key());
        eval_cache.get(key).unwrap_or_else(|| {
            let prediction = self.evaluator.predict(&self.board);
            eval_cache.store(key, prediction);
            prediction
        })
    }

    pub fn contexts(&mut self) -> Contexts {
        let prediction = self.predict();
        Contexts::new(&self.board, &prediction)
    }

    /// Is another thread searching this move, from a node of this `depth`?
    pub fn is_busy(&self, cell: Cell, depth: Depth) -> bool {
        self.shared.abdada.is_busy(self.board.key_after(cell), depth)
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

    /// Makes this ply's PV just `cell`.
    pub fn set_pv(&mut self, cell: Cell) {
        self.pv_table[self.board.ply() + 1].clear();
        self.update_pv(cell);
    }

    /// Makes this ply's PV `cell`, followed by the next ply's PV.
    pub fn update_pv(&mut self, cell: Cell) {
        let [line, rest, ..] = &mut self.pv_table[self.board.ply()..] else { return };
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

    /// Adds this thread's nodes and `more`, such as the prover's, to the shared count, and checks the limits.
    #[cold]
    pub fn count_nodes(&mut self, more: u64) -> Result<(), Stopped> {
        self.shared.nodes.fetch_add(std::mem::take(&mut self.uncounted_nodes) + more, Relaxed);
        self.next_poll = self.shared.nodes_before_poll();
        if self.next_poll == 0 || self.shared.is_over() { Err(Stopped) } else { Ok(()) }
    }
}
