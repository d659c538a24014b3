//! Quiescence search: the side to move stands pat on its eval, unless it has a VCF (a victory by continuous fours).
//!
//! This VCF search is quick and may miss a win, but never reports a false one. The prover has the exact search.

use super::parameters::{MAX_PLY, QUIESCENCE_FOURS};
use super::worker::{Stopped, Worker};
use crate::eval::Score;
use crate::grid::{Bitboard, Cell};
use crate::threats::{Threat, Verdict};

impl<const WORDS: usize> Worker<'_, WORDS> {
    /// The position has no verdict, and no four to answer.
    pub fn quiescence(&mut self, eval: Score, beta: Score) -> Result<Score, Stopped> {
        if eval >= beta {
            return Ok(eval);
        }
        Ok(self.quick_vcf()?.unwrap_or(eval))
    }

    /// The score of a VCF, if one is found. Its moves become this ply's PV.
    pub fn quick_vcf(&mut self) -> Result<Option<Score>, Stopped> {
        self.vcf_attack(self.promising_fours(), QUIESCENCE_FOURS.get())
    }

    fn vcf_attack(&mut self, fours: Bitboard<WORDS>, fours_left: i32) -> Result<Option<Score>, Stopped> {
        if fours_left == 0 || self.board.ply() + 2 >= MAX_PLY {
            return Ok(None);
        }
        for four in fours {
            if self.board.is_forbidden(four, self.board.turn()) {
                continue;
            }
            self.play(four)?;
            let win = self.vcf_defend(four, fours_left - 1)?;
            self.board.undo();
            if let Some(loss) = win {
                self.update_pv(four);
                return Ok(Some(-loss));
            }
        }
        Ok(None)
    }

    /// The score of the side that must answer `four`, if every block loses.
    fn vcf_defend(&mut self, four: Cell, fours_left: i32) -> Result<Option<Score>, Stopped> {
        let ply = self.board.ply();
        let Some(blocks) = self.board.blocks() else { return Ok(None) };
        let mut best = Score::loss_in(ply + 2);
        self.pv_table[ply].clear();
        for block in self.board.legal(blocks) {
            self.play(block)?;
            let win = self.vcf_continue(four, fours_left)?;
            self.board.undo();
            let Some(win) = win else { return Ok(None) };
            best = best.max(-win);
            self.update_pv(block);
        }
        Ok(Some(best))
    }

    fn vcf_continue(&mut self, last_four: Cell, fours_left: i32) -> Result<Option<Score>, Stopped> {
        match self.board.verdict() {
            Some(verdict @ Verdict::Win { first_move, .. }) => {
                self.set_pv(first_move);
                Ok(Some(self.score_of(verdict)))
            }
            Some(Verdict::Loss { .. }) => Ok(None),
            None => {
                // A block that makes a four must be blocked in turn, and with a four.
                let fours = match self.board.blocks() {
                    Some(blocks) => blocks & self.board.fours(self.board.turn()),
                    None => self.promising_fours() & self.board.neighbours(last_four),
                };
                self.vcf_attack(fours, fours_left)
            }
        }
    }

    /// The fours that also build a second line. While renju's Black has a foul to be forced onto, any four may win.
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
