//! Half boards: pairs of a left and a right quarter that take each row once and share no diagonal.

use super::Join;
use super::diagonals::Mask;
use super::lines::Lines;
use super::quarters::{Columns, Quarter, Side};
use super::shelves::Shelves;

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
    join: &'a Join,
    batch: Vec<Mask>,
    /// A batch is handed over once it is this long.
    limit: usize,
}

type Visit<'a> = &'a mut dyn FnMut(&mut [Mask]);

impl<'a> HalfBuilder<'a> {
    /// How many masks a batch may hold beyond its limit, with room for the kernels to spill.
    pub const OVERSHOOT: usize = TILE * (TILE + 1);

    pub fn new(join: &'a Join, limit: usize) -> Self {
        Self { join, batch: Vec::with_capacity(limit + Self::OVERSHOOT), limit }
    }

    /// Calls `visit` with all the halves of `families`, in one or more batches.
    pub fn for_each_batch(&mut self, families: &[Family], shelves: &Shelves, visit: Visit) {
        for family in families {
            self.add(family, shelves, visit);
        }
        self.flush(visit);
    }

    fn add(&mut self, family: &Family, shelves: &Shelves, visit: Visit) {
        let &Family { side, columns, row_sets, upright, other_columns, fixed } = family;
        let join = self.join;
        let quarters = row_sets.iter().map(|&rows| {
            let first =
                Quarter { side, columns: Columns::new(columns), rows, leaning: upright && rows == columns };
            let rows = join.ranking.complement(rows);
            (first, Quarter { side: side.other(), columns: other_columns, rows, leaning: false })
        });
        match shelves.get(side, Columns::new(columns)).zip(shelves.get(side.other(), other_columns)) {
            Some((firsts, seconds)) => quarters.for_each(|(first, second)| {
                self.pair(firsts.placements(join, first), seconds.placements(join, second), fixed, visit);
            }),
            None => quarters.for_each(|(first, second)| {
                join.quarters.for_each_batch(first, |firsts| {
                    join.quarters.for_each_batch(second, |seconds| self.pair(firsts, seconds, fixed, visit));
                });
            }),
        }
    }

    #[inline(always)]
    fn pair(&mut self, a: &[Mask], b: &[Mask], fixed: Mask, visit: Visit) {
        // The longer list fills the vectors better.
        let (short, long) = std::hint::select_unpredictable(a.len() < b.len(), (a, b), (b, a));
        if long.len() <= TILE {
            return self.pair_tile(short, long, fixed, visit);
        }
        for short in short.chunks(TILE) {
            long.chunks(TILE).for_each(|long| self.pair_tile(short, long, fixed, visit));
        }
    }

    #[inline(always)]
    fn pair_tile(&mut self, short: &[Mask], long: &[Mask], fixed: Mask, visit: Visit) {
        self.join.kernel.combine(short, long, fixed, &mut self.batch);
        if self.batch.len() >= self.limit {
            self.flush(visit);
        }
    }

    fn flush(&mut self, visit: Visit) {
        if !self.batch.is_empty() {
            visit(&mut self.batch);
            self.batch.clear();
        }
    }
}
