//! One solution for any size, by construction.

use super::placement::Placement;
use super::size::SizeError;

pub(super) const LARGEST: u32 = 10_000_000;

/// One solution on a board of side `n`, from 1 to ten million, with no search. Only 2 and 3 have none.
pub fn find(n: u32) -> Result<Option<Placement>, SizeError> {
    if matches!(SizeError::check(n, LARGEST)?, 2 | 3) {
        return Ok(None);
    }
    // Two staircases of knight's moves: down the odd columns, and then down the even ones.
    let mut columns: Vec<u32> = (1..n).step_by(2).chain((0..n).step_by(2)).collect();
    let (odd, even) = columns.split_at_mut(n as usize / 2);
    // At these sizes the staircases would share diagonals, so a few queens move.
    match n % 6 {
        2 => {
            even.swap(0, 1);
            even[2..].rotate_left(1);
        }
        3 => {
            odd.rotate_left(1);
            even.rotate_left(2);
        }
        _ => {}
    }
    Ok(Some(Placement::new(columns)))
}
