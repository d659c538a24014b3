//! Replay: does a strategy that has won elsewhere win here too?
//!
//! It accepts only what the checker would, but on the fast board. Where the fallback is a win by fours, it skips the
//! replies outside that win's relevance zone, which are nearly all of them.

use super::leaves::Leaves;
use crate::grid::{Bitboard, Cell};
use crate::proof::{Answers, StepId};
use crate::prover::{Shortage, legal_blocks};
use crate::threats::Threat;

impl<const WORDS: usize> Leaves<'_, WORDS> {
    /// The attacker is to move.
    pub fn replay(&mut self, id: StepId) -> Result<bool, Shortage> {
        self.prover.budget.spend()?;
        let (strategy, board) = (self.strategies.get(id), &mut self.prover.board);
        if let Some(fours) = &strategy.fours {
            return Ok(fours.wins_on(board));
        }
        let (attack, attacker) = (Bitboard::<WORDS>::cell(strategy.step.attack), board.turn());
        if board.threat(attack, attacker) == Threat::Five {
            return Ok(true);
        }
        let is_allowed = board.blocks().unwrap_or(board.empty_cells()).contains(attack);
        if !is_allowed || board.is_forbidden(attack, attacker) || !strategy.step.answers.mirrors.is_empty() {
            return Ok(false);
        }
        self.after(Some(attack), |leaves| leaves.replay_answers(&strategy.step.answers))
    }

    /// The branches go first, since they are the likeliest to fail.
    fn replay_answers(&mut self, answers: &Answers) -> Result<bool, Shortage> {
        let mut replies = match (legal_blocks(&mut self.prover.board), answers.fallback) {
            (Some(blocks), _) => blocks,
            (None, Some(fallback)) if self.after(None, |leaves| leaves.replay(fallback))? => {
                let branches = answers.branches.iter().map(|&(reply, _)| Bitboard::<WORDS>::cell(reply));
                self.replies_against(fallback, branches.collect())
            }
            (None, _) => return Ok(false),
        };
        for &(reply, next) in &answers.branches {
            let reply = Bitboard::<WORDS>::cell(reply);
            if replies.contains(reply) && !self.beats(reply, next)? {
                return Ok(false);
            }
            replies.remove(reply);
        }
        for reply in replies {
            if !answers.fallback.map_or(Ok(false), |fallback| self.beats(reply, fallback))? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The legal replies that might stop a `fallback` that beats a pass, and those among `others`.
    pub fn replies_against(&mut self, fallback: StepId, others: Bitboard<WORDS>) -> Bitboard<WORDS> {
        let board = &mut self.prover.board;
        let mut replies = board.empty_cells();
        if let Some(fours) = &self.strategies.get(fallback).fours {
            board.pass();
            replies &= fours.zone(board) | others;
            board.undo();
        }
        board.legal(replies)
    }

    pub fn beats(&mut self, reply: Cell, strategy: StepId) -> Result<bool, Shortage> {
        self.after(Some(reply), |leaves| leaves.replay(strategy))
    }

    /// The first of the `strategies` that wins, out of those that weigh no more than `most_weight`.
    pub fn first_to_win(
        &mut self,
        strategies: &[StepId],
        most_weight: f32,
    ) -> Result<Option<StepId>, Shortage> {
        for &id in strategies {
            if self.strategies.weight(id) <= most_weight && self.replay(id)? {
                return Ok(Some(id));
            }
        }
        Ok(None)
    }
}
