//! The search of one position below the root.

use arrayvec::ArrayVec;

use super::depth::Depth;
use super::ordering::{MovePicker, Pick};
use super::parameters::{
    BLOCK_REFUND, DEFENCE_REACH, ENTRY_SLACK, FOURS_DEPTH, KEPT_ENTRY_LEAD, MAX_PLY, RAISED_ALPHA_DEPTH,
    RAISED_ALPHA_REDUCTION, REMEMBERED_FAILURES, SINGULAR_DEPTH, SINGULAR_EXTENSION, SINGULAR_MARGIN_PER_PLY,
    SINGULAR_SLACK, THREAT_POINTS, UNKNOWN_NODE_DEPTH, UNKNOWN_NODE_REDUCTION,
};
use super::pruning::{
    allows_late_move_pruning, allows_razoring, allows_reverse_futility, reverse_futility_score, tempered,
};
use super::reductions::{Force, Outlook, cost_of_move, reduction};
use super::risk::Risk;
use super::table::{Bound, Entry};
use super::worker::{Stopped, Worker};
use crate::eval::Score;
use crate::grid::{Bitboard, Cell};
use crate::threats::{Pressure, Threat, Verdict};

const MOST_POSTPONED: usize = 16;

/// What the search expects of a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expect {
    /// It may be on the best line, so its exact score matters.
    Principal,
    /// One move will refute the opponent's last.
    Cut,
    /// Every move will fall short.
    All,
}

/// The question put to a position: where does its score lie, relative to `alpha` and `beta`?
#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub alpha: Score,
    pub beta: Score,
    pub depth: Depth,
    pub expect: Expect,
}

impl Node {
    /// The same question, for the opponent after the first move.
    pub fn child(self, depth: Depth) -> Self {
        let expect = match self.expect {
            Expect::Principal => Expect::Principal,
            Expect::Cut => Expect::All,
            Expect::All => Expect::Cut,
        };
        Self { alpha: -self.beta, beta: -self.alpha, depth, expect }
    }

    /// Asks the opponent only whether a move beats `alpha`.
    pub fn scout(self, depth: Depth) -> Self {
        Self { alpha: -self.alpha - 1, beta: -self.alpha, depth, expect: Expect::Cut }
    }

    /// The same question, for a move that gets `bonus` on top of its score.
    fn discounted(self, bonus: i32) -> Self {
        Self { alpha: self.alpha.shifted(-bonus), beta: self.beta.shifted(-bonus), ..self }
    }
}

/// The moves of a node, and what is known about them beforehand.
#[derive(Clone, Copy)]
struct Choices<const WORDS: usize> {
    moves: Bitboard<WORDS>,
    pressure: Pressure,
    hint: Option<Cell>,
    estimate: Score,
    /// The extra depth for `hint`.
    extension: Depth,
}

