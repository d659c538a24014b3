//! Move history: what this game's searches have found, as a correction to the policy.
//!
//! It is a logistic regression, learned as the search goes, for whether a move that is tried beats alpha. The policy, the
//! eval and the move's place in the order explain most of that. The rest goes to terms for the move's cell in several of
//! the position's [contexts](super::context), and their sum is added to the move's logit.

use super::context::{Context, Contexts};
use super::depth::Depth;
use super::move_picker::Pick;
use super::parameters::{
    CONTINUATION_RATE, FAVOURITE_HISTORY_RATE, HISTORY_DECAY, HISTORY_DEPTH, HISTORY_KEPT,
    LARGEST_LEAD_LOGIT, LEAD_LOGIT, MAIN_HISTORY_RATE, PATTERN_HISTORY_RATE, TT_NODE_SHARE,
};
use super::terms::Terms;
use crate::eval::{LOGIT_UNITS_PER_BIT, Logit};
use crate::grid::Cell;
use crate::threats::Board;

/// A context's row has a term for each cell, and may start anywhere before the last row's worth of slots.
const SLOTS: usize = 1 << 17;
const ROWS: usize = SLOTS - Cell::COUNT;
/// The error of a success that had no chance. A full step of it is one unit of the natural logarithm of the odds.
const SURE: i32 = 92;

/// Trials are told apart by the move's rank and by the depth, up to these limits, and by whether there is a TT move.
const RANKS: usize = 4;
const DEPTHS: usize = 4;
const DEPTH_STEP: i32 = 150;
const TRIAL_KINDS: usize = 2 * RANKS * DEPTHS;
const BASELINE_RATE: i32 = 24;

#[derive(Clone)]
pub struct MoveHistory {
    terms: Terms<SLOTS>,
    /// For each kind of trial, the logit of success. It keeps the other terms from learning what all moves have in common.
    baselines: Terms<TRIAL_KINDS>,
}

/// A move that was searched.
#[derive(Clone, Copy)]
pub struct Trial {
    pub pick: Pick,
    pub has_tt_move: bool,
    pub depth: Depth,
    /// The points by which the node's eval was above alpha.
    pub lead: i32,
    pub has_succeeded: bool,
}

impl MoveHistory {
    pub fn new() -> Self {
        Self { terms: Terms::new(), baselines: Terms::new() }
    }

    /// What to add to the logit of each move on `board`.
    #[inline(always)]
    pub fn bonuses<const WORDS: usize>(
        &self,
        board: &Board<WORDS>,
        contexts: &Contexts,
    ) -> impl Fn(Cell) -> Logit {
        let (mut sums, turn) = ([[0; u64::BITS as usize]; WORDS], contexts.turn);
        for (context, _) in rates(contexts) {
            self.terms.add_row(context.slot(ROWS), sums.as_flattened_mut());
        }
        move |cell| self.terms.finish(sums.as_flattened()[cell.index()], pattern_slot(board, turn, cell))
    }

    pub fn update<const WORDS: usize>(&mut self, board: &Board<WORDS>, contexts: &Contexts, trial: Trial) {
        let Trial { pick: Pick { cell, rank, surprise }, has_tt_move, depth, lead, has_succeeded } = trial;
        let [a, b, c, d, e, f] =
            rates(contexts).map(|(context, rate)| (context.slot(ROWS) + cell.index(), rate));
        let terms =
            [a, b, c, d, e, f, (pattern_slot(board, contexts.turn, cell), PATTERN_HISTORY_RATE.get())];
        // The TT move is picked before any logit is known, so its surprise lacks the terms.
        let logit =
            if has_tt_move && rank == 0 { self.terms.sum(terms.map(|(slot, _)| slot)) } else { -surprise };
        let lead = (lead * LEAD_LOGIT.get() / 128).clamp(-LARGEST_LEAD_LOGIT.get(), LARGEST_LEAD_LOGIT.get());
        let kind = (usize::from(has_tt_move) * RANKS + rank.min(RANKS - 1)) * DEPTHS
            + ((depth.0.max(0) / DEPTH_STEP) as usize).min(DEPTHS - 1);
        let error = SURE * i32::from(has_succeeded) - chance(self.baselines.sum([kind]) + lead + logit);

        self.baselines.step(kind, error, BASELINE_RATE, 0);
        let share = if has_tt_move { TT_NODE_SHARE.get() } else { 128 };
        for (slot, rate) in terms {
            self.terms.step(
                slot,
                error,
                depth.trusted(rate * share / 128, HISTORY_DEPTH.get()),
                HISTORY_DECAY.get(),
            );
        }
    }

