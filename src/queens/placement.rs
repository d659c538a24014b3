//! One solution.

use std::fmt;

/// N queens that do not attack each other. It is written as each row's column, from 0, with spaces between.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Placement {
    columns: Vec<u32>,
}

impl Placement {
    pub(super) fn new(columns: Vec<u32>) -> Self {
        Self { columns }
    }

    /// The column of each row's queen, from the top row down. Columns count from 0 at the left.
    pub fn columns(&self) -> &[u32] {
        &self.columns
    }

    /// Is this the first, in order, of its rotations and reflections? One solution of each such class is.
    ///
    /// ```
    /// let unique = fivefold::queens::solutions(8)?.filter(|placement| placement.is_canonical());
    /// assert_eq!(unique.count(), 12);
    /// # Ok::<(), fivefold::queens::SizeError>(())
    /// ```
    pub fn is_canonical(&self) -> bool {
        let last = self.columns.len() as u32 - 1;
        let mut transposed = vec![0; self.columns.len()];
        for (row, &column) in (0..).zip(&self.columns) {
            transposed[column as usize] = row;
        }
        let own = || self.columns.iter().copied();
        [&self.columns, &transposed].into_iter().all(|image| {
            let (plain, mirrored) = (image.iter().copied(), image.iter().map(|column| last - column));
            own().le(plain.clone())
                && own().le(plain.rev())
                && own().le(mirrored.clone())
                && own().le(mirrored.rev())
        })
    }
}

impl fmt::Display for Placement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (row, column) in self.columns.iter().enumerate() {
            if row > 0 {
                f.write_str(" ")?;
            }
            write!(f, "{column}")?;
        }
        Ok(())
    }
}
