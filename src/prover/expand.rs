//! Node expansion: lists a new position's moves, each with its initial proof number.
//!
//! Most attacks are never searched, so whether one is really a threat is checked only when its own node is expanded.

use super::budget::Shortage;
use super::changes::{follow_ups, improved_fours, strongest};
use super::dfpn::{Breadth, Prover};
use super::heuristic::Heuristic;
use super::numbers::ProofNumbers;
use super::tt::Edge;
use super::vcf_line::{VcfLine, after, finishing_move, legal_blocks};
use crate::grid::{Bitboard, Cell};
use crate::threats::{Board, Pattern, Threat};

// What each kind of attack multiplies the difficulty by.
const DOUBLE_THREE_COST: f32 = 0.1;
const FOUR_COST: f32 = 3.0;
const THREE_COST: f32 = 4.0;
const FOUR_THREE_COST: f32 = 6.0;
const FOUR_PLUS_COST: f32 = 7.0;
const PLAIN_FOUR_COST: f32 = 12.0;
const QUIET_COST: f32 = 20.0;
/// A further factor for an attack that does not build on the one before.
const UNRELATED_COST: f32 = 2.0;

/// Even a narrow search tries every two this near to the root, where there are few positions to pay for.
const WIDE_PLIES: usize = 6;

pub enum Expansion {
    Solved(ProofNumbers),
    Open(Vec<Edge>),
}

impl<const WORDS: usize> Prover<'_, WORDS> {
    pub fn expand(&mut self, heuristic: Heuristic) -> Result<Expansion, Shortage> {
        if self.board.turn() == self.attacker { self.attacks(heuristic) } else { self.defences(heuristic) }
    }

    fn attacks(&mut self, heuristic: Heuristic) -> Result<Expansion, Shortage> {
        if self.find_vcf(self.breadth.reach())?.is_some() {
            return Ok(Expansion::Solved(ProofNumbers::PROVEN));
        }
        let blocks = self.board.blocks();
        let cells = self.board.legal(blocks.unwrap_or_else(|| self.candidates()));
        let related = follow_ups(&self.board);
        let mut edges = Vec::with_capacity(cells.len());
        for cell in cells {
            self.budget.spend()?;
            let (cost, heuristic) = after(&mut self.board, cell, |board| attack_cost(board, heuristic));
            let cost = match blocks {
                // A forced block is cheap, since the threat before it most likely still stands.
                Some(_) => cost.min(THREE_COST),
                None if related.contains(cell) => cost,
                None => cost * UNRELATED_COST,
            };
            edges.push(Edge { cell, is_delay: false, difficulty: cost * heuristic.difficulty() });
        }
        Ok(Expansion::Open(edges))
    }

    /// The attacks to try at this breadth, just after a VCF search has failed.
    fn candidates(&self) -> Bitboard<WORDS> {
        let least = match self.breadth {
            Breadth::Narrow if self.board.ply() >= WIDE_PLIES => Pattern::Three,
            Breadth::Narrow | Breadth::Wide => Pattern::Two,
            Breadth::Full => return self.board.empty_cells(),
        };
        let is_strong = |&cell: &Cell| strongest(self.board.shape(cell).combo(self.attacker)) >= least;
        let strong = self.board.candidates().into_iter().filter(is_strong).collect();
        (self.helpers & self.board.empty_cells()) | strong
    }

    /// The defender has no five to make, since the attacker blocks every four.
    fn defences(&mut self, heuristic: Heuristic) -> Result<Expansion, Shortage> {
        let (replies, threat) = match legal_blocks(&mut self.board) {
            Some(blocks) => (blocks, None),
            None => {
                let Some(threat) = self.threat()? else {
                    return Ok(Expansion::Solved(ProofNumbers::DISPROVEN));
                };
                (threat.defences(&mut self.board), Some(threat))
            }
        };
        let edge = |cell| {
            after(&mut self.board, cell, |board| {
                finishing_move(board).is_none().then(|| Edge {
                    cell,
                    is_delay: threat.as_ref().is_some_and(|threat| survives_block(threat, board)),
                    difficulty: heuristic.after_move(board, self.attacker).difficulty(),
                })
            })
        };
        Ok(Expansion::Open(replies.into_iter().filter_map(edge).collect()))
    }

    /// The null-move threat: the VCF that would follow if the defender passed.
    pub fn threat(&mut self) -> Result<Option<VcfLine>, Shortage> {
        self.board.pass();
        let threat = self.find_vcf(self.breadth.reach())?.map(|threat| threat.trimmed(&mut self.board));
        self.board.undo();
        Ok(threat)
    }
}

/// The cost of the attack just played, and the heuristic after it. A four is judged with its block in place.
fn attack_cost<const WORDS: usize>(board: &mut Board<WORDS>, before: Heuristic) -> (f32, Heuristic) {
    let attacker = !board.turn();
    let heuristic = before.after_move(board, attacker);
    if let Some(block) = board.cells(attacker, Threat::Five).first() {
        return (FOUR_COST, after(board, block, |board| heuristic.after_move(board, attacker)));
    }
    let cost = match improved_fours(board).into_iter().map(|cell| board.threat(cell, attacker)).max() {
        Some(Threat::WinningFour) if (board.sensible_moves().1 - board.fours(!attacker)).is_empty() => {
            DOUBLE_THREE_COST
        }
        Some(Threat::WinningFour) => THREE_COST,
        Some(Threat::FourThree) => FOUR_THREE_COST,
        Some(Threat::FourPlus) => FOUR_PLUS_COST,
        Some(_) => PLAIN_FOUR_COST,
        None => QUIET_COST,
    };
    (cost, heuristic)
}

/// Does the attacker face a four, and still have its `threat` once that is blocked?
fn survives_block<const WORDS: usize>(threat: &VcfLine, board: &mut Board<WORDS>) -> bool {
    legal_blocks(board).and_then(Bitboard::first).is_some_and(|block| {
        after(board, block, |board| {
            board.pass();
            let survives = threat.wins_on(board);
            board.undo();
            survives
        })
    })
}
