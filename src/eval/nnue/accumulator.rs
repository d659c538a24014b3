//! The part of the network that is updated move by move, from the board's log of changes.

use super::inputs::IMPORTANCE;
use super::layout::HALF;
use super::simd::{Aligned, Bytes, Words};
use crate::game::{ByColour, Colour};
use crate::grid::Cell;
use crate::threats::{Board, Change, Combo, Shape};

/// What each combo of one side adds to its accumulator. With a row for every index, it needs no bounds check.
pub type ComboRows = [Words<HALF>; Combo::INDEX_LIMIT];

/// A byte for each cell, in the order of a bitboard's bits.
#[derive(Clone, Copy)]
pub struct Importance<const WORDS: usize>(pub [Bytes; WORDS]);

impl<const WORDS: usize> Importance<WORDS> {
    pub fn of(board: &Board<WORDS>) -> Self {
        let mut importance = Self([Aligned([0; _]); WORDS]);
        board.empty_cells().into_iter().for_each(|cell| importance.set(cell, board.shape(cell), &IMPORTANCE));
        importance
    }

    #[inline(always)]
    fn set(&mut self, cell: Cell, shape: Shape, table: &[u8; Combo::INDEX_LIMIT]) {
        let of = |colour| table[shape.combo(colour).index()];
        self.0[cell.index() / 64 % WORDS].0[cell.index() % 64] =
            of(Colour::Black).saturating_add(of(Colour::White));
    }
}

#[derive(Clone, Copy)]
pub struct Accumulator<const WORDS: usize> {
    /// The rows of each side's combos, summed over the board.
    pub sums: ByColour<Words<HALF>>,
    pub importance: Importance<WORDS>,
}

impl<const WORDS: usize> Accumulator<WORDS> {
    pub fn new(rows: ByColour<&ComboRows>, board: &Board<WORDS>) -> Self {
        let sum = |colour| {
            let rows = board
                .empty_cells()
                .into_iter()
                .map(|cell| &rows[colour][board.shape(cell).combo(colour).index()]);
            rows.fold(Words::ZERO, |sum, row| sum.plus(row))
        };
        Self { sums: ByColour::from_fn(sum), importance: Importance::of(board) }
    }

    #[inline(always)]
    pub fn apply(&mut self, rows: ByColour<&ComboRows>, changes: &[Change]) {
        let (ByColour([mut black, mut white]), table) = (self.sums, &*IMPORTANCE);
        for &Change { cell, before, after } in changes {
            let row = |colour, shape: Shape| &rows[colour][shape.combo(colour).index()];
            black = black.minus(row(Colour::Black, before)).plus(row(Colour::Black, after));
            white = white.minus(row(Colour::White, before)).plus(row(Colour::White, after));
            self.importance.set(cell, after, table);
        }
        self.sums = ByColour([black, white]);
    }
}
