//! The inner loops on four masks at a time. AVX2 packs lanes and counts bits with small tables of shuffles.

use std::arch::asm;
use std::arch::x86_64::{
    __m256i, _mm256_add_epi8, _mm256_add_epi64, _mm256_and_si256, _mm256_castsi256_pd, _mm256_cmpeq_epi64,
    _mm256_cmpgt_epi64, _mm256_maskload_epi64, _mm256_movemask_pd, _mm256_or_si256,
    _mm256_permutevar8x32_epi32, _mm256_sad_epu8, _mm256_set1_epi8, _mm256_set1_epi64x, _mm256_setr_epi64x,
    _mm256_setzero_si256, _mm256_shuffle_epi8, _mm256_srli_epi16, _mm256_storeu_si256, _mm256_testz_si256,
};

use bytemuck::cast;

use super::Kernel;
use crate::queens::join::block::{Block, Stored};
use crate::queens::join::diagonals::Mask;
use crate::queens::join::group::Group;
use crate::queens::join::matcher::PairCounter;
use crate::queens::join::sorter::Sorter;
use crate::queens::join::tables::Entry;

const LANES: usize = 4;
const ALL_LANES: usize = (1 << LANES) - 1;

/// For each set of lanes, the shuffle of 32-bit words that brings them to the front.
static PACKINGS: [[u32; 2 * LANES]; 1 << LANES] = {
    let mut packings = [[0; 2 * LANES]; 1 << LANES];
    let mut set = 0;
    while set <= ALL_LANES {
        let (mut rest, mut word) = (set, 0);
        while rest != 0 {
            packings[set][word] = 2 * rest.trailing_zeros();
            packings[set][word + 1] = 2 * rest.trailing_zeros() + 1;
            (rest, word) = (rest & (rest - 1), word + 2);
        }
        set += 1;
    }
    packings
};

pub fn is_detected() -> bool {
    is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi2") && is_x86_feature_detected!("popcnt")
}

#[target_feature(enable = "avx2,bmi2,popcnt")]
pub fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    work()
}

#[target_feature(enable = "avx2,bmi2,popcnt")]
pub fn combine(short: &[Mask], long: &[Mask], fixed: Mask, out: &mut Vec<Mask>) {
    out.reserve(short.len() * long.len() + LANES);
    let (slots, mut len) = (out.as_mut_ptr(), out.len());
    let fixed = _mm256_set1_epi64x(fixed as i64);
    for chunk in long.chunks(LANES) {
        let present =
            _mm256_cmpgt_epi64(_mm256_set1_epi64x(chunk.len() as i64), _mm256_setr_epi64x(0, 1, 2, 3));
        // SAFETY: only the lanes within the chunk are read.
        let b = unsafe { _mm256_maskload_epi64(chunk.as_ptr().cast(), present) };
        // A lane that is absent or meets `fixed` must equal all ones to be kept, and has no bits to do so.
        let usable =
            _mm256_and_si256(present, _mm256_cmpeq_epi64(_mm256_and_si256(b, fixed), _mm256_setzero_si256()));
        let wanted = _mm256_cmpeq_epi64(usable, _mm256_setzero_si256());
        let b = _mm256_and_si256(_mm256_or_si256(b, fixed), usable);
        for &a in short {
            let a = _mm256_set1_epi64x(a as i64);
            let keep = equal_lanes(_mm256_and_si256(a, b), wanted);
            // SAFETY: at most one mask is kept for each pair, and a whole vector is reserved beyond that.
            unsafe { _mm256_storeu_si256(slots.add(len).cast(), _mm256_or_si256(a, pack(b, keep))) };
            len += keep.count_ones() as usize;
        }
    }
    // SAFETY: `len` grew only over masks that were stored.
    unsafe { out.set_len(len) };
}

#[target_feature(enable = "avx2,bmi2,popcnt")]
pub fn pair_counter(kernel: Kernel, memory: u64) -> Box<dyn PairCounter> {
    Box::new(Sorter::new(kernel, |block, stored, group| count_matches(block, stored, group), memory))
}

#[target_feature(enable = "avx2,bmi2,popcnt")]
fn count_matches(block: &mut Block, stored: &Stored, group: &Group) -> u64 {
    let mut counts = _mm256_setzero_si256();
    block.meet(
        stored,
        group,
        #[inline(always)]
        |tables, gate, chunk| {
            let (gate, mut per_byte): ([__m256i; 2], _) = (cast(*gate), _mm256_setzero_si256());
            chunk.for_each(
                #[inline(always)]
                |offsets| {
                    let entries = offsets.iter().map(|&offset| read(tables.entry(offset)));
                    let [low, high] =
                        entries.fold(gate, |[a, b], [c, d]| [_mm256_and_si256(a, c), _mm256_and_si256(b, d)]);
                    // Matches are rare, so the two vectors are counted as one, and any overlap is made up for.
                    per_byte = _mm256_add_epi8(per_byte, count_ones(_mm256_or_si256(low, high)));
                    if _mm256_testz_si256(low, high) == 0 {
                        std::hint::cold_path();
                        per_byte = _mm256_add_epi8(per_byte, count_ones(_mm256_and_si256(low, high)));
                    }
                },
            );
            counts = _mm256_add_epi64(counts, _mm256_sad_epu8(per_byte, _mm256_setzero_si256()));
        },
    );
    cast::<_, [u64; LANES]>(counts).iter().sum()
}

/// Intel's cores split an AND in two if its address is a sum, so the compiler is made to do the sum first.
#[inline(always)]
fn read(entry: &Entry) -> [__m256i; 2] {
    let mut address = entry.as_ptr();
    // SAFETY: the assembly is empty, so the address is still that of the entry, which is two vectors long.
    unsafe {
        asm!("/* {} */", inout(reg) address, options(pure, readonly, nostack, preserves_flags));
        address.cast::<[__m256i; 2]>().read_unaligned()
    }
}

#[target_feature(enable = "avx2")]
#[inline]
fn equal_lanes(a: __m256i, b: __m256i) -> usize {
    _mm256_movemask_pd(_mm256_castsi256_pd(_mm256_cmpeq_epi64(a, b))) as usize
}

#[target_feature(enable = "avx2")]
#[inline]
fn pack(vector: __m256i, lanes: usize) -> __m256i {
    _mm256_permutevar8x32_epi32(vector, cast(PACKINGS[lanes & ALL_LANES]))
}

#[target_feature(enable = "avx2")]
#[inline]
fn count_ones(vector: __m256i) -> __m256i {
    let ones: __m256i = cast([[0_u8, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4]; 2]);
    let in_low_nibbles = |bytes| _mm256_shuffle_epi8(ones, _mm256_and_si256(bytes, _mm256_set1_epi8(0xF)));
    _mm256_add_epi8(in_low_nibbles(vector), in_low_nibbles(_mm256_srli_epi16::<4>(vector)))
}
