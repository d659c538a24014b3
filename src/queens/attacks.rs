//! The lines that some queens attack, for the plain backtracking searches.

/// A board of up to 32x32 with some queens on it.
#[derive(Clone, Copy, Debug)]
pub struct Attacks {
    last: u32,
    free_rows: u32,
    free_columns: u32,
    /// By `column + row`.
    rising: u64,
    /// By `column + last - row`.
    falling: u64,
}

impl Attacks {
    pub fn empty(size: u32) -> Self {
        let all = u32::MAX >> (u32::BITS - size);
        Self { last: size - 1, free_rows: all, free_columns: all, rising: 0, falling: 0 }
    }

    /// The rows without a queen, as bits.
    pub fn free_rows(self) -> u32 {
        self.free_rows
    }

    /// The squares of a free row that no queen attacks, as bits.
    pub fn safe_columns(self, row: u32) -> u32 {
        self.free_columns & !((self.rising >> row | self.falling >> (self.last - row)) as u32)
    }

    /// The board with a queen on a safe square.
    pub fn with(self, row: u32, column: u32) -> Self {
        Self {
            last: self.last,
            free_rows: self.free_rows ^ 1 << row,
            free_columns: self.free_columns ^ 1 << column,
            rising: self.rising | 1 << (column + row),
            falling: self.falling | 1 << (column + self.last - row),
        }
    }

    /// The board with a queen on each of `squares`, if all are safe. A square may be given more than once.
    pub fn with_all(self, squares: &[(u32, u32)]) -> Option<Self> {
        let mut board = self;
        for (index, &(row, column)) in squares.iter().enumerate() {
            if !squares[..index].contains(&(row, column)) {
                let safe = board.free_rows >> row & board.safe_columns(row) >> column & 1 == 1;
                board = safe.then(|| board.with(row, column))?;
            }
        }
        Some(board)
    }
}

/// The numbers of the bits that are set, lowest first.
pub fn members(mut set: u32) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let member = (set != 0).then(|| set.trailing_zeros())?;
        set &= set - 1;
        Some(member)
    })
}
