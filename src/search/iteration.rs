//! Iterative deepening at the root.
//!
//! The root's moves are kept best first at all times, so a search that is cut off has its answer ready.

use super::depth::Depth;
use super::history::History;
use super::node::{Expect, Node};
use super::ordering::MovePicker;
use super::parameters::{ASPIRATION_DEPTH, ASPIRATION_MARGIN, MAX_DEPTH, ROOT_SLACK};
use super::pruning::is_too_late;
use super::reductions::reduction;
use super::table::{Bound, Entry};
use super::worker::{Stopped, Variation, Worker};
use super::{Line, Progress, Report};
use crate::eval::Score;
use crate::grid::{Bitboard, Cell, Point};
use crate::threats::{Pressure, Threat, Verdict};

/// Once a result is forced, this many more iterations look for a quicker win or a longer defence.
const ITERATIONS_AFTER_DECISION: usize = 3;
/// A fall in score of this many points makes the clock as generous as a change of move does.
const ALARMING_FALL: f64 = 120.0;

struct RootMove {
    cell: Cell,
    surprise: i32,
    /// From the last search that put this move in a line.
    score: Score,
    variation: Variation,
    is_refuted: bool,
    /// It has not had its turn in this pass over the moves.
    is_due: bool,
}

/// One thread's answer.
pub struct Answer {
    pub report: Report,
    /// The depth at which its move was last found to be best, which may be that of an unfinished iteration.
    pub depth: Depth,
    pub history: History,
}

pub struct Root<'a, const WORDS: usize> {
    worker: Worker<'a, WORDS>,
    moves: Vec<RootMove>,
    /// How many of the first moves need an exact score.
    lines: usize,
    completed_depth: usize,
    chosen_at: Depth,
    progress: &'a mut dyn FnMut(Progress<'_>),
}