    /// Prepares for the next move of the game.
    pub fn age(&mut self) {
        self.terms.fade(HISTORY_KEPT.get());
    }
}

/// The contexts that have a row.
#[inline(always)]
fn rates(contexts: &Contexts) -> [(Context, i32); 6] {
    let [a, b, c, d] = contexts.favourites.map(|context| (context, FAVOURITE_HISTORY_RATE.get()));
    let continuation = (contexts.recent_surroundings[0], CONTINUATION_RATE.get());
    [a, b, c, d, continuation, (contexts.turn, MAIN_HISTORY_RATE.get())]
}

/// The term for a cell with the patterns that are on it.
#[inline(always)]
fn pattern_slot<const WORDS: usize>(board: &Board<WORDS>, turn: Context, cell: Cell) -> usize {
    turn.with(board.shape(cell).all_patterns().into()).slot(ROWS) + cell.index()
}

/// The logistic function, from 0 to [`SURE`]. The odds are interpolated between powers of two, so all CPUs agree.
fn chance(logit: Logit) -> i32 {
    const UNIT: i32 = LOGIT_UNITS_PER_BIT;
    const MOST_BITS: i32 = 8;
    let odds = |logit: Logit| (UNIT + logit % UNIT) << (logit / UNIT);
    let (ours, even) =
        (odds((logit + MOST_BITS * UNIT).clamp(0, 2 * MOST_BITS * UNIT)), odds(MOST_BITS * UNIT));
    (SURE * ours + (ours + even) / 2) / (ours + even)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::{Bitboard, Size};
    use crate::search::context::tests::{FIGHT, OTHER_FIGHT, SAME_FIGHT, set_up};

    /// The bonus of h10 in each fight, after one trial of it in the first.
    fn bonuses_after(surprise: i32, has_succeeded: bool) -> [Logit; 3] {
        let cell = Bitboard::<4>::cell(Size::default().parse_point("h10").unwrap());
        let (mut history, (board, contexts)) = (MoveHistory::new(), set_up(FIGHT));
        let pick = Pick { cell, rank: 1, surprise };
        let trial = Trial { pick, has_tt_move: false, depth: Depth::plies(6), lead: 0, has_succeeded };
        history.update(&board, &contexts, trial);
        [FIGHT, SAME_FIGHT, OTHER_FIGHT]
            .map(set_up)
            .map(|(board, contexts)| history.bonuses(&board, &contexts)(cell))
    }

    #[test]
    fn a_success_counts_most_in_the_same_fight() {
        let [own, same, other] = bonuses_after(300, true);
        assert!(own >= same && same > 2 * other && other > 0, "{own} {same} {other}");
    }

    #[test]
    fn a_result_counts_as_far_as_it_was_unexpected() {
        let [likely, unlikely] =
            [0, 400].map(|surprise| [true, false].map(|result| bonuses_after(surprise, result)[0]));
        assert!(unlikely[0] > likely[0] && likely[0] > 0);
        assert!(likely[1] < 10 * unlikely[1] && unlikely[1] <= 0);
    }

    #[test]
    fn the_chance_tracks_floating_point() {
        for logit in (-2000..2000).step_by(7) {
            let exact = f64::from(SURE) / (1.0 + (-f64::from(logit) / 64.0).exp2());
            assert!((f64::from(chance(logit)) - exact).abs() < 2.0, "{logit}");
        }
    }
}
