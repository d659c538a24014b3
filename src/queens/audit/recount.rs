//! Counts one unit, a piece at a time.
//!
//! A piece fixes the first few queens of the top half. Its tops and its bottoms are [listed](super::listing) by
//! backtracking, and then the [pairs](super::pairs) that are at peace are counted.

use super::listing::Listing;
use super::pairs::peaceful_pairs;
use super::unit::{Half, Unit};
use crate::queens::attacks::{Attacks, members};

impl Unit {
    /// The subtotal.
    pub fn recount(self) -> u128 {
        (0..piece_count(self.size)).map(|piece| self.recount_piece(piece)).sum()
    }

    /// The part of the subtotal whose first few queens are those that the digits of `piece` choose.
    pub(super) fn recount_piece(self, piece: u64) -> u128 {
        match fixed_rows(self.size) {
            // A listing must know its first queen.
            0 => (0..self.size.div_ceil(2)).map(|choice| self.recount_from(1, choice.into())).sum(),
            fixed => self.recount_from(fixed as usize, piece),
        }
    }

    fn recount_from(self, fixed: usize, mut digits: u64) -> u128 {
        let (mut top_rows, mut bottom_rows) = (self.rows(Half::Top), self.rows(Half::Bottom));
        let (mut board, choices) = (Attacks::empty(self.size), u64::from(self.size.div_ceil(2)));
        for (row, allowed) in &mut top_rows[..fixed] {
            let column = members(*allowed).nth((digits % choices) as usize);
            let Some(column) = column.filter(|column| board.safe_columns(*row) >> column & 1 == 1) else {
                return 0;
            };
            (board, *allowed, digits) = (board.with(*row, column), 1 << column, digits / choices);
        }
        for (row, allowed) in top_rows[fixed..].iter_mut().chain(&mut bottom_rows) {
            *allowed &= board.safe_columns(*row);
        }

        let first_column = top_rows[0].1.trailing_zeros();
        let tops = Listing::new(self, Half::Top, top_rows, first_column);
        let bottoms = Listing::new(self, Half::Bottom, bottom_rows, first_column);
        let (mut solutions, mut both_marked) = (0, 0);
        tops.for_each_batch(|tops| {
            bottoms.for_each_batch(|bottoms| {
                solutions += u128::from(peaceful_pairs(&mut tops.all, &mut bottoms.all));
                both_marked += u128::from(peaceful_pairs(&mut tops.marked, &mut bottoms.marked));
            });
        });
        let [usual, marked] = self.weights().map(u128::from);
        usual * (solutions - both_marked) + marked * both_marked
    }
}

/// How many pieces each unit of a board is cut into, so that threads can share it and a journal can save it part done.
pub fn piece_count(size: u32) -> u64 {
    u64::from(size.div_ceil(2)).pow(fixed_rows(size))
}

/// Changing this changes what an audit's journal means.
fn fixed_rows(size: u32) -> u32 {
    match size {
        ..=21 => 0,
        22..=24 => 1,
        25..=26 => 2,
        _ => 3,
    }
}
