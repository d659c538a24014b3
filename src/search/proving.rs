//! Analysis asks the prover too, since it finds the long forcing wins that a pruned search can overlook.
//!
//! The prover cannot resume, so it is restarted with four times the nodes as the search goes on. All the earlier
//! tries together cost less than the last one.

use super::root_moves::RootMove;
use super::worker::{Pv, Stopped, Worker};
use crate::eval::Score;
use crate::game::Position;
use crate::grid::Bitboard;
use crate::proof::Proof;
use crate::prover::{self, Answer, Method};

/// The largest try for the mover's win gets one part in this many of the search's limit.
const SHARE_OF_LIMIT: u64 = 10;
/// A try waits until the search has spent this many times the try's nodes.
const WAIT_WITH_LIMIT: u64 = 2;
const WAIT_WITHOUT_LIMIT: u64 = 16;
const GROWTH: u64 = 4;
/// A try of this many nodes starts without waiting.
const FREE_TRY: u64 = 1 << 11;
const LARGEST_TRY: u64 = 1 << 23;
/// Several moves may need a refutation, so each gets this many times fewer nodes than the mover's win.
const REFUTATION_DISCOUNT: u64 = 4;
/// A cautious guess at the prover's speed, which turns a time into nodes.
const NODES_PER_MILLISECOND: u64 = 500;
const MEMORY: usize = 16 << 20;

/// A win for the side to move.
pub struct ProvedWin {
    /// The length of the win against the longest defence.
    pub plies: usize,
    pub line: Pv,
}

impl ProvedWin {
    fn of<const WORDS: usize>(proof: &Proof) -> Self {
        let line = proof.main_line().into_iter().map(Bitboard::<WORDS>::cell);
        Self { plies: proof.most_plies(), line: line.take(Pv::new().capacity()).collect() }
    }
}

/// Decides when the prover is asked, and with how many nodes.
pub struct Schedule {
    largest_try: u64,
    wait: u64,
    /// The most nodes that the prover has been given for the mover's win.
    win_nodes: u64,
}

impl Schedule {
    pub fn new<const WORDS: usize>(worker: &Worker<'_, WORDS>) -> Self {
        let milliseconds = worker.shared.budget.map(|budget| budget.deadline.as_millis());
        let in_time = milliseconds.map(|time| u64::try_from(time * u128::from(NODES_PER_MILLISECOND)));
        let limit = in_time.and_then(Result::ok).into_iter().chain(worker.shared.job.limits.nodes).min();
        Self {
            largest_try: limit.map_or(LARGEST_TRY, |limit| LARGEST_TRY.min(limit / SHARE_OF_LIMIT)),
            wait: if limit.is_some() { WAIT_WITH_LIMIT } else { WAIT_WITHOUT_LIMIT },
            win_nodes: 0,
        }
    }

    /// The mover's win, if it is time for a larger try and that finds one.
    pub fn find_win<const WORDS: usize>(
        &mut self,
        worker: &mut Worker<'_, WORDS>,
    ) -> Result<Option<ProvedWin>, Stopped> {
        let nodes = self.due_nodes(worker);
        prove_if_larger(worker, worker.shared.job.position, nodes, &mut self.win_nodes)
    }

    /// Marks `root_move` as lost, if it is time for a larger try and that finds the opponent's win.
    pub fn refute<const WORDS: usize>(
        &self,
        worker: &mut Worker<'_, WORDS>,
        root_move: &mut RootMove,
    ) -> Result<(), Stopped> {
        let lines = worker.shared.job.limits.lines.max(1) as u64;
        let nodes = self.due_nodes(worker) / REFUTATION_DISCOUNT / lines;
        let position = worker.position_after(&[root_move.cell]);
        if let Some(win) = prove_if_larger(worker, &position, nodes, &mut root_move.refutation_nodes)? {
            let line = std::iter::once(root_move.cell).chain(win.line).take(Pv::new().capacity());
            root_move.proved = Some((Score::loss_in(win.plies + 1), line.collect()));
        }
        Ok(())
    }

    fn due_nodes<const WORDS: usize>(&self, worker: &Worker<'_, WORDS>) -> u64 {
        let earned = (worker.nodes() / worker.shared.job.threads as u64 / self.wait).max(FREE_TRY);
        let mut nodes = self.largest_try;
        while nodes > earned {
            nodes /= GROWTH;
        }
        nodes
    }
}

/// Asks the prover if `nodes` is more than was `tried` before. Its nodes count towards the search's limit.
fn prove_if_larger<const WORDS: usize>(
    worker: &mut Worker<'_, WORDS>,
    position: &Position,
    nodes: u64,
    tried: &mut u64,
) -> Result<Option<ProvedWin>, Stopped> {
    if nodes <= *tried {
        return Ok(None);
    }
    let shared = worker.shared;
    let left = shared.job.limits.nodes.map_or(nodes, |limit| limit.saturating_sub(worker.nodes()));
    let limits = prover::Limits { nodes: Some(nodes.min(left)), memory: MEMORY, ..Default::default() };
    let solution = prover::solve(position, Method::Vct, &limits, || shared.is_over());
    *tried = if matches!(solution.answer, Answer::Unknown(_)) { nodes } else { u64::MAX };
    let may_go_on = worker.count_nodes(solution.nodes);
    match solution.answer {
        Answer::Win(proof) => Ok(Some(ProvedWin::of::<WORDS>(&proof))),
        _ => may_go_on.map(|()| None),
    }
}

/// The line of a win that the prover finds within `nodes`, whatever the search's limits.
pub fn winning_line<const WORDS: usize>(position: &Position, nodes: u64) -> Pv {
    let limits = prover::Limits { nodes: Some(nodes), memory: MEMORY, ..Default::default() };
    match prover::solve(position, Method::Vct, &limits, || false).answer {
        Answer::Win(proof) => ProvedWin::of::<WORDS>(&proof).line,
        _ => Pv::new(),
    }
}
