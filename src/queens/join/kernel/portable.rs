//! The inner loops in plain Rust. Whether a mask is kept is a coin toss, so they write first and count afterwards,
//! rather than branch.

use crate::queens::join::block::Block;
use crate::queens::join::diagonals::Mask;

pub fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    work()
}

pub fn combine(short: &[Mask], long: &[Mask], out: &mut Vec<Mask>) {
    let mut len = out.len();
    out.resize(len + short.len() * long.len(), 0);
    let slots = &mut out[..];
    for a in short {
        for b in long {
            slots[len] = a | b;
            len += usize::from(a & b == 0);
        }
    }
    out.truncate(len);
}

/// Moves the masks that have `bit` to the empty `taken`, and closes up the others.
pub fn move_out(masks: &mut [Mask], bit: Mask, taken: &mut Vec<Mask>) {
    taken.resize(masks.len(), 0);
    let (slots, mut moved) = (&mut taken[..], 0);
    for next in 0..masks.len() {
        let mask = masks[next];
        masks[next - moved] = mask;
        slots[moved] = mask;
        moved += usize::from(mask & bit != 0);
    }
    taken.truncate(moved);
}

pub fn count_matches(block: &Block, queries: &[Mask]) -> u64 {
    let mut count = 0;
    for &query in queries {
        let [a, b, c, d, e] = block.entries(query).map(|entry| bytemuck::cast::<_, [u64; 8]>(entry.0));
        // Matches are rare, so two in the same place of different words are rarer still.
        let words: [u64; 8] = std::array::from_fn(|i| a[i] & b[i] & c[i] & d[i] & e[i]);
        let (any, twice) = words.iter().fold((0, 0), |(any, twice), word| (any | word, twice | any & word));
        let ones =
            if twice == 0 { any.count_ones() } else { words.iter().map(|word| word.count_ones()).sum() };
        count += u64::from(ones);
    }
    count
}
