//! Which moves are worth trying under threat.
//!
//! Every line pattern comes with the cells that spoil it, so the defences against several threats are an
//! intersection of sets. The invariant: each move that is left out loses by force.

use super::lines::REACH;
use super::table::Spoilers;
use super::{Board, Pattern, Threat};
use crate::game::Colour;
use crate::grid::{Bitboard, Cell, Direction};

/// The opponent's most urgent threat against the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pressure {
    None,
    /// A four-three that would win in five plies.
    FourThree,
    /// An open four or double four that would win in three plies.
    WinningFour,
    /// A five.
    Five,
}

impl<const WORDS: usize> Board<WORDS> {
    /// The threat against the side to move, which has no five of its own to make, and the moves that may meet it.
    ///
    /// Under no threat, the moves are the [candidates](Self::candidates). In renju some may be forbidden.
    pub fn sensible_moves(&self) -> (Pressure, Bitboard<WORDS>) {
        let defender = self.turn();
        if let Some(blocks) = self.blocks() {
            (Pressure::Five, blocks)
        } else if let Some(defences) = self.common(Threat::WinningFour, Self::winning_four_defences) {
            (Pressure::WinningFour, defences | self.fours(defender))
        } else if let Some(defences) = self.common(Threat::FourThree, Self::four_three_defences) {
            (Pressure::FourThree, defences | self.fours(defender))
        } else {
            (Pressure::None, self.candidates())
        }
    }

    /// If the opponent could make five, the cells that stop every such five. Only in caro can there be two.
    #[inline]
    pub fn blocks(&self) -> Option<Bitboard<WORDS>> {
        let fives = self.cells(!self.turn(), Threat::Five);
        if fives.is_empty() {
            None
        } else if self.rule().is_caro() {
            self.common(Threat::Five, Self::caro_five_defences)
        } else {
            Some(if fives.has_several() { Bitboard::EMPTY } else { fives })
        }
    }

    /// If a four-three by `attacker` on `cell` would win by force, the cells where the four can be blocked.
    pub(super) fn blocks_of_winning_four_three(
        &self,
        cell: Cell,
        attacker: Colour,
    ) -> Option<Bitboard<WORDS>> {
        if self.shape(cell).combo(attacker).is_suspect() {
            return None;
        }
        let four = self.lines_with(cell, attacker, |pattern| pattern == Pattern::Four).next()?;
        let blocks = Self::along(cell, four, self.spoilers(cell, four, attacker).destroy);
        // A foul may turn into a legal four once the attacker's stone has cut one of its lines.
        let counters =
            |block| self.shape(block).patterns(!attacker).all().iter().any(|&line| line >= Pattern::Four);
        let is_sound = !blocks.into_iter().any(counters) && self.has_safe_follow_up(cell, attacker);
        is_sound.then_some(blocks)
    }

    /// Is it certain that renju will allow the open four that follows the three made on `cell`?
    fn has_safe_follow_up(&self, cell: Cell, attacker: Colour) -> bool {
        !self.rule().has_fouls(attacker)
            || self.lines_with(cell, attacker, Pattern::is_open_three).any(|direction| {
                let open_fours =
                    self.follow_ups(cell, direction, attacker, |pattern| pattern == Pattern::OpenFour);
                open_fours.into_iter().any(|next| {
                    let patterns = self.shape(next).patterns(attacker);
                    let others = || Direction::ALL.into_iter().filter(|&other| other != direction);
                    others().all(|other| patterns.along(other) < Pattern::Four)
                        && others().filter(|&other| patterns.along(other).is_open_three()).count() < 2
                })
            })
    }

    /// The moves that meet all of the opponent's real threats of one kind, if there is any such threat.
    #[inline]
    fn common(
        &self,
        threat: Threat,
        defences: impl Fn(&Self, Cell, Colour) -> Option<Bitboard<WORDS>>,
    ) -> Option<Bitboard<WORDS>> {
        let attacker = !self.turn();
        self.cells(attacker, threat)
            .into_iter()
            .filter_map(|cell| defences(self, cell, attacker))
            .reduce(|a, b| a & b)
    }

