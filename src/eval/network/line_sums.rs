//! The first bank of channels, summed along every row, column and diagonal.
//!
//! A cell sees only stones. A line's sum shows which promising cells lie in line with each other, as the moves of a
//! combination do.

use super::lanes::{Lanes, dot};
use super::parameters::{CHANNEL_ONE, CROWDED_LINE, LINE_CHANNELS, Numbering};
use crate::grid::{Bitboard, Cell, CellMap};

pub type LineChannels = Lanes<LINE_CHANNELS>;

/// With room for every number of a line, no index needs a check.
const MOST_LINES: usize = 1 << u8::BITS;

/// The sums after each step of a line of play. A move changes most of them, so copying is quicker than undoing.
pub struct LineSums {
    /// The numbers of the four lines through each cell.
    through: CellMap<[u8; 4]>,
    count: usize,
    /// `count` sums for each step, and then room to spare.
    sums: Vec<LineChannels>,
    /// Where those of the last step start.
    start: usize,
}

/// The last step's sums, for changing them.
pub struct OpenLineSums<'a> {
    through: &'a CellMap<[u8; 4]>,
    sums: &'a mut [LineChannels; MOST_LINES],
}

impl LineSums {
    /// Zeros, for the lines through `cells`, with room for `most_steps`.
    pub fn new<const WORDS: usize>(cells: Bitboard<WORDS>, most_steps: usize) -> Self {
        let (mut numbering, mut through) = (Numbering::default(), CellMap::filled([0; 4]));
        for cell in cells {
            through[cell] = numbering.lines_through(Bitboard::<WORDS>::point(cell));
        }
        let count = numbering.count();
        let mut sums = Vec::with_capacity(most_steps * count + MOST_LINES);
        sums.resize(MOST_LINES, LineChannels::ZERO);
        Self { through, count, sums, start: 0 }
    }

    /// Begins a step, with the sums of the last.
    pub fn push(&mut self) {
        let last = self.start..self.start + self.count;
        self.start = last.end;
        if self.sums.len() < self.start + MOST_LINES {
            self.sums.resize(self.start + MOST_LINES, LineChannels::ZERO);
        }
        self.sums.copy_within(last, self.start);
    }

    /// Drops all but the first `steps`.
    pub fn truncate(&mut self, steps: usize) {
        self.start = steps * self.count;
    }

    #[inline(always)]
    pub fn open(&mut self) -> OpenLineSums<'_> {
        let sums = self.sums[self.start..].first_chunk_mut().expect("there is room to spare");
        OpenLineSums { through: &self.through, sums }
    }

    /// The activity of all lines together, as unsigned numbers.
    #[inline(always)]
    pub fn total(&self) -> LineChannels {
        let mut total = LineChannels::ZERO;
        for sum in self.last() {
            total = total.combine(&activity(sum), |a, b| (a as u16).saturating_add(b as u16) as i16);
        }
        total
    }

    /// The product of `query` with the activity of the four lines through a cell.
    #[inline(always)]
    pub fn product(&self, query: &LineChannels, cell: Cell) -> i32 {
        let mut total = LineChannels::ZERO;
        for line in self.through[cell] {
            total = total.plus(&activity(&self.last()[usize::from(line)]));
        }
        dot(&total.0, &query.0)
    }

    /// The [`product`](Self::product) for any cell. Each line is worked out once, which is quicker for many cells.
    #[inline(always)]
    pub fn products(&self, query: &LineChannels) -> impl Fn(Cell) -> i32 {
        let mut products = [0_i32; MOST_LINES];
        for (product, sum) in products.iter_mut().zip(self.last()) {
            *product = dot(&activity(sum).0, &query.0);
        }
        #[inline(always)]
        move |cell| {
            self.through[cell].iter().fold(0, |sum, &line| products[usize::from(line)].wrapping_add(sum))
        }
    }

    #[inline(always)]
    fn last(&self) -> &[LineChannels] {
        &self.sums[self.start..][..self.count]
    }
}

impl OpenLineSums<'_> {
    /// Adds to the lines through a cell.
    #[inline(always)]
    pub fn add(&mut self, cell: Cell, change: LineChannels) {
        for line in self.through[cell].map(usize::from) {
            self.sums[line] = self.sums[line].plus(&change);
        }
    }
}

/// Grows as the square of the sum up to [`CROWDED_LINE`], and so counts pairs of cells. From there it is half the sum.
#[inline(always)]
fn activity(sum: &LineChannels) -> LineChannels {
    const CROWDED: i16 = CROWDED_LINE * CHANNEL_ONE;
    const SHARE: i16 = (1 << 14) / CROWDED;
    sum.scaled(&sum.map(|sum| sum.min(CROWDED).wrapping_mul(SHARE)))
}
