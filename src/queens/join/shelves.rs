//! The fast way to a quarter's placements. A shelf holds every placement on a few columns, listed by its rows.
//!
//! A quarter with more columns than a shelf is cut into its inner and its outer columns, which share out its rows in
//! every way. Shelves are built like that too. All this is done on the left, with [corner
//! bits](Diagonals::corner_bits), which are cleared at the end. A right quarter is then mirrored.

use std::sync::OnceLock;

use super::Join;
use super::diagonals::{Diagonals, Mask, mirror};
use super::lines::{Lines, Ranking};
use super::quarters::{Columns, Quarter, Side};
use crate::queens::attacks::members;

/// A list of placements is handed over once it is this long.
const BATCH: usize = 4096;
/// This bounds how far a batch can overshoot.
const OUTERS_AT_ONCE: usize = 32;

/// The placements on one set of columns.
#[derive(Debug)]
pub struct Shelf {
    masks: Box<[Mask]>,
    /// Where the list for each set of rows starts, by rank, and where the last ends.
    starts: Box<[u32]>,
    /// The placements that lean, once they have been asked for.
    leaning: OnceLock<Vec<Mask>>,
    /// Its copies for each side, with no corner bits.
    finished: [OnceLock<Box<Shelf>>; 2],
}

impl Shelf {
    fn new(masks: Box<[Mask]>, starts: Box<[u32]>) -> Self {
        Self { masks, starts, leaning: OnceLock::new(), finished: Default::default() }
    }

    /// The placements of `quarter`, which is on this shelf's columns and side.
    #[inline(always)]
    pub fn placements(&self, join: &Join, quarter: Quarter) -> &[Mask] {
        if quarter.leaning { self.leaning(join, quarter) } else { self.list(&join.ranking, quarter.rows) }
    }

    #[cold]
    fn leaning(&self, join: &Join, quarter: Quarter) -> &[Mask] {
        self.leaning.get_or_init(|| {
            let mut masks = Vec::new();
            join.quarters.for_each(quarter, |mask| masks.push(mask));
            masks
        })
    }

    #[inline(always)]
    fn list(&self, ranking: &Ranking, rows: Lines) -> &[Mask] {
        let place = ranking.place(rows);
        &self.masks[self.starts[place] as usize..self.starts[place + 1] as usize]
    }
}

/// One board's shelves. Each is built when it is first needed, and then serves every thread.
#[derive(Debug)]
pub struct Shelves {
    most_columns: u32,
    most_finished_columns: u32,
    most_bytes: u64,
    corner_bits: Mask,
    by_columns: Vec<OnceLock<Box<Shelf>>>,
}

impl Shelves {
    /// A shelf has as many columns as allow all shelves to fit in `memory` bytes, even if no queens were to clash.
    pub fn new(size: u32, memory: u64) -> Self {
        let (rows, columns) = (size / 2, size.div_ceil(2));
        let bytes = |most_columns| {
            let placements = (0..most_columns).scan(1, |placements, placed| {
                *placements =
                    *placements * u64::from((rows - placed) * (columns - placed)) / u64::from(placed + 1);
                Some(*placements)
            });
            placements.sum::<u64>() * size_of::<Mask>() as u64
        };
        let fitting = |memory| (1..=rows).rfind(|&columns| bytes(columns) <= memory).unwrap_or(rows.min(1));
        // Half is for the finished copies, of which there are two.
        let (most_columns, most_finished_columns) = (fitting(memory / 2), fitting(memory / 4));
        Self {
            most_columns,
            most_finished_columns,
            most_bytes: bytes(most_columns) + 2 * bytes(most_finished_columns),
            corner_bits: Diagonals::new(size).corner_bits(),
            by_columns: (0..2 << rows).map(|_| OnceLock::new()).collect(),
        }
    }

    pub fn most_bytes(&self) -> u64 {
        self.most_bytes
    }
}

impl Join {
    /// Calls `visit` with the placements of `quarter`, in one or more batches. `batch` is room for them.
    pub(super) fn for_each_batch(
        &self,
        quarter: Quarter,
        batch: &mut Vec<Mask>,
        mut visit: impl FnMut(&mut [Mask]),
    ) {
        let Quarter { side, columns, rows, leaning } = quarter;
        let mut finish = |batch: &mut [Mask]| {
            self.finish(batch, side);
            visit(batch);
        };
        let left = Quarter { side: Side::Left, ..quarter };
        batch.clear();
        match self.shelf(columns) {
            Some(shelf) => batch.extend(shelf.placements(self, left)),
            None if leaning => self.quarters.for_each(left, |mask| batch.push(mask)),
            None => return self.pair_parts(columns, self.shelves.most_columns, rows, batch, &mut finish),
        }
        finish(batch);
    }

