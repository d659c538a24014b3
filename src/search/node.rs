//! The search of one position below the root.
//!
//! The evaluation passes through four stages, each with its own name:
//!
//! 1. `uncorrected_eval` is the network's output, with the search's own terms.
//! 2. `static_eval` adds the correction history.
//! 3. `eval` is the TT score instead, where that is a tighter bound.
//! 4. `scaled_eval` has its distance from alpha scaled by the [`Risk`]. Pruning and reductions use it.

use arrayvec::ArrayVec;

use super::Mode;
use super::context::Contexts;
use super::depth::Depth;
use super::history::Trial;
use super::move_picker::{MovePicker, Pick};
use super::parameters::{
    BLOCK_REFUND, DEFENCE_REACH, FOURS_DEPTH, IIR_DEPTH, IIR_REDUCTION, MAX_PLY, RAISED_ALPHA_DEPTH,
    RAISED_ALPHA_REDUCTION, SINGULAR_DEPTH, SINGULAR_EXTENSION, SINGULAR_MARGIN_PER_PLY, SINGULAR_SLACK,
    THREAT_POINTS, TT_CUTOFF_SLACK, TT_REPLACE_MARGIN,
};
use super::pruning::{
    allows_late_move_pruning, allows_razoring, allows_reverse_futility_pruning, reverse_futility_score,
    soften_fail_high,
};
use super::reductions::{MoveKind, Outlook, cost_of_move, reduction};
use super::risk::Risk;
use super::tt::{Bound, Entry};
use super::worker::{Stopped, Worker};
use crate::eval::Score;
use crate::grid::{Bitboard, Cell};
use crate::threats::{Pressure, Threat, Verdict};

/// The most moves of one node that ABDADA defers.
const MAX_DEFERRED_MOVES: usize = 16;

/// The expected type of a node, after Knuth and Moore.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeType {
    /// It may be on the principal variation, so it needs an exact score.
    Pv,
    /// It is expected to fail high.
    Cut,
    /// It is expected to fail low.
    All,
}

/// The arguments of a search: its window, depth and node type.
#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub alpha: Score,
    pub beta: Score,
    pub depth: Depth,
    pub node_type: NodeType,
}

impl Node {
    /// The child that is searched with the full window.
    pub fn child(self, depth: Depth) -> Self {
        let node_type = match self.node_type {
            NodeType::Pv => NodeType::Pv,
            NodeType::Cut => NodeType::All,
            NodeType::All => NodeType::Cut,
        };
        Self { alpha: -self.beta, beta: -self.alpha, depth, node_type }
    }

    /// The child that is searched with a null window at `alpha`.
    pub fn null_window(self, depth: Depth) -> Self {
        Self { alpha: -self.alpha - 1, beta: -self.alpha, depth, node_type: NodeType::Cut }
    }

    /// The window for a move whose score will have `bonus` added.
    fn before_bonus(self, bonus: i32) -> Self {
        Self { alpha: self.alpha.shifted(-bonus), beta: self.beta.shifted(-bonus), ..self }
    }
}

/// What the move loop needs to know about a node.
#[derive(Clone, Copy)]
struct MoveList<const WORDS: usize> {
    moves: Bitboard<WORDS>,
    pressure: Pressure,
    tt_move: Option<Cell>,
    scaled_eval: Score,
    contexts: Contexts,
    /// The singular extension of the TT move.
    extension: Depth,
}