impl<const WORDS: usize> Worker<'_, WORDS> {
    pub fn search(&mut self, mut node: Node) -> Result<Score, Stopped> {
        let ply = self.board.ply();
        self.variations[ply].clear();
        self.trail.set(ply, None);
        if let Some(score) = self.settled_score() {
            return Ok(score);
        }
        if let Some(blocks) = self.board.blocks() {
            return self.answer_four(node, blocks);
        }
        // With no verdict, a win takes at least three plies and a loss four.
        node.alpha = node.alpha.max(Score::loss_in(ply + 4));
        node.beta = node.beta.min(Score::win_in(ply + 3));
        if node.alpha >= node.beta {
            return Ok(if node.beta.is_win() { node.beta } else { node.alpha });
        }

        let (table, key) = (self.shared.job.table, self.board.key());
        let entry = table.probe(key, ply);
        if let Some(entry) = entry.filter(|&entry| settles(entry, node)) {
            if let Some(cutoff) = entry.best.filter(|_| entry.score >= node.beta && node.depth > Depth::ZERO)
            {
                self.history.learn_recalled(&self.board, node.depth, cutoff);
            }
            return Ok(entry.score);
        }
        let (value, risk) = self.appraise();
        let is_threatened = self.is_threatened();
        let value = value + self.adjustment(risk, is_threatened);
        let value = self.corrections.apply(&self.board, value);
        self.trail.set(ply, Some(value));
        let estimate = refine(value, entry);
        let standing = risk.standing(estimate, node.alpha);
        let may_prune = node.expect != Expect::Principal;
        // The table gets the depth that was asked for, since the same question would deserve the same again.
        let mut depth = if may_prune { risk.deserved_depth(node, standing) } else { node.depth };
        if may_owe_defence(node, estimate) && is_threatened {
            (node.depth, depth) = (Depth::LEAST, Depth::LEAST);
        }
        let (score, best) =
            if depth <= Depth::ZERO || may_prune && allows_razoring(standing, node.alpha, depth) {
                node.depth = Depth::ZERO;
                (self.quiescence(estimate, node.beta)?, None)
            } else if may_prune && allows_reverse_futility(standing, node.beta, depth, is_threatened) {
                return Ok(reverse_futility_score(estimate, node.beta));
            } else {
                let (score, best) = self.expand(Node { depth, ..node }, entry, standing)?;
                (tempered(score, node), best)
            };
        let result = Entry { score, bound: bound_of(score, node), depth: node.depth, best };
        if node.depth > Depth::ZERO && refutes(result, value) {
            self.corrections.learn(&self.board, node.depth, score.points() - value.points());
        }
        if entry.is_none_or(|entry| supersedes(result, entry)) {
            table.store(key, ply, result);
        }
        Ok(score)
    }

    /// The network's view of the current position.
    pub fn appraise(&mut self) -> (Score, Risk) {
        let estimates = &self.shared.job.table.estimates;
        let (value, uncertainty) =
            estimates.get_or(self.board.key(), || self.evaluator.appraise(&self.board));
        (value, Risk::new(uncertainty))
    }

    /// What the search adds to the network's value. Weights that learned the bias in it would get that bias twice.
    fn adjustment(&self, risk: Risk, is_threatened: bool) -> i32 {
        if self.shared.job.limits.labelling {
            risk.even_drift()
        } else {
            risk.drift() - THREAT_POINTS.get() * i32::from(is_threatened)
        }
    }

    fn is_threatened(&self) -> bool {
        let theirs = |threat| self.board.cells(!self.board.turn(), threat);
        !(theirs(Threat::WinningFour) | theirs(Threat::FourThree)).is_empty()
    }

    /// The score of a position that needs no search, or allows none.
    fn settled_score(&mut self) -> Option<Score> {
        if self.board.ply() + 1 >= MAX_PLY || self.board.empty_cells().is_empty() {
            return Some(Score::EVEN);
        }
        let verdict = self.board.verdict()?;
        if let Verdict::Win { first_move, .. } = verdict {
            self.set_variation(first_move);
        }
        Some(self.score_of(verdict))
    }

    /// A forced block needs no estimate and no ordering, and it is played even beyond the horizon.
    fn answer_four(&mut self, mut node: Node, blocks: Bitboard<WORDS>) -> Result<Score, Stopped> {
        let mut best = -Score::INFINITE;
        for block in self.board.legal(blocks) {
            let score = self.search_move(node, block, node.depth + BLOCK_REFUND.get(), None)?;
            if score > best {
                best = score;
                node.alpha = node.alpha.max(score);
                self.extend_variation(block);
            }
            if score >= node.beta {
                break;
            }
        }
        Ok(best)
    }

    fn expand(
        &mut self,
        mut node: Node,
        entry: Option<Entry>,
        estimate: Score,
    ) -> Result<(Score, Option<Cell>), Stopped> {
        let (pressure, moves) = self.board.sensible_moves();
        let hint = entry.and_then(|entry| entry.best).filter(|&cell| moves.contains(cell));
        let mut choices =
            Choices { moves: self.board.legal(moves), pressure, hint, estimate, extension: Depth::ZERO };
        if hint.is_none() && node.expect != Expect::All && node.depth > UNKNOWN_NODE_DEPTH.get() {
            node.depth -= UNKNOWN_NODE_REDUCTION.get();
        }
        if let Some((entry, hint)) = entry.zip(hint).filter(|&(entry, _)| may_be_singular(entry, node)) {
            let bar = entry.score - node.depth.times(SINGULAR_MARGIN_PER_PLY.get());
            let test = Node { alpha: bar - 1, beta: bar, depth: node.depth / 2, expect: Expect::All };
            let others = Choices { moves: choices.moves - Bitboard::single(hint), hint: None, ..choices };
            if self.try_moves(test, others)?.0 < bar {
                choices.extension = SINGULAR_EXTENSION.get();
            } else if bar >= node.beta && node.expect != Expect::Principal {
                // Two moves reach beta, so one of them will surely hold.
                return Ok((bar, None));
            }
        }
        let (score, best) = self.try_moves(node, choices)?;
        if score < node.beta
            && !score.is_decisive()
            && needs_look_for_fours(node, entry)
            && let Some(win) = self.win_by_promising_fours()?
        {
            return Ok((win, self.variations[self.board.ply()].first().copied()));
        }
        Ok((score, best))
    }

    /// The best score among `choices`, with its move if that beats alpha.
    fn try_moves(
        &mut self,
        mut node: Node,
        choices: Choices<WORDS>,
    ) -> Result<(Score, Option<Cell>), Stopped> {
        let mut best_score = score_of_the_rest(choices, self.board.ply());
        let mut best_move = None;
        let mut failed: ArrayVec<Cell, REMEMBERED_FAILURES> = ArrayVec::new();
        let mut picker = MovePicker::new(choices.moves, choices.hint);
        let mut postponed = ArrayVec::new();
        let trend = self.trail.trend(self.board.ply()).unwrap_or(0);
        let outlook = Outlook { estimate: choices.estimate, pressure: choices.pressure, trend };
        while let Some(pick) = self.next_move(&mut picker, &mut postponed, node, choices.estimate, best_score)
        {
            let Pick { cell, rank, surprise } = pick;
            let extension = if choices.hint == Some(cell) { choices.extension } else { Depth::ZERO };
            let force = Force::of(&self.board, cell);
            let depth = node.depth - cost_of_move(choices.pressure, force) + extension;
            let reduction = (rank > 0).then(|| reduction(node, rank, surprise, force, outlook));
            // Analysis gives no bonus, which would tilt a dead position and fill its line with idle threats.
            let limits = self.shared.job.limits;
            let bonus = if limits.analysing || limits.labelling { 0 } else { force.bonus() };
            let score = with_bonus(self.search_move(node.discounted(bonus), cell, depth, reduction)?, bonus);
            best_score = best_score.max(score);
            if score > node.alpha {
                (node.alpha, best_move) = (score, Some(cell));
                self.extend_variation(cell);
            }
            if score >= node.beta {
                self.history.learn(&self.board, node.depth, Some(cell), &failed);
                break;
            }
            if best_move == Some(cell) && node.depth > RAISED_ALPHA_DEPTH.get() && !score.is_decisive() {
                node.depth -= RAISED_ALPHA_REDUCTION.get();
            }
            let _ = failed.try_push(cell);
        }
        if best_move.is_none() {
            self.history.learn(&self.board, node.depth, None, &failed);
        }
        Ok((best_score, best_move))
    }

    /// The next move that is worth a search. One that another thread is busy with comes last.
    fn next_move(
        &mut self,
        picker: &mut MovePicker<WORDS>,
        postponed: &mut ArrayVec<Pick, MOST_POSTPONED>,
        node: Node,
        estimate: Score,
        best_score: Score,
    ) -> Option<Pick> {
        while let Some(pick) = picker.next(self) {
            if pick.rank > 0
                && !best_score.is_loss()
                && allows_late_move_pruning(node, pick.rank, pick.surprise, estimate)
            {
                picker.close();
            } else if pick.rank == 0
                || !self.is_taken(pick.cell, node.depth)
                || postponed.try_push(pick).is_err()
            {
                return Some(pick);
            }
        }
        postponed.pop_at(0)
    }
}

