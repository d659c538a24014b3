//! A VCF that has been found, and the test of whether it still wins in another position.

use crate::grid::{Bitboard, Cell};
use crate::proof::{Answers, Step, StepId};
use crate::threats::{Board, Threat};

/// A winning four, with the win that follows each legal block. Only in caro can there be two blocks.
#[derive(Clone, Debug)]
pub struct VcfLine {
    pub attack: Cell,
    pub blocks: Vec<(Cell, VcfLine)>,
}

impl VcfLine {
    /// Do these same moves win on `board`, where the attacker is to move? This is the proof checker's test too.
    pub fn wins_on<const WORDS: usize>(&self, board: &mut Board<WORDS>) -> bool {
        let attacker = board.turn();
        let threat = board.threat(self.attack, attacker);
        if threat == Threat::Five {
            return true;
        }
        let is_allowed = board.blocks().is_none_or(|blocks| blocks.contains(self.attack));
        if threat < Threat::Four || !is_allowed || board.is_forbidden(self.attack, attacker) {
            return false;
        }
        threat == Threat::WinningFour
            || after(board, self.attack, |board| {
                legal_blocks(board)
                    .is_some_and(|blocks| blocks.into_iter().all(|block| self.beats(block, board)))
            })
    }

    fn beats<const WORDS: usize>(&self, block: Cell, board: &mut Board<WORDS>) -> bool {
        let next = self.blocks.iter().find(|&&(cell, _)| cell == block);
        next.is_some_and(|(_, next)| after(board, block, |board| next.wins_on(board)))
    }

    /// Gives this win's steps to `add`, the last first, and returns what that makes of the first.
    pub fn to_steps<const WORDS: usize>(&self, add: &mut impl FnMut(Step) -> StepId) -> StepId {
        let point = Bitboard::<WORDS>::point;
        let branches =
            self.blocks.iter().map(|(block, next)| (point(*block), next.to_steps::<WORDS>(add))).collect();
        add(Step { attack: point(self.attack), answers: Answers { branches, ..Answers::default() } })
    }

    /// The same win without the fours that it does not need.
    pub fn trimmed<const WORDS: usize>(mut self, board: &mut Board<WORDS>) -> Self {
        let blocks = std::mem::take(&mut self.blocks);
        let trim = |board: &mut Board<WORDS>, (block, next): (Cell, Self)| {
            (block, after(board, block, |board| next.trimmed(board)))
        };
        if !blocks.is_empty() {
            self.blocks =
                after(board, self.attack, |board| blocks.into_iter().map(|next| trim(board, next)).collect());
        }
        match self.blocks.iter().position(|(_, next)| next.wins_on(board)) {
            Some(shortcut) => self.blocks.swap_remove(shortcut).1,
            None => self,
        }
    }
}

/// A five, or else a four that nothing stops.
pub fn finishing_move<const WORDS: usize>(board: &mut Board<WORDS>) -> Option<Cell> {
    let attacker = board.turn();
    board.cells(attacker, Threat::Five).first().or_else(|| {
        let mut fours = board.cells(attacker, Threat::WinningFour);
        if let Some(blocks) = board.blocks() {
            fours &= blocks;
        }
        fours.into_iter().find(|&cell| !board.is_forbidden(cell, attacker))
    })
}

/// If the side to move faces a four, its legal ways to stop it.
pub fn legal_blocks<const WORDS: usize>(board: &mut Board<WORDS>) -> Option<Bitboard<WORDS>> {
    let mut blocks = board.blocks()?;
    for block in blocks {
        if board.is_forbidden(block, board.turn()) {
            blocks.remove(block);
        }
    }
    Some(blocks)
}

/// Plays `cell`, calls `look`, and takes the move back.
pub fn after<const WORDS: usize, T>(
    board: &mut Board<WORDS>,
    cell: Cell,
    look: impl FnOnce(&mut Board<WORDS>) -> T,
) -> T {
    board.play(cell);
    let seen = look(board);
    board.undo();
    seen
}