impl<const WORDS: usize> Worker<'_, WORDS> {
    pub fn search(&mut self, mut node: Node) -> Result<Score, Stopped> {
        let ply = self.board.ply();
        self.pv_table[ply].clear();
        self.eval_stack.set(ply, None);
        if let Some(score) = self.terminal_score() {
            return Ok(score);
        }
        if let Some(blocks) = self.board.blocks() {
            return self.block_four(node, blocks);
        }
        // Mate distance pruning: with no verdict, a win takes at least three plies and a loss four.
        node.alpha = node.alpha.max(Score::loss_in(ply + 4));
        node.beta = node.beta.min(Score::win_in(ply + 3));
        if node.alpha >= node.beta {
            return Ok(if node.beta.is_win() { node.beta } else { node.alpha });
        }

        let (tt, key) = (self.shared.job.tt, self.board.key());
        let entry = tt.probe(key, ply);
        if let Some(entry) = entry.filter(|&entry| allows_tt_cutoff(entry, node)) {
            return Ok(entry.score);
        }

        let prediction = self.predict();
        let (risk, contexts) = (Risk::new(prediction.uncertainty), Contexts::new(&self.board, &prediction));
        let is_threatened = self.is_threatened();
        let uncorrected_eval = prediction.eval() + self.eval_adjustment(risk, is_threatened);
        let static_eval = self.experience.corrections.apply(&contexts, uncorrected_eval);
        self.eval_stack.set(ply, Some(static_eval));
        let eval = tt_adjusted(static_eval, entry);
        let scaled_eval = risk.scaled_eval(eval, node.alpha);

        let may_prune = node.node_type != NodeType::Pv;
        // The TT stores `node.depth` and not the adjusted depth, since a later visit would be adjusted alike.
        let mut depth = if may_prune { risk.adjusted_depth(node, scaled_eval) } else { node.depth };
        if is_threatened && needs_defence_extension(node, eval) {
            (node.depth, depth) = (Depth::LEAST, Depth::LEAST);
        }
        let (score, best_move) = if depth <= Depth::ZERO
            || may_prune && allows_razoring(scaled_eval, node.alpha, depth)
        {
            node.depth = Depth::ZERO;
            (self.quiescence(eval, node.beta)?, None)
        } else if may_prune && allows_reverse_futility_pruning(scaled_eval, node.beta, depth, is_threatened) {
            return Ok(reverse_futility_score(eval, node.beta));
        } else {
            let (score, best_move) =
                self.search_moves(Node { depth, ..node }, entry, scaled_eval, contexts)?;
            (soften_fail_high(score, node), best_move)
        };

        let result = Entry { score, bound: bound_of(score, node), depth: node.depth, best_move };
        if node.depth > Depth::ZERO {
            self.learn_correction(&contexts, uncorrected_eval, result);
        }
        if entry.is_none_or(|entry| should_replace(entry, result)) {
            tt.store(key, ply, result);
        }
        Ok(score)
    }

    /// The search has changed the correction since the node began, so the error is that of the new one.
    fn learn_correction(&mut self, contexts: &Contexts, uncorrected_eval: Score, result: Entry) {
        let corrections = &mut self.experience.corrections;
        let static_eval = corrections.apply(contexts, uncorrected_eval);
        if improves_on(result, static_eval) {
            corrections.update(contexts, result.depth, result.score.points() - static_eval.points());
        }
    }

    /// The points that the search adds to the raw eval.
    ///
    /// Training labels get only the part that favours neither side. Otherwise the network would learn the
    /// search's bias, and the search would then add it a second time.
    fn eval_adjustment(&self, risk: Risk, is_threatened: bool) -> i32 {
        match self.shared.job.mode {
            Mode::Labelling => risk.unbiased_drift(),
            Mode::Play | Mode::Analysis => risk.drift() - THREAT_POINTS.get() * i32::from(is_threatened),
        }
    }

    /// Does the opponent threaten an open four or a four-three?
    fn is_threatened(&self) -> bool {
        let theirs = |threat| self.board.cells(!self.board.turn(), threat);
        !(theirs(Threat::WinningFour) | theirs(Threat::FourThree)).is_empty()
    }

    /// The score of a full board, of the last ply, or of a win or loss that the patterns show without a search.
    fn terminal_score(&mut self) -> Option<Score> {
        if self.board.ply() + 1 >= MAX_PLY || self.board.empty_cells().is_empty() {
            return Some(Score::EVEN);
        }
        let verdict = self.board.verdict()?;
        if let Verdict::Win { first_move, .. } = verdict {
            self.set_pv(first_move);
        }
        Some(self.score_of(verdict))
    }

    /// Like a check evasion, a forced block needs no eval and no ordering, and is played even beyond the horizon.
    fn block_four(&mut self, mut node: Node, blocks: Bitboard<WORDS>) -> Result<Score, Stopped> {
        let mut best = -Score::INFINITE;
        for block in self.board.legal(blocks) {
            let score = self.search_move(node, block, node.depth + BLOCK_REFUND.get(), None)?;
            if score > best {
                best = score;
                node.alpha = node.alpha.max(score);
                self.update_pv(block);
            }
            if score >= node.beta {
                break;
            }
        }
        Ok(best)
    }

    /// Generates the moves and searches them. Returns the best score, with its move if that beats alpha.
    fn search_moves(
        &mut self,
        mut node: Node,
        entry: Option<Entry>,
        scaled_eval: Score,
        contexts: Contexts,
    ) -> Result<(Score, Option<Cell>), Stopped> {
        let (pressure, moves) = self.board.sensible_moves();
        let tt_move = entry.and_then(|entry| entry.best_move).filter(|&cell| moves.contains(cell));
        let mut list = MoveList {
            moves: self.board.legal(moves),
            pressure,
            tt_move,
            scaled_eval,
            contexts,
            extension: Depth::ZERO,
        };
        // Internal iterative reduction (IIR): without a TT move, the ordering is too poor for the full depth.
        if tt_move.is_none() && node.node_type != NodeType::All && node.depth > IIR_DEPTH.get() {
            node.depth -= IIR_REDUCTION.get();
        }
        // Singular extension: the TT move gets more depth if no other move comes close to its score.
        if let Some((entry, tt_move)) = entry.zip(tt_move).filter(|&(entry, _)| may_be_singular(entry, node))
        {
            let beta = entry.score - node.depth.times(SINGULAR_MARGIN_PER_PLY.get());
            let test = Node { alpha: beta - 1, beta, depth: node.depth / 2, node_type: NodeType::All };
            let others = MoveList { moves: list.moves - Bitboard::single(tt_move), tt_move: None, ..list };
            if self.move_loop(test, others)?.0 < beta {
                list.extension = SINGULAR_EXTENSION.get();
            } else if beta >= node.beta && node.node_type != NodeType::Pv {
                // Multi-cut: a second move fails high too.
                return Ok((beta, None));
            }
        }
        let (score, best_move) = self.move_loop(node, list)?;
        if score < node.beta
            && !score.is_decisive()
            && needs_vcf(node, entry)
            && let Some(win) = self.quick_vcf()?
        {
            return Ok((win, self.pv_table[self.board.ply()].first().copied()));
        }
        Ok((score, best_move))
    }

    fn move_loop(&mut self, mut node: Node, list: MoveList<WORDS>) -> Result<(Score, Option<Cell>), Stopped> {
        let mut best_score = score_of_omitted_moves(list, self.board.ply());
        let mut best_move = None;
        let mut picker = MovePicker::new(list.moves, list.tt_move, list.contexts);
        let mut deferred = ArrayVec::new();
        let improvement = self.eval_stack.improvement(self.board.ply()).unwrap_or(0);
        let outlook = Outlook { eval: list.scaled_eval, pressure: list.pressure, improvement };
        while let Some(pick) = self.next_move(&mut picker, &mut deferred, node, list.scaled_eval, best_score)
        {
            let Pick { cell, rank, surprise } = pick;
            let extension = if list.tt_move == Some(cell) { list.extension } else { Depth::ZERO };
            let kind = MoveKind::of(&self.board, cell);
            let depth = node.depth - cost_of_move(list.pressure, kind) + extension;
            let reduction = (rank > 0).then(|| reduction(node, rank, surprise, kind, outlook));
            // In analysis, the bonus would skew the score of a dead position and fill its PV with useless threats.
            let bonus = if self.shared.job.mode == Mode::Play { kind.initiative_bonus() } else { 0 };
            let score =
                with_bonus(self.search_move(node.before_bonus(bonus), cell, depth, reduction)?, bonus);
            let trial = Trial {
                pick,
                has_tt_move: list.tt_move.is_some(),
                depth: node.depth,
                lead: list.scaled_eval.points() - node.alpha.points(),
                has_succeeded: score > node.alpha,
            };
            self.experience.moves.update(&self.board, &list.contexts, trial);
            best_score = best_score.max(score);
            if score > node.alpha {
                (node.alpha, best_move) = (score, Some(cell));
                self.update_pv(cell);
            }
            if score >= node.beta {
                break;
            }
            if best_move == Some(cell) && node.depth > RAISED_ALPHA_DEPTH.get() && !score.is_decisive() {
                node.depth -= RAISED_ALPHA_REDUCTION.get();
            }
        }
        Ok((best_score, best_move))
    }

    /// The next move that survives late move pruning. Moves that another thread is searching come last.
    fn next_move(
        &mut self,
        picker: &mut MovePicker<WORDS>,
        deferred: &mut ArrayVec<Pick, MAX_DEFERRED_MOVES>,
        node: Node,
        scaled_eval: Score,
        best_score: Score,
    ) -> Option<Pick> {
        while let Some(pick) = picker.next(self) {
            if pick.rank > 0
                && !best_score.is_loss()
                && allows_late_move_pruning(node, pick.rank, pick.surprise, scaled_eval)
            {
                picker.skip_rest();
            } else if pick.rank == 0
                || !self.is_busy(pick.cell, node.depth)
                || deferred.try_push(pick).is_err()
            {
                return Some(pick);
            }
        }
        deferred.pop_at(0)
    }
}

