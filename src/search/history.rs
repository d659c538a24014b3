//! History heuristics, which adjust the policy's move ordering by what this search has found.
//!
//! Main history is indexed by the move's cell alone, so it learns quickly. The other two tables add a context:
//! continuation history the opponent's last move, and pattern history the line patterns on the cell.

use std::sync::Mutex;

use super::depth::Depth;
use super::parameters::{
    CONTEXT_HISTORY_RATE, CONTINUATION_HISTORY_LOGIT, COUNTERMOVE_LOGIT, CUTOFF_MALUS, EVAL_GAIN_BONUS,
    FAIL_LOW_MALUS, FIRST_CUTOFF_BONUS, KILLER_LOGIT, LARGEST_GAIN, LATE_CUTOFF_BONUS, MAIN_HISTORY_KEPT,
    MAIN_HISTORY_LOGIT, MAX_PLY, OPPONENT_HISTORY_LOGIT, PATTERN_HISTORY_LOGIT, TT_CUTOFF_BONUS, USUAL_LOSS,
};
use crate::eval::Logit;
use crate::game::{ByColour, Colour};
use crate::grid::{Cell, CellMap};
use crate::threats::Board;

/// Gravity keeps every entry within this of zero.
const RANGE: i32 = 1024;
/// Contexts are hashed to this many slots. A collision only worsens the ordering.
const CONTEXT_SLOTS: usize = 1 << 15;

#[derive(Clone)]
pub struct History {
    main: ByColour<CellMap<i16>>,
    continuation: Box<[i16; CONTEXT_SLOTS]>,
    pattern: Box<[i16; CONTEXT_SLOTS]>,
    /// The last move to cause a cutoff at each ply.
    killers: [Option<Cell>; MAX_PLY],
    /// The last move to cause a cutoff in answer to each cell.
    countermoves: ByColour<CellMap<Option<Cell>>>,
}

impl History {
    fn new() -> Self {
        Self {
            main: ByColour::from_fn(|_| CellMap::filled(0)),
            continuation: bytemuck::zeroed_box(),
            pattern: bytemuck::zeroed_box(),
            killers: [None; MAX_PLY],
            countermoves: ByColour::from_fn(|_| CellMap::filled(None)),
        }
    }

    /// What to add to the logit of each move on `board`.
    #[inline(always)]
    pub fn bonuses<const WORDS: usize>(&self, board: &Board<WORDS>) -> impl Fn(Cell) -> Logit {
        let us = board.turn();
        let (killer, countermove) = (self.killers[board.ply()], self.countermoves[us][last_move(board)]);
        move |cell| {
            let entry = MAIN_HISTORY_LOGIT.get() * i32::from(self.main[us][cell])
                + OPPONENT_HISTORY_LOGIT.get() * i32::from(self.main[!us][cell])
                + CONTINUATION_HISTORY_LOGIT.get()
                    * i32::from(self.continuation[continuation_slot(board, cell)])
                + PATTERN_HISTORY_LOGIT.get() * i32::from(self.pattern[pattern_slot(board, cell)]);
            (entry >> RANGE.ilog2())
                + KILLER_LOGIT.get() * i32::from(killer == Some(cell))
                + COUNTERMOVE_LOGIT.get() * i32::from(countermove == Some(cell))
        }
    }

    /// Gives a bonus to the move that caused a `cutoff`, if any did, and a malus to the moves that `failed` to.
    pub fn update<const WORDS: usize>(
        &mut self,
        board: &Board<WORDS>,
        depth: Depth,
        cutoff: Option<Cell>,
        failed: &[Cell],
    ) {
        let step = |per_ply| stat_bonus(depth, per_ply);
        if let Some(cell) = cutoff {
            self.killers[board.ply()] = cutoff;
            self.countermoves[board.turn()][last_move(board)] = cutoff;
            let bonus = if failed.is_empty() { FIRST_CUTOFF_BONUS.get() } else { LATE_CUTOFF_BONUS.get() };
            self.adjust(board, cell, step(bonus));
        }
        let malus = step(if cutoff.is_some() { CUTOFF_MALUS.get() } else { FAIL_LOW_MALUS.get() });
        failed.iter().for_each(|&cell| self.adjust(board, cell, -malus));
    }

    /// Gives a bonus to the TT move of a TT cutoff. Otherwise a good move would fade once it needs no more search.
    pub fn update_on_tt_cutoff<const WORDS: usize>(
        &mut self,
        board: &Board<WORDS>,
        depth: Depth,
        cutoff: Cell,
    ) {
        self.adjust(board, cutoff, stat_bonus(depth, TT_CUTOFF_BONUS.get()));
    }

    /// Records in main history that a move on `cell` raised the `mover`'s static eval by `gain` points.
    pub fn update_on_eval_gain(&mut self, mover: Colour, cell: Cell, gain: i32) {
        let gain = (gain + USUAL_LOSS.get()).clamp(-LARGEST_GAIN.get(), LARGEST_GAIN.get());
        apply_gravity(&mut self.main[mover][cell], gain * EVAL_GAIN_BONUS.get() / 128);
    }

    /// The history for the next move of the game. Main history fades, since it depends most on the position.
    fn aged(self) -> Self {
        let fade = |colour: Colour| {
            let mut entries = CellMap::filled(0);
            for cell in (0..Cell::COUNT).map(Cell::new) {
                entries[cell] = (i32::from(self.main[colour][cell]) * MAIN_HISTORY_KEPT.get() / 128) as i16;
            }
            entries
        };
        Self {
            main: ByColour::from_fn(fade),
            continuation: self.continuation,
            pattern: self.pattern,
            ..Self::new()
        }
    }

