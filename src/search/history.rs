//! What the search has learned about moves, to correct the policy.
//!
//! A move is known by its cell alone, which is quick to learn about, and by its cell in two kinds of context, which
//! say more: the move that it answers, and the patterns that it makes and spoils.

use std::sync::Mutex;

use super::depth::Depth;
use super::parameters::{
    CELL_LOGIT, CONTEXT_PACE, COUNTER_LOGIT, FAIL_LOW_PENALTY, FIRST_CUTOFF_REWARD, GAIN_REWARD,
    INHERITED_CELL_SHARE, KILLER_LOGIT, LARGEST_GAIN, LATE_CUTOFF_REWARD, MAX_PLY, OPPOSING_CELL_LOGIT,
    PASSED_OVER_PENALTY, RECALLED_CUTOFF_REWARD, REPLY_LOGIT, SHAPE_LOGIT, USUAL_LOSS,
};
use crate::eval::Logit;
use crate::game::{ByColour, Colour};
use crate::grid::{Cell, CellMap};
use crate::threats::Board;

/// Merits stay within this of zero.
const RANGE: i32 = 1024;
/// Contexts are hashed to this many slots. A collision only blurs a merit.
const CONTEXT_SLOTS: usize = 1 << 15;

#[derive(Clone)]
pub struct History {
    by_cell: ByColour<CellMap<i16>>,
    by_reply: Box<[i16; CONTEXT_SLOTS]>,
    by_shape: Box<[i16; CONTEXT_SLOTS]>,
    /// The last move to cause a cut-off at each ply.
    killers: [Option<Cell>; MAX_PLY],
    /// The last move to cause a cut-off in answer to each cell.
    counters: ByColour<CellMap<Option<Cell>>>,
}

impl History {
    fn new() -> Self {
        Self {
            by_cell: ByColour::from_fn(|_| CellMap::filled(0)),
            by_reply: bytemuck::zeroed_box(),
            by_shape: bytemuck::zeroed_box(),
            killers: [None; MAX_PLY],
            counters: ByColour::from_fn(|_| CellMap::filled(None)),
        }
    }

    /// What to add to the logit of each move on `board`.
    #[inline(always)]
    pub fn bonuses<const WORDS: usize>(&self, board: &Board<WORDS>) -> impl Fn(Cell) -> Logit {
        let us = board.turn();
        let (killer, counter) = (self.killers[board.ply()], self.counters[us][last_move(board)]);
        move |cell| {
            let merit = CELL_LOGIT.get() * i32::from(self.by_cell[us][cell])
                + OPPOSING_CELL_LOGIT.get() * i32::from(self.by_cell[!us][cell])
                + REPLY_LOGIT.get() * i32::from(self.by_reply[reply_slot(board, cell)])
                + SHAPE_LOGIT.get() * i32::from(self.by_shape[shape_slot(board, cell)]);
            (merit >> RANGE.ilog2())
                + KILLER_LOGIT.get() * i32::from(killer == Some(cell))
                + COUNTER_LOGIT.get() * i32::from(counter == Some(cell))
        }
    }

    /// Learns from a node: the move that caused its `cutoff`, if one did, and the moves that `failed` to.
    pub fn learn<const WORDS: usize>(
        &mut self,
        board: &Board<WORDS>,
        depth: Depth,
        cutoff: Option<Cell>,
        failed: &[Cell],
    ) {
        let step = |per_ply| step_at(depth, per_ply);
        if let Some(cell) = cutoff {
            self.killers[board.ply()] = cutoff;
            self.counters[board.turn()][last_move(board)] = cutoff;
            let reward = if failed.is_empty() { FIRST_CUTOFF_REWARD.get() } else { LATE_CUTOFF_REWARD.get() };
            self.adjust(board, cell, step(reward));
        }
        let penalty = step(if cutoff.is_some() { PASSED_OVER_PENALTY.get() } else { FAIL_LOW_PENALTY.get() });
        failed.iter().for_each(|&cell| self.adjust(board, cell, -penalty));
    }

    /// Learns from a cut-off that the table recalled, so that a move keeps its merit while it needs no search.
    pub fn learn_recalled<const WORDS: usize>(&mut self, board: &Board<WORDS>, depth: Depth, cutoff: Cell) {
        self.adjust(board, cutoff, step_at(depth, RECALLED_CUTOFF_REWARD.get()));
    }

