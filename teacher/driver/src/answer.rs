//! What the network says of a position.

use fivefold::grid::Cell;

use crate::variant::{Bits, Variant};

/// Moves that the policy ranks lower than this are never played.
const MOST_MOVES: usize = 24;

/// A logit for each point, then the value and the chance of a draw.
#[derive(Clone, Copy)]
pub struct Answer<'a>(pub &'a [f32]);

impl Answer<'_> {
    pub fn length(variant: Variant) -> usize {
        variant.area() + 2
    }

    /// From -1 to 1, for the side to move.
    pub fn value(self) -> f32 {
        self.0[self.0.len() - 2]
    }

    pub fn draw(self) -> f32 {
        self.0[self.0.len() - 1]
    }

    /// The likeliest `moves` first, each with the logarithm of its share.
    pub fn policy(self, variant: Variant, moves: Bits) -> Vec<(Cell, f32)> {
        let mut list: Vec<_> = moves.into_iter().map(|cell| (cell, self.0[variant.index(cell)])).collect();
        let order = |a: &(Cell, f32), b: &(Cell, f32)| b.1.total_cmp(&a.1);
        if list.len() > MOST_MOVES {
            list.select_nth_unstable_by(MOST_MOVES, order);
            list.truncate(MOST_MOVES);
        }
        list.sort_unstable_by(order);
        let top = list[0].1;
        let total = top + list.iter().map(|entry| (entry.1 - top).exp()).sum::<f32>().ln();
        list.iter_mut().for_each(|entry| entry.1 -= total);
        list
    }
}
