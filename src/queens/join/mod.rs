//! Counting by joining half boards.
//!
//! A solution is a top half and a bottom half that take complementary columns and share no diagonal. So, for each
//! choice of columns, list the tops and the bottoms as masks of diagonals, and count the pairs that are disjoint.
//!
//! Read the modules in this order:
//!
//! 1. [`diagonals`] and [`lines`] are the two kinds of set that everything else speaks of.
//! 2. [`units`] numbers the choices of columns, and [`plan`] uses symmetry to drop seven eighths of the pairs.
//! 3. [`halves`] builds the lists from [`quarters`], which it finds on [`shelves`].
//! 4. [`matcher`] takes a [`census`] of the lists to choose their [`layout`], and sorts them into [`buckets`] to skip most
//!    pairs. It tests the rest with [`tables`], a [`block`] against a [`group`] at a time.
//! 5. [`kernel`] holds the two inner loops.
//!
//! The method is Evgeny Kluev's; `docs/queens.md` has the sources and a picture.

mod block;
mod buckets;
mod census;
mod diagonals;
mod group;
mod halves;
mod kernel;
mod layout;
mod lines;
mod matcher;
mod plan;
mod quarters;
mod shelves;
mod tables;
#[cfg(test)]
mod tests;
mod units;

pub use kernel::Kernel;
pub use matcher::Matcher;

use diagonals::Diagonals;
use halves::HalfBuilder;
use lines::Ranking;
use plan::{Planner, Term};
use quarters::Quarters;
use shelves::Shelves;
use units::Units;

/// A worker's memory is shared equally by its shelves, its tops, its bottoms and its matcher.
const SHARES: u64 = 4;
/// A board with more quarters than this spends its time matching, and gains little from keeping them all.
const MOST_SHELF_BYTES: u64 = 512 << 20;

/// What the workers on one board share.
#[derive(Debug)]
pub struct Join {
    diagonals: Diagonals,
    ranking: Ranking,
    units: Units,
    quarters: Quarters,
    kernel: Kernel,
}

impl Join {
    pub fn new(size: u32, kernel: Kernel) -> Self {
        let ranking = Ranking::new(size / 2);
        let units = Units::new(size, &ranking);
        Self { diagonals: Diagonals::new(size), ranking, units, quarters: Quarters::new(size), kernel }
    }

    pub fn kernel(&self) -> Kernel {
        self.kernel
    }

    pub fn unit_count(&self) -> u64 {
        self.units.count()
    }

    /// A worker whose shelves and lists fit in `memory` bytes. Longer lists are joined batch by batch.
    pub fn worker(&self, memory: u64) -> Worker<'_> {
        let share = memory / SHARES;
        // A list has at most every order of its columns, for each square of the middle row's queen.
        let longest: u64 = (1..=u64::from(self.ranking.side() + 1)).product();
        let limit = (share / size_of::<u64>() as u64).min(longest) as usize;
        Worker {
            join: self,
            shelves: Shelves::new(self, share.min(MOST_SHELF_BYTES) as usize),
            tops: HalfBuilder::new(self, limit),
            bottoms: HalfBuilder::new(self, limit),
            matcher: Matcher::new(self.kernel, share),
        }
    }
}

/// One thread's lists and tables.
#[derive(Debug)]
pub struct Worker<'a> {
    join: &'a Join,
    shelves: Shelves<'a>,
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
        let wanted = !centre & !diagonals.corner_bits().unwrap_or(0);
        let mut pairs = 0;
        self.bottoms.for_each_batch(&[term.bottoms], &self.shelves, &mut |bottoms| {
            kernel.vectorised(|| {
                bottoms.iter_mut().for_each(|mask| *mask = diagonals.half_turn(*mask & wanted))
            });
            self.tops.for_each_batch(&term.tops, &self.shelves, &mut |tops| {
                pairs += i128::from(self.matcher.count(tops, bottoms, (1 << bits) - 1));
            });
        });
        pairs
    }
}