/// The score of the moves that `choices` leaves out. Under a threat they lose to it.
fn score_of_the_rest<const WORDS: usize>(choices: Choices<WORDS>, ply: usize) -> Score {
    match choices.pressure {
        Pressure::Five => Score::loss_in(ply + 2),
        Pressure::WinningFour => Score::loss_in(ply + 4),
        Pressure::FourThree => Score::loss_in(ply + 6),
        // Every nearby point is forbidden, but a distant one may be harmless.
        Pressure::None if choices.moves.is_empty() => Score::EVEN,
        Pressure::None => -Score::INFINITE,
    }
}

fn with_bonus(score: Score, bonus: i32) -> Score {
    if score.is_decisive() { score } else { Score::estimate(score.points() + bonus) }
}

/// Just past the horizon, a side under threat must show a defence before it may take an estimate that reaches beta.
fn may_owe_defence(node: Node, estimate: Score) -> bool {
    node.depth <= Depth::ZERO && node.depth + DEFENCE_REACH.get() > Depth::ZERO && estimate >= node.beta
}

/// Does the table answer the node's question? A forced result holds at every depth.
fn settles(entry: Entry, node: Node) -> bool {
    let is_deep_enough = entry.depth + ENTRY_SLACK.get() >= node.depth;
    node.expect != Expect::Principal
        && (entry.is_at_least(node.beta) && (is_deep_enough || entry.score.is_win())
            || entry.is_at_most(node.alpha) && (is_deep_enough || entry.score.is_loss()))
}

/// A search knows better than the evaluator, where its bound points away from the estimate.
fn refutes(entry: Entry, estimate: Score) -> bool {
    entry.is_at_least(estimate) || entry.is_at_most(estimate)
}

fn refine(estimate: Score, entry: Option<Entry>) -> Score {
    let better = entry.filter(|&entry| !entry.score.is_decisive() && refutes(entry, estimate));
    better.map_or(estimate, |entry| entry.score)
}

/// Is a `new` result for a position worth more than the `old` one in the table?
fn supersedes(new: Entry, old: Entry) -> bool {
    new.score.is_decisive() || new.depth > Depth::ZERO && new.depth + KEPT_ENTRY_LEAD.get() >= old.depth
}

/// The policy may have pruned a winning four, and a deep node must not know less than the horizon would.
///
/// A search that has already fallen short here has looked.
fn needs_look_for_fours(node: Node, entry: Option<Entry>) -> bool {
    let has_looked = |entry: Entry| entry.bound != Bound::Lower && entry.depth >= FOURS_DEPTH.get();
    node.expect == Expect::Principal || node.depth >= FOURS_DEPTH.get() && !entry.is_some_and(has_looked)
}

fn may_be_singular(entry: Entry, node: Node) -> bool {
    node.depth >= SINGULAR_DEPTH.get()
        && entry.depth >= node.depth - SINGULAR_SLACK.get()
        && entry.bound != Bound::Upper
        && !entry.score.is_decisive()
}

fn bound_of(score: Score, node: Node) -> Bound {
    if score >= node.beta {
        Bound::Lower
    } else if score <= node.alpha {
        Bound::Upper
    } else {
        Bound::Exact
    }
}
