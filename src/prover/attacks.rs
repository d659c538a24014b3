//! Lists a position's moves, each with a guess at its difficulty.

use super::budget::Shortage;
use super::estimate::Outlook;
use super::fours::{Fours, Stock, after, legal_blocks};
use super::numbers::Numbers;
use super::search::{Breadth, Prover};
use super::table::Edge;
use crate::grid::{Bitboard, Cell};
use crate::threats::{Board, Pattern, Threat};

/// What each kind of attack multiplies the difficulty by.
const FOUR_COST: f32 = 1.0;
const THREE_COST: f32 = 4.0;
const FOUR_THREE_COST: f32 = 6.0;
const BUILDER_COST: f32 = 10.0;
const QUIET_COST: f32 = 30.0;

impl<const WORDS: usize> Prover<'_, WORDS> {
    /// Adds the moves of a new position to `edges`, unless its result is plain.
    pub fn expand(&mut self, outlook: Outlook, edges: &mut Vec<Edge>) -> Result<Option<Numbers>, Shortage> {
        if self.board.turn() == self.attacker {
            self.expand_attack(outlook, edges)
        } else {
            self.expand_defence(outlook, edges)
        }
    }

    /// Whether a move is a threat is left for its own expansion to find out, as most are never tried.
    fn expand_attack(
        &mut self,
        outlook: Outlook,
        edges: &mut Vec<Edge>,
    ) -> Result<Option<Numbers>, Shortage> {
        if self.find_fours(self.breadth.reach())?.is_some() {
            return Ok(Some(Numbers::WON));
        }
        let blocks = self.board.blocks();
        let cells = blocks.unwrap_or_else(|| self.candidates());
        let before = Stock::of(&self.board, self.attacker);
        for cell in self.board.legal(cells) {
            self.budget.spend()?;
            self.board.play(cell);
            let (cost, outlook) = self.appraise(outlook.after_move(&self.board, self.attacker), before);
            self.board.undo();
            let is_kept = blocks.is_some() || self.breadth != Breadth::Narrow;
            if let Some(cost) = cost.or(is_kept.then_some(QUIET_COST)) {
                let cost = if blocks.is_some() { cost.min(THREE_COST) } else { cost };
                edges.push(Edge { cell, is_delay: false, difficulty: cost * outlook.difficulty() });
            }
        }
        Ok(None)
    }

    fn candidates(&self) -> Bitboard<WORDS> {
        if self.breadth == Breadth::Full {
            return self.board.empty_cells();
        }
        let fours = self.board.fours(self.attacker);
        let near_fours =
            fours.into_iter().fold(Bitboard::EMPTY, |near, cell| near | self.board.neighbours(cell));
        let is_promising = |&cell: &Cell| {
            let best = self.board.shape(cell).patterns(self.attacker).all().into_iter().max();
            let is_near = self.breadth == Breadth::Wide || near_fours.contains(cell);
            best >= Some(if is_near { Pattern::Two } else { Pattern::Three })
        };
        self.board.candidates().into_iter().filter(is_promising).collect()
    }

    /// The cost of the attack just played, if it looks like a threat, and the outlook once a four is blocked.
    fn appraise(&mut self, outlook: Outlook, before: Stock<WORDS>) -> (Option<f32>, Outlook) {
        let attacker = self.attacker;
        let has = |threat| !self.board.cells(attacker, threat).is_empty();
        if let Some(block) = self.board.cells(attacker, Threat::Five).first() {
            return (
                Some(FOUR_COST),
                after(&mut self.board, block, |board| outlook.after_move(board, attacker)),
            );
        }
        let gained = Stock::of(&self.board, attacker).gained_since(before);
        let cost = if has(Threat::WinningFour) {
            Some(THREE_COST)
        } else if has(Threat::FourThree) {
            Some(FOUR_THREE_COST)
        } else if !(gained & self.board.cells(attacker, Threat::FourPlus)).is_empty() {
            Some(BUILDER_COST)
        } else {
            (!gained.is_empty()).then_some(QUIET_COST)
        };
        (cost, outlook)
    }

    /// The defender has no five to make, since the attacker blocks every four.
    fn expand_defence(
        &mut self,
        outlook: Outlook,
        edges: &mut Vec<Edge>,
    ) -> Result<Option<Numbers>, Shortage> {
        let (replies, threat) = match legal_blocks(&mut self.board) {
            Some(blocks) => (blocks, None),
            None => {
                let Some(threat) = self.threat()? else { return Ok(Some(Numbers::FAILED)) };
                let (_, sensible) = self.board.sensible_moves();
                let is_pressed = self.board.sensible_moves().0 != crate::threats::Pressure::None;
                let cells = if is_pressed { sensible } else { self.board.empty_cells() };
                (threat.defences(&mut self.board, cells), Some(threat))
            }
        };
        edges.extend(replies.into_iter().map(|cell| {
            after(&mut self.board, cell, |board| Edge {
                cell,
                is_delay: threat.as_ref().is_some_and(|threat| survives_block(threat, board)),
                difficulty: outlook.after_move(board, self.attacker).difficulty(),
            })
        }));
        Ok(None)
    }

    /// The win by fours that would follow if the defender passed.
    pub fn threat(&mut self) -> Result<Option<Fours>, Shortage> {
        self.board.pass();
        let threat = self.find_fours(self.breadth.reach())?.map(|threat| threat.trimmed(&mut self.board));
        self.board.undo();
        Ok(threat)
    }
}

/// Does the attacker face a four, and still have its `threat` once that is blocked?
fn survives_block<const WORDS: usize>(threat: &Fours, board: &mut Board<WORDS>) -> bool {
    legal_blocks(board).and_then(Bitboard::first).is_some_and(|block| {
        after(board, block, |board| {
            board.pass();
            let survives = threat.wins_on(board);
            board.undo();
            survives
        })
    })
}
