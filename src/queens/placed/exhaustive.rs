//! A full search for one completion, for boards so crowded that local search fails.
//!
//! It always fills the row or column that has the fewest safe squares. Completion is NP-complete, so the work is limited.

use rand::Rng;
use rand::seq::SliceRandom;

use super::{GaveUp, Placed, lines};

/// This bounds both the list of squares and the depth of the search.
const MOST_FREE_ROWS: usize = 2000;
/// How many squares may be looked at in all: some seconds' worth.
const MOST_WORK: usize = 1 << 30;

/// A safe square, by its places among the free rows and the free columns.
type Square = [u16; 2];

/// Each row's column, or `None` if there is no completion.
pub fn search(placed: &Placed, random: &mut impl Rng) -> Result<Option<Vec<u32>>, GaveUp> {
    let (queens_on, free) = placed.occupancy();
    let len = free[0].len();
    if len > MOST_FREE_ROWS {
        return Err(GaveUp);
    }
    let mut search = Search { free, queens: Vec::new(), counts: vec![[0; 2]; len], work: 0 };
    let squares = (0..len as u16).flat_map(|row| (0..len as u16).map(move |column| [row, column]));
    let is_safe = |&square: &Square| {
        lines(placed.size(), search.on_board(square)).map(|line| queens_on[line]) == [0; 3]
    };
    let mut squares: Vec<_> = squares.filter(is_safe).collect();
    squares.shuffle(random);
    if !search.complete(&mut squares)? {
        return Ok(None);
    }
    let mut columns = placed.columns_or_zero();
    for (row, column) in search.queens.iter().map(|&queen| search.on_board(queen)) {
        columns[row as usize] = column;
    }
    Ok(Some(columns))
}

struct Search {
    /// The rows, and the columns, that had no queen at the start.
    free: [Vec<u32>; 2],
    queens: Vec<Square>,
    /// Room to count the safe squares of each row and column. It is all zeros between uses.
    counts: Vec<[u16; 2]>,
    work: usize,
}

impl Search {
    /// Can the remaining queens stand on these squares? If so, they stay there.
    fn complete(&mut self, squares: &mut [Square]) -> Result<bool, GaveUp> {
        if self.queens.len() == self.counts.len() {
            return Ok(true);
        }
        for queen in self.tightest_line(squares) {
            self.work += squares.len();
            if self.work > MOST_WORK {
                return Err(GaveUp);
            }
            let mut safe = 0;
            for index in 0..squares.len() {
                if !self.attack(queen, squares[index]) {
                    squares.swap(safe, index);
                    safe += 1;
                }
            }
            self.queens.push(queen);
            if self.complete(&mut squares[..safe])? {
                return Ok(true);
            }
            self.queens.pop();
        }
        Ok(false)
    }

    /// The squares of the empty row or column that has the fewest.
    fn tightest_line(&mut self, squares: &[Square]) -> Vec<Square> {
        let places =
            || squares.iter().flat_map(|square| [0, 1].map(|axis| (usize::from(square[axis]), axis)));
        let mut open_lines = 0;
        for (line, axis) in places() {
            open_lines += usize::from(self.counts[line][axis] == 0);
            self.counts[line][axis] += 1;
        }
        let tightest = places().min_by_key(|&(line, axis)| self.counts[line][axis]);
        places().for_each(|(line, axis)| self.counts[line][axis] = 0);
        let tightest = tightest.filter(|_| open_lines == 2 * (self.counts.len() - self.queens.len()));
        let Some((line, axis)) = tightest else { return Vec::new() };
        squares.iter().copied().filter(|square| usize::from(square[axis]) == line).collect()
    }

    fn attack(&self, a: Square, b: Square) -> bool {
        let (a, b) = (self.on_board(a), self.on_board(b));
        a.0 == b.0 || a.1 == b.1 || a.0.abs_diff(b.0) == a.1.abs_diff(b.1)
    }

    fn on_board(&self, [row, column]: Square) -> (u32, u32) {
        (self.free[0][usize::from(row)], self.free[1][usize::from(column)])
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    #[test]
    fn it_finds_a_completion_exactly_when_there_is_one() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        let mut outcomes = [0; 2];
        for _ in 0..2000 {
            let size = random.random_range(1..=10);
            let columns = (0..size).map(|_| random.random_bool(0.25).then(|| random.random_range(0..size)));
            let Ok(placed) = Placed::new(columns.collect()) else { continue };
            let mut all = placed.solutions().unwrap();
            let found = search(&placed, &mut random).unwrap();
            outcomes[usize::from(found.is_some())] += 1;
            match found {
                Some(found) => assert!(all.any(|solution| solution.columns() == found), "{placed:?}"),
                None => assert_eq!(all.next(), None, "{placed:?}"),
            }
        }
        assert!(outcomes.iter().all(|&times| times > 200), "{outcomes:?}");
    }
}