    /// Learns that a move by `mover` on `cell` raised its value by `gain` points.
    pub fn learn_gain(&mut self, mover: Colour, cell: Cell, gain: i32) {
        let gain = (gain + USUAL_LOSS.get()).clamp(-LARGEST_GAIN.get(), LARGEST_GAIN.get());
        nudge(&mut self.by_cell[mover][cell], gain * GAIN_REWARD.get() / 128);
    }

    /// What still holds a move or two later: a context is much the same, but what a cell is worth has changed.
    fn aged(self) -> Self {
        let fade = |colour: Colour| {
            let mut merits = CellMap::filled(0);
            for cell in (0..Cell::COUNT).map(Cell::new) {
                merits[cell] =
                    (i32::from(self.by_cell[colour][cell]) * INHERITED_CELL_SHARE.get() / 128) as i16;
            }
            merits
        };
        Self {
            by_cell: ByColour::from_fn(fade),
            by_reply: self.by_reply,
            by_shape: self.by_shape,
            ..Self::new()
        }
    }

    fn adjust<const WORDS: usize>(&mut self, board: &Board<WORDS>, cell: Cell, step: i32) {
        nudge(&mut self.by_cell[board.turn()][cell], step);
        let step = (step * CONTEXT_PACE.get() / 100).clamp(-RANGE, RANGE);
        nudge(&mut self.by_reply[reply_slot(board, cell)], step);
        nudge(&mut self.by_shape[shape_slot(board, cell)], step);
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

fn step_at(depth: Depth, per_ply: i32) -> i32 {
    (depth + Depth::PLY).times(per_ply).min(RANGE / 3)
}

/// A merit moves less the nearer it is to the end of its range.
fn nudge(merit: &mut i16, step: i32) {
    *merit += (step - i32::from(*merit) * step.abs() / RANGE) as i16;
}

/// Only the root of an empty board has no last move, and any cell will do for that.
#[inline(always)]
fn last_move<const WORDS: usize>(board: &Board<WORDS>) -> Cell {
    board.recent_moves()[0].unwrap_or_default()
}

#[inline(always)]
fn reply_slot<const WORDS: usize>(board: &Board<WORDS>, cell: Cell) -> usize {
    slot(board, last_move(board).index() as u32, cell)
}

#[inline(always)]
fn shape_slot<const WORDS: usize>(board: &Board<WORDS>, cell: Cell) -> usize {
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
    fn a_lesson_counts_most_in_its_own_context() {
        let (taught, mut history) = (board("h8a1h9a3"), History::new());
        history.learn(&taught, Depth::plies(6), Some(cell("h10")), &[cell("h7")]);
        let penalty = |moves| -history.bonuses(&board(moves))(cell("h7"));
        let (other_reply, other_shape) = (penalty("h8a3h9a1"), penalty("h8a1m2a3"));
        assert!(penalty("h8a1h9a3") > other_reply.max(other_shape));
        assert!(other_reply.min(other_shape) > penalty("h8a3m2a1") && penalty("h8a3m2a1") > 0);
        assert_eq!(history.bonuses(&taught)(cell("g7")), 0);
        assert!(history.bonuses(&taught)(cell("h10")) > KILLER_LOGIT.get() + COUNTER_LOGIT.get());
    }

    #[test]
    fn the_next_search_inherits_contexts_whole_and_cells_in_part() {
        let (board, mut history, saved) = (board("h8"), History::new(), SavedHistory::default());
        (0..1000).for_each(|_| history.learn(&board, Depth::plies(60), Some(cell("h7")), &[]));
        saved.save(history);
        let inherited =
            CELL_LOGIT.get() * INHERITED_CELL_SHARE.get() / 128 + REPLY_LOGIT.get() + SHAPE_LOGIT.get();
        assert_eq!(saved.take_aged().bonuses(&board)(cell("h7")), inherited);
    }

    #[test]
    fn a_gain_in_value_counts_for_its_cell_and_a_large_loss_against_it() {
        let (board, mut history) = (board("h8"), History::new());
        for (name, gain) in [("h7", 100), ("g7", -USUAL_LOSS.get()), ("f7", -5000)] {
            history.learn_gain(board.turn(), cell(name), gain);
        }
        assert_eq!(["h7", "g7", "f7"].map(|name| history.bonuses(&board)(cell(name)).signum()), [1, 0, -1]);
    }

    #[test]
    fn merits_stay_in_range() {
        let (board, mut history) = (board("h8"), History::new());
        (0..1000).for_each(|_| history.learn(&board, Depth::plies(60), None, &[cell("h7")]));
        assert_eq!(
            history.bonuses(&board)(cell("h7")),
            -(CELL_LOGIT.get() + REPLY_LOGIT.get() + SHAPE_LOGIT.get())
        );
    }
}
