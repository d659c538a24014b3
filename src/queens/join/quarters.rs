//! Every way to place queens on given rows and columns of a top quarter, as masks of diagonals.
//!
//! Lists are tabulated on first use if the whole table fits in memory, and otherwise searched for each time.

use std::sync::OnceLock;

use super::diagonals::{Diagonals, Mask, mirror};
use super::lines::{Lines, Ranking};
use crate::queens::attacks::members;

const MAX_SIDE: usize = 16;
/// The longest list that a search hands over at once.
const BATCH: usize = 2048;

/// One of the two top quarters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Left,
    Right,
}

impl Side {
    pub fn other(self) -> Self {
        if self == Self::Left { Self::Right } else { Self::Left }
    }
}

/// A quarter's columns, and perhaps the middle column of an odd board, which is bit 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Columns(u32);

impl Columns {
    pub fn new(lines: Lines) -> Self {
        Self(lines << 1)
    }

    pub fn with_middle(lines: Lines) -> Self {
        Self(lines << 1 | 1)
    }
}

/// A quarter with one queen on each of these rows and columns.
#[derive(Clone, Copy, Debug)]
pub struct Quarter {
    pub side: Side,
    pub columns: Columns,
    pub rows: Lines,
    /// The rows and columns are the same set, and only one of each placement and its reflection is wanted.
    pub leaning: bool,
}

/// The lists for one set of columns: one for each set of rows by rank, and then the leaning one.
#[derive(Debug)]
struct Shelf {
    masks: Box<[Mask]>,
    starts: Box<[u32]>,
}

/// The source of one board's quarters.
#[derive(Debug)]
pub struct Quarters {
    /// The left quarter's squares, by row and then by bit of [`Columns`].
    squares: [[Mask; MAX_SIDE + 1]; MAX_SIDE],
    /// By columns and side. Empty if the table does not fit.
    shelves: Vec<[OnceLock<Shelf>; 2]>,
}

impl Quarters {
    pub fn new(size: u32, tabulate: bool) -> Self {
        let (side, diagonals) = (size / 2, Diagonals::new(size));
        let mut squares = [[0; MAX_SIDE + 1]; MAX_SIDE];
        for row in 0..side {
            for column in 0..=side {
                squares[row as usize][column as usize] = diagonals.of_square(side - 1 - row, side - column);
            }
        }
        let shelves = if tabulate { 2 << side } else { 0 };
        Self { squares, shelves: (0..shelves).map(|_| Default::default()).collect() }
    }

    /// An upper bound on the table's size, if it is worth having. On larger boards a unit spends its time matching.
    pub fn table_bytes(size: u32) -> Option<u64> {
        // Each step of the size multiplies the table by less than 3.
        (size <= 21).then(|| (4 << 20) * 3_u64.pow(size.saturating_sub(16)))
    }

    pub fn are_tabulated(&self) -> bool {
        !self.shelves.is_empty()
    }

    /// Calls `visit` with the placements of `quarter`, in one or more batches.
    #[inline(always)]
    pub fn for_each_batch(&self, ranking: &Ranking, quarter: Quarter, mut visit: impl FnMut(&[Mask])) {
        let Some(shelves) = self.shelves.get(quarter.columns.0 as usize) else {
            return self.search_in_batches(quarter, &mut visit);
        };
        let shelf = shelves[quarter.side as usize].get_or_init(|| self.fill_shelf(ranking, quarter));
        let list = if quarter.leaning { shelf.starts.len() - 2 } else { ranking.place(quarter.rows) };
        visit(&shelf.masks[shelf.starts[list] as usize..shelf.starts[list + 1] as usize]);
    }

    fn fill_shelf(&self, ranking: &Ranking, Quarter { side, columns, .. }: Quarter) -> Shelf {
        if let Some(twin) = self.shelves[columns.0 as usize][side.other() as usize].get() {
            return Shelf {
                masks: twin.masks.iter().copied().map(mirror).collect(),
                starts: twin.starts.clone(),
            };
        }
        let lists = ranking.with_count(columns.0.count_ones()).iter().map(|&rows| (rows, false));
        let square = Some(columns.0 >> 1).filter(|&rows| Columns::new(rows) == columns);
        let (mut masks, mut starts) = (Vec::new(), vec![0]);
        for (rows, leaning) in lists.chain(square.map(|rows| (rows, true))) {
            self.search(Quarter { side, columns, rows, leaning }, |mask| masks.push(mask));
            starts.push(masks.len() as u32);
        }
        Shelf { masks: masks.into(), starts: starts.into() }
    }

    #[inline(never)]
    fn search_in_batches(&self, quarter: Quarter, visit: &mut dyn FnMut(&[Mask])) {
        let mut batch = Vec::with_capacity(BATCH);
        self.search(quarter, |mask| {
            batch.push(mask);
            if batch.len() == BATCH {
                visit(&batch);
                batch.clear();
            }
        });
        visit(&batch);
    }

    fn search(&self, quarter: Quarter, mut found: impl FnMut(Mask)) {
        let start = Partial { rows: quarter.rows, columns: quarter.columns.0, ..Partial::default() };
        self.extend(start, &mut [0; MAX_SIDE], &mut |mask, queens| {
            if !quarter.leaning || leans(quarter.rows, queens) {
                found(if quarter.side == Side::Left { mask } else { mirror(mask) });
            }
        });
    }

    /// Plain backtracking. `queens` holds the bit of [`Columns`] that each row has taken.
    fn extend(&self, from: Partial, queens: &mut [u8; MAX_SIDE], found: &mut impl FnMut(Mask, &[u8])) {
        let Some(row) = members(from.rows).next() else { return found(from.mask, queens) };
        let height = MAX_SIDE as u32 - 1 - row;
        for column in members(from.columns & !(from.rising >> row) & !(from.falling >> height)) {
            queens[row as usize] = column as u8;
            let next = Partial {
                rows: from.rows ^ (1 << row),
                columns: from.columns ^ (1 << column),
                rising: from.rising | 1 << (column + row),
                falling: from.falling | 1 << (column + height),
                mask: from.mask | self.squares[row as usize][column as usize],
            };
            self.extend(next, queens, found);
        }
    }
}

/// The lines that are still to be filled, and the diagonals that are taken.
#[derive(Clone, Copy, Default)]
struct Partial {
    rows: Lines,
    columns: u32,
    rising: u32,
    falling: u32,
    mask: Mask,
}

/// Is this placement smaller than its reflection, comparing columns row by row?
fn leans(rows: Lines, queens: &[u8]) -> bool {
    let column_of = |row: u32| u32::from(queens[row as usize]) - 1;
    let row_of = |column| members(rows).find(|&row| column_of(row) == column);
    members(rows).map(|row| Some(column_of(row))).lt(members(rows).map(row_of))
}