impl<'a, const WORDS: usize> Root<'a, WORDS> {
    /// The board must have an empty point.
    pub fn new(mut worker: Worker<'a, WORDS>, progress: &'a mut dyn FnMut(Progress<'_>)) -> Self {
        let verdict = worker.board.verdict();
        let score = match verdict {
            Some(verdict) => worker.score_of(verdict),
            None => worker.evaluator.value(&worker.board),
        };
        let hint = match verdict {
            Some(Verdict::Win { first_move, .. }) => Some(first_move),
            _ => worker.shared.job.table.probe(worker.board.key(), 0).and_then(|entry| entry.best),
        };
        let mut picker = MovePicker::new(first_moves(&mut worker), hint);
        let moves: Vec<RootMove> = std::iter::from_fn(|| picker.next(&mut worker))
            .map(|pick| RootMove {
                cell: pick.cell,
                surprise: pick.surprise,
                score,
                variation: Variation::from_iter([pick.cell]),
                is_refuted: false,
                is_due: true,
            })
            .collect();
        let lines = worker.shared.job.limits.lines.clamp(1, moves.len());
        Self { worker, moves, lines, completed_depth: 0, chosen_at: Depth::ZERO, progress }
    }

    pub fn run(mut self) -> Answer {
        Answer { report: self.deepen(), depth: self.chosen_at, history: self.worker.history }
    }

    /// Deepens until a limit is reached or nothing is left to decide.
    fn deepen(&mut self) -> Report {
        let shared = self.worker.shared;
        let (mut unrest, mut decided_iterations) = (0.5, 0);
        for depth in 1..=shared.job.limits.depth.unwrap_or(MAX_DEPTH).clamp(1, MAX_DEPTH) {
            let (old_cell, old_score) = (self.moves[0].cell, self.moves[0].score);
            let completed = self.report();
            if (0..self.lines).try_for_each(|line| self.aspire(line, Depth::plies(depth))).is_err() {
                // One line gains from a part of an iteration. Several would mix scores of different depths.
                return if self.lines > 1 {
                    Report { lines: completed.lines, ..self.report() }
                } else {
                    self.report()
                };
            }
            self.moves[..self.lines].sort_by_key(|root_move| -root_move.score);
            self.completed_depth = depth;
            if self.is_forced() {
                self.recall_score();
            }
            let report = self.report();
            (self.progress)(Progress::Iteration(&report));

            let fall = f64::from(old_score.points() - report.score().points()) / ALARMING_FALL;
            unrest = if self.moves[0].cell == old_cell { fall.clamp(0.6 * unrest, 1.0) } else { 1.0 };
            let is_decided = report.lines.iter().all(|line| line.score.is_decisive());
            decided_iterations = if is_decided { decided_iterations + 1 } else { 0 };
            let is_out_of_time =
                shared.budget.is_some_and(|budget| !budget.allows_iteration(report.elapsed, unrest));
            if is_out_of_time || decided_iterations > ITERATIONS_AFTER_DECISION || self.is_forced() {
                break;
            }
        }
        self.report()
    }

    /// Against the clock, the only move that does not lose is played at once.
    fn is_forced(&self) -> bool {
        let shared = self.worker.shared;
        shared.budget.is_some()
            && !shared.job.limits.analysing
            && self.moves[1..].iter().all(|root_move| root_move.is_refuted)
    }

    /// A forced move is hardly searched, so the search for an earlier move may know its score better.
    fn recall_score(&mut self) {
        let RootMove { cell, score, .. } = &mut self.moves[0];
        let entry = self.worker.shared.job.table.probe(self.worker.board.key_after(*cell), 1);
        let is_better = |entry: &Entry| entry.is_proven() || entry.bound == Bound::Exact;
        if let Some(entry) = entry.filter(|entry| !score.is_decisive() && is_better(entry)) {
            *score = -entry.score;
        }
    }

    /// Finds the best of the moves from `line` on, starting with a narrow window around its last score.
    fn aspire(&mut self, line: usize, depth: Depth) -> Result<(), Stopped> {
        let mut node =
            Node { alpha: -Score::INFINITE, beta: Score::INFINITE, depth, expect: Expect::Principal };
        let mut margin = ASPIRATION_MARGIN;
        let last = self.moves[line].score;
        if depth >= ASPIRATION_DEPTH && !last.is_decisive() {
            (node.alpha, node.beta) = (last - margin, last + margin);
        }
        loop {
            let score = self.search_from(line, node)?;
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
    fn search_from(&mut self, line: usize, mut node: Node) -> Result<Score, Stopped> {
        let mut best = -Score::INFINITE;
        self.moves.iter_mut().for_each(|root_move| root_move.is_due = true);
        // The second round is for the moves that other threads were busy with in the first.
        let indices = line..self.moves.len();
        let rounds = [true, false].map(|may_wait| indices.clone().map(move |index| (index, may_wait)));
        for (index, may_wait) in rounds.into_iter().flatten() {
            let RootMove { cell, surprise, is_refuted, is_due, .. } = self.moves[index];
            if !is_due || may_wait && index > line && self.worker.is_taken(cell, node.depth) {
                continue;
            }
            self.moves[index].is_due = false;
            let lenient = Node { depth: node.depth + ROOT_SLACK, ..node };
            let is_unlikely = !best.is_loss() && is_too_late(lenient, index - line, surprise, node.alpha);
            if is_unlikely || is_refuted && !node.alpha.is_loss() {
                continue;
            }
            let point = Bitboard::<WORDS>::point(cell);
            (self.progress)(Progress::Trying(point));
            let reduction =
                (index > line).then(|| reduction(node, index - line, surprise, node.alpha, Pressure::None));
            let score = self.score_move(node, cell, reduction)?;
            (self.progress)(if score.is_loss() { Progress::Refuted(point) } else { Progress::Tried(point) });
            self.moves[index].is_refuted = score.is_loss();
            best = best.max(score);
            if score > node.alpha {
                (node.alpha, self.chosen_at) = (score, node.depth);
                self.moves[index].score = score;
                self.moves[index].variation.clone_from(&self.worker.variations[0]);
                self.moves[line..=index].rotate_right(1);
            }
            if score >= node.beta {
                break;
            }
        }
        Ok(best)
    }

    /// Only at the root can a move end the game, since deeper down a verdict comes first.
    fn score_move(&mut self, node: Node, cell: Cell, reduction: Option<Depth>) -> Result<Score, Stopped> {
        let us = self.worker.board.turn();
        self.worker.set_variation(cell);
        if self.worker.board.threat(cell, us) == Threat::Five {
            return Ok(Score::win_in(1));
        }
        if self.worker.board.is_forbidden(cell, us) {
            return Ok(Score::loss_in(1));
        }
        let score = self.worker.search_move(node, cell, node.depth - Depth::PLY, reduction)?;
        self.worker.extend_variation(cell);
        Ok(score)
    }

    fn report(&self) -> Report {
        let line = |root_move: &RootMove| Line {
            score: root_move.score,
            moves: root_move.variation.iter().map(|&cell| Bitboard::<WORDS>::point(cell)).collect(),
        };
        Report {
            lines: self.moves[..self.lines].iter().map(line).collect(),
            depth: self.completed_depth,
            selective_depth: self.worker.deepest_ply,
            nodes: self.worker.nodes(),
            elapsed: self.worker.shared.started.elapsed(),
        }
    }
}

/// The root's moves: the first of ever wider sets that has enough legal moves for the lines asked for.
fn first_moves<const WORDS: usize>(worker: &mut Worker<'_, WORDS>) -> Bitboard<WORDS> {
    let (job, board) = (&worker.shared.job, &mut worker.board);
    let size = job.position.size();
    let to_cells = |points: &[Point]| -> Bitboard<WORDS> {
        points
            .iter()
            .filter(|&&point| size.contains(point))
            .map(|&point| Bitboard::<WORDS>::cell(point))
            .collect()
    };
    let (empty, us) = (board.empty_cells(), board.turn());
    let legal = board.legal(empty);
    let allowed = legal - to_cells(&job.limits.excluded);
    let centre = Bitboard::<WORDS>::cell(size.centre());
    let (sensible, near) = if job.position.stones().is_empty() {
        (Bitboard::single(centre), board.neighbours(centre))
    } else {
        (board.sensible_moves().1, board.candidates())
    };
    // A lost game is still played on as a person would: by blocking one of the fives.
    let (fives, blocks) = (board.cells(us, Threat::Five), board.cells(!us, Threat::Five));
    let mut moves = Bitboard::EMPTY;
    for wider in [fives, sensible, blocks, board.cells(!us, Threat::WinningFour), near, empty] {
        moves |= wider & allowed;
        if moves.len() >= job.limits.lines.max(1) {
            break;
        }
    }
    [moves, legal].into_iter().find(|moves| !moves.is_empty()).unwrap_or(empty)
}
