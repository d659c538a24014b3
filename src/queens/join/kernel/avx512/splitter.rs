//! Counts disjoint pairs by splitting two lists on a busy diagonal, again and again, until they are short.
//!
//! Each split takes a new census, since the diagonals that are settled change the odds of the others. It also leaves a
//! bit less to compare, so the lists shed planes as they shrink.

use std::arch::x86_64::{
    _mm512_add_epi64, _mm512_mask_max_epu64, _mm512_mul_epu32, _mm512_reduce_max_epu64, _mm512_set1_epi64,
    _mm512_setr_epi64, _mm512_setzero_si512, _mm512_slli_epi64, _mm512_test_epi64_mask,
};

use super::lookup::{SLICE_BITS, count_pairs};
use super::packing::Packing;
use super::planes::{Census, MASK_BYTES, Planes};
use crate::queens::join::census::used;
use crate::queens::join::diagonals::Mask;
use crate::queens::join::matcher::PairCounter;

/// Longer lists would leave the caches, and are as quickly split in place.
const MOST_MASKS: u64 = 1 << 20;
/// A mask is in the first lists, and has room in those of the next few levels.
const BYTES_PER_MASK: u64 = 64;
/// Each level settles a bit or sheds a plane.
const LEVELS: usize = Mask::BITS as usize + MASK_BYTES;
const FEWEST_PLANES: usize = 4;
const FEWEST_SLICES: usize = 3;
const USUAL_SLICES: usize = 4;
/// A split pays if there are this many pairs, and so many more for each mask that it moves.
const PAIRS_PER_SPLIT: usize = 300_000;
const PAIRS_PER_MOVE: usize = 150;

type Lists = [Planes; 2];

/// Matches lists by splitting them, reusing its memory. It exists only if the processor can run this kernel.
#[derive(Debug)]
pub struct Splitter {
    most_masks: usize,
    /// The lists at each depth of splitting.
    levels: Vec<Lists>,
    /// The lists that are being looked up.
    slices: Lists,
}

impl Splitter {
    /// Its lists take at most `memory` bytes.
    #[target_feature(enable = "avx512vbmi,avx512vbmi2,avx512bitalg,avx512vpopcntdq,gfni,bmi2,popcnt")]
    pub fn new(memory: u64) -> Self {
        let most_masks = (memory / BYTES_PER_MASK).min(MOST_MASKS) as usize;
        Self { most_masks, levels: (0..LEVELS).map(|_| Lists::default()).collect(), slices: Lists::default() }
    }

    #[target_feature(enable = "avx512vbmi,avx512vbmi2,avx512bitalg,avx512vpopcntdq,gfni,bmi2,popcnt")]
    fn load_and_count(&mut self, a: &[Mask], b: &[Mask], open: Mask) -> u64 {
        let open = open & used(a) & used(b);
        let packing = Packing::new(open, planes_for(open), u8::BITS);
        self.levels[0][0].load(a, &packing);
        self.levels[0][1].load(b, &packing);
        count_packed(&mut self.levels, &mut self.slices, packing.open)
    }
}

impl PairCounter for Splitter {
    fn count(&mut self, short: &[Mask], long: &[Mask], open: Mask) -> Option<u64> {
        let fits = short.len() + long.len() <= self.most_masks;
        // SAFETY: `new` needs the same features.
        fits.then(|| unsafe { self.load_and_count(short, long, open) })
    }
}

fn planes_for(open: Mask) -> usize {
    FEWEST_PLANES.max(open.count_ones().div_ceil(u8::BITS) as usize)
}

fn slices_for(open: Mask) -> usize {
    FEWEST_SLICES.max(open.count_ones().div_ceil(SLICE_BITS) as usize)
}

/// Counts the lists of the first level, which have no more planes than `open` needs.
#[target_feature(enable = "avx512vbmi,avx512vbmi2,avx512bitalg,avx512vpopcntdq,gfni,bmi2,popcnt")]
fn count_packed(levels: &mut [Lists], slices: &mut Lists, open: Mask) -> u64 {
    match planes_for(open) {
        4 => count::<4>(levels, slices, open),
        5 => count::<5>(levels, slices, open),
        6 => count::<6>(levels, slices, open),
        7 => count::<7>(levels, slices, open),
        _ => count::<MASK_BYTES>(levels, slices, open),
    }
}

