//! Boards on which some queens already stand.

mod exhaustive;
mod repair;

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::iter::{IntoParallelIterator, ParallelIterator};
use thiserror::Error;

use super::attacks::{Attacks, members};
use super::list::Solutions;
use super::placement::Placement;
use super::size::{Size, SizeError};
use super::{find, search};

/// A count is shared between threads by the queens of this many free rows.
const SHARED_ROWS: u32 = 2;

/// A board with some queens on it, none of which attacks another.
///
/// ```
/// use fivefold::queens::Placed;
///
/// let placed = Placed::parse(8, "0 . 7 . . . . .")?;
/// assert_eq!(placed.count()?, 2);
/// assert_eq!(placed.solutions()?.next().unwrap().columns(), [0, 4, 7, 5, 2, 6, 1, 3]);
///
/// let seed = 7;
/// assert_eq!(Placed::empty(1000)?.find(seed)?.unwrap().columns().len(), 1000);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Placed {
    columns: Vec<Option<u32>>,
}

/// Why some queens make no board. Rows and columns count from 0.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages explain the fields")]
pub enum PlacedError {
    #[error(transparent)]
    Size(#[from] SizeError),
    #[error(
        "N={size} needs a column or a '.' for each of its {size} rows, but the placed queens have {rows}"
    )]
    Rows { size: u32, rows: usize },
    #[error("row {row} has '{text}', which is neither '.' nor a column from 0 to {last}")]
    Column { row: usize, text: String, last: u32 },
    #[error("the queens at row {}, column {} and at row {}, column {} attack each other", first.0, first.1, second.0, second.1)]
    Attack { first: (u32, u32), second: (u32, u32) },
}

/// The search for a completion ended with neither one nor a proof that there is none.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
#[error("the search gave up: these queens may or may not have a completion, and another seed may find one")]
#[non_exhaustive]
pub struct GaveUp;

impl Placed {
    /// A board of side `n`, from 1 to ten million, with no queens.
    pub fn empty(n: u32) -> Result<Self, SizeError> {
        Ok(Self { columns: vec![None; SizeError::check(n, find::LARGEST)? as usize] })
    }

    /// A board with a queen in each row that has a column.
    pub fn new(columns: Vec<Option<u32>>) -> Result<Self, PlacedError> {
        let size = SizeError::check(columns.len().try_into().unwrap_or(u32::MAX), find::LARGEST)?;
        let placed = Self { columns };
        let mut holders = vec![None; line_count(size)];
        for second @ (row, column) in placed.queens() {
            if column >= size {
                return Err(PlacedError::Column {
                    row: row as usize,
                    text: column.to_string(),
                    last: size - 1,
                });
            }
            for line in lines(size, second) {
                if let Some(first) = holders[line].replace(second) {
                    return Err(PlacedError::Attack { first, second });
                }
            }
        }
        Ok(placed)
    }

    /// Reads each row's column, or `.` for a free row, with spaces or commas between.
    pub fn parse(n: u32, text: &str) -> Result<Self, PlacedError> {
        let size = SizeError::check(n, find::LARGEST)?;
        let words = text
            .split(|letter: char| letter.is_whitespace() || letter == ',')
            .filter(|word| !word.is_empty());
        let columns = words.enumerate().map(|(row, word)| {
            let unreadable =
                |_| PlacedError::Column { row, text: word.chars().take(40).collect(), last: size - 1 };
            if word == "." { Ok(None) } else { word.parse().map(Some).map_err(unreadable) }
        });
        match columns.collect::<Result<Vec<_>, _>>()? {
            columns if columns.len() == size as usize => Self::new(columns),
            columns => Err(PlacedError::Rows { size, rows: columns.len() }),
        }
    }

    /// Counts the completions, on every thread of the current [`rayon`] pool. The side may be up to 32.
    pub fn count(&self) -> Result<u128, SizeError> {
        if self.queens().next().is_none() {
            return super::count(self.size());
        }
        Ok(count_in_parallel(self.attacks()?, SHARED_ROWS))
    }

    /// The completions in lexicographic order. The side may be up to 32.
    pub fn solutions(&self) -> Result<Solutions, SizeError> {
        Ok(Solutions::completing(self.attacks()?, self.columns_or_zero()))
    }

    /// One completion, which depends only on `seed`, or `None` if there is none.
    ///
    /// A local search comes first, and takes linear time on a board with room to spare. If it fails, a full search
    /// has some seconds to settle the matter.
    pub fn find(&self, seed: u64) -> Result<Option<Placement>, GaveUp> {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let columns = match repair::search(self, &mut random) {
            None => exhaustive::search(self, &mut random)?,
            found => found,
        };
        Ok(columns.map(Placement::new))
    }

    fn size(&self) -> u32 {
        self.columns.len() as u32
    }

    fn queens(&self) -> impl Iterator<Item = (u32, u32)> {
        (0..).zip(&self.columns).filter_map(|(row, &column)| Some((row, column?)))
    }

    fn columns_or_zero(&self) -> Vec<u32> {
        self.columns.iter().map(|column| column.unwrap_or(0)).collect()
    }

    /// How many queens stand on each of the [`lines`], and the rows and columns that have none.
    fn occupancy(&self) -> (Vec<u32>, [Vec<u32>; 2]) {
        let (size, mut queens_on) = (self.size(), vec![0; line_count(self.size())]);
        self.queens().flat_map(|queen| lines(size, queen)).for_each(|line| queens_on[line] += 1);
        let rows = (0..size).filter(|&row| self.columns[row as usize].is_none()).collect();
        let columns = (0..size).filter(|&column| queens_on[column as usize] == 0).collect();
        (queens_on, [rows, columns])
    }

    fn attacks(&self) -> Result<Attacks, SizeError> {
        let empty = Attacks::empty(Size::new(self.size())?.get());
        Ok(self.queens().fold(empty, |board, (row, column)| board.with(row, column)))
    }
}

/// The column and the two diagonals through a square, in one numbering.
fn lines(size: u32, (row, column): (u32, u32)) -> [usize; 3] {
    [column, size + column + row, 4 * size + column - row].map(|line| line as usize)
}

fn line_count(size: u32) -> usize {
    5 * size as usize
}

fn count_in_parallel(board: Attacks, rows: u32) -> u128 {
    let Some(row) = members(board.free_rows()).next().filter(|_| rows > 0) else {
        return search::completions(board);
    };
    let columns: Vec<u32> = members(board.safe_columns(row)).collect();
    columns.into_par_iter().map(|column| count_in_parallel(board.with(row, column), rows - 1)).sum()
}
