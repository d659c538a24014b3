//! Local search for one completion.
//!
//! The free rows always hold the free columns in some order, so only diagonals can clash. Each row in turn draws columns
//! until one is safe, which leaves few clashes however large the board. Swapping the columns of two rows repairs those.

use rand::Rng;

use super::{Placed, lines};

/// How many columns a row draws before it settles for a clash.
const DRAWS: u32 = 128;
/// Each start may try this many swaps for each free row.
const SWAPS_PER_ROW: usize = 200;
/// Small boards often get stuck, and are cheap to start again. The starts together cover about this many rows.
const ROWS_IN_ALL_STARTS: usize = 2000;
const FEWEST_STARTS: usize = 2;

/// Each row's column, if the search succeeds.
pub fn search(placed: &Placed, random: &mut impl Rng) -> Option<Vec<u32>> {
    let (queens_on, [rows, columns]) = placed.occupancy();
    let starts = (ROWS_IN_ALL_STARTS / rows.len().max(1)).max(FEWEST_STARTS);
    let mut board = Board { size: placed.size(), rows, columns, queens_on };
    (0..starts).find(|_| board.attempt(random))?;
    let mut columns = placed.columns_or_zero();
    board.rows.iter().zip(board.columns).for_each(|(&row, column)| columns[row as usize] = column);
    Some(columns)
}

/// Free queen `i` stands on `rows[i]` and `columns[i]`.
struct Board {
    size: u32,
    rows: Vec<u32>,
    columns: Vec<u32>,
    queens_on: Vec<u32>,
}

impl Board {
    /// Places every free queen at peace, or else takes them all off again.
    fn attempt(&mut self, random: &mut impl Rng) -> bool {
        let len = self.rows.len();
        let mut draw = |from: usize| random.random_range(from as u32..len as u32) as usize;
        // Of any two queens that clash, at least one is a suspect.
        let mut suspects = Vec::new();
        for queen in 0..len {
            let is_safe = (0..DRAWS).any(|_| {
                self.columns.swap(queen, draw(queen));
                self.on_diagonals(queen) == 0
            });
            suspects.extend((!is_safe).then_some(queen));
            self.put(queen);
        }
        for turn in 0..SWAPS_PER_ROW * len {
            if suspects.is_empty() {
                break;
            }
            let place = turn % suspects.len();
            let (queen, other) = (suspects[place], draw(0));
            if !self.clashes(queen) {
                suspects.swap_remove(place);
            } else if other != queen && self.swap_unless_worse(queen, other) && !suspects.contains(&other) {
                suspects.push(other);
            }
        }
        let is_solved = !suspects.iter().any(|&queen| self.clashes(queen));
        if !is_solved {
            (0..len).for_each(|queen| _ = self.lift(queen));
        }
        is_solved
    }

    fn swap_unless_worse(&mut self, a: usize, b: usize) -> bool {
        let mut swap = || {
            let before = self.lift(a) + self.lift(b);
            self.columns.swap(a, b);
            self.put(a) + self.put(b) <= before
        };
        let is_kept = swap();
        if !is_kept {
            swap();
        }
        is_kept
    }

    fn diagonals(&self, queen: usize) -> [usize; 2] {
        let [_, rising, falling] = lines(self.size, (self.rows[queen], self.columns[queen]));
        [rising, falling]
    }

    fn on_diagonals(&self, queen: usize) -> u32 {
        self.diagonals(queen).into_iter().map(|line| self.queens_on[line]).sum()
    }

    /// A queen that is on the board counts once on each of its own diagonals.
    fn clashes(&self, queen: usize) -> bool {
        self.on_diagonals(queen) > 2
    }

    /// Returns how many queens it attacks.
    fn put(&mut self, queen: usize) -> u32 {
        let attacked = self.on_diagonals(queen);
        self.diagonals(queen).into_iter().for_each(|line| self.queens_on[line] += 1);
        attacked
    }

    /// Returns how many queens it attacked.
    fn lift(&mut self, queen: usize) -> u32 {
        self.diagonals(queen).into_iter().for_each(|line| self.queens_on[line] -= 1);
        self.on_diagonals(queen)
    }
}
