//! Lists of balanced openings.

use std::iter;

use ahash::AHashSet;
use rand::{RngCore, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::iter::{IntoParallelIterator, ParallelIterator};

use super::balance::balanced_opening;
use crate::book::key::View;
use crate::engine::{Engine, Limits};
use crate::game::{Position, Rule};
use crate::grid::{Point, Size};

/// After this many candidates in a row have failed, the board is taken to have no more openings.
const MOST_FAILURES: usize = 300;
/// The candidates that are tried at once, for each thread.
const BATCH_PER_THREAD: usize = 4;

/// Openings for matches: clusters of 3 to 7 stones, anywhere on the board, that favour neither side.
///
/// ```
/// use fivefold::game::{Position, Rule};
/// use fivefold::grid::Size;
/// use fivefold::preparation::BalancedOpenings;
///
/// let size = Size::square(15)?;
/// let mut openings = BalancedOpenings::new(size, Rule::Renju);
/// openings.nodes = 5000;
/// for moves in openings.generate().take(2) {
///     assert_eq!(Position::from_moves(size, Rule::Renju, &moves)?.outcome(), None);
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct BalancedOpenings {
    /// The board.
    pub size: Size,
    /// The rule.
    pub rule: Rule,
    /// The nodes of the search that checks each opening.
    pub nodes: u64,
    /// The largest score, in points, that this search may give either side.
    pub margin: u32,
    /// Chooses the openings.
    pub seed: u64,
}

impl BalancedOpenings {
    /// The nodes, unless others are set.
    pub const DEFAULT_NODES: u64 = 50_000;
    /// The margin, unless another is set.
    pub const DEFAULT_MARGIN: u32 = 40;

    /// Openings for this board and rule, from seed 0.
    pub fn new(size: Size, rule: Rule) -> Self {
        Self { size, rule, nodes: Self::DEFAULT_NODES, margin: Self::DEFAULT_MARGIN, seed: 0 }
    }

    /// The moves of each opening, which are searched for as they are taken. No two are mirror images.
    ///
    /// It ends only when no more can be found, as on a small board or with a narrow margin.
    pub fn generate(self) -> impl Iterator<Item = Vec<Point>> {
        let mut seeds = Xoshiro256PlusPlus::seed_from_u64(self.seed);
        // Candidates are taken in the order of their seeds, so the number of threads makes no difference.
        let batches = iter::repeat_with(move || {
            let count = BATCH_PER_THREAD * rayon::current_num_threads();
            let batch: Vec<u64> = (0..count).map(|_| seeds.next_u64()).collect();
            batch.into_par_iter().map(|seed| self.candidate(seed)).collect::<Vec<_>>()
        });
        let (mut candidates, mut seen) = (batches.flatten(), AHashSet::new());
        iter::from_fn(move || {
            let mut balanced = candidates.by_ref().take(MOST_FAILURES).flatten();
            let position = balanced
                .find(|position| seen.insert(View::of(position).map(|view| view.stored().clone())))?;
            Some(position.stones().iter().map(|stone| stone.point).collect())
        })
    }

    fn candidate(self, seed: u64) -> Option<Position> {
        let Self { size, rule, nodes, margin, .. } = self;
        let position = Position::from_moves(size, rule, &balanced_opening(size, rule, seed)).ok()?;
        let score = Engine::new().search(&position, &Limits::nodes(nodes))?.score();
        (score.points().unsigned_abs() <= margin && !score.is_decisive()).then_some(position)
    }
}