    /// A shelf whose lists need no copying, unless the columns are too many. Short lists gain most from that.
    pub(super) fn finished_shelf(&self, side: Side, columns: Columns) -> Option<&Shelf> {
        let shelf =
            (columns.0.count_ones() <= self.shelves.most_finished_columns).then(|| self.shelf(columns))??;
        Some(shelf.finished[side as usize].get_or_init(|| {
            let mut masks = shelf.masks.clone();
            self.finish(&mut masks, side);
            Box::new(Shelf::new(masks, shelf.starts.clone()))
        }))
    }

    /// The shelf for these columns, unless they are too many.
    #[inline(always)]
    fn shelf(&self, columns: Columns) -> Option<&Shelf> {
        let Shelves { most_columns, by_columns, .. } = &self.shelves;
        (columns.0.count_ones() <= *most_columns)
            .then(|| &**by_columns[columns.0 as usize].get_or_init(|| Box::new(self.build_shelf(columns))))
    }

    /// Clears the corner bits of left placements, and moves them to `side`.
    fn finish(&self, masks: &mut [Mask], side: Side) {
        let kept = !self.shelves.corner_bits;
        self.kernel.vectorised(|| match side {
            Side::Left => masks.iter_mut().for_each(|mask| *mask &= kept),
            Side::Right => masks.iter_mut().for_each(|mask| *mask = mirror(*mask & kept)),
        });
    }

    fn build_shelf(&self, columns: Columns) -> Shelf {
        let (queens, mut batch) = (columns.0.count_ones(), Vec::new());
        let (mut masks, mut starts) = (Vec::new(), vec![0]);
        for &rows in self.ranking.with_count(queens) {
            let (row, column) = (rows.trailing_zeros(), columns.0.trailing_zeros());
            match queens {
                0 => masks.push(0),
                1 => {
                    masks.push(self.quarters.square(row, column) | self.diagonals.across_corner(row, column))
                }
                _ => {
                    self.pair_parts(columns, queens - 1, rows, &mut batch, &mut |batch| masks.extend(&*batch))
                }
            }
            starts.push(masks.len() as u32);
        }
        Shelf::new(masks.into(), starts.into())
    }

    /// Makes the placements of a left quarter from those on its first `inner` columns, and those on the others.
    fn pair_parts(
        &self,
        Columns(columns): Columns,
        inner: u32,
        all_rows: Lines,
        batch: &mut Vec<Mask>,
        visit: &mut dyn FnMut(&mut [Mask]),
    ) {
        let outer = (0..inner).fold(columns, |outer, _| outer & (outer - 1));
        let inner = self.shelf(Columns(columns ^ outer)).expect("they are few enough");
        let (outer_shelf, mut outer_batch) = (self.shelf(Columns(outer)), Vec::new());
        for_each_subset(all_rows, outer.count_ones(), 0, &mut |rows| {
            let inners = inner.list(&self.ranking, all_rows ^ rows);
            let mut add = |outers: &[Mask]| {
                for outers in outers.chunks(OUTERS_AT_ONCE) {
                    self.kernel.combine(outers, inners, 0, batch);
                    if batch.len() >= BATCH {
                        visit(batch);
                        batch.clear();
                    }
                }
            };
            match outer_shelf {
                Some(shelf) => add(shelf.list(&self.ranking, rows)),
                None => {
                    let inner = self.shelves.most_columns;
                    self.pair_parts(Columns(outer), inner, rows, &mut outer_batch, &mut |outers| add(outers));
                }
            }
        });
        visit(batch);
        batch.clear();
    }
}

/// Calls `found` with `chosen` and each way to add `count` members of `set` to it, which must be at least one.
fn for_each_subset(set: Lines, count: u32, chosen: Lines, found: &mut impl FnMut(Lines)) {
    for member in members(set).skip(count as usize - 1).map(|member| 1 << member) {
        match count {
            1 => found(chosen | member),
            _ => for_each_subset(set & (member - 1), count - 1, chosen | member, found),
        }
    }
}
