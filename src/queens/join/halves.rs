//! Half boards: pairs of a left and a right quarter that take each row once and share no diagonal.

use super::Join;
use super::diagonals::Mask;
use super::kernel::Kernel;
use super::lines::Lines;
use super::quarters::{Columns, Quarter, Side};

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

/// The halves that have all of some diagonals, and none of some others.
#[derive(Clone, Copy, Debug, Default)]
pub struct Selection {
    pub having: Mask,
    pub free_of: Mask,
}

/// Builds halves in batches of bounded size, reusing its memory.
#[derive(Debug)]
pub struct HalfBuilder<'a> {
    join: &'a Join,
    /// Room for the placements of two quarters.
    quarters: [Vec<Mask>; 2],
    batch: Batch,
}

/// The halves that have not been handed over yet.
#[derive(Debug)]
struct Batch {
    kernel: Kernel,
    halves: Vec<Mask>,
    /// They are handed over once they are this many.
    limit: usize,
}

type Visit<'a> = &'a mut dyn FnMut(&mut [Mask]);

impl<'a> HalfBuilder<'a> {
    /// How many masks a batch may hold beyond its limit, with room for the kernels to spill.
    const OVERSHOOT: usize = TILE * (TILE + 1);

    pub fn new(join: &'a Join, limit: usize) -> Self {
        let batch = Batch { kernel: join.kernel, halves: Vec::with_capacity(limit + Self::OVERSHOOT), limit };
        Self { join, quarters: Default::default(), batch }
    }

    /// Calls `visit` with the selected halves of `families`, in one or more batches.
    pub fn for_each_batch(&mut self, families: &[Family], selection: Selection, visit: Visit) {
        for family in families.iter().filter(|family| family.fixed & selection.free_of == 0) {
            self.add(family, Selection { having: selection.having & !family.fixed, ..selection }, visit);
        }
        self.batch.flush(visit);
    }

    fn add(&mut self, family: &Family, Selection { having, free_of }: Selection, visit: Visit) {
        let &Family { side, columns, row_sets, upright, other_columns, fixed } = family;
        let Self { join, quarters: [small_room, large_room], batch } = self;
        let keep_free = |masks: &mut [Mask]| {
            if free_of == 0 { masks.len() } else { join.kernel.partition(masks, free_of) }
        };
        let quarters = row_sets.iter().map(|&rows| {
            let first =
                Quarter { side, columns: Columns::new(columns), rows, leaning: upright && rows == columns };
            let rows = join.ranking.complement(rows);
            (first, Quarter { side: side.other(), columns: other_columns, rows, leaning: false })
        });
        if having | free_of == 0
            && let Some(firsts) = join.finished_shelf(side, Columns::new(columns))
            && let Some(seconds) = join.finished_shelf(side.other(), other_columns)
        {
            return quarters.for_each(|(first, second)| {
                batch.add_all(firsts.placements(join, first), seconds.placements(join, second), fixed, visit);
            });
        }
        // The larger quarter is made again for each batch of the smaller, which seldom has two.
        let is_in_order = columns.count_ones() <= other_columns.0.count_ones();
        for (small, large) in
            quarters.map(|(first, second)| if is_in_order { (first, second) } else { (second, first) })
        {
            join.for_each_batch(small, small_room, |smalls| {
                let free_smalls = keep_free(smalls);
                join.for_each_batch(large, large_room, |larges| {
                    let free_larges = keep_free(larges);
                    batch.add(&mut smalls[..free_smalls], &mut larges[..free_larges], having, fixed, visit);
                });
            });
        }
    }
}

impl Batch {
    /// Adds the pairs that have the bits of `having` between them.
    fn add(&mut self, a: &mut [Mask], b: &mut [Mask], having: Mask, fixed: Mask, visit: Visit) {
        if having == 0 {
            return self.add_all(a, b, fixed, visit);
        }
        let bit = 1 << having.ilog2();
        let [(a_without, a_with), (b_without, b_with)] = [a, b].map(|masks| {
            let free = self.kernel.partition(masks, bit);
            masks.split_at_mut(free)
        });
        for (a, b) in [(a_with, b_without), (a_without, b_with)] {
            if !a.is_empty() && !b.is_empty() {
                self.add(a, b, having ^ bit, fixed, visit);
            }
        }
    }

    #[inline(always)]
    fn add_all(&mut self, a: &[Mask], b: &[Mask], fixed: Mask, visit: Visit) {
        // The longer list fills the vectors better.
        let (short, long) = std::hint::select_unpredictable(a.len() < b.len(), (a, b), (b, a));
        if long.len() <= TILE {
            return self.add_tile(short, long, fixed, visit);
        }
        for short in short.chunks(TILE) {
            long.chunks(TILE).for_each(|long| self.add_tile(short, long, fixed, visit));
        }
    }

    #[inline(always)]
    fn add_tile(&mut self, short: &[Mask], long: &[Mask], fixed: Mask, visit: Visit) {
        self.kernel.combine(short, long, fixed, &mut self.halves);
        if self.halves.len() >= self.limit {
            self.flush(visit);
        }
    }

    fn flush(&mut self, visit: Visit) {
        if !self.halves.is_empty() {
            visit(&mut self.halves);
            self.halves.clear();
        }
    }
}
