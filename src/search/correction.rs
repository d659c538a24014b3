//! What this search has learned about its own estimates.
//!
//! The evaluator tends to misjudge a move in the same way wherever it turns up in the tree. So each search result
//! is compared with the estimate, and the difference is held against the last two moves.

use super::depth::Depth;
use super::parameters::{EARLIER_CORRECTION_SHARE, LARGEST_ERROR, LAST_CORRECTION_SHARE};
use crate::eval::Score;
use crate::game::ByColour;
use crate::grid::{Cell, CellMap};
use crate::threats::Board;

/// Errors are kept in fractions of a point, so that small steps add up.
const UNITS_PER_POINT: i32 = 16;
/// A result counts for one part in this many for each ply of its depth, up to [`DEEPEST_LESSON`].
const PATIENCE: i32 = 32;
const DEEPEST_LESSON: usize = 8;

/// Mean errors for the side to move, by the last move and by the one before it.
pub struct Corrections(ByColour<[CellMap<i16>; 2]>);

impl Corrections {
    pub fn new() -> Self {
        Self(ByColour::from_fn(|_| [CellMap::filled(0), CellMap::filled(0)]))
    }

    pub fn apply<const WORDS: usize>(&self, board: &Board<WORDS>, value: Score) -> Score {
        let errors = &self.0[board.turn()];
        let share = |(age, cell): (usize, Cell)| {
            i32::from(errors[age][cell]) * [LAST_CORRECTION_SHARE.get(), EARLIER_CORRECTION_SHARE.get()][age]
        };
        Score::estimate(value.points() + recent(board).map(share).sum::<i32>() / (128 * UNITS_PER_POINT))
    }

    /// Learns that a search to `depth` scored `error` points more than the corrected estimate.
    pub fn learn<const WORDS: usize>(&mut self, board: &Board<WORDS>, depth: Depth, error: i32) {
        let error = error.clamp(-LARGEST_ERROR.get(), LARGEST_ERROR.get()) * UNITS_PER_POINT;
        let weight = (depth.whole_plies() + 1).min(DEEPEST_LESSON) as i32;
        for (age, cell) in recent(board) {
            // Each step also forgets a little, which keeps the mean within twice the largest error.
            let mean = &mut self.0[board.turn()][age][cell];
            *mean += ((error - i32::from(*mean) / 2) * weight / PATIENCE) as i16;
        }
    }
}

fn recent<const WORDS: usize>(board: &Board<WORDS>) -> impl Iterator<Item = (usize, Cell)> + use<WORDS> {
    board.recent_moves().into_iter().enumerate().filter_map(|(age, cell)| Some((age, cell?)))
}
