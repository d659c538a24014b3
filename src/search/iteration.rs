//! Iterative deepening at the root, with aspiration windows and MultiPV.
//!
//! The root moves are kept best first at all times, so a search that is stopped has its answer ready.

use super::depth::Depth;
use super::experience::Experience;
use super::node::{Node, NodeType};
use super::parameters::{
    ASPIRATION_DEPTH, ASPIRATION_MARGIN, FALLING_SCORE_MARGIN, ITERATIONS_AFTER_DECISION, MAX_DEPTH,
    ROOT_SLACK, SHORTENING_DEPTH_PER_PLY, SHORTENING_SHARE,
};
use super::proving::Schedule;
use super::pruning::allows_late_move_pruning;
use super::reductions::{MoveKind, Outlook, reduction};
use super::root_moves::{Allowed, RootMove, root_moves};
use super::tt::{Bound, Entry};
use super::worker::{Stopped, Worker};
use super::{Line, Mode, Progress, Report};
use crate::eval::Score;
use crate::grid::{Bitboard, Point};
use crate::threats::{Pressure, Threat};

/// One thread's answer.
pub struct Answer {
    pub report: Report,
    /// The depth at which its move was last found to be best, which may be that of an unfinished iteration.
    pub depth: Depth,
    pub experience: Experience,
}

pub struct Root<'a, const WORDS: usize> {
    worker: Worker<'a, WORDS>,
    allowed: Allowed<WORDS>,
    moves: Vec<RootMove>,
    /// MultiPV: how many of the first moves need an exact score.
    lines: usize,
    completed_depth: usize,
    chosen_at: Depth,
    interrupted_line: Vec<Point>,
    /// Only the main thread of an analysis asks the prover.
    prover: Option<Schedule>,
    progress: &'a mut dyn FnMut(Progress<'_>),
}

