//! Counting by joining half boards.
//!
//! A solution is a top half and a bottom half that take complementary columns and share no diagonal. So, for each
//! choice of columns, list the tops and the bottoms as masks of diagonals, and count the pairs that are disjoint.
//!
//! Read the modules in this order:
//!
//! 1. [`diagonals`] and [`lines`] are the two kinds of set that everything else speaks of.
//! 2. [`units`] numbers the choices of columns, and [`plan`] uses symmetry to drop seven eighths of the pairs.
//! 3. [`halves`] builds the lists from [`quarters`], which it finds on [`shelves`]. Lists that would outgrow the memory
//!    are built in [`parts`].
//! 4. [`matcher`] takes a [`census`] of long lists, and splits them on busy diagonals to skip most pairs.
//! 5. [`kernel`] holds the inner loops, and chooses how the rest is matched. With AVX-512, the splitting goes on.
//! 6. Elsewhere the [`sorter`] chooses a [`layout`], and sorts the lists into [`buckets`]. It tests pairs with
//!    [`tables`], a [`block`] against a [`group`] at a time.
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
mod parts;
mod plan;
mod quarters;
mod shelves;
mod sorter;
mod tables;
#[cfg(test)]
mod tests;
mod units;

pub use kernel::Kernel;
pub use matcher::Matcher;

use diagonals::{Diagonals, Mask};
use halves::{HalfBuilder, Selection};
use lines::Ranking;
use parts::{Part, Survey};
use plan::{Planner, Term};
use quarters::Quarters;
use shelves::Shelves;
use units::Units;

/// A matcher gets this part of its worker's memory, but has no use for more than [`MOST_MATCHER_BYTES`].
const MATCHER_PART: u64 = 3;
const MOST_MATCHER_BYTES: u64 = 64 << 20;
/// A list seldom has more than one in this many of the orders of its columns.
const ORDERS_PER_HALF: u64 = 32;

/// What the workers on one board share.
#[derive(Debug)]
pub struct Join {
    diagonals: Diagonals,
    ranking: Ranking,
    units: Units,
    quarters: Quarters,
    shelves: Shelves,
    kernel: Kernel,
}

impl Join {
    /// Its shelves take at most `memory` bytes.
    pub fn new(size: u32, kernel: Kernel, memory: u64) -> Self {
        let ranking = Ranking::new(size / 2);
        let (units, shelves) = (Units::new(size, &ranking), Shelves::new(size, memory));
        Self {
            diagonals: Diagonals::new(size),
            ranking,
            units,
            quarters: Quarters::new(size),
            shelves,
            kernel,
        }
    }

    /// The most memory that the shelves will take.
    pub fn shelf_bytes(&self) -> u64 {
        self.shelves.most_bytes()
    }

    pub fn kernel(&self) -> Kernel {
        self.kernel
    }

    pub fn unit_count(&self) -> u64 {
        self.units.count()
    }

    /// The bits that a term's halves can clash on.
    fn open(&self, term: &Term) -> Mask {
        // A queen on the centre is in both lists, and must not clash with itself.
        ((1 << self.diagonals.shared_bits()) - 1) & !term.bottoms.fixed
    }

    /// Bottoms are built as tops, and this puts them in their place.
    fn turn(&self, halves: &mut [Mask]) {
        let diagonals = self.diagonals;
        self.kernel.vectorised(|| halves.iter_mut().for_each(|half| *half = diagonals.half_turn(*half)));
    }

    /// A worker whose lists fit in `memory` bytes.
    pub fn worker(&self, memory: u64) -> Worker<'_> {
        let matcher_memory = (memory / MATCHER_PART).min(MOST_MATCHER_BYTES);
        // A list has at most every order of its columns, for each square of the middle row's queen.
        let longest: u64 = (1..=u64::from(self.ranking.side() + 1)).product();
        let limit = ((memory - matcher_memory) / 2 / size_of::<u64>() as u64).min(longest) as usize;
        let orders: u64 = (1..=u64::from(self.diagonals.size().div_ceil(2))).product();
        Worker {
            join: self,
            scant_limit: (orders / ORDERS_PER_HALF > limit as u64).then_some(limit),
            tops: HalfBuilder::new(self, limit),
            bottoms: HalfBuilder::new(self, limit),
            matcher: Matcher::new(self.kernel, matcher_memory),
        }
    }
}

/// One thread's lists and tables.
#[derive(Debug)]
pub struct Worker<'a> {
    join: &'a Join,
    /// The most halves in a list, if the board may well have more.
    scant_limit: Option<usize>,
    tops: HalfBuilder<'a>,
    bottoms: HalfBuilder<'a>,
    matcher: Matcher,
}

impl Worker<'_> {
    /// The number of solutions that a unit stands for.
    pub fn subtotal(&mut self, unit: u64) -> u128 {
        let mut subtotal = 0;
        self.for_each_part(unit, |_, count| subtotal += count());
        subtotal.try_into().expect("a negative term only takes back part of a positive one")
    }

    /// Tells `visit` about how many halves each part of a unit has, if that is known, and lets it count the part's share
    /// of the subtotal.
    pub fn for_each_part(
        &mut self,
        unit: u64,
        mut visit: impl FnMut(Option<usize>, &mut dyn FnMut() -> i128),
    ) {
        let Join { ranking, diagonals, units, .. } = self.join;
        for term in (Planner { ranking, diagonals: *diagonals }).terms(units.get(unit, ranking)) {
            for part in self.parts(&term) {
                visit(part.halves, &mut || i128::from(term.weight) * self.pairs(&term, part));
            }
        }
    }

    fn parts(&mut self, term: &Term) -> Vec<Part> {
        let Some(limit) = self.scant_limit else { return vec![Part::default()] };
        let tops = Survey::new(&mut self.tops, &term.tops);
        let (mut bottoms, mut parts) = (Survey::new(&mut self.bottoms, &[term.bottoms]), Vec::new());
        self.join.turn(&mut bottoms.masks);
        parts::cut(Part::default(), [&tops, &bottoms], self.join.open(term), limit, &mut parts);
        parts
    }

    fn pairs(&mut self, term: &Term, part: Part) -> i128 {
        let (join, mut pairs) = (self.join, 0);
        let open = join.open(term) & !part.settled();
        let [having, free_of] =
            [part.bottoms.having, part.bottoms.free_of].map(|bits| join.diagonals.half_turn(bits));
        self.bottoms.for_each_batch(&[term.bottoms], Selection { having, free_of }, &mut |bottoms| {
            join.turn(bottoms);
            self.tops.for_each_batch(&term.tops, part.tops, &mut |tops| {
                pairs += i128::from(self.matcher.count(tops, bottoms, open));
            });
        });
        pairs
    }
}
