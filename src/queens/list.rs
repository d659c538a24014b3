//! Every solution, one at a time.

use std::iter::FusedIterator;

use super::attacks::{Attacks, members};
use super::placement::Placement;
use super::size::{Size, SizeError};

/// The solutions on a board of side `n`, from 1 to 32, in lexicographic order. Each is found when it is asked for.
pub fn solutions(n: u32) -> Result<Solutions, SizeError> {
    let board = Attacks::empty(Size::new(n)?.get());
    Ok(Solutions { rows: vec![Row { above: board, untried: board.safe_columns(0), column: 0 }] })
}

/// The iterator that [`solutions`] returns.
#[derive(Clone, Debug)]
pub struct Solutions {
    /// The stack of a backtracking search.
    rows: Vec<Row>,
}

#[derive(Clone, Copy, Debug)]
struct Row {
    above: Attacks,
    untried: u32,
    column: u32,
}

impl Iterator for Solutions {
    type Item = Placement;

    fn next(&mut self) -> Option<Placement> {
        loop {
            let number = self.rows.len().checked_sub(1)?;
            let row = &mut self.rows[number];
            let Some(column) = members(row.untried).next() else {
                self.rows.pop();
                continue;
            };
            (row.column, row.untried) = (column, row.untried ^ 1 << column);
            let board = row.above.with(number as u32, column);
            if board.free_rows() == 0 {
                return Some(Placement::new(self.rows.iter().map(|row| row.column).collect()));
            }
            let untried = board.safe_columns(number as u32 + 1);
            if untried != 0 {
                self.rows.push(Row { above: board, untried, column: 0 });
            }
        }
    }
}

impl FusedIterator for Solutions {}