    /// Besides taking the point, a stone can enclose the five to come. It cannot enclose two.
    fn caro_five_defences(&self, cell: Cell, attacker: Colour) -> Option<Bitboard<WORDS>> {
        let fives = self.lines_with(cell, attacker, |pattern| pattern == Pattern::Five);
        let enclosing =
            fives.map(|line| Self::along(cell, line, self.spoilers(cell, line, attacker).destroy));
        Some(enclosing.reduce(|a, b| a & b)? | Bitboard::single(cell))
    }

    fn winning_four_defences(&self, cell: Cell, attacker: Colour) -> Option<Bitboard<WORDS>> {
        // A distant stone can make a false three real, and so forbid the point. Such threats restrict nothing.
        if self.shape(cell).combo(attacker).is_suspect() {
            return None;
        }
        let strengths = self.shape(cell).patterns(attacker).all().map(Pattern::four_strength);
        let total: usize = strengths.iter().sum();
        let mut defences = Bitboard::single(cell);
        for line in self.lines_with(cell, attacker, |pattern| pattern.four_strength() > 0) {
            let spoilers = self.spoilers(cell, line, attacker);
            match total - strengths[line as usize] {
                0 => defences |= Self::along(cell, line, spoilers.weaken),
                1 => defences |= Self::along(cell, line, spoilers.destroy),
                _ => {}
            }
        }
        Some(defences)
    }

    /// A defence spoils the four or the three, or arranges that blocking the four will make a four.
    fn four_three_defences(&self, cell: Cell, attacker: Colour) -> Option<Bitboard<WORDS>> {
        let blocks = self.blocks_of_winning_four_three(cell, attacker)?;
        let mut defences = blocks | Bitboard::single(cell);
        for line in self.lines_with(cell, attacker, Pattern::is_open_three) {
            defences |= if self.rule().has_fouls(attacker) {
                // It is enough to leave only forbidden ways to an open four.
                self.follow_ups(cell, line, attacker, |_| true)
            } else {
                Self::along(cell, line, self.spoilers(cell, line, attacker).destroy)
            };
        }
        if self.rule().is_caro() {
            // A stone at one end of the five to come makes the other end a block.
            for line in self.lines_with(cell, attacker, |pattern| pattern == Pattern::Four) {
                defences |= self.follow_ups(cell, line, attacker, |_| true);
            }
        }
        for block in blocks {
            for line in self.lines_with(block, !attacker, |pattern| pattern >= Pattern::Three) {
                defences |= self.follow_ups(block, line, !attacker, |pattern| pattern >= Pattern::Four);
            }
        }
        Some(defences)
    }

    /// The empty cells along `direction` where `colour` would have a `wanted` pattern, given a stone on `cell`.
    fn follow_ups(
        &self,
        cell: Cell,
        direction: Direction,
        colour: Colour,
        wanted: impl Fn(Pattern) -> bool,
    ) -> Bitboard<WORDS> {
        let span = self.lines.span(Bitboard::<WORDS>::point(cell), direction).with_stone(colour);
        let is_wanted =
            |&offset: &i32| span.is_empty(offset) && wanted(self.tables.patterns(span, offset)[colour]);
        Self::along(cell, direction, (-REACH..=REACH).filter(is_wanted))
    }

    fn lines_with(
        &self,
        cell: Cell,
        colour: Colour,
        wanted: impl Fn(Pattern) -> bool,
    ) -> impl Iterator<Item = Direction> {
        let patterns = self.shape(cell).patterns(colour);
        Direction::ALL.into_iter().filter(move |&direction| wanted(patterns.along(direction)))
    }

    fn spoilers(&self, cell: Cell, direction: Direction, attacker: Colour) -> Spoilers {
        self.tables.spoilers(self.lines.span(Bitboard::<WORDS>::point(cell), direction), attacker)
    }

    fn along(cell: Cell, direction: Direction, offsets: impl Iterator<Item = i32>) -> Bitboard<WORDS> {
        offsets.map(|offset| Bitboard::<WORDS>::step(cell, direction, offset)).collect()
    }
}
