//! Lists the halves of a unit by backtracking, row by row from the centre outwards.
//!
//! Most of a search is in its last rows. So the ways to fill those, the *endings*, are listed first, by their columns.

use std::ops::Range;

use super::unit::{Half, Quarter, Standing, Unit};
use crate::queens::attacks::{Attacks, members};

/// The halves are handed over once they are this many, which bounds an audit's memory.
const BATCH: usize = 8 << 20;
const MOST_ENDING_ROWS: usize = 5;

/// The diagonals of a half that go on into the other half, as the rising ones and then the falling ones.
pub type Crossings = u64;

/// A row, and the columns that its queen may take.
type Row = (u32, u32);

/// Some halves that count.
#[derive(Debug, Default)]
pub struct Halves {
    pub all: Vec<Crossings>,
    pub marked: Vec<Crossings>,
}

/// The queens of some rows of a half.
#[derive(Clone, Copy, Debug, Default)]
struct Queens {
    /// By `column + row`.
    rising: u64,
    /// By `column + size - 1 - row`.
    falling: u64,
    crossings: Crossings,
    /// A bit for each column of the half, from the left.
    columns: u32,
    /// Their rows in the quarter that decides the half's standing.
    quarter_rows: u32,
    /// A byte for the column of each row, in the order of the search.
    path: u128,
}

/// All halves on some rows.
#[derive(Debug)]
pub struct Listing {
    size: u32,
    columns: u32,
    quarter: Quarter,
    rows: Vec<Row>,
    /// How many rows come before the endings.
    searched: usize,
    /// By the columns that they leave to the other rows.
    endings: Vec<Vec<Queens>>,
    /// For each set of the quarter's rows, the half's standing, unless that depends on how the quarter leans.
    standings: Vec<Option<Standing>>,
}

impl Listing {
    /// `first_column` is that of the top half's first queen.
    pub fn new(unit: Unit, half: Half, rows: Vec<Row>, first_column: u32) -> Self {
        let quarter = unit.quarter(half, first_column);
        let standing = |rows| {
            Some(quarter.standing(rows, true)).filter(|&either| either == quarter.standing(rows, false))
        };
        let mut listing = Self {
            size: unit.size,
            columns: unit.columns(half),
            quarter,
            searched: rows.len() - (rows.len() / 2).min(MOST_ENDING_ROWS),
            rows,
            endings: Vec::new(),
            standings: (0..1 << (unit.size / 2)).map(standing).collect(),
        };
        listing.endings = listing.list_endings();
        listing
    }

    fn list_endings(&self) -> Vec<Vec<Queens>> {
        let mut endings = vec![Vec::new(); 1 << self.rows.len()];
        // The outer rows weigh most in a standing, and often exclude a half whatever its other rows are.
        let inner_rows = self.size as usize / 2 - (self.rows.len() - self.searched);
        let is_hopeless =
            |standings: &[_]| standings.iter().all(|&standing| standing == Some(Standing::Excluded));
        let hopeless: Vec<_> = self.standings.chunks(1 << inner_rows).map(is_hopeless).collect();
        self.search(self.searched..self.rows.len(), |ending| {
            if !hopeless[ending.quarter_rows as usize >> inner_rows] {
                endings[ending.columns as usize ^ ((1 << self.rows.len()) - 1)].push(ending);
            }
        });
        endings
    }

    /// Calls `visit` with all halves that count, in one or more batches.
    pub fn for_each_batch(&self, mut visit: impl FnMut(&mut Halves)) {
        let mut halves = Halves::default();
        self.search(0..self.searched, |start| {
            self.finish(start, &mut halves);
            if halves.all.len() >= BATCH {
                visit(&mut halves);
                halves.all.clear();
                halves.marked.clear();
            }
        });
        if !halves.all.is_empty() {
            visit(&mut halves);
        }
    }

    /// Adds the halves that `start` makes with any of the endings.
    #[inline]
    fn finish(&self, start: Queens, halves: &mut Halves) {
        // Whether an ending fits is a coin toss, so all are tested before anything depends on it.
        let fits = |ending: &Queens| start.rising & ending.rising | start.falling & ending.falling == 0;
        for endings in self.endings[start.columns as usize].chunks(u32::BITS as usize) {
            let fitting = endings.iter().rfold(0, |fitting, ending| fitting << 1 | u32::from(fits(ending)));
            for ending in members(fitting).map(|index| &endings[index as usize]) {
                let (rows, crossings) =
                    (start.quarter_rows | ending.quarter_rows, start.crossings | ending.crossings);
                let standing = self.standings[rows as usize]
                    .unwrap_or_else(|| self.tied_standing(rows, start.path | ending.path));
                halves.all.push(crossings);
                halves.all.truncate(halves.all.len() - usize::from(standing == Standing::Excluded));
                if standing == Standing::Marked {
                    halves.marked.push(crossings);
                }
            }
        }
    }

    #[cold]
    fn tied_standing(&self, quarter_rows: u32, path: u128) -> Standing {
        let squares =
            self.rows.iter().zip(path.to_le_bytes()).map(|(&(row, _), column)| (row, column.into()));
        self.quarter.standing(quarter_rows, self.quarter.leans(squares))
    }

    /// Calls `found` with each way to fill the rows at these depths.
    fn search(&self, depths: Range<usize>, mut found: impl FnMut(Queens)) {
        let squares = |depth: usize| (0..self.size).map(|column| self.queen(depth, column)).collect();
        let rows: Vec<_> = depths.map(|depth| (self.rows[depth], squares(depth))).collect();
        extend(Attacks::empty(self.size), Queens::default(), &rows, &mut found);
    }

    fn queen(&self, depth: usize, column: u32) -> Queens {
        let (size, row, top_rows) = (self.size, self.rows[depth].0, self.size.div_ceil(2));
        let (rising, falling) = (1 << (column + row), 1 << (column + size - 1 - row));
        // Of each slope, `size - 1` diagonals have squares in both halves.
        let crossing = |diagonals: u64, first| diagonals >> first & ((1 << (size - 1)) - 1);
        Queens {
            rising,
            falling,
            crossings: crossing(rising, top_rows) | crossing(falling, size - top_rows) << 32,
            columns: 1 << (self.columns & ((1 << column) - 1)).count_ones(),
            quarter_rows: self.quarter.row_of(row, column),
            path: u128::from(column) << (8 * depth),
        }
    }
}

/// Each of the `rows` comes with a queen for each of its squares.
fn extend(board: Attacks, queens: Queens, rows: &[(Row, Vec<Queens>)], found: &mut impl FnMut(Queens)) {
    let Some((&((row, allowed), ref squares), later)) = rows.split_first() else { return found(queens) };
    for column in members(board.safe_columns(row) & allowed) {
        let queen = &squares[column as usize];
        let more = Queens {
            rising: queens.rising | queen.rising,
            falling: queens.falling | queen.falling,
            crossings: queens.crossings | queen.crossings,
            columns: queens.columns | queen.columns,
            quarter_rows: queens.quarter_rows | queen.quarter_rows,
            path: queens.path | queen.path,
        };
        if later.is_empty() { found(more) } else { extend(board.with(row, column), more, later, found) }
    }
}
