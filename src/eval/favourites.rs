//! The few moves that the policy likes best, packed for the eval cache.

use bytemuck::{Pod, Zeroable};

use crate::grid::Cell;

pub const FAVOURITES: usize = 4;
const CELL_BITS: usize = Cell::COUNT.ilog2() as usize;

/// Where there are too few moves, the rest are cells that lie off every board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Favourites([u8; 6]);

impl Favourites {
    /// A move's entry in the list that [`among`](Self::among) takes.
    #[inline(always)]
    pub fn entry(cell: Cell, logit: i32) -> u32 {
        ((logit.clamp(i16::MIN.into(), i16::MAX.into()) + (1 << u16::BITS)) as u32) << CELL_BITS
            | cell.index() as u32
    }

    /// Any of the `entries` may be zero, for no move.
    #[inline(always)]
    pub fn among<const COUNT: usize>(entries: &[u32; COUNT]) -> Self {
        let (mut limit, mut packed) = (u32::MAX, 0u64);
        for rank in 0..FAVOURITES {
            // Branch-free: an entry above the limit wraps around to a larger gap than zero has.
            let best =
                limit - entries.iter().fold(limit, |least, &entry| least.min(limit.wrapping_sub(entry)));
            let cell = if best == 0 { Cell::COUNT - 1 - rank } else { best as usize % Cell::COUNT };
            packed |= (cell as u64) << (rank * CELL_BITS);
            limit = best.saturating_sub(1);
        }
        Self(*packed.to_le_bytes().first_chunk().expect("a word is longer"))
    }

    /// The best comes first.
    #[inline(always)]
    pub fn cells(self) -> [Cell; FAVOURITES] {
        let [a, b, c, d, e, f] = self.0;
        let packed = u64::from_le_bytes([a, b, c, d, e, f, 0, 0]);
        std::array::from_fn(|rank| Cell::new((packed >> (rank * CELL_BITS)) as usize % Cell::COUNT))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_best_come_first_and_cells_off_the_board_fill_up() {
        let cells = |moves: [(usize, i32); 5], count: usize| {
            let mut entries = moves.map(|(cell, logit)| Favourites::entry(Cell::new(cell), logit));
            entries[count..].fill(0);
            Favourites::among(&entries).cells().map(Cell::index)
        };
        let moves = [(0, -90_000), (504, 7), (3, 90_000), (256, -1), (17, 7)];
        assert_eq!(cells(moves, 5), [3, 504, 17, 256]);
        assert_eq!(cells(moves, 2), [504, 0, 509, 508]);
        assert_eq!(cells(moves, 0), [511, 510, 509, 508]);
    }
}
