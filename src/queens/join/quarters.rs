//! Every way to place queens on given rows and columns of a top quarter, as masks of diagonals.
//!
//! This is the plain search, which needs no memory. [`shelves`](super::shelves) is the fast way to the same lists.

use super::diagonals::{Diagonals, Mask, mirror};
use super::lines::Lines;
use crate::queens::attacks::members;

const MAX_SIDE: usize = 16;

/// One of the two top quarters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Left,
    Right,
}

impl Side {
    pub fn other(self) -> Self {
        if self == Self::Left { Self::Right } else { Self::Left }
    }
}

/// A quarter's columns, and perhaps the middle column of an odd board, which is bit 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Columns(pub u32);

impl Columns {
    pub fn new(lines: Lines) -> Self {
        Self(lines << 1)
    }

    pub fn with_middle(lines: Lines) -> Self {
        Self(lines << 1 | 1)
    }
}

/// A quarter with one queen on each of these rows and columns.
#[derive(Clone, Copy, Debug)]
pub struct Quarter {
    pub side: Side,
    pub columns: Columns,
    pub rows: Lines,
    /// The rows and columns are the same set, and only one of each placement and its reflection is wanted.
    pub leaning: bool,
}

/// The squares of one board's quarters.
#[derive(Debug)]
pub struct Quarters {
    /// The left quarter's squares, by row and then by bit of [`Columns`].
    squares: [[Mask; MAX_SIDE + 1]; MAX_SIDE],
}

impl Quarters {
    pub fn new(size: u32) -> Self {
        let (side, diagonals) = (size / 2, Diagonals::new(size));
        let mut squares = [[0; MAX_SIDE + 1]; MAX_SIDE];
        for row in 0..side {
            for column in 0..=side {
                squares[row as usize][column as usize] = diagonals.of_square(side - 1 - row, side - column);
            }
        }
        Self { squares }
    }

    /// The diagonals through a square of the left quarter.
    pub fn square(&self, row: u32, column_bit: u32) -> Mask {
        self.squares[row as usize][column_bit as usize]
    }

    pub fn for_each(&self, quarter: Quarter, mut found: impl FnMut(Mask)) {
        let start = Partial { rows: quarter.rows, columns: quarter.columns.0, ..Partial::default() };
        self.extend(start, &mut [0; MAX_SIDE], &mut |mask, queens| {
            if !quarter.leaning || leans(quarter.rows, queens) {
                found(if quarter.side == Side::Left { mask } else { mirror(mask) });
            }
        });
    }

    /// `queens` holds the bit of [`Columns`] that each row has taken.
    fn extend(&self, from: Partial, queens: &mut [u8; MAX_SIDE], found: &mut impl FnMut(Mask, &[u8])) {
        let Some(row) = members(from.rows).next() else { return found(from.mask, queens) };
        let height = MAX_SIDE as u32 - 1 - row;
        for column in members(from.columns & !(from.rising >> row) & !(from.falling >> height)) {
            queens[row as usize] = column as u8;
            let next = Partial {
                rows: from.rows ^ (1 << row),
                columns: from.columns ^ (1 << column),
                rising: from.rising | 1 << (column + row),
                falling: from.falling | 1 << (column + height),
                mask: from.mask | self.square(row, column),
            };
            self.extend(next, queens, found);
        }
    }
}

/// The lines that are still to be filled, and the diagonals that are taken.
#[derive(Clone, Copy, Default)]
struct Partial {
    rows: Lines,
    columns: u32,
    rising: u32,
    falling: u32,
    mask: Mask,
}

/// Is this placement smaller than its reflection, comparing columns row by row?
fn leans(rows: Lines, queens: &[u8]) -> bool {
    let column_of = |row: u32| u32::from(queens[row as usize]) - 1;
    let row_of = |column| members(rows).find(|&row| column_of(row) == column);
    members(rows).map(|row| Some(column_of(row))).lt(members(rows).map(row_of))
}
