//! Numbers the cells on the four lines through a centre, so that a set of them fits in one word.

use super::lines::REACH;
use crate::grid::{Bitboard, Cell, Direction};

/// The slots of one direction, of which the first eleven are used.
pub const SLOTS_PER_LINE: usize = 16;
pub const SPOKE_SLOTS: usize = 4 * SLOTS_PER_LINE;

/// The slot of the cell `offset` steps from the centre.
pub const fn spoke_slot(direction: Direction, offset: i32) -> usize {
    direction as usize * SLOTS_PER_LINE + (offset + REACH) as usize
}

/// The inverse of [`spoke_slot`].
const fn spoke(slot: usize) -> (Direction, i32) {
    (Direction::ALL[slot / SLOTS_PER_LINE % 4], (slot % SLOTS_PER_LINE) as i32 - REACH)
}

#[inline(always)]
pub fn spoke_cell<const WORDS: usize>(centre: Cell, slot: usize) -> Cell {
    let steps: &[Cell; SPOKE_SLOTS] = &const {
        let mut steps = [Cell::new(0); SPOKE_SLOTS];
        let mut slot = 0;
        while slot < SPOKE_SLOTS {
            steps[slot] = Bitboard::<WORDS>::step(Cell::new(0), spoke(slot).0, spoke(slot).1);
            slot += 1;
        }
        steps
    };
    // Indices wrap around, so a step backwards is a long step forwards.
    Cell::new((centre.index() + steps[slot].index()) % Cell::COUNT)
}

/// The numbers of the bits that are set, lowest first.
#[inline(always)]
pub fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize % 64)?;
        bits &= bits - 1;
        Some(lowest)
    })
}
