//! Which diagonals rule out the most pairs of two lists, measured on a sample of each.
//!
//! That depends on the unit's columns. It also pays to keep to one slope: a half has about a fixed number of queens on
//! its parallel diagonals, so each that two halves are found not to share makes a clash on the others likelier.

use std::array;
use std::cmp::Reverse;

use arrayvec::ArrayVec;

use super::diagonals::{FALLING, Mask};

/// The most masks that are looked at. A byte counts them.
const SAMPLE: usize = 127;
const BITS: usize = Mask::BITS as usize;
/// How much more a clash counts on the slope that has more of them.
const LEADING_SLOPE_WEIGHT: u32 = 4;

/// The bits that any of the masks has.
#[inline(always)]
pub fn used(masks: &[Mask]) -> Mask {
    masks.iter().fold(0, |used, mask| used | mask)
}

/// The numbers of the bits of `open`, the one that rules out most first.
#[inline(always)]
pub fn by_clashes(a: &[Mask], b: &[Mask], open: Mask) -> ArrayVec<u8, BITS> {
    let (in_a, in_b) = (frequencies(a), frequencies(b));
    let clashes: [u32; BITS] = array::from_fn(|bit| u32::from(in_a[bit]) * u32::from(in_b[bit]));
    let total = |set: Mask| (0..BITS).map(|bit| clashes[bit] * (set >> bit & 1) as u32).sum::<u32>();
    let leading = if total(open & FALLING) > total(open & !FALLING) { FALLING } else { !FALLING };
    let weight = |bit: u8| if leading >> bit & 1 == 1 { LEADING_SLOPE_WEIGHT } else { 1 };
    let mut bits: ArrayVec<_, BITS> = (0..BITS as u8).rev().filter(|bit| open >> bit & 1 == 1).collect();
    bits.sort_unstable_by_key(|&bit| Reverse(clashes[usize::from(bit)] * weight(bit)));
    bits
}

/// The number of the bit of `open` on which to split the longer list.
///
/// The shorter list is in both parts but for its masks that have the bit, so their number counts twice.
#[inline(always)]
pub fn best_split(short: &[Mask], long: &[Mask], open: Mask) -> usize {
    let (in_short, in_long) = (frequencies(short), frequencies(long));
    let merit = |&bit: &usize| (u64::from(in_short[bit]) + 1).pow(2) * u64::from(in_long[bit]);
    (0..BITS).filter(|bit| open >> bit & 1 == 1).max_by_key(merit).expect("some bit is open")
}

/// How many masks of a sample have each bit.
#[inline(always)]
fn frequencies(masks: &[Mask]) -> [u8; BITS] {
    const LOWEST_OF_EACH_BYTE: Mask = 0x0101_0101_0101_0101;
    let mut counts = [0; 8];
    for mask in masks.iter().step_by(masks.len().div_ceil(SAMPLE).max(1)) {
        counts = array::from_fn(|shift| counts[shift] + (mask >> shift & LOWEST_OF_EACH_BYTE));
    }
    array::from_fn(|bit| (counts[bit % 8] >> (bit / 8 * 8)) as u8)
}
