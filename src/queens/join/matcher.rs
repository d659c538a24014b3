//! Counts the pairs of masks, one from each of two lists, that are disjoint.
//!
//! Long lists are divided on one diagonal after another, longest first. The masks that use it need not meet each
//! other, which saves about a fifth of the pairs each time. Lists that are short enough are matched in [`Block`]s.

use super::block::Block;
use super::diagonals::Mask;
use super::kernel::Kernel;

/// Below this many pairs, tabulating costs more than testing each.
const FEW_PAIRS: usize = 4096;
/// Lists are divided so that the longer stays about this many times the shorter, which pays for the tables.
const QUERIES_PER_STORED: usize = 4;

/// Matches lists, reusing its memory. It reorders them, and needs no more room than one of them takes.
#[derive(Debug)]
pub struct Matcher {
    kernel: Kernel,
    block: Box<Block>,
    spare: Vec<Mask>,
}

impl Matcher {
    /// A matcher for lists of up to `longest` masks.
    pub fn new(kernel: Kernel, longest: usize) -> Self {
        Self { kernel, block: Block::new(), spare: Vec::with_capacity(longest) }
    }

    /// The number of disjoint pairs. No pair may clash above its `bits` lowest bits.
    pub fn count(&mut self, a: &mut [Mask], b: &mut [Mask], bits: u32) -> u64 {
        let (stored, queries) = if a.len() < b.len() { (a, b) } else { (b, a) };
        if stored.len().saturating_mul(queries.len()) < FEW_PAIRS {
            return self.kernel.vectorised(|| count_directly(stored, queries));
        }
        let fits_tables = bits <= Block::BITS;
        if bits == 0 || (fits_tables && stored.len() <= Block::CAPACITY) {
            return self.count_in_blocks(stored, queries);
        }
        let bit = 1 << (bits - 1);
        let mut free_stored = self.kernel.partition(stored, bit, &mut self.spare);
        if fits_tables {
            // The tables still compare this bit, so masks that use it may join those that do not, to fill a block.
            free_stored = without_extra_block(free_stored, stored.len());
            if free_stored == stored.len() && stored.len() <= 2 * Block::CAPACITY {
                return self.count_in_blocks(stored, queries);
            }
        }
        let free_queries = self.kernel.partition(queries, bit, &mut self.spare);
        if queries.len() > QUERIES_PER_STORED * stored.len() {
            self.divide((queries, free_queries), (stored, free_stored), bits - 1)
        } else {
            self.divide((stored, free_stored), (queries, free_queries), bits - 1)
        }
    }

    /// Each list comes with how many of its first masks are free of the diagonal. The first is cut in two there.
    fn divide(&mut self, cut: (&mut [Mask], usize), other: (&mut [Mask], usize), bits: u32) -> u64 {
        let (free, taken) = cut.0.split_at_mut(cut.1);
        self.count(taken, &mut other.0[..other.1], bits) + self.count(free, other.0, bits)
    }

    fn count_in_blocks(&mut self, stored: &[Mask], queries: &[Mask]) -> u64 {
        let count = |stored| {
            self.kernel.store(&mut self.block, stored);
            self.kernel.count_matches(&self.block, queries)
        };
        stored.chunks(Block::CAPACITY).map(count).sum()
    }
}

/// The first place at or after `cut` where a list of `len` masks can be cut without needing one more block.
fn without_extra_block(cut: usize, len: usize) -> usize {
    let blocks = |masks: usize| masks.div_ceil(Block::CAPACITY);
    if blocks(cut) + blocks(len - cut) == blocks(len) {
        cut
    } else {
        len - (len - cut) / Block::CAPACITY * Block::CAPACITY
    }
}

#[inline(always)]
fn count_directly(short: &[Mask], long: &[Mask]) -> u64 {
    short.iter().map(|a| long.iter().filter(|&b| a & b == 0).count() as u64).sum()
}
