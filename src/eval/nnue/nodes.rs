//! The choice of a position's nodes: its most important empty cells.

use bytemuck::Zeroable;

use super::accumulator::Importance;
use super::inputs::MOST_NODES;
use super::simd::{Aligned, Simd, Words};
use crate::grid::{Bitboard, Cell};

/// The cells that are nodes, lowest first.
#[derive(Zeroable)]
pub struct Nodes {
    count: usize,
    /// There is room for a whole vector beyond the last.
    cells: [i16; MOST_NODES + 32],
}

impl Nodes {
    /// Chooses the `most` important cells, or fewer.
    #[inline(always)]
    pub fn choose<S: Simd, const WORDS: usize>(
        &mut self,
        simd: S,
        importance: &Importance<WORDS>,
        most: usize,
    ) {
        let mut count = 0;
        let mut cells: Words<32> = Aligned(std::array::from_fn(|cell| cell as i16));
        for word in most_important(simd, importance, most.min(MOST_NODES)) {
            for half in [word as u32, (word >> u32::BITS) as u32] {
                simd.compress(half, &cells, &mut self.cells[count..]);
                (count, cells) = (count + half.count_ones() as usize, cells.map(|cell| cell + 32));
            }
        }
        self.count = count;
    }

    #[inline(always)]
    pub fn count(&self) -> usize {
        self.count.min(MOST_NODES)
    }

    #[inline(always)]
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.cells[..self.count()].iter().map(|&cell| Cell::new(cell as usize))
    }
}

/// The cells above the lowest threshold that leaves few enough. Equals stay or go together, which keeps the board's symmetries.
#[inline(always)]
fn most_important<S: Simd, const WORDS: usize>(
    simd: S,
    importance: &Importance<WORDS>,
    most: usize,
) -> [u64; WORDS] {
    let mut threshold = 0;
    for bit in (0..u8::BITS).rev() {
        let too_many =
            Bitboard::from_words(cells_above(simd, importance, threshold + ((1 << bit) - 1))).len() > most;
        threshold += u8::from(too_many) << bit;
    }
    cells_above(simd, importance, threshold)
}

#[inline(always)]
pub fn cells_above<S: Simd, const WORDS: usize>(
    simd: S,
    importance: &Importance<WORDS>,
    threshold: u8,
) -> [u64; WORDS] {
    let mut words = [0; WORDS];
    for (word, bytes) in words.iter_mut().zip(&importance.0) {
        *word = simd.above(bytes, threshold);
    }
    words
}