/// Counts the lists of the first level, which have `P` planes, and uses them up.
#[target_feature(enable = "avx512vbmi,avx512vbmi2,avx512bitalg,avx512vpopcntdq,gfni,bmi2,popcnt")]
fn count<const P: usize>(levels: &mut [Lists], slices: &mut Lists, mut open: Mask) -> u64 {
    let ([short, long], deeper) = levels.split_first_mut().expect("there is a level for each bit");
    let (mut short, mut long, mut pairs, mut short_census) = (short, long, 0, None);
    loop {
        if short.len() > long.len() {
            (short, long, short_census) = (long, short, None);
        }
        if short.len() == 0 {
            return pairs;
        }
        if !is_worth_splitting(short.len(), long.len(), open) {
            return pairs + look_up::<P>([short, long], slices, open);
        }
        if planes_for(open) < P {
            let packing = Packing::<P>::new(open, planes_for(open), u8::BITS);
            deeper[0][0].repack(short, &packing);
            deeper[0][1].repack(long, &packing);
            return pairs + count_packed(deeper, slices, packing.open);
        }
        let censuses = [*short_census.get_or_insert_with(|| short.census::<P>()), long.census()];
        open &= maybe_used(&censuses[0]) & maybe_used(&censuses[1]);
        if open != 0 {
            let bit = best_split(&censuses, open);
            open ^= 1 << bit;
            short.copy_free::<P>(bit, &mut deeper[0][0]);
            long.move_taken::<P>(bit, &mut deeper[0][1]);
            pairs += count::<P>(deeper, slices, open);
        }
    }
}

fn is_worth_splitting(short: usize, long: usize, open: Mask) -> bool {
    // A wider mask costs more to look up, and has busier bits left to split on.
    let slices = slices_for(open).max(USUAL_SLICES);
    let work = short * long * slices.pow(2) / USUAL_SLICES.pow(2);
    slices > MASK_BYTES || open != 0 && work > PAIRS_PER_SPLIT + PAIRS_PER_MOVE * (short + long)
}

#[target_feature(enable = "avx512vbmi,avx512vbmi2,avx512vpopcntdq,gfni,bmi2,popcnt")]
#[inline]
fn look_up<const P: usize>([short, long]: [&Planes; 2], [stored, queries]: &mut Lists, open: Mask) -> u64 {
    let packing = Packing::<P>::new(open, slices_for(open), SLICE_BITS);
    stored.repack(short, &packing);
    queries.repack(long, &packing);
    match slices_for(open) {
        3 => count_pairs::<3>(stored, queries),
        4 => count_pairs::<4>(stored, queries),
        5 => count_pairs::<5>(stored, queries),
        6 => count_pairs::<6>(stored, queries),
        7 => count_pairs::<7>(stored, queries),
        _ => count_pairs::<MASK_BYTES>(stored, queries),
    }
}

/// The bits that the census does not rule out.
#[target_feature(enable = "avx512f")]
#[inline]
fn maybe_used<const P: usize>(census: &Census<P>) -> Mask {
    let seen = census
        .counts
        .iter()
        .rfold(0, |seen, &counts| seen << 8 | Mask::from(_mm512_test_epi64_mask(counts, counts)));
    if census.is_exact { seen } else { Mask::MAX }
}

/// The bit of `open` that [`census::best_split`](crate::queens::join::census::best_split) would choose.
#[target_feature(enable = "avx512f")]
#[inline]
fn best_split<const P: usize>([short, long]: &[Census<P>; 2], open: Mask) -> usize {
    // A bit's number goes below its merit, so that the greatest of them names it.
    let (mut bits, mut most) = (_mm512_setr_epi64(0, 1, 2, 3, 4, 5, 6, 7), _mm512_setzero_si512());
    for ((short, long), open) in short.counts.into_iter().zip(long.counts).zip(open.to_le_bytes()) {
        let merits = _mm512_mul_epu32(_mm512_mul_epu32(short, short), long);
        let named = _mm512_add_epi64(_mm512_slli_epi64::<8>(merits), bits);
        most = _mm512_mask_max_epu64(most, open, most, named);
        bits = _mm512_add_epi64(bits, _mm512_set1_epi64(8));
    }
    usize::from(_mm512_reduce_max_epu64(most) as u8)
}
