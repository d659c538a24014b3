//! Half boards: pairs of a left and a right quarter that take each row once and share no diagonal.

use super::diagonals::Mask;
use super::kernel::Kernel;
use super::lines::{Lines, Ranking};
use super::quarters::{Columns, Quarter, Quarters, Side};

/// Quarters are paired this many by this many, which bounds how far a batch can overshoot.
const TILE: usize = 128;

/// Top halves on one set of columns. Symmetry restricts the quarter on `side`; the other takes the remaining rows.
#[derive(Clone, Copy, Debug)]
pub struct Family<'a> {
    pub side: Side,
    pub columns: Lines,
    pub row_sets: &'a [Lines],
    /// Where the rows are the same set as the columns, the quarter must lean the right way.
    pub upright: bool,
    pub other_columns: Columns,
    /// The diagonals of a queen on the middle row, which every half avoids and then includes.
    pub fixed: Mask,
}

/// Builds halves in batches of bounded size, reusing its memory.
#[derive(Debug)]
pub struct HalfBuilder<'a> {
    ranking: &'a Ranking,
    quarters: &'a Quarters,
    kernel: Kernel,
    batch: Vec<Mask>,
    /// A batch is handed over once it is this long.
    limit: usize,
    sifted: Vec<Mask>,
}

impl<'a> HalfBuilder<'a> {
    /// How many masks a batch may hold beyond its limit, with room for the kernels to spill.
    pub const OVERSHOOT: usize = TILE * (TILE + 1);

    pub fn new(ranking: &'a Ranking, quarters: &'a Quarters, kernel: Kernel, limit: usize) -> Self {
        let batch = Vec::with_capacity(limit + Self::OVERSHOOT);
        Self { ranking, quarters, kernel, batch, limit, sifted: Vec::new() }
    }

    /// Calls `visit` with all the halves of `families`, in one or more batches.
    pub fn for_each_batch(&mut self, families: &[Family], visit: &mut dyn FnMut(&mut [Mask])) {
        let (ranking, quarters) = (self.ranking, self.quarters);
        for &Family { side, columns, row_sets, upright, other_columns, fixed } in families {
            for &rows in row_sets {
                let leaning = upright && rows == columns;
                let first = Quarter { side, columns: Columns::new(columns), rows, leaning };
                let rows = ranking.complement(rows);
                let second = Quarter { side: side.other(), columns: other_columns, rows, leaning: false };
                quarters.for_each_batch(ranking, first, |firsts| {
                    quarters
                        .for_each_batch(ranking, second, |seconds| self.pair(firsts, seconds, fixed, visit));
                });
            }
        }
        self.flush(visit);
    }

    #[inline(always)]
    fn pair(&mut self, a: &[Mask], b: &[Mask], fixed: Mask, visit: &mut dyn FnMut(&mut [Mask])) {
        // The longer list fills the vectors better.
        let (short, long) = if a.len() < b.len() { (a, b) } else { (b, a) };
        for short in short.chunks(TILE) {
            if fixed != 0 {
                self.sifted.clear();
                self.kernel.combine(&[fixed], short, &mut self.sifted);
            }
            for long in long.chunks(TILE) {
                self.kernel.combine(if fixed == 0 { short } else { &self.sifted }, long, &mut self.batch);
                if self.batch.len() >= self.limit {
                    self.flush(visit);
                }
            }
        }
    }

    fn flush(&mut self, visit: &mut dyn FnMut(&mut [Mask])) {
        if !self.batch.is_empty() {
            visit(&mut self.batch);
            self.batch.clear();
        }
    }
}
