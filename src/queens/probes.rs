//! An estimate of the number of solutions that owes nothing to a count, by Knuth's random probes of the search tree.
//!
//! A probe places queens at random, and multiplies together the numbers of choices that it had. Most would die in the
//! last rows, so those are searched in full. The mean over all probes is an unbiased estimate.

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::attacks::{Attacks, members};
use super::sample::{Approximation, Sample};
use super::size::Size;

const PROBES_PER_ROW: u32 = 4000;
const SEARCHED_ROWS: usize = 8;

/// About how many solutions there are. It is the same on every run.
pub fn probed_solutions(size: Size) -> Approximation {
    let size = size.get();
    // The middle rows attack the most squares, so starting there leaves the fewest dead ends.
    let mut rows: Vec<u32> = (0..size).collect();
    rows.sort_by_key(|row| (2 * row).abs_diff(size - 1));
    let mut random = Xoshiro256PlusPlus::seed_from_u64(size.into());
    let probes = if rows.len() <= SEARCHED_ROWS { 1 } else { PROBES_PER_ROW * size };
    (0..probes).map(|_| probe(Attacks::empty(size), &rows, &mut random)).collect::<Sample>().mean()
}

fn probe(board: Attacks, rows: &[u32], random: &mut impl Rng) -> f64 {
    let Some((&row, later)) = rows.split_first() else { return 1.0 };
    let safe = board.safe_columns(row);
    if rows.len() <= SEARCHED_ROWS || safe == 0 {
        return members(safe).fold(0.0, |sum, column| sum + probe(board.with(row, column), later, random));
    }
    let choices = safe.count_ones();
    let column =
        members(safe).nth(random.random_range(0..choices) as usize).expect("it is one of the choices");
    f64::from(choices) * probe(board.with(row, column), later, random)
}
