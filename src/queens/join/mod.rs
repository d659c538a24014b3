//! Counting by joining half boards.
//!
//! A solution is a top half and a bottom half that take complementary columns and share no diagonal. So, for each
//! choice of columns, list the tops and the bottoms as masks of diagonals, and count the pairs that are disjoint.
//!
//! ```text
//! units -> plan -> quarters -> halves -> matcher -> block
//! ```
//!
//! [`units`] numbers the choices of columns, and [`plan`] uses symmetry to drop seven eighths of the pairs. [`halves`]
//! builds the lists from [`quarters`]. The [`matcher`] skips most of the remaining pairs, and tests the rest 512 at a
//! time in a [`block`]. The method is Evgeny Kluev's; `docs/queens.md` has the sources and a picture.

mod block;
mod diagonals;
mod halves;
mod kernel;
mod lines;
mod matcher;
mod plan;
mod quarters;
#[cfg(test)]
mod tests;
mod units;

pub use block::Block;
pub use kernel::Kernel;
pub use matcher::Matcher;

use diagonals::Diagonals;
use halves::HalfBuilder;
use lines::Ranking;
use plan::{Planner, Term};
use quarters::Quarters;
use units::Units;

/// A worker holds a list of tops, a list of bottoms and the matcher's spare list.
const LISTS_PER_WORKER: u64 = 3;

/// What the workers on one board share.
#[derive(Debug)]
pub struct Join {
    diagonals: Diagonals,
    ranking: Ranking,
    units: Units,
    quarters: Quarters,
    kernel: Kernel,
    /// The most halves that a worker lists at once. Longer lists are joined batch by batch.
    batch_limit: usize,
}

impl Join {
    /// Prepares for `workers` threads, whose tables and lists must fit in `memory` bytes.
    pub fn new(size: u32, kernel: Kernel, memory: u64, workers: usize) -> Self {
        let table = Quarters::table_bytes(size).filter(|&bytes| bytes <= memory / 2);
        let list_bytes = (memory - table.unwrap_or(0)) / workers as u64 / LISTS_PER_WORKER;
        // A list has at most every order of its columns, for each square of the middle row's queen.
        let longest: u64 = (1..=u64::from(size / 2 + 1)).product();
        let batch_limit = (list_bytes / size_of::<u64>() as u64).min(longest) as usize;
        let ranking = Ranking::new(size / 2);
        let (units, quarters) = (Units::new(size, &ranking), Quarters::new(size, table.is_some()));
        Self { diagonals: Diagonals::new(size), ranking, units, quarters, kernel, batch_limit }
    }

    pub fn unit_count(&self) -> u64 {
        self.units.count()
    }

    pub fn has_table(&self) -> bool {
        self.quarters.are_tabulated()
    }

    pub fn worker(&self) -> Worker<'_> {
        let builder = || HalfBuilder::new(&self.ranking, &self.quarters, self.kernel, self.batch_limit);
        let matcher = Matcher::new(self.kernel, self.batch_limit + HalfBuilder::OVERSHOOT);
        Worker { join: self, tops: builder(), bottoms: builder(), matcher }
    }
}

/// One thread's lists and tables.
#[derive(Debug)]
pub struct Worker<'a> {
    join: &'a Join,
    tops: HalfBuilder<'a>,
    bottoms: HalfBuilder<'a>,
    matcher: Matcher,
}

impl Worker<'_> {
    /// The number of solutions that a unit stands for.
    pub fn subtotal(&mut self, unit: u64) -> u128 {
        let Join { ranking, diagonals, units, .. } = self.join;
        let terms = Planner { ranking, diagonals: *diagonals }.terms(units.get(unit, ranking));
        let subtotal: i128 = terms.iter().map(|term| i128::from(term.weight) * self.pairs(term)).sum();
        subtotal.try_into().expect("a negative term only takes back part of a positive one")
    }

    fn pairs(&mut self, term: &Term) -> i128 {
        let Join { diagonals, kernel, .. } = *self.join;
        // A queen on the centre is in both lists, and must not clash with itself. It has the two highest bits.
        let centre = term.bottoms.fixed;
        let bits = diagonals.shared_bits().saturating_sub(centre.count_ones());
        let mut pairs = 0;
        self.bottoms.for_each_batch(&[term.bottoms], &mut |bottoms| {
            kernel.vectorised(|| {
                bottoms.iter_mut().for_each(|mask| *mask = diagonals.half_turn(*mask ^ centre))
            });
            self.tops.for_each_batch(&term.tops, &mut |tops| {
                pairs += i128::from(self.matcher.count(tops, bottoms, bits));
            });
        });
        pairs
    }
}
