//! Counts the pairs of masks, one from each of two lists, that are disjoint.
//!
//! Two masks that use the same diagonal need not meet, and each long diagonal rules out about a fifth of the pairs. So
//! both lists are sorted into [`Buckets`] by a key of their longest diagonals. The key has a major and a minor part:
//!
//! - The queries that share a minor key are a *group*. Only the stored masks that are disjoint from it are tabulated
//!   for that group, in full [`Block`]s.
//! - A block's masks have few major keys between them, and it meets only the queries that are disjoint from one.

use super::block::{Block, Bucket};
use super::buckets::Buckets;
use super::diagonals::Mask;
use super::kernel::Kernel;
use super::tables::Word;

/// Below this many pairs, tabulating costs more than testing each.
const FEW_PAIRS: usize = 4096;
/// Fewer stored masks than this cost more to sort than it saves.
const FEWEST_SORTED: usize = 2048;
/// More masks than this would not stay in the second-level cache.
const MOST_SORTED: usize = 1 << 18;
/// Each visit to a bucket costs a gate and a mispredicted branch, which this many queries pay for.
const QUERIES_PER_BUCKET: usize = 128;
/// Each group has its own tables, which this many queries pay for.
const QUERIES_PER_GROUP: usize = 1024;
/// A key this short costs little, however few the queries.
const CHEAP_KEY_BITS: u32 = 5;

/// Matches lists, reusing its memory: at most half of what the lists take.
#[derive(Debug)]
pub struct Matcher {
    kernel: Kernel,
    stored: Buckets,
    queries: Buckets,
    block: Block,
}

impl Matcher {
    pub fn new(kernel: Kernel) -> Self {
        Self { kernel, stored: Buckets::default(), queries: Buckets::default(), block: Block::default() }
    }

    /// The number of disjoint pairs. No pair may clash above its `bits` lowest bits. The lists may be reordered.
    pub fn count(&mut self, a: &mut [Mask], b: &mut [Mask], bits: u32) -> u64 {
        let (short, long) = if a.len() < b.len() { (a, b) } else { (b, a) };
        if short.len().saturating_mul(long.len()) < FEW_PAIRS {
            return self.kernel.vectorised(|| count_directly(short, long));
        }
        if let Some(key) = Key::choose(short.len(), long.len(), bits) {
            return self.count_in_buckets(short, long, bits, key);
        }
        // The lists are too long for the cache, or the masks too wide for a key, so settle the highest bit first.
        let bit = 1 << (bits - 1);
        let free_short = partition(short, bit);
        let free_long = partition(long, bit);
        let (free, taken) = long.split_at_mut(free_long);
        self.count(taken, &mut short[..free_short], bits - 1) + self.count(free, short, bits - 1)
    }

    fn count_in_buckets(&mut self, stored: &[Mask], queries: &[Mask], bits: u32, key: Key) -> u64 {
        self.kernel.vectorised(
            #[inline(always)]
            || {
                self.stored.fill(stored, bits, key.major + key.minor);
                self.queries.fill(queries, bits, key.major + key.minor);
            },
        );
        (0..1 << key.minor).map(|minor| self.count_group(key, minor)).sum()
    }

    fn count_group(&mut self, key: Key, minor: u32) -> u64 {
        let Self { kernel, stored, queries, block } = self;
        let group = key.majors().map(|major| (major, queries.get(key.of(major, minor))));
        let group: Vec<Bucket> = group.filter(|(_, words)| !words.is_empty()).collect();
        if group.is_empty() {
            return 0;
        }
        let mut count = 0;
        for major in key.majors() {
            for disjoint in subsets(!minor & ((1 << key.minor) - 1)) {
                let mut words = stored.get(key.of(major, disjoint));
                while !words.is_empty() {
                    words = block.add((major, words));
                    if block.is_full() {
                        count += kernel.count_matches(block, &group);
                    }
                }
            }
        }
        count + kernel.count_matches(block, &group)
    }
}

/// How many bits each part of the key has.
#[derive(Clone, Copy, Debug)]
struct Key {
    major: u32,
    minor: u32,
}

impl Key {
    /// The best key for these lengths. There is none if they are too long, or too short for the bits above a word.
    fn choose(stored: usize, queries: usize, bits: u32) -> Option<Self> {
        let bits_to_divide = |part: usize| (queries / part).checked_ilog2().unwrap_or(0);
        let (needed, best) = (bits.saturating_sub(Word::BITS), bits_to_divide(QUERIES_PER_BUCKET));
        if (queries > MOST_SORTED && bits > 0) || needed > CHEAP_KEY_BITS.max(best + 1) {
            return None;
        }
        let total = if needed == 0 && stored < FEWEST_SORTED { 0 } else { best.clamp(needed, bits) };
        let minor = bits_to_divide(QUERIES_PER_GROUP).min(total);
        Some(Self { major: total - minor, minor })
    }

    fn of(self, major: u32, minor: u32) -> u32 {
        major << self.minor | minor
    }

    /// Every major key, in Gray code order, so that neighbours in a block differ by one diagonal.
    fn majors(self) -> impl Iterator<Item = u32> {
        (0..1 << self.major).map(|index| index ^ index >> 1)
    }
}

fn subsets(set: u32) -> impl Iterator<Item = u32> {
    std::iter::successors(Some(set), move |subset| Some(subset.checked_sub(1)? & set))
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
fn count_directly(short: &[Mask], long: &[Mask]) -> u64 {
    short.iter().map(|a| long.iter().filter(|&b| a & b == 0).count() as u64).sum()
}
