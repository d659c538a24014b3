//! The inner loops on four masks at a time. AVX2 packs lanes and counts bits with small tables of shuffles.

use std::arch::x86_64::{
    __m256i, _mm256_add_epi8, _mm256_add_epi64, _mm256_and_si256, _mm256_castsi256_pd, _mm256_cmpeq_epi64,
    _mm256_cmpgt_epi64, _mm256_loadu_si256, _mm256_maskload_epi64, _mm256_movemask_pd, _mm256_or_si256,
    _mm256_permutevar8x32_epi32, _mm256_sad_epu8, _mm256_set1_epi8, _mm256_set1_epi64x, _mm256_setr_epi64x,
    _mm256_setzero_si256, _mm256_shuffle_epi8, _mm256_srli_epi16, _mm256_storeu_si256, _mm256_testz_si256,
};

use bytemuck::cast;

use crate::queens::join::block::Block;
use crate::queens::join::diagonals::Mask;

const LANES: usize = 4;
const ALL_LANES: usize = (1 << LANES) - 1;
/// A query adds at most 16 to a byte of counts, so this many cannot overflow it.
const QUERIES_PER_SUM: usize = 15;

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
pub fn combine(short: &[Mask], long: &[Mask], out: &mut Vec<Mask>) {
    out.reserve(short.len() * long.len() + LANES);
    let (slots, mut len) = (out.as_mut_ptr(), out.len());
    for chunk in long.chunks(LANES) {
        let present =
            _mm256_cmpgt_epi64(_mm256_set1_epi64x(chunk.len() as i64), _mm256_setr_epi64x(0, 1, 2, 3));
        // SAFETY: only the lanes within the chunk are read.
        let b = unsafe { _mm256_maskload_epi64(chunk.as_ptr().cast(), present) };
        for &a in short {
            let a = _mm256_set1_epi64x(a as i64);
            let keep = disjoint_lanes(a, b) & ((1 << chunk.len()) - 1);
            // SAFETY: at most one mask is kept for each pair, and a whole vector is reserved beyond that.
            unsafe { _mm256_storeu_si256(slots.add(len).cast(), pack(_mm256_or_si256(a, b), keep)) };
            len += keep.count_ones() as usize;
        }
    }
    // SAFETY: `len` grew only over masks that were stored.
    unsafe { out.set_len(len) };
}

/// Moves the masks that have `bit` to the empty `taken`, and closes up the others.
#[target_feature(enable = "avx2,bmi2,popcnt")]
pub fn move_out(masks: &mut [Mask], bit: Mask, taken: &mut Vec<Mask>) {
    taken.reserve(masks.len());
    let (whole, bits) = (masks.len() / LANES * LANES, _mm256_set1_epi64x(bit as i64));
    let (list, slots, mut kept) = (masks.as_mut_ptr(), taken.as_mut_ptr(), 0);
    for next in (0..whole).step_by(LANES) {
        // SAFETY: `kept <= next`, and a whole vector from `next` lies within both the list and the reserved slots.
        unsafe {
            let vector = _mm256_loadu_si256(list.add(next).cast());
            let free = disjoint_lanes(vector, bits);
            _mm256_storeu_si256(list.add(kept).cast(), pack(vector, free));
            _mm256_storeu_si256(slots.add(next - kept).cast(), pack(vector, free ^ ALL_LANES));
            kept += free.count_ones() as usize;
        }
    }
    // SAFETY: every mask so far that was not kept has been stored in the slots.
    unsafe { taken.set_len(whole - kept) };
    for next in whole..masks.len() {
        if masks[next] & bit == 0 {
            masks[next - taken.len()] = masks[next];
        } else {
            taken.push(masks[next]);
        }
    }
}

#[target_feature(enable = "avx2,bmi2,popcnt")]
pub fn count_matches(block: &Block, queries: &[Mask]) -> u64 {
    let zero = _mm256_setzero_si256();
    let mut counts = zero;
    for queries in queries.chunks(QUERIES_PER_SUM) {
        let mut bytes = zero;
        for &query in queries {
            let [a, b, c, d, e] = block.entries(query).map(|entry| cast::<_, [__m256i; 2]>(entry.0));
            let matches = |half: usize| {
                let (ab, cd) = (_mm256_and_si256(a[half], b[half]), _mm256_and_si256(c[half], d[half]));
                _mm256_and_si256(_mm256_and_si256(ab, cd), e[half])
            };
            // Matches are rare, so the two vectors are counted as one, and any overlap is made up for.
            let (low, high) = (matches(0), matches(1));
            bytes = _mm256_add_epi8(bytes, ones_per_byte(_mm256_or_si256(low, high)));
            if _mm256_testz_si256(low, high) == 0 {
                std::hint::cold_path();
                bytes = _mm256_add_epi8(bytes, ones_per_byte(_mm256_and_si256(low, high)));
            }
        }
        counts = _mm256_add_epi64(counts, _mm256_sad_epu8(bytes, zero));
    }
    cast::<_, [u64; LANES]>(counts).iter().sum()
}

#[target_feature(enable = "avx2")]
#[inline]
fn disjoint_lanes(a: __m256i, b: __m256i) -> usize {
    let disjoint = _mm256_cmpeq_epi64(_mm256_and_si256(a, b), _mm256_setzero_si256());
    _mm256_movemask_pd(_mm256_castsi256_pd(disjoint)) as usize
}

#[target_feature(enable = "avx2")]
#[inline]
fn pack(vector: __m256i, lanes: usize) -> __m256i {
    _mm256_permutevar8x32_epi32(vector, cast(PACKINGS[lanes & ALL_LANES]))
}

#[target_feature(enable = "avx2")]
#[inline]
fn ones_per_byte(vector: __m256i) -> __m256i {
    let ones: __m256i = cast([[0_u8, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4]; 2]);
    let in_low_nibbles = |bytes| _mm256_shuffle_epi8(ones, _mm256_and_si256(bytes, _mm256_set1_epi8(0xF)));
    _mm256_add_epi8(in_low_nibbles(vector), in_low_nibbles(_mm256_srli_epi16::<4>(vector)))
}
