//! Wins by continuous fours.
//!
//! With many unrelated fours on the board, trying every subset is dear. So there are two searches: an exact one,
//! and a quick one in which each four must build on the one before, apart from a few jumps.

use super::budget::Shortage;
use super::search::Prover;
use crate::game::zobrist::Key;
use crate::grid::{Bitboard, Cell};
use crate::threats::{Board, Threat};

/// A winning four, with the win that follows each legal block. Only in caro can there be two blocks.
#[derive(Clone, Debug)]
pub struct Fours {
    pub attack: Cell,
    pub blocks: Vec<(Cell, Fours)>,
}

/// How hard to look for a win by fours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// At most this many `fours` before the last, of which `jumps` may owe nothing to the one before.
    Quick {
        fours: u8,
        jumps: u8,
    },
    Exact,
}

impl Reach {
    /// What is left after a four.
    fn after(self, is_jump: bool) -> Option<Self> {
        let Self::Quick { fours, jumps } = self else { return Some(self) };
        Some(Self::Quick { fours: fours.checked_sub(1)?, jumps: jumps.checked_sub(u8::from(is_jump))? })
    }
}

/// Positions that have no win by fours. A newer one may push out an older one.
pub struct DeadEnds(Vec<Key>);

impl DeadEnds {
    const MOST_BYTES: usize = 32 << 20;
    const FIRST_SLOTS: usize = 1 << 10;

    pub fn new() -> Self {
        Self(vec![Key::default(); Self::FIRST_SLOTS])
    }

    /// The share of `memory` that is set aside for this table.
    pub fn share(memory: usize) -> usize {
        (memory / 8).min(Self::MOST_BYTES)
    }

    fn contains(&self, key: Key) -> bool {
        self.0[self.slot(key)] == key
    }

    /// The table doubles as the search goes on, so that a short search touches little memory.
    fn insert(&mut self, key: Key, nodes: u64, memory: usize) {
        if nodes > self.0.len() as u64 && 2 * size_of_val(&self.0[..]) <= Self::share(memory) {
            self.0.extend_from_within(..);
        }
        let slot = self.slot(key);
        self.0[slot] = key;
    }

    fn slot(&self, key: Key) -> usize {
        key.0 as usize & (self.0.len() - 1)
    }
}

impl<const WORDS: usize> Prover<'_, WORDS> {
    /// A win by fours for the attacker, who is to move.
    pub fn find_fours(&mut self, reach: Reach) -> Result<Option<Fours>, Shortage> {
        self.continue_fours(reach, self.board.fours(self.attacker))
    }

    /// The `fresh` fours are those that the last one has made or improved.
    fn continue_fours(&mut self, reach: Reach, fresh: Bitboard<WORDS>) -> Result<Option<Fours>, Shortage> {
        if let Some(attack) = finishing_move(&mut self.board) {
            return Ok(Some(Fours { attack, blocks: Vec::new() }));
        }
        let fours = self.board.fours(self.attacker);
        if let Some(blocks) = self.board.blocks() {
            return self.try_fours(blocks & fours, reach.after(false));
        }
        if fours.is_empty() || (reach == Reach::Exact && self.dead_ends.contains(self.board.key())) {
            return Ok(None);
        }
        let urgent = self.board.cells(self.attacker, Threat::FourThree) | self.traps(fours);
        let builders = self.board.cells(self.attacker, Threat::FourPlus);
        let others = if reach == Reach::Exact { fours } else { builders };
        let groups = [(urgent, false), ((fresh & fours) - urgent, false), (others - fresh - urgent, true)];
        for (cells, is_jump) in groups {
            if let Some(win) = self.try_fours(cells, reach.after(is_jump))? {
                return Ok(Some(win));
            }
        }
        if reach == Reach::Exact {
            self.dead_ends.insert(self.board.key(), self.budget.nodes(), self.budget.memory());
        }
        Ok(None)
    }

    /// The fours whose block may be forbidden. That block is itself a point for a four.
    fn traps(&self, fours: Bitboard<WORDS>) -> Bitboard<WORDS> {
        let defender = !self.attacker;
        if !self.board.rule().has_fouls(defender) {
            return Bitboard::EMPTY;
        }
        let suspects =
            self.board.cells(defender, Threat::Foul) | self.board.cells(defender, Threat::DoubleThree);
        (suspects & fours)
            .into_iter()
            .fold(Bitboard::EMPTY, |traps, cell| traps | self.board.neighbours(cell))
            & fours
    }

    fn try_fours(&mut self, cells: Bitboard<WORDS>, reach: Option<Reach>) -> Result<Option<Fours>, Shortage> {
        let Some(reach) = reach.filter(|_| !cells.is_empty()) else { return Ok(None) };
        let before = Stock::of(&self.board, self.attacker);
        for attack in cells {
            if !self.board.is_forbidden(attack, self.attacker) {
                self.budget.spend()?;
                self.board.play(attack);
                let blocks = self.beat_blocks(reach, before)?;
                self.board.undo();
                if let Some(blocks) = blocks {
                    return Ok(Some(Fours { attack, blocks }));
                }
            }
        }
        Ok(None)
    }

    fn beat_blocks(
        &mut self,
        reach: Reach,
        before: Stock<WORDS>,
    ) -> Result<Option<Vec<(Cell, Fours)>>, Shortage> {
        let Some(blocks) = legal_blocks(&mut self.board) else { return Ok(None) };
        let mut wins = Vec::new();
        for block in blocks {
            self.board.play(block);
            let win =
                self.continue_fours(reach, Stock::of(&self.board, self.attacker).gained_since(before))?;
            self.board.undo();
            let Some(win) = win else { return Ok(None) };
            wins.push((block, win));
        }
        Ok(Some(wins))
    }
}

/// One side's points for a four.
#[derive(Clone, Copy)]
pub struct Stock<const WORDS: usize> {
    all: Bitboard<WORDS>,
    /// Those that do something on a second line.
    builders: Bitboard<WORDS>,
}

impl<const WORDS: usize> Stock<WORDS> {
    pub fn of(board: &Board<WORDS>, colour: crate::game::Colour) -> Self {
        let all = board.fours(colour);
        Self { all, builders: all - board.cells(colour, Threat::Four) }
    }

    pub fn gained_since(self, before: Self) -> Bitboard<WORDS> {
        (self.all - before.all) | (self.builders - before.builders)
    }
}

/// A five, or else a four that nothing stops.
fn finishing_move<const WORDS: usize>(board: &mut Board<WORDS>) -> Option<Cell> {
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

impl Fours {
    /// Do these same moves win on `board`, where the attacker is to move? The checker will ask just this.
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

/// Looks at the position after a move on `cell`.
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
