//! Everything that the board knows about one cell, in one word.

use super::table::Combos;
use super::{Combo, Pattern, Patterns};
use crate::game::{ByColour, Colour};
use crate::grid::Direction;

/// What a stone of either colour would make on a cell. An occupied cell has the default.
///
/// From the lowest bits up, it holds Black's and White's [`Patterns`], and then their [`Combo`]s.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Shape(u64);

impl Shape {
    pub fn patterns(self, colour: Colour) -> Patterns {
        Patterns((self.0 >> (16 * colour as u32)) as u16)
    }

    /// Both sides' patterns, as one number.
    pub fn all_patterns(self) -> u32 {
        self.0 as u32
    }

    pub fn combo(self, colour: Colour) -> Combo {
        Combo((self.0 >> (32 + 16 * colour as u32)) as u16)
    }

    /// Replaces both sides' patterns along one direction. The combos are then out of date.
    pub(super) fn with_patterns(self, direction: Direction, patterns: ByColour<Pattern>) -> Self {
        let shift = 4 * direction as u32;
        let both = patterns[Colour::Black] as u64 | (patterns[Colour::White] as u64) << 16;
        Self(self.0 & !(0x000f_000f << shift) | both << shift)
    }

    /// The bits in which two pairs of patterns differ: Black's, and above them White's.
    pub(super) fn flips(before: ByColour<Pattern>, after: ByColour<Pattern>) -> u8 {
        let [black, white] = Colour::ALL.map(|colour| before[colour] as u8 ^ after[colour] as u8);
        black | white << 4
    }

    /// Puts [`flips`](Self::flips) where the patterns along `direction` are.
    pub(super) fn widen(direction: Direction, flips: u8) -> u32 {
        ((u32::from(flips) | u32::from(flips) << 12) & 0x000f_000f) << (4 * direction as u32)
    }

    /// Applies flips that were [widened](Self::widen). The combos are then out of date.
    pub(super) fn flipped(self, flips: u32) -> Self {
        Self(self.0 ^ u64::from(flips))
    }

    /// Brings the combos up to date.
    pub(super) fn with_combos(self, combos: Combos) -> Self {
        let combo = |colour| u64::from(combos[colour][usize::from(self.patterns(colour).0)].0);
        Self(u64::from(self.0 as u32) | combo(Colour::Black) << 32 | combo(Colour::White) << 48)
    }

    pub(super) fn differs_in_threats(self, other: Self) -> bool {
        let threats = u64::from(Combo::THREAT_BITS);
        (self.0 ^ other.0) & (threats << 32 | threats << 48) != 0
    }
}
