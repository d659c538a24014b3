//! Follows a board, and gives its value and policy on request.
//!
//! The board knows nothing of evaluation. The evaluator catches up with it only when asked, so the forced
//! lines that make up much of a search cost nothing here.

use super::table::{Entry, Role, VALUE_UNITS_PER_POINT, nearness};
use super::{Score, Weights};
use crate::game::zobrist::Key;
use crate::game::{ByColour, Colour, Position};
use crate::grid::{Bitboard, Cell};
use crate::threats::{Board, Combo};

/// How strongly the policy favours a move: the logarithm of its odds, up to a constant for the position.
pub type Logit = i32;

/// What the evaluator knew at one ply.
#[derive(Clone, Copy)]
struct Frame {
    key: Key,
    /// Each side's table values, summed over the empty cells.
    worth: ByColour<[i32; 2]>,
}

pub struct Evaluator<'w, const WORDS: usize> {
    weights: &'w Weights,
    entries: ByColour<&'w [Entry; Combo::INDEX_LIMIT]>,
    /// One frame for each ply of the line that was evaluated last. The first is never dropped.
    frames: Vec<Frame>,
}

impl<'w, const WORDS: usize> Evaluator<'w, WORDS> {
    /// An evaluator for `board`, which was just set up from `position`, and for the lines played on it.
    pub fn new(weights: &'w Weights, position: &Position, board: &Board<WORDS>) -> Self {
        let entries =
            ByColour::from_fn(|colour| &weights.table.entries[Role::of(board.rule(), colour) as usize]);
        let worth = ByColour::from_fn(|colour| {
            let values = || {
                board
                    .empty_cells()
                    .into_iter()
                    .map(|cell| entries[colour][board.shape(cell).combos[colour].index()].value)
            };
            [0, 1].map(|tempo| values().map(|value| i32::from(value[tempo])).sum())
        });
        let mut frames = Vec::with_capacity(2 * position.size().area());
        frames.push(Frame { key: board.key(), worth });
        Self { weights, entries, frames }
    }

    /// An estimate for the side to move.
    pub fn value(&mut self, board: &Board<WORDS>) -> Score {
        let (us, worth) = (board.turn(), self.catch_up(board).worth);
        let tempo = i32::from(self.weights.table.tempo[Role::of(board.rule(), us) as usize]);
        Score::estimate((tempo + worth[us][0] - worth[!us][1]) / VALUE_UNITS_PER_POINT)
    }

    /// Calls `visit` with each of `moves` and its logit.
    pub fn policy(
        &mut self,
        board: &Board<WORDS>,
        moves: Bitboard<WORDS>,
        mut visit: impl FnMut(Cell, Logit),
    ) {
        let us = board.turn();
        let recent = board.recent_moves().map(|cell| cell.map(Bitboard::<WORDS>::point));
        for cell in moves {
            let (combos, point) = (board.shape(cell).combos, Bitboard::<WORDS>::point(cell));
            let attack = self.entries[us][combos[us].index()].urge[0];
            let defence = self.entries[!us][combos[!us].index()].urge[1];
            let near = |age: usize| {
                recent[age].map_or(0, |other| self.weights.table.nearness[age][nearness(point, other)])
            };
            visit(cell, [attack, defence, near(0), near(1)].into_iter().map(Logit::from).sum());
        }
    }

    fn catch_up(&mut self, board: &Board<WORDS>) -> Frame {
        let mut ply = board.ply().min(self.frames.len() - 1);
        while self.frames[ply].key != board.key_at(ply) {
            ply -= 1;
        }
        self.frames.truncate(ply + 1);
        let mut frame = self.frames[ply];
        for ply in ply..board.ply() {
            for change in board.step(ply).1 {
                for colour in Colour::ALL {
                    let value = |combos: ByColour<Combo>| self.entries[colour][combos[colour].index()].value;
                    let (before, after) = (value(change.before.combos), value(change.after));
                    for tempo in 0..2 {
                        frame.worth[colour][tempo] += i32::from(after[tempo]) - i32::from(before[tempo]);
                    }
                }
            }
            frame.key = board.key_at(ply + 1);
            self.frames.push(frame);
        }
        frame
    }
}
