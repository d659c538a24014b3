//! A cache of quarters. A shelf holds every placement on one set of columns, listed by its rows.
//!
//! A left shelf is built with no search, by adding a queen to the shelf that has one column less. That needs the short
//! diagonals across the corner too, so left shelves keep those in spare bits of their masks. A right shelf is a mirror
//! image without them.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use ahash::AHashMap;

use super::Join;
use super::diagonals::{Mask, mirror};
use super::lines::{Lines, Ranking};
use super::quarters::{Columns, Quarter, Side};
use crate::queens::attacks::members;

/// Half the memory is the cache. The rest is for the few shelves that are in use or being built.
const LARGEST_SHELVES_IN_MEMORY: usize = 16;

/// The placements on one set of columns.
#[derive(Debug)]
pub struct Shelf {
    masks: Box<[Mask]>,
    /// Where the list for each set of rows starts, by rank, and where the last ends.
    starts: Box<[u32]>,
    /// The placements that lean, once they have been asked for.
    leaning: OnceCell<Vec<Mask>>,
}

impl Shelf {
    fn new(masks: Box<[Mask]>, starts: Box<[u32]>) -> Self {
        Self { masks, starts, leaning: OnceCell::new() }
    }

    /// The placements of `quarter`, which is on this shelf's columns.
    #[inline]
    pub fn placements(&self, join: &Join, quarter: Quarter) -> &[Mask] {
        if !quarter.leaning {
            return self.list(&join.ranking, quarter.rows);
        }
        self.leaning.get_or_init(|| {
            let mut masks = Vec::new();
            join.quarters.for_each(quarter, |mask| masks.push(mask));
            masks
        })
    }

    fn list(&self, ranking: &Ranking, rows: Lines) -> &[Mask] {
        let place = ranking.place(rows);
        &self.masks[self.starts[place] as usize..self.starts[place + 1] as usize]
    }

    fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&*self.masks) + size_of_val(&*self.starts)
    }
}

/// One worker's shelves.
#[derive(Debug)]
pub struct Shelves<'a> {
    join: &'a Join,
    memory: usize,
    cache: RefCell<Cache>,
}

#[derive(Debug, Default)]
struct Cache {
    shelves: AHashMap<(Side, Columns), Rc<Shelf>>,
    bytes: usize,
}

impl<'a> Shelves<'a> {
    pub fn new(join: &'a Join, memory: usize) -> Self {
        Self { join, memory, cache: RefCell::default() }
    }

    /// The shelf for these columns, unless it is too large, or the masks have no room for the corner's diagonals.
    pub fn get(&self, side: Side, columns: Columns) -> Option<Rc<Shelf>> {
        if let Some(shelf) = self.cache.borrow().shelves.get(&(side, columns)) {
            return Some(Rc::clone(shelf));
        }
        let shelf =
            Rc::new(if side == Side::Left { self.build_left(columns)? } else { self.build_right(columns)? });
        let mut cache = self.cache.borrow_mut();
        if cache.bytes > self.memory / 2 {
            *cache = Cache::default();
        }
        cache.bytes += shelf.bytes();
        cache.shelves.insert((side, columns), Rc::clone(&shelf));
        Some(shelf)
    }

    fn build_left(&self, Columns(columns): Columns) -> Option<Shelf> {
        let Join { diagonals, ranking, quarters, kernel, .. } = self.join;
        let Some(column) = columns.checked_ilog2() else {
            return diagonals.corner_bits().map(|_| Shelf::new([0].into(), [0, 1].into()));
        };
        let smaller = self.get(Side::Left, Columns(columns ^ 1 << column))?;
        let (mut masks, mut starts) = (Vec::new(), vec![0]);
        for &rows in ranking.with_count(columns.count_ones()) {
            for row in members(rows) {
                let queen = quarters.square(row, column) | diagonals.across_corner(row, column);
                kernel.combine(&[queen], smaller.list(ranking, rows ^ 1 << row), 0, &mut masks);
            }
            if size_of_val(&*masks) > self.memory / LARGEST_SHELVES_IN_MEMORY {
                return None;
            }
            starts.push(masks.len() as u32);
        }
        Some(Shelf::new(masks.into(), starts.into()))
    }

    fn build_right(&self, columns: Columns) -> Option<Shelf> {
        let (left, corner) = (self.get(Side::Left, columns)?, self.join.diagonals.corner_bits()?);
        Some(Shelf::new(left.masks.iter().map(|mask| mirror(mask & !corner)).collect(), left.starts.clone()))
    }
}
