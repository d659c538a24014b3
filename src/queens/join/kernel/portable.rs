//! The inner loops in plain Rust. Whether a mask is kept is a coin toss, so they write first and count afterwards,
//! rather than branch.

use std::array;

use bytemuck::cast;

use super::Kernel;
use crate::queens::join::block::{Block, Stored};
use crate::queens::join::diagonals::Mask;
use crate::queens::join::group::Group;
use crate::queens::join::matcher::PairCounter;
use crate::queens::join::sorter::Sorter;

pub fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    work()
}

pub fn combine(short: &[Mask], long: &[Mask], fixed: Mask, out: &mut Vec<Mask>) {
    let mut len = out.len();
    out.resize(len + short.len() * long.len(), 0);
    let slots = &mut out[..];
    for a in short.iter().filter(|&a| a & fixed == 0).map(|a| a | fixed) {
        for b in long {
            slots[len] = a | b;
            len += usize::from(a & b == 0);
        }
    }
    out.truncate(len);
}

pub fn partition(masks: &mut [Mask], bits: Mask) -> usize {
    let mut free = 0;
    for next in 0..masks.len() {
        let is_free = masks[next] & bits == 0;
        masks.swap(free, next);
        free += usize::from(is_free);
    }
    free
}

pub fn pair_counter(kernel: Kernel, memory: u64) -> Box<dyn PairCounter> {
    Box::new(Sorter::new(kernel, count_matches, memory))
}

fn count_matches(block: &mut Block, stored: &Stored, group: &Group) -> u64 {
    let mut count = 0;
    block.meet(
        stored,
        group,
        #[inline(always)]
        |tables, gate, chunk| {
            chunk.for_each(
                #[inline(always)]
                |offsets| {
                    let entries = offsets.iter().map(|&offset| cast::<_, [u64; 8]>(*tables.entry(offset)));
                    let matches = entries
                        .fold(cast::<_, [u64; 8]>(*gate), |a, b| array::from_fn(|part| a[part] & b[part]));
                    // Matches are rare, so the parts are counted as one unless they overlap.
                    let (any, twice) =
                        matches.iter().fold((0, 0), |(any, twice), part| (any | part, twice | any & part));
                    let ones = if twice == 0 {
                        any.count_ones()
                    } else {
                        matches.iter().map(|part| part.count_ones()).sum()
                    };
                    count += u64::from(ones);
                },
            );
        },
    );
    count
}
