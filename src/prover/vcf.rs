//! The search for a VCF: a victory by continuous fours.
//!
//! With many unrelated fours on the board, trying every subset of them is slow. So besides the exact search there is
//! a quick one, in which each four must build on the one before, apart from a few *jumps*.

use super::budget::Shortage;
use super::changes::{improved_fours, improved_threes};
use super::dfpn::Prover;
use super::vcf_line::{VcfLine, finishing_move, legal_blocks};
use crate::grid::{Bitboard, Cell};
use crate::threats::Threat;

/// How much of the VCF tree to search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// At most this many `fours` before the last, of which `jumps` need not build on the one before.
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

impl<const WORDS: usize> Prover<'_, WORDS> {
    /// A VCF for the attacker, who is to move. If there is none, `helpers` holds the cells that might create one.
    pub fn find_vcf(&mut self, reach: Reach) -> Result<Option<VcfLine>, Shortage> {
        self.helpers = Bitboard::EMPTY;
        self.vcf_attack(reach, self.board.fours(self.attacker))
    }

    /// The `fresh` fours are those that the last one has made or improved.
    fn vcf_attack(&mut self, reach: Reach, fresh: Bitboard<WORDS>) -> Result<Option<VcfLine>, Shortage> {
        if let Some(attack) = finishing_move(&mut self.board) {
            return Ok(Some(VcfLine { attack, blocks: Vec::new() }));
        }
        let fours = self.board.fours(self.attacker);
        if let Some(blocks) = self.board.blocks() {
            self.helpers |= blocks;
            return self.try_fours(blocks & fours, reach.after(false));
        }
        if fours.is_empty() || (reach == Reach::Exact && self.vcf_cache.contains(self.board.key())) {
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
            self.vcf_cache.insert(self.board.key());
        }
        Ok(None)
    }

    /// In renju, the fours whose block may be a foul. Such a block is on a point where the attacker has a four too.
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

    fn try_fours(
        &mut self,
        cells: Bitboard<WORDS>,
        reach: Option<Reach>,
    ) -> Result<Option<VcfLine>, Shortage> {
        let Some(reach) = reach.filter(|_| !cells.is_empty()) else { return Ok(None) };
        for attack in cells {
            if self.board.is_forbidden(attack, self.attacker) {
                self.helpers |= self.board.neighbours(attack);
                continue;
            }
            self.budget.spend()?;
            self.board.play(attack);
            let blocks = self.vcf_defend(reach)?;
            self.board.undo();
            if let Some(blocks) = blocks {
                return Ok(Some(VcfLine { attack, blocks }));
            }
        }
        Ok(None)
    }

    fn vcf_defend(&mut self, reach: Reach) -> Result<Option<Vec<(Cell, VcfLine)>>, Shortage> {
        let fresh = improved_fours(&self.board);
        self.helpers |= improved_threes(&self.board);
        let Some(blocks) = legal_blocks(&mut self.board) else { return Ok(None) };
        let mut wins = Vec::new();
        for block in blocks {
            self.board.play(block);
            let win = self.vcf_attack(reach, fresh)?;
            self.board.undo();
            let Some(win) = win else { return Ok(None) };
            wins.push((block, win));
        }
        Ok(Some(wins))
    }
}
