//! Points, and the four directions in which they line up.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A point of a board, counted from 0 at the top left. It displays as `x,y`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Point {
    /// The column, from the left.
    pub x: u8,
    /// The row, from the top.
    pub y: u8,
}

impl Point {
    /// The point in column `x` and row `y`.
    pub const fn new(x: u8, y: u8) -> Self {
        Self { x, y }
    }

    /// How many steps of a chess king lead to `other`.
    pub(crate) fn distance(self, other: Self) -> u8 {
        self.x.abs_diff(other.x).max(self.y.abs_diff(other.y))
    }

    /// The name that players write, such as `h8`, on a board of `height` rows and at most 26 columns.
    #[doc(hidden)]
    pub fn name(self, height: u8) -> String {
        format!("{}{}", column_letter(self.x), i32::from(height) - i32::from(self.y))
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.x, self.y)
    }
}

pub(super) fn column_letter(x: u8) -> char {
    ('a'..='z').nth(usize::from(x)).unwrap_or('?')
}

/// A way for points to line up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// Along a row, to the right.
    Across,
    /// Down a column.
    Down,
    /// Down and to the right.
    Falling,
    /// Up and to the right.
    Rising,
}

impl Direction {
    /// All four directions.
    pub const ALL: [Self; 4] = [Self::Across, Self::Down, Self::Falling, Self::Rising];

    /// The change in `x` and `y` for one step.
    pub const fn delta(self) -> (i32, i32) {
        match self {
            Self::Across => (1, 0),
            Self::Down => (0, 1),
            Self::Falling => (1, 1),
            Self::Rising => (1, -1),
        }
    }
}