impl<'a, const WORDS: usize> Root<'a, WORDS> {
    /// The board must have an empty point.
    pub fn new(
        mut worker: Worker<'a, WORDS>,
        is_main: bool,
        progress: &'a mut dyn FnMut(Progress<'_>),
    ) -> Self {
        let (limits, allowed) = (worker.shared.job.limits, Allowed::new(&mut worker));
        let moves = root_moves(&mut worker, &allowed);
        let lines = limits.lines.clamp(1, moves.len());
        let prover = (is_main && worker.shared.job.mode == Mode::Analysis).then(|| Schedule::new(&worker));
        Self {
            worker,
            allowed,
            moves,
            lines,
            completed_depth: 0,
            chosen_at: Depth::ZERO,
            interrupted_line: Vec::new(),
            prover,
            progress,
        }
    }

    pub fn run(mut self) -> Answer {
        self.deepen();
        Answer { report: self.report(), depth: self.chosen_at, experience: self.worker.experience }
    }

    /// Deepens until a limit is reached or nothing is left to decide.
    fn deepen(&mut self) {
        let shared = self.worker.shared;
        let (mut instability, mut decided_iterations) = (0.5, 0);
        for depth in 1..=shared.job.limits.depth.unwrap_or(MAX_DEPTH).clamp(1, MAX_DEPTH) {
            let completed = self.moves[..self.lines].to_vec();
            if self.iterate(Depth::plies(depth)).is_err() {
                return self.keep_partial_result(completed);
            }
            self.completed_depth = depth;
            if self.is_forced() {
                self.take_score_from_tt();
            }
            let report = self.report();
            (self.progress)(Progress::Iteration(&report));

            let fall = f64::from(completed[0].score.points() - report.score().points())
                / f64::from(FALLING_SCORE_MARGIN.get());
            let has_changed = self.moves[0].cell != completed[0].cell;
            instability = if has_changed { 1.0 } else { fall.clamp(0.6 * instability, 1.0) };
            let is_decided = report.lines.iter().all(|line| line.score.is_decisive());
            decided_iterations = if is_decided { decided_iterations + 1 } else { 0 };
            let is_out_of_time =
                shared.budget.is_some_and(|budget| !budget.allows_iteration(report.elapsed, instability));
            let is_done = decided_iterations > ITERATIONS_AFTER_DECISION && !self.may_shorten_win(&report);
            if is_out_of_time || is_done || self.is_forced() {
                break;
            }
        }
    }

    fn iterate(&mut self, depth: Depth) -> Result<(), Stopped> {
        self.probe_prover()?;
        (0..self.lines).try_for_each(|line| self.aspiration_search(line, depth))?;
        self.moves[..self.lines].sort_by_key(|root_move| -root_move.score);
        Ok(())
    }

    /// Merges an interrupted iteration with the lines of the last `completed` one.
    fn keep_partial_result(&mut self, mut completed: Vec<RootMove>) {
        self.interrupted_line = self.worker.board.line();
        self.worker.return_to_root();
        if self.lines > 1 {
            // Scores of different depths do not compare, so only a forced result replaces a completed line.
            let is_decided = |root_move: &RootMove| root_move.score.is_decisive();
            completed.retain(|old| !self.moves.iter().any(|new| new.cell == old.cell && is_decided(new)));
            self.moves.retain(|new| completed.iter().all(|old| old.cell != new.cell));
            self.moves.splice(..0, completed);
            self.moves.sort_by_key(|root_move| !root_move.score.is_win());
        }
        if self.moves.iter().any(|root_move| !root_move.is_refuted) {
            self.moves.sort_by_key(|root_move| root_move.is_refuted);
        }
        self.moves[..self.lines].sort_by_key(|root_move| -root_move.score);
    }

    /// Should another iteration look for a quicker win? In a game, that may use only a part of the move's limit.
    fn may_shorten_win(&self, report: &Report) -> bool {
        let shared = self.worker.shared;
        let Some(plies) = report.score().plies_to_end().filter(|&plies| report.score().is_win() && plies > 3)
        else {
            return false;
        };
        let has_nodes =
            shared.job.limits.nodes.map(|limit| report.nodes < limit / u64::from(SHORTENING_SHARE));
        let has_time = shared.budget.map(|budget| report.elapsed < budget.deadline / SHORTENING_SHARE);
        let has_room = [has_nodes, has_time].into_iter().flatten().reduce(|a, b| a && b) == Some(true);
        report.depth < SHORTENING_DEPTH_PER_PLY * plies && (shared.job.mode == Mode::Analysis || has_room)
    }

    /// Asks the prover for a win, and makes its move the first root move.
    fn probe_prover(&mut self) -> Result<(), Stopped> {
        let Some(prover) = self.prover.as_mut().filter(|_| !self.moves[0].score.is_decisive()) else {
            return Ok(());
        };
        let win = prover.find_win(&mut self.worker)?;
        let Some(win) = win.filter(|win| self.allowed.cells.contains(win.line[0])) else { return Ok(()) };
        let (cell, score) = (win.line[0], Score::win_in(win.plies));
        let mirrors = self.allowed.mirrors(self.worker.shared.job.position, cell);
        self.moves
            .retain(|other| other.cell != cell && !mirrors.contains(&Bitboard::<WORDS>::point(other.cell)));
        let proved = Some((score, win.line.clone()));
        self.moves.insert(0, RootMove { pv: win.line, proved, ..RootMove::new(cell, mirrors, 0, score) });
        Ok(())
    }

    /// Against the clock, the only move that does not lose is played at once.
    fn is_forced(&self) -> bool {
        let shared = self.worker.shared;
        shared.budget.is_some()
            && shared.job.mode != Mode::Analysis
            && self.moves[1..].iter().all(|root_move| root_move.is_refuted)
    }

    /// A forced move gets only one iteration, so the TT may hold a better score from the previous search.
    fn take_score_from_tt(&mut self) {
        let RootMove { cell, score, .. } = &mut self.moves[0];
        let entry = self.worker.shared.job.tt.probe(self.worker.board.key_after(*cell), 1);
        let is_better = |entry: &Entry| entry.is_proven() || entry.bound == Bound::Exact;
        if let Some(entry) = entry.filter(|entry| !score.is_decisive() && is_better(entry)) {
            *score = -entry.score;
        }
    }

    /// Finds the best of the moves from `line` on. The window starts around its last score, and widens on a fail.
    fn aspiration_search(&mut self, line: usize, depth: Depth) -> Result<(), Stopped> {
        let mut node =
            Node { alpha: -Score::INFINITE, beta: Score::INFINITE, depth, node_type: NodeType::Pv };
        let mut margin = ASPIRATION_MARGIN.get();
        let last = self.moves[line].score;
        if depth >= ASPIRATION_DEPTH.get() && !last.is_decisive() {
            (node.alpha, node.beta) = (last - margin, last + margin);
        }
        loop {
            let score = self.search_root(line, node)?;
            margin *= 2;
            if score <= node.alpha {
                node.alpha = if score.is_decisive() {
                    -Score::INFINITE
                } else {
                    (score - margin).max(-Score::INFINITE)
                };
            } else if score >= node.beta {
                node.beta =
                    if score.is_decisive() { Score::INFINITE } else { (score + margin).min(Score::INFINITE) };
            } else {
                return Ok(());
            }
        }
    }

    /// Searches the moves from `line` on, and brings each that beats alpha to the front of them.
    fn search_root(&mut self, line: usize, mut node: Node) -> Result<Score, Stopped> {
        let mut best = -Score::INFINITE;
        self.moves.iter_mut().for_each(|root_move| root_move.is_pending = true);
        // ABDADA: the first round defers moves that other threads are searching, and the second searches them.
        let indices = line..self.moves.len();
        let rounds = [true, false].map(|may_defer| indices.clone().map(move |index| (index, may_defer)));
        for (index, may_defer) in rounds.into_iter().flatten() {
            let RootMove { cell, surprise, is_refuted, is_pending, .. } = self.moves[index];
            if !is_pending || may_defer && index > line && self.worker.is_busy(cell, node.depth) {
                continue;
            }
            self.moves[index].is_pending = false;
            let deeper = Node { depth: node.depth + ROOT_SLACK.get(), ..node };
            let is_pruned =
                !best.is_loss() && allows_late_move_pruning(deeper, index - line, surprise, node.alpha);
            if is_pruned || is_refuted && !node.alpha.is_loss() {
                continue;
            }
            let point = Bitboard::<WORDS>::point(cell);
            (self.progress)(Progress::Trying(point));
            let outlook = Outlook { eval: node.alpha, pressure: Pressure::None, improvement: 0 };
            let reduction =
                (index > line).then(|| reduction(node, index - line, surprise, MoveKind::Other, outlook));
            let score = self.score_move(node, index, reduction)?;
            (self.progress)(if score.is_loss() { Progress::Refuted(point) } else { Progress::Tried(point) });
            best = best.max(score);
            let root_move = &mut self.moves[index];
            root_move.is_refuted = score.is_loss();
            if root_move.is_refuted {
                root_move.mirrors.iter().for_each(|&mirror| (self.progress)(Progress::Refuted(mirror)));
            }
            if score > node.alpha || root_move.is_refuted {
                root_move.score = score;
                root_move.pv.clone_from(&self.worker.pv_table[0]);
            } else if index > line && !root_move.score.is_win() {
                root_move.score = score;
            }
            if score > node.alpha {
                (node.alpha, self.chosen_at) = (score, node.depth);
                self.moves[line..=index].rotate_right(1);
            }
            if score >= node.beta {
                break;
            }
        }
        Ok(best)
    }

    /// The score of a move, by the search and by the prover. Its PV is left in `pv_table[0]`.
    fn score_move(&mut self, node: Node, index: usize, reduction: Option<Depth>) -> Result<Score, Stopped> {
        let (worker, root_move) = (&mut self.worker, &mut self.moves[index]);
        let (us, cell) = (worker.board.turn(), root_move.cell);
        worker.set_pv(cell);
        // Only at the root can a move end the game, since deeper down a verdict comes first.
        if worker.board.threat(cell, us) == Threat::Five {
            return Ok(Score::win_in(1));
        }
        if worker.board.is_forbidden(cell, us) {
            return Ok(Score::loss_in(1));
        }
        let score = worker.search_move(node, cell, node.depth - Depth::PLY, reduction)?;
        worker.update_pv(cell);
        if let Some(prover) = self.prover.as_ref().filter(|_| score > node.alpha && !score.is_decisive()) {
            prover.refute(worker, root_move)?;
        }
        // Outside the window, the search's score is only a bound on the distance.
        let is_quicker = |proved: Score| {
            if proved.is_win() { score > proved.max(node.alpha) } else { score < proved.min(node.beta) }
        };
        if let Some((proved, line)) = root_move.proved.as_ref().filter(|(proved, _)| !is_quicker(*proved)) {
            worker.pv_table[0].clone_from(line);
            return Ok(*proved);
        }
        if score.is_win() && score > node.alpha {
            root_move.proved = Some((score, worker.pv_table[0].clone()));
        }
        Ok(score)
    }

    fn report(&mut self) -> Report {
        let Self { worker, moves, lines, completed_depth, .. } = self;
        let whole_line = |root_move: &mut RootMove| -> Line {
            worker.complete_pv(&mut root_move.pv, root_move.score, *completed_depth);
            let is_analysing = worker.shared.job.mode == Mode::Analysis;
            let draw_chance = is_analysing.then(|| worker.draw_chance(&root_move.pv, root_move.score));
            root_move.line::<WORDS>(draw_chance.flatten())
        };
        Report {
            lines: moves[..*lines].iter_mut().map(whole_line).collect(),
            depth: self.completed_depth,
            selective_depth: self.worker.selective_depth,
            nodes: self.worker.nodes(),
            elapsed: self.worker.shared.stopwatch.elapsed(),
            interrupted_line: self.interrupted_line.clone(),
        }
    }
}