    fn adjust<const WORDS: usize>(&mut self, board: &Board<WORDS>, cell: Cell, step: i32) {
        apply_gravity(&mut self.main[board.turn()][cell], step);
        let step = (step * CONTEXT_HISTORY_RATE.get() / 100).clamp(-RANGE, RANGE);
        apply_gravity(&mut self.continuation[continuation_slot(board, cell)], step);
        apply_gravity(&mut self.pattern[pattern_slot(board, cell)], step);
    }
}

/// The history that one search leaves to the next.
#[derive(Default)]
pub struct SavedHistory(Mutex<Option<History>>);

impl SavedHistory {
    pub fn take_aged(&self) -> History {
        self.replace(None).map_or_else(History::new, History::aged)
    }

    pub fn save(&self, history: History) {
        self.replace(Some(history));
    }

    fn replace(&self, history: Option<History>) -> Option<History> {
        std::mem::replace(&mut self.0.lock().expect("a swap cannot panic"), history)
    }
}

fn stat_bonus(depth: Depth, per_ply: i32) -> i32 {
    (depth + Depth::PLY).times(per_ply).min(RANGE / 3)
}

/// History gravity: the nearer an entry is to the end of its range, the less it moves that way.
fn apply_gravity(entry: &mut i16, step: i32) {
    *entry += (step - i32::from(*entry) * step.abs() / RANGE) as i16;
}

/// Only the root of an empty board has no last move, and any cell will do for that.
#[inline(always)]
fn last_move<const WORDS: usize>(board: &Board<WORDS>) -> Cell {
    board.recent_moves()[0].unwrap_or_default()
}

#[inline(always)]
fn continuation_slot<const WORDS: usize>(board: &Board<WORDS>, cell: Cell) -> usize {
    slot(board, last_move(board).index() as u32, cell)
}

#[inline(always)]
fn pattern_slot<const WORDS: usize>(board: &Board<WORDS>, cell: Cell) -> usize {
    slot(board, board.shape(cell).all_patterns(), cell)
}

/// The cells of one context lie side by side, so a node's replies share a few cache lines.
#[inline(always)]
fn slot<const WORDS: usize>(board: &Board<WORDS>, context: u32, cell: Cell) -> usize {
    const GOLDEN_RATIO: u32 = 0x9e37_79b9;
    let row = context.wrapping_mul(GOLDEN_RATIO) >> (u32::BITS - CONTEXT_SLOTS.ilog2());
    row as usize ^ (board.turn() as usize * Cell::COUNT + cell.index())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Position, Rule};
    use crate::grid::{Bitboard, Size};

    fn board(moves: &str) -> Board<4> {
        let points = Size::default().parse_points(moves).unwrap();
        Board::new(&Position::from_moves(Size::default(), Rule::Freestyle, &points).unwrap())
    }

    fn cell(name: &str) -> Cell {
        Bitboard::<4>::cell(Size::default().parse_points(name).unwrap()[0])
    }

    #[test]
    fn an_update_counts_most_in_its_own_context() {
        let (updated, mut history) = (board("h8a1h9a3"), History::new());
        history.update(&updated, Depth::plies(6), Some(cell("h10")), &[cell("h7")]);
        let malus = |moves| -history.bonuses(&board(moves))(cell("h7"));
        let (other_reply, other_shape) = (malus("h8a3h9a1"), malus("h8a1m2a3"));
        assert!(malus("h8a1h9a3") > other_reply.max(other_shape));
        assert!(other_reply.min(other_shape) > malus("h8a3m2a1") && malus("h8a3m2a1") > 0);
        assert_eq!(history.bonuses(&updated)(cell("g7")), 0);
        assert!(history.bonuses(&updated)(cell("h10")) > KILLER_LOGIT.get() + COUNTERMOVE_LOGIT.get());
    }

    #[test]
    fn the_next_search_inherits_contexts_whole_and_cells_in_part() {
        let (board, mut history, saved) = (board("h8"), History::new(), SavedHistory::default());
        (0..1000).for_each(|_| history.update(&board, Depth::plies(60), Some(cell("h7")), &[]));
        saved.save(history);
        let inherited = MAIN_HISTORY_LOGIT.get() * MAIN_HISTORY_KEPT.get() / 128
            + CONTINUATION_HISTORY_LOGIT.get()
            + PATTERN_HISTORY_LOGIT.get();
        assert_eq!(saved.take_aged().bonuses(&board)(cell("h7")), inherited);
    }

    #[test]
    fn a_gain_in_eval_counts_for_its_cell_and_a_large_loss_against_it() {
        let (board, mut history) = (board("h8"), History::new());
        for (name, gain) in [("h7", 100), ("g7", -USUAL_LOSS.get()), ("f7", -5000)] {
            history.update_on_eval_gain(board.turn(), cell(name), gain);
        }
        assert_eq!(["h7", "g7", "f7"].map(|name| history.bonuses(&board)(cell(name)).signum()), [1, 0, -1]);
    }

    #[test]
    fn entries_stay_in_range() {
        let (board, mut history) = (board("h8"), History::new());
        (0..1000).for_each(|_| history.update(&board, Depth::plies(60), None, &[cell("h7")]));
        assert_eq!(
            history.bonuses(&board)(cell("h7")),
            -(MAIN_HISTORY_LOGIT.get() + CONTINUATION_HISTORY_LOGIT.get() + PATTERN_HISTORY_LOGIT.get())
        );
    }
}
