//! The first bank of channels, summed along every row, column and diagonal.
//!
//! A cell sees only stones. A line's sum shows which promising cells lie in line with each other, as the moves of a
//! combination do.

use super::lanes::Lanes;
use super::parameters::{CHANNEL_ONE, CROWDED_LINE, LINE_CHANNELS, Numbering};
use crate::grid::{Bitboard, Cell, CellMap};

pub type LineChannels = Lanes<LINE_CHANNELS>;

pub struct LineSums {
    /// The numbers of the four lines through each cell.
    through: CellMap<[u8; 4]>,
    count: usize,
    /// Only the first `count` are in use. With one for every number, no index needs a check.
    sums: Box<[LineChannels; 1 << u8::BITS]>,
}

impl LineSums {
    /// Zeros, for the lines through `cells`.
    pub fn new<const WORDS: usize>(cells: Bitboard<WORDS>) -> Self {
        let (mut numbering, mut through) = (Numbering::default(), CellMap::filled([0; 4]));
        for cell in cells {
            through[cell] = numbering.lines_through(Bitboard::<WORDS>::point(cell));
        }
        Self { through, count: numbering.count(), sums: Box::new([LineChannels::ZERO; _]) }
    }

    /// Adds to the lines through a cell.
    #[inline(always)]
    pub fn add(&mut self, cell: Cell, change: LineChannels) {
        let sums = &mut *self.sums;
        for line in self.through[cell].map(usize::from) {
            sums[line] = sums[line].plus(&change);
        }
    }

    /// The activity of all lines together, as unsigned numbers.
    #[inline(always)]
    pub fn total(&self) -> LineChannels {
        let mut total = LineChannels::ZERO;
        for sum in &self.sums[..self.count] {
            total = total.combine(&activity(sum), |a, b| (a as u16).saturating_add(b as u16) as i16);
        }
        total
    }

    /// The activity of the four lines through a cell.
    #[inline(always)]
    pub fn around(&self, cell: Cell) -> LineChannels {
        let mut total = LineChannels::ZERO;
        for line in self.through[cell] {
            total = total.plus(&activity(&self.sums[usize::from(line)]));
        }
        total
    }
}

/// Grows as the square of the sum up to [`CROWDED_LINE`], and so counts pairs of cells. From there it is half the sum.
#[inline(always)]
fn activity(sum: &LineChannels) -> LineChannels {
    const CROWDED: i16 = CROWDED_LINE * CHANNEL_ONE;
    // The high half of a product of 16-bit numbers is one instruction.
    const SCALE: u16 = (1 << 15) / CROWDED as u16;
    sum.map(|sum| {
        ((u32::from(sum as u16) * u32::from((sum.min(CROWDED) as u16).wrapping_mul(SCALE))) >> 16) as i16
    })
}
