//! Counts the pairs of masks, one from each of two lists, that are disjoint.
//!
//! Two masks that use the same diagonal need not meet, and each busy diagonal rules out about a fifth of the pairs. So
//! long lists are *split* on a busy one: the masks of the longer list that have it meet only those of the shorter
//! that are free of it, and the rest meet all. Lists that fit the caches go to the kernel's [`PairCounter`].

use std::fmt::Debug;

use super::census::best_split;
use super::diagonals::Mask;
use super::kernel::Kernel;

/// Below this many pairs, tabulating costs more than testing each.
const FEW_PAIRS: usize = 4096;

/// A kernel's way to match lists of moderate length.
pub trait PairCounter: Debug {
    /// The number of pairs that are disjoint on the bits of `open`, unless the lists must be split first.
    fn count(&mut self, short: &[Mask], long: &[Mask], open: Mask) -> Option<u64>;
}

/// Matches lists, reusing its memory.
#[derive(Debug)]
pub struct Matcher {
    kernel: Kernel,
    counter: Box<dyn PairCounter>,
}

impl Matcher {
    /// Its own lists take at most `memory` bytes.
    pub fn new(kernel: Kernel, memory: u64) -> Self {
        Self { kernel, counter: kernel.pair_counter(memory) }
    }

    /// The number of pairs that are disjoint on the bits of `open`. The lists may be reordered.
    pub fn count(&mut self, a: &mut [Mask], b: &mut [Mask], open: Mask) -> u64 {
        let (short, long) = if a.len() < b.len() { (a, b) } else { (b, a) };
        if open == 0 {
            return short.len() as u64 * long.len() as u64;
        }
        if short.len().saturating_mul(long.len()) < FEW_PAIRS {
            return self.kernel.vectorised(|| count_directly(short, long, open));
        }
        if let Some(pairs) = self.counter.count(short, long, open) {
            return pairs;
        }
        let bit = 1 << self.kernel.vectorised(|| best_split(short, long, open));
        let free_short = self.kernel.partition(short, bit);
        let free_long = self.kernel.partition(long, bit);
        let (free, taken) = long.split_at_mut(free_long);
        self.count(taken, &mut short[..free_short], open ^ bit) + self.count(free, short, open ^ bit)
    }
}

#[inline(always)]
fn count_directly(short: &[Mask], long: &[Mask], open: Mask) -> u64 {
    short.iter().map(|a| long.iter().filter(|&b| a & open & b == 0).count() as u64).sum()
}
