//! The knight's tour, by backtracking in Warnsdorff's order: first to the square with the fewest ways on.
//!
//! Ties go to the square farthest from the centre, so that no corner is left stranded. That order almost never
//! has to turn back, and since the search is complete, its failure proves that there is no tour.

use std::cmp::Reverse;

use super::piece::Field;
use super::{Piece, Square};

/// A path on which a knight visits each square of a `side` by `side` board once, if there is one.
pub fn knights_tour(side: usize) -> Option<Vec<Square>> {
    let mut field = Field { width: side, is_open: vec![true; side * side] };
    let mut path = Vec::new();
    let found = (0..side * side).any(|index| {
        let start = field.square(index);
        extend(&mut field, &mut path, start)
    });
    found.then_some(path)
}

/// Visited squares become walls, which a knight jumps. If no tour goes on through `square`, nothing is changed.
fn extend(field: &mut Field, path: &mut Vec<Square>, square: Square) -> bool {
    let index = field.index(square);
    field.is_open[index] = false;
    path.push(square);
    let off_centre = |n: usize| (2 * n + 1).abs_diff(field.width).pow(2);
    let mut next: Vec<Square> = Piece::Knight.moves(field, square).collect();
    next.sort_by_key(|&to| {
        (Piece::Knight.moves(field, to).count(), Reverse(off_centre(to.x) + off_centre(to.y)))
    });
    if path.len() == field.is_open.len() || next.into_iter().any(|to| extend(field, path, to)) {
        return true;
    }
    path.pop();
    field.is_open[index] = true;
    false
}
