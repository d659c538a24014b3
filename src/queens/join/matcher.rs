//! Counts the pairs of masks, one from each of two lists, that are disjoint.
//!
//! Two masks that use the same diagonal need not meet, and each busy diagonal rules out about a fifth of the pairs. So
//! both lists are sorted into [`Buckets`] by a key of their busiest diagonals. The key has a major and a minor part:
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
use super::tables::{CAPACITY, MOST_WORD_BITS, Slices, Word};

/// Below this many pairs, tabulating costs more than testing each.
const FEW_PAIRS: usize = 4096;
/// Fewer stored masks than this cost more to sort than it saves.
const FEWEST_SORTED: usize = 2048;
/// Sorting more masks than this at once misses the caches too often.
const MOST_SORTED: usize = 600 << 10;
/// A mask has an image, a word in its bucket and perhaps one in a block. Lists grow by doubling.
const BYTES_PER_MASK: usize = 2 * (size_of::<Image>() + 2 * size_of::<Word>());

/// Matches lists, reusing its memory.
#[derive(Debug, Default)]
pub struct Matcher {
    kernel: Kernel,
    most_sorted: usize,
    layout: Layout,
    images: Vec<Image>,
    stored: Buckets,
    queries: Buckets,
    gathered: Stored,
    group: Group,
    block: Block,
}

impl Matcher {
    /// Its lists take at most `memory` bytes.
    pub fn new(kernel: Kernel, memory: u64) -> Self {
        let most_sorted = (memory / BYTES_PER_MASK as u64).min(MOST_SORTED as u64) as usize;
        Self { kernel, most_sorted, ..Self::default() }
    }

    /// The number of pairs that are disjoint on the bits of `open`. The lists may be reordered.
    pub fn count(&mut self, a: &mut [Mask], b: &mut [Mask], open: Mask) -> u64 {
        let (short, long) = if a.len() < b.len() { (a, b) } else { (b, a) };
        if short.len().saturating_mul(long.len()) < FEW_PAIRS {
            return self.kernel.vectorised(|| count_directly(short, long, open));
        }
        let open = self.kernel.vectorised(
            #[inline(always)]
            || open & used(short) & used(long),
        );
        if short.len() < FEWEST_SORTED
            && open.count_ones() as usize <= MOST_WORD_BITS
            && let Ok(open) = open.try_into()
        {
            return self.count_unsorted(short, long, open);
        }
        let bits = self.kernel.vectorised(
            #[inline(always)]
            || by_clashes(short, long, open),
        );
        let Some(busiest) = bits.first().map(|bit| 1 << bit) else {
            return short.len() as u64 * long.len() as u64;
        };
        if short.len() + long.len() <= self.most_sorted
            && let Some(shape) = KeyShape::choose(short.len(), long.len(), bits.len())
        {
            self.kernel.vectorised(
                #[inline(always)]
                || {
                    self.layout.set(&bits, shape);
                    self.stored.fill(short, &self.layout, &mut self.images);
                    self.queries.fill(long, &self.layout, &mut self.images);
                },
            );
            return (0..1 << shape.minor).map(|minor| self.count_group(minor)).sum();
        }
        // The lists are too long for the cache, or the masks too wide for a key, so settle one diagonal first.
        let (free_short, free_long) = (partition(short, busiest), partition(long, busiest));
        let (free, taken) = long.split_at_mut(free_long);
        self.count(taken, &mut short[..free_short], open ^ busiest) + self.count(free, short, open ^ busiest)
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
        let Self { kernel, layout, stored, queries, gathered, group, block, .. } = self;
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
            count += kernel.count_matches(block, gathered, group);
        }
        count
    }
}

/// Moves the masks that are free of `bit` to the front, without branching, and returns how many they are.
fn partition(masks: &mut [Mask], bit: Mask) -> usize {
    let mut free = 0;
    for next in 0..masks.len() {
        let is_free = masks[next] & bit == 0;
        masks.swap(free, next);
        free += usize::from(is_free);
    }
    free
}

#[inline(always)]
fn count_directly(short: &[Mask], long: &[Mask], open: Mask) -> u64 {
    short.iter().map(|a| long.iter().filter(|&b| a & open & b == 0).count() as u64).sum()
}
