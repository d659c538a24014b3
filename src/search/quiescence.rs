//! At the horizon, the side to move takes its estimate unless it can win by continuous fours.
//!
//! This is a quick look that may miss a win, and never claims a false one. The prover is the exact search.

use super::parameters::{MAX_PLY, QUIESCENCE_FOURS};
use super::worker::{Stopped, Worker};
use crate::eval::Score;
use crate::grid::{Bitboard, Cell};
use crate::threats::{Threat, Verdict};

impl<const WORDS: usize> Worker<'_, WORDS> {
    /// The position has no verdict, and no four to answer.
    pub fn quiescence(&mut self, estimate: Score, beta: Score) -> Result<Score, Stopped> {
        if estimate >= beta {
            return Ok(estimate);
        }
        Ok(self.win_by_promising_fours()?.unwrap_or(estimate))
    }

    /// The score of a win by fours, whose line is then this ply's variation.
    pub fn win_by_promising_fours(&mut self) -> Result<Option<Score>, Stopped> {
        self.win_by_fours(self.promising_fours(), QUIESCENCE_FOURS.get())
    }

    fn win_by_fours(&mut self, fours: Bitboard<WORDS>, most: i32) -> Result<Option<Score>, Stopped> {
        if most == 0 || self.board.ply() + 2 >= MAX_PLY {
            return Ok(None);
        }
        for four in fours {
            if self.board.is_forbidden(four, self.board.turn()) {
                continue;
            }
            self.play(four)?;
            let win = self.loss_to_fours(four, most - 1)?;
            self.board.undo();
            if let Some(loss) = win {
                self.extend_variation(four);
                return Ok(Some(-loss));
            }
        }
        Ok(None)
    }

    /// The score of the side that must answer `four`, if every block loses.
    fn loss_to_fours(&mut self, four: Cell, most: i32) -> Result<Option<Score>, Stopped> {
        let ply = self.board.ply();
        let Some(blocks) = self.board.blocks() else { return Ok(None) };
        let mut best = Score::loss_in(ply + 2);
        self.variations[ply].clear();
        for block in self.board.legal(blocks) {
            self.play(block)?;
            let win = self.continue_fours(four, most)?;
            self.board.undo();
            let Some(win) = win else { return Ok(None) };
            best = best.max(-win);
            self.extend_variation(block);
        }
        Ok(Some(best))
    }

    fn continue_fours(&mut self, last_four: Cell, most: i32) -> Result<Option<Score>, Stopped> {
        match self.board.verdict() {
            Some(verdict @ Verdict::Win { first_move, .. }) => {
                self.set_variation(first_move);
                Ok(Some(self.score_of(verdict)))
            }
            Some(Verdict::Loss { .. }) => Ok(None),
            None => {
                // A block that makes a four must be blocked in turn, and with a four.
                let fours = match self.board.blocks() {
                    Some(blocks) => blocks & self.board.fours(self.board.turn()),
                    None => self.promising_fours() & self.board.neighbours(last_four),
                };
                self.win_by_fours(fours, most)
            }
        }
    }

    /// The fours that build something more. While renju's Black has a foul to be forced onto, any four may win.
    fn promising_fours(&self) -> Bitboard<WORDS> {
        let us = self.board.turn();
        let fouls = || self.board.cells(!us, Threat::Foul) | self.board.cells(!us, Threat::DoubleThree);
        if self.board.rule().has_fouls(!us) && !fouls().is_empty() {
            self.board.fours(us)
        } else {
            self.board.cells(us, Threat::FourPlus) | self.board.cells(us, Threat::FourThree)
        }
    }
}
