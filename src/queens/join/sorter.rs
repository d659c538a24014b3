//! Counts disjoint pairs with tables in memory, which any processor can read.
//!
//! Both lists are sorted into [`Buckets`] by a key of their busiest diagonals. The key has a major and a minor part:
//!
//! - The queries that share a minor key are a [`Group`]. Only the stored masks that are disjoint from it are tabulated
//!   for that group, in full [`Block`]s.
//! - A block's masks have few major keys between them, and it meets only the queries that are disjoint from one.

use super::block::{Block, Stored};
use super::buckets::Buckets;
use super::census::{by_clashes, used};
use super::diagonals::Mask;
use super::group::Group;
use super::kernel::Kernel;
use super::layout::{Image, KeyShape, Layout, QUERIES_PER_BLOCK};
use super::matcher::PairCounter;
use super::tables::{CAPACITY, MOST_WORD_BITS, Slices, Word};

/// Fewer stored masks than this cost more to sort than it saves.
const FEWEST_SORTED: usize = 2048;
/// Sorting more masks than this at once misses the caches too often.
const MOST_SORTED: usize = 600 << 10;
/// A mask has an image, a word in its bucket and perhaps one in a block. Lists grow by doubling.
const BYTES_PER_MASK: usize = 2 * (size_of::<Image>() + 2 * size_of::<Word>());

/// A kernel's loop that counts the pairs of a stored mask and a query whose words and keys are both disjoint.
pub type CountMatches = fn(&mut Block, &Stored, &Group) -> u64;

/// Matches lists by sorting them, reusing its memory.
#[derive(Debug)]
pub struct Sorter {
    kernel: Kernel,
    count_matches: CountMatches,
    most_sorted: usize,
    layout: Layout,
    images: Vec<Image>,
    stored: Buckets,
    queries: Buckets,
    gathered: Stored,
    group: Group,
    block: Block,
}

impl PairCounter for Sorter {
    fn count(&mut self, short: &[Mask], long: &[Mask], open: Mask) -> Option<u64> {
        if short.len() + long.len() > self.most_sorted {
            return None;
        }
        let open = self.kernel.vectorised(
            #[inline(always)]
            || open & used(short) & used(long),
        );
        if short.len() < FEWEST_SORTED
            && open.count_ones() as usize <= MOST_WORD_BITS
            && let Ok(open) = open.try_into()
        {
            return Some(self.count_unsorted(short, long, open));
        }
        let shape = KeyShape::choose(short.len(), long.len(), open.count_ones() as usize)?;
        self.kernel.vectorised(
            #[inline(always)]
            || {
                self.layout.set(&by_clashes(short, long, open), shape);
                self.stored.fill(short, &self.layout, &mut self.images);
                self.queries.fill(long, &self.layout, &mut self.images);
            },
        );
        Some((0..1 << shape.minor).map(|minor| self.count_group(minor)).sum())
    }
}

impl Sorter {
    /// Its lists take at most `memory` bytes.
    pub fn new(kernel: Kernel, count_matches: CountMatches, memory: u64) -> Self {
        Self {
            kernel,
            count_matches,
            most_sorted: (memory / BYTES_PER_MASK as u64).min(MOST_SORTED as u64) as usize,
            layout: Layout::default(),
            images: Vec::new(),
            stored: Buckets::default(),
            queries: Buckets::default(),
            gathered: Stored::default(),
            group: Group::default(),
            block: Block::default(),
        }
    }

    fn count_unsorted(&mut self, a: &[Mask], b: &[Mask], open: u32) -> u64 {
        // The last block costs as much as a full one, so the longer list may be the better to store.
        let cost = |stored: &[Mask], queries: &[Mask]| {
            stored.len().div_ceil(CAPACITY) * (QUERIES_PER_BLOCK + queries.len())
        };
        let (stored, queries) = if cost(b, a) < cost(a, b) { (b, a) } else { (a, b) };
        let slices = Slices::new(open.count_ones() as usize);
        (self.layout.shape, self.layout.slices) = (KeyShape::default(), slices);
        self.kernel.vectorised(
            #[inline(always)]
            || {
                self.stored.fill_unsorted(stored, open, slices);
                self.queries.fill_unsorted(queries, open, slices);
            },
        );
        self.count_group(0)
    }

    fn count_group(&mut self, minor: usize) -> u64 {
        let Self { kernel, count_matches, layout, stored, queries, gathered, group, block, .. } = self;
        let (mut cursor, mut is_gathered, mut count) = ((0, 0), false, 0);
        while kernel.vectorised(
            #[inline(always)]
            || group.take(queries, layout, minor, &mut cursor),
        ) {
            if !std::mem::replace(&mut is_gathered, true) {
                kernel.vectorised(
                    #[inline(always)]
                    || gathered.gather(stored, layout.shape, minor),
                );
            }
            count += count_matches(block, gathered, group);
        }
        count
    }
}