/// Under a threat, `list` holds only the defences, and every other move loses to that threat.
fn score_of_omitted_moves<const WORDS: usize>(list: MoveList<WORDS>, ply: usize) -> Score {
    match list.pressure {
        Pressure::Five => Score::loss_in(ply + 2),
        Pressure::WinningFour => Score::loss_in(ply + 4),
        Pressure::FourThree => Score::loss_in(ply + 6),
        // Every nearby point is forbidden, but a distant one may be harmless.
        Pressure::None if list.moves.is_empty() => Score::EVEN,
        Pressure::None => -Score::INFINITE,
    }
}

fn with_bonus(score: Score, bonus: i32) -> Score {
    if score.is_decisive() { score } else { Score::estimate(score.points() + bonus) }
}

/// Just past the horizon, a side under threat may not stand pat: it must search its defences.
fn needs_defence_extension(node: Node, eval: Score) -> bool {
    node.depth <= Depth::ZERO && node.depth + DEFENCE_REACH.get() > Depth::ZERO && eval >= node.beta
}

/// A forced win or loss cuts off at any depth.
fn allows_tt_cutoff(entry: Entry, node: Node) -> bool {
    let is_deep_enough = entry.depth + TT_CUTOFF_SLACK.get() >= node.depth;
    node.node_type != NodeType::Pv
        && (entry.is_at_least(node.beta) && (is_deep_enough || entry.score.is_win())
            || entry.is_at_most(node.alpha) && (is_deep_enough || entry.score.is_loss()))
}

