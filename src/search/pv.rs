//! Completes a principal variation (PV) before it is reported.
//!
//! The search's own PV ends early at a verdict, at mate distance pruning, and wherever the search was stopped.

use super::Mode;
use super::move_picker::MovePicker;
use super::proving::winning_line;
use super::worker::{Pv, Worker};
use crate::eval::Score;
use crate::grid::{Bitboard, Cell};
use crate::threats::{Threat, Verdict};

/// A PV without a forced result is lengthened to this many plies, if the search was as deep.
const SHORTEST_LINE: usize = 8;
/// The prover's nodes for finding the rest of a win that is no longer in the TT.
const ENDING_NODES_IN_PLAY: u64 = 500;
const ENDING_NODES_IN_ANALYSIS: u64 = 10_000;

impl<const WORDS: usize> Worker<'_, WORDS> {
    /// Extends a forced result to its five, and any other line to [`SHORTEST_LINE`] plies.
    pub fn complete_pv(&mut self, line: &mut Pv, score: Score, depth: usize) {
        let wanted = if score.is_decisive() { line.capacity() - 1 } else { depth.min(SHORTEST_LINE) };
        if line.len() >= wanted {
            return;
        }
        while let Some(&cell) = line.get(self.board.ply()) {
            let us = self.board.turn();
            if self.board.threat(cell, us) == Threat::Five || self.board.is_forbidden(cell, us) {
                break;
            }
            self.board.play(cell);
            if self.board.ply() == line.len() && line.len() < wanted {
                let is_winning = if line.len().is_multiple_of(2) { score.is_win() } else { score.is_loss() };
                if is_winning { self.continue_win(line) } else { line.extend(self.likeliest_move()) }
            }
        }
        self.return_to_root();
    }

    /// The chance of a draw along `line`, capped by what its `score` allows.
    ///
    /// It is the median over the quiet positions, since even a dead game's line may end in a lively one.
    pub fn draw_chance(&mut self, line: &[Cell], score: Score) -> Option<f64> {
        let mut chances = vec![self.evaluator.draw_chance(&self.board)?];
        if score.is_decisive() {
            return Some(0.0);
        }
        for &cell in line {
            self.board.play(cell);
            if self.board.empty_cells().is_empty() {
                chances = vec![1.0];
            } else if self.board.verdict().is_some() {
                break;
            } else if self.board.blocks().is_none() {
                chances.extend(self.evaluator.draw_chance(&self.board));
            }
        }
        self.return_to_root();
        chances.sort_by(f64::total_cmp);
        Some(chances[chances.len() / 2].min(1.0 - (2.0 * score.winning_chance() - 1.0).abs()))
    }

    fn continue_win(&mut self, line: &mut Pv) {
        if let Some(cell) = self.known_winning_move() {
            line.push(cell);
        } else {
            let nodes = match self.shared.job.mode {
                Mode::Analysis => ENDING_NODES_IN_ANALYSIS,
                Mode::Play | Mode::Labelling => ENDING_NODES_IN_PLAY,
            };
            let ending = winning_line::<WORDS>(&self.position_after(line), nodes);
            line.extend(ending.into_iter().take(line.remaining_capacity()));
        }
    }

    fn known_winning_move(&mut self) -> Option<Cell> {
        if let Some(Verdict::Win { first_move, .. }) = self.board.verdict() {
            return Some(first_move);
        }
        if let Some(blocks) = self.board.blocks() {
            return self.board.legal(blocks).first();
        }
        let entry = self.shared.job.tt.probe(self.board.key(), 0)?;
        // At the horizon, an entry keeps the move of an earlier search, which may not be the one that wins.
        let is_sure = entry.score.is_win() && entry.is_proven() && entry.depth.whole_plies() > 0;
        let moves = self.board.legal(self.board.empty_cells());
        entry.best_move.filter(|&cell| is_sure && moves.contains(cell))
    }

    /// The TT move, or else the policy's. A side with no defence blocks as well as it can.
    fn likeliest_move(&mut self) -> Option<Cell> {
        if let Some(Verdict::Win { first_move, .. }) = self.board.verdict() {
            return Some(first_move);
        }
        let theirs = |threat| self.board.cells(!self.board.turn(), threat);
        let sets: [Bitboard<WORDS>; 4] = [
            self.board.sensible_moves().1,
            theirs(Threat::Five),
            theirs(Threat::WinningFour),
            self.board.candidates(),
        ];
        let moves = sets.into_iter().map(|set| self.board.legal(set)).find(|set| !set.is_empty())?;
        let tt_move = self.shared.job.tt.probe(self.board.key(), 0).and_then(|entry| entry.best_move);
        MovePicker::new(moves, tt_move, self.contexts()).next(self).map(|pick| pick.cell)
    }
}
