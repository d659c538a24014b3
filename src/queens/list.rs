//! Every solution, one at a time.

use std::iter::FusedIterator;

use super::attacks::{Attacks, members};
use super::placement::Placement;
use super::size::{Size, SizeError};

/// The solutions on a board of side `n`, from 1 to 32, in lexicographic order. Each is found when it is asked for.
pub fn solutions(n: u32) -> Result<Solutions, SizeError> {
    Ok(Solutions::completing(Attacks::empty(Size::new(n)?.get()), vec![0; n as usize]))
}

/// The iterator that [`solutions`] returns.
#[derive(Clone, Debug)]
pub struct Solutions {
    /// The stack of a backtracking search. Each board has a queen more than the last, on its first free row.
    stack: Vec<Step>,
    columns: Vec<u32>,
}

#[derive(Clone, Copy, Debug)]
struct Step {
    board: Attacks,
    /// The columns of the first free row that are still to be tried.
    untried: u32,
}

impl Step {
    fn new(board: Attacks) -> Self {
        Self { board, untried: members(board.free_rows()).next().map_or(0, |row| board.safe_columns(row)) }
    }
}

impl Solutions {
    /// `columns` has those of the queens that `board` has.
    pub(super) fn completing(board: Attacks, columns: Vec<u32>) -> Self {
        Self { stack: vec![Step::new(board)], columns }
    }
}

impl Iterator for Solutions {
    type Item = Placement;

    fn next(&mut self) -> Option<Placement> {
        loop {
            let step = self.stack.last_mut()?;
            let Some(row) = members(step.board.free_rows()).next() else {
                self.stack.pop();
                return Some(Placement::new(self.columns.clone()));
            };
            let Some(column) = members(step.untried).next() else {
                self.stack.pop();
                continue;
            };
            step.untried ^= 1 << column;
            self.columns[row as usize] = column;
            let next = Step::new(step.board.with(row, column));
            if next.untried != 0 || next.board.free_rows() == 0 {
                self.stack.push(next);
            }
        }
    }
}

impl FusedIterator for Solutions {}
