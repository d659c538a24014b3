//! The inner loops in plain Rust. Whether a mask is kept is a coin toss, so they write first and count afterwards,
//! rather than branch.

use crate::queens::join::block::{Block, Bucket};
use crate::queens::join::diagonals::Mask;
use crate::queens::join::tables::Bitmap;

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

pub fn count_matches(block: &mut Block, buckets: &[Bucket]) -> u64 {
    let parts = |bitmap: &Bitmap| bytemuck::cast::<_, [u64; 8]>(bitmap.0);
    let mut count = 0;
    block.meet(buckets, |tables, gate, queries| {
        for &query in queries {
            let entries = tables.entries(query).into_iter().map(parts);
            let matches = entries.fold(parts(&gate), |a, b| std::array::from_fn(|part| a[part] & b[part]));
            // Matches are rare, so the parts are counted as one unless they overlap.
            let (any, twice) =
                matches.iter().fold((0, 0), |(any, twice), part| (any | part, twice | any & part));
            let ones = if twice == 0 {
                any.count_ones()
            } else {
                matches.iter().map(|part| part.count_ones()).sum()
            };
            count += u64::from(ones);
        }
    });
    count
}
