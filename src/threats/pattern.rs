//! What a stone makes along one line.

use strum::VariantArray;

use crate::grid::Direction;

/// What a stone on an empty cell would make along one line, weakest first.
///
/// Only [`Five`](Self::Five) comes from the rules. Each of the others is defined by what one more stone can make.
/// In the examples, `*` is the new stone, `X` its friends and `O` the opponent's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, VariantArray)]
#[repr(u8)]
pub enum Pattern {
    /// No five can pass through the stone: `O.X*.O`.
    Dead,
    /// One stone short of a two: `O*....`.
    One,
    /// One stone short of an open two: `...*...`.
    OpenOne,
    /// One stone short of a three: `OX*...`.
    Two,
    /// One stone short of an open three, in one or two ways: `.X..*.`.
    OpenTwo,
    /// The same in three ways: `..X.*..`.
    WideTwo,
    /// The same in four or more ways: `...X*...`.
    WidestTwo,
    /// One stone short of a four: `OXX*..`.
    Three,
    /// One stone short of an open four, in one way: `.XX.*.`.
    OpenThree,
    /// The same in several ways: `..XX*..`.
    WideThree,
    /// One stone short of five, and one reply stops it: `OXXX*.`.
    Four,
    /// One stone short of five, and no reply stops it: `.XXX*.`.
    OpenFour,
    /// A winning row.
    Five,
    /// For Black in renju, an overline or two fours on this one line: `X.X*X.X`.
    Foul,
}

impl Pattern {
    pub const ALL: [Self; 14] = *Self::VARIANTS.as_array().unwrap();

    pub fn is_open_two(self) -> bool {
        matches!(self, Self::OpenTwo | Self::WideTwo | Self::WidestTwo)
    }

    pub fn is_open_three(self) -> bool {
        matches!(self, Self::OpenThree | Self::WideThree)
    }

    /// How many replies it takes to stop this line's fours, counting to two.
    pub fn four_strength(self) -> usize {
        match self {
            Self::Four => 1,
            Self::OpenFour => 2,
            _ => 0,
        }
    }
}

/// One side's four patterns at a cell, in four bits each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Patterns(pub(super) u16);

impl Patterns {
    pub fn index(self) -> usize {
        self.0.into()
    }

    pub(super) fn new(patterns: [Pattern; 4]) -> Self {
        Self(patterns.iter().rev().fold(0, |bits, &pattern| bits << 4 | pattern as u16))
    }

    pub fn along(self, direction: Direction) -> Pattern {
        Pattern::ALL[usize::from(self.0 >> (4 * direction as usize) & 15)]
    }

    pub fn all(self) -> [Pattern; 4] {
        Direction::ALL.map(|direction| self.along(direction))
    }
}
