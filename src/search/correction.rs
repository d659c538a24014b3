//! Correction history: the mean error of the static eval, by the last two moves.
//!
//! The network tends to misjudge a move in the same way wherever it occurs in the tree. So the difference between
//! each search result and the static eval is recorded under the last two moves, and added to later evals.

use super::depth::Depth;
use super::parameters::{CORRECTION_LIMIT, EARLIER_CORRECTION_SHARE, LAST_CORRECTION_SHARE};
use crate::eval::Score;
use crate::game::ByColour;
use crate::grid::{Cell, CellMap};
use crate::threats::Board;

/// Errors are kept in fractions of a point, so that small steps add up.
const UNITS_PER_POINT: i32 = 16;
/// An update has a weight of its depth in plies, at most [`MAX_WEIGHT`], out of this.
const WEIGHT_SCALE: i32 = 32;
const MAX_WEIGHT: usize = 8;

/// Mean errors for the side to move, by the last move and by the one before it.
pub struct CorrectionHistory(ByColour<[CellMap<i16>; 2]>);

impl CorrectionHistory {
    pub fn new() -> Self {
        Self(ByColour::from_fn(|_| [CellMap::filled(0), CellMap::filled(0)]))
    }

    pub fn apply<const WORDS: usize>(&self, board: &Board<WORDS>, eval: Score) -> Score {
        let errors = &self.0[board.turn()];
        let share = |(age, cell): (usize, Cell)| {
            i32::from(errors[age][cell]) * [LAST_CORRECTION_SHARE.get(), EARLIER_CORRECTION_SHARE.get()][age]
        };
        Score::estimate(eval.points() + recent(board).map(share).sum::<i32>() / (128 * UNITS_PER_POINT))
    }

    /// Records that a search to `depth` scored `error` points more than the corrected static eval.
    pub fn update<const WORDS: usize>(&mut self, board: &Board<WORDS>, depth: Depth, error: i32) {
        let error = error.clamp(-CORRECTION_LIMIT.get(), CORRECTION_LIMIT.get()) * UNITS_PER_POINT;
        let weight = (depth.whole_plies() + 1).min(MAX_WEIGHT) as i32;
        for (age, cell) in recent(board) {
            // The decay keeps the entry within twice `CORRECTION_LIMIT`.
            let mean = &mut self.0[board.turn()][age][cell];
            *mean += ((error - i32::from(*mean) / 2) * weight / WEIGHT_SCALE) as i16;
        }
    }
}

fn recent<const WORDS: usize>(board: &Board<WORDS>) -> impl Iterator<Item = (usize, Cell)> + use<WORDS> {
    board.recent_moves().into_iter().enumerate().filter_map(|(age, cell)| Some((age, cell?)))
}
