//! Counts the pairs of a top and a bottom half that share no diagonal.
//!
//! Halves with a queen on one diagonal need not be tried against each other. So the lists are divided by a diagonal that
//! both use much, and then by another, until it is quicker to try every pair.

use std::array;

use multiversion::multiversion;

use super::listing::Crossings;

/// Dividing pays if there are this many pairs for each half that it moves.
const PAIRS_PER_HALF: usize = 64;
/// How many halves of a list say which diagonals it uses.
const POLLED: usize = 63;
const DIAGONALS: usize = Crossings::BITS as usize;

/// The lists are reordered.
pub fn peaceful_pairs(a: &mut [Crossings], b: &mut [Crossings]) -> u64 {
    let (few, many) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    let is_long = few.len() * many.len() > PAIRS_PER_HALF * (few.len() + many.len());
    let Some(diagonal) = is_long.then(|| contested(few, many)).flatten() else { return try_all(few, many) };
    let (few_off, many_off) = (bring_forward(few, diagonal), bring_forward(many, diagonal));
    let (off, on) = many.split_at_mut(many_off);
    peaceful_pairs(&mut few[..few_off], on) + peaceful_pairs(few, off)
}

#[multiversion(targets("x86_64+avx512f+popcnt", "x86_64+avx2"))]
fn try_all(few: &[Crossings], many: &[Crossings]) -> u64 {
    const AT_ONCE: usize = 32;
    let mut pairs = [0; AT_ONCE];
    let (whole, rest) = many.as_chunks::<AT_ONCE>();
    for others in whole {
        for half in few {
            for lane in 0..AT_ONCE {
                pairs[lane] += u64::from(half & others[lane] == 0);
            }
        }
    }
    let with_rest = rest.iter().map(|other| few.iter().filter(|&half| half & other == 0).count() as u64);
    pairs.into_iter().chain(with_rest).sum()
}

/// A diagonal that many halves of each list have, if any is seen in both.
#[multiversion(targets("x86_64+avx512f+avx512bw", "x86_64+avx2"))]
fn contested(few: &[Crossings], many: &[Crossings]) -> Option<Crossings> {
    // Each byte of a tally counts one diagonal.
    let mut tallies = [[0; 8]; 2];
    for (halves, tally) in [few, many].into_iter().zip(&mut tallies) {
        for half in halves.iter().step_by(halves.len().div_ceil(POLLED)) {
            *tally = array::from_fn(|shift| tally[shift] + (half >> shift & 0x0101_0101_0101_0101));
        }
    }
    let [in_few, in_many] = tallies.map(|tally| tally.map(u64::to_le_bytes));
    let (in_few, in_many) = (in_few.as_flattened(), in_many.as_flattened());
    let score = |index: usize| u32::from(in_few[index]).pow(2) * u32::from(in_many[index]);
    let best = (0..DIAGONALS).fold(0, |best, index| best.max(score(index) << 8 | index as u32));
    let index = best % 256;
    (best >= 256).then(|| 1 << (index % 8 * 8 + index / 8))
}

/// Puts the halves that are off the diagonal first, and says how many they are.
fn bring_forward(halves: &mut [Crossings], diagonal: Crossings) -> usize {
    (0..halves.len()).fold(0, |off, index| {
        let half = halves[index];
        halves[index] = std::mem::replace(&mut halves[off], half);
        off + usize::from(half & diagonal == 0)
    })
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    #[test]
    fn dividing_loses_no_pair() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        for round in 0..40 {
            let [mut a, mut b] = [round * 37, 2000].map(|len| {
                let mut half =
                    || (0..=round % 4).fold(u64::MAX, |half, _| half & random.random::<u64>()) >> round;
                (0..len).map(|_| half()).collect::<Vec<_>>()
            });
            let expected: usize = a.iter().map(|a| b.iter().filter(|&b| a & b == 0).count()).sum();
            assert_eq!(peaceful_pairs(&mut a, &mut b), expected as u64);
        }
    }
}