/// Is the entry a lower bound above `eval`, an upper bound below it, or exact?
fn improves_on(entry: Entry, eval: Score) -> bool {
    entry.is_at_least(eval) || entry.is_at_most(eval)
}

fn tt_adjusted(static_eval: Score, entry: Option<Entry>) -> Score {
    let better = entry.filter(|&entry| !entry.score.is_decisive() && improves_on(entry, static_eval));
    better.map_or(static_eval, |entry| entry.score)
}

/// Both entries are for the same position.
fn should_replace(old: Entry, new: Entry) -> bool {
    new.score.is_decisive() || new.depth > Depth::ZERO && new.depth + TT_REPLACE_MARGIN.get() >= old.depth
}

/// Should a node that did not fail high run the quiescence search's VCF too?
///
/// Late move pruning may have skipped the first four of a VCF, so a deep node could miss a win that a leaf would
/// find. A deep TT entry that did not fail high shows that the VCF has been tried already.
fn needs_vcf(node: Node, entry: Option<Entry>) -> bool {
    let was_tried = |entry: Entry| entry.bound != Bound::Lower && entry.depth >= FOURS_DEPTH.get();
    node.node_type == NodeType::Pv || node.depth >= FOURS_DEPTH.get() && !entry.is_some_and(was_tried)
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
