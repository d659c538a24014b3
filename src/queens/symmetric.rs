//! The count up to symmetry.
//!
//! By Burnside's lemma it is the mean, over the board's eight symmetries, of the solutions that each leaves unchanged.
//! No reflection leaves one unchanged beyond N=1, and those that a rotation does are few enough to search for.

use rayon::iter::{IntoParallelIterator, ParallelIterator};

use super::attacks::{Attacks, members};
use super::size::Size;

#[derive(Clone, Copy)]
enum Turn {
    Half,
    Quarter,
}

/// The number of solutions up to symmetry, given the number of all solutions.
pub fn unique_from_total(size: Size, total: u128) -> u128 {
    eightfold_classes(size, total) / 8
}

/// Eight times the number of solutions up to symmetry. A wrong `total` will seldom give a multiple of eight.
pub fn eightfold_classes(size: Size, total: u128) -> u128 {
    match size.get() {
        1 => 8 * total,
        size => total + unchanged_by(Turn::Half, size) + 2 * unchanged_by(Turn::Quarter, size),
    }
}

fn unchanged_by(turn: Turn, size: u32) -> u128 {
    let (empty, middle) = (Attacks::empty(size), size / 2);
    // The middle row maps to itself under half a turn, so its queen can only be on the centre.
    let board = if size % 2 == 1 { empty.with(middle, middle) } else { empty };
    let search = Search { turn, last: size - 1 };
    // The mirror image of such a solution is another, so half of the first row is enough.
    2 * (0..middle).into_par_iter().map(|column| search.completions(board, 0, column)).sum::<u128>()
}

#[derive(Clone, Copy)]
struct Search {
    turn: Turn,
    last: u32,
}

impl Search {
    /// The ways to finish `board` with a queen on this square, and so on its images too.
    fn completions(self, board: Attacks, row: u32, column: u32) -> u128 {
        let (far_row, far_column) = (self.last - row, self.last - column);
        let board = match self.turn {
            Turn::Half => board.with_all(&[(row, column), (far_row, far_column)]),
            Turn::Quarter => {
                board.with_all(&[(row, column), (column, far_row), (far_row, far_column), (far_column, row)])
            }
        };
        let Some(board) = board else { return 0 };
        let Some(row) = members(board.free_rows()).next() else { return 1 };
        members(board.safe_columns(row)).map(|column| self.completions(board, row, column)).sum()
    }
}
