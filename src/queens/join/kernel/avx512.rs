//! The inner loops on eight masks at a time. AVX-512 can pack chosen lanes and count bits by itself.

use std::arch::x86_64::{
    __m512i, __mmask8, _mm512_add_epi64, _mm512_and_si512, _mm512_load_si512, _mm512_loadu_si512,
    _mm512_mask_storeu_epi64, _mm512_mask_testn_epi64_mask, _mm512_maskz_compress_epi64,
    _mm512_maskz_loadu_epi64, _mm512_or_si512, _mm512_popcnt_epi64, _mm512_reduce_add_epi64,
    _mm512_set1_epi64, _mm512_setzero_si512, _mm512_storeu_si512, _mm512_testn_epi64_mask,
};

use crate::queens::join::block::Block;
use crate::queens::join::diagonals::Mask;

const LANES: usize = 8;

pub fn is_detected() -> bool {
    is_x86_feature_detected!("avx512f")
        && is_x86_feature_detected!("avx512vpopcntdq")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("popcnt")
}

#[target_feature(enable = "avx512f,avx512vpopcntdq,bmi2,popcnt")]
pub fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    work()
}

#[target_feature(enable = "avx512f,avx512vpopcntdq,bmi2,popcnt")]
pub fn combine(short: &[Mask], long: &[Mask], out: &mut Vec<Mask>) {
    out.reserve(short.len() * long.len() + LANES);
    let (slots, mut len) = (out.as_mut_ptr(), out.len());
    for chunk in long.chunks(LANES) {
        let (b, present) = load(chunk);
        for &a in short {
            let a = _mm512_set1_epi64(a as i64);
            let keep = _mm512_mask_testn_epi64_mask(present, a, b);
            let kept = _mm512_maskz_compress_epi64(keep, _mm512_or_si512(a, b));
            // SAFETY: at most one mask is kept for each pair, and a whole vector is reserved beyond that.
            unsafe { _mm512_storeu_si512(slots.add(len).cast(), kept) };
            len += keep.count_ones() as usize;
        }
    }
    // SAFETY: `len` grew only over masks that were stored.
    unsafe { out.set_len(len) };
}

/// Moves the masks that have `bit` to the empty `taken`, and closes up the others.
#[target_feature(enable = "avx512f,avx512vpopcntdq,bmi2,popcnt")]
pub fn move_out(masks: &mut [Mask], bit: Mask, taken: &mut Vec<Mask>) {
    taken.reserve(masks.len() + LANES);
    let (whole, bit) = (masks.len() / LANES * LANES, _mm512_set1_epi64(bit as i64));
    let (last, present) = load(&masks[whole..]);
    let (list, slots, mut kept) = (masks.as_mut_ptr(), taken.as_mut_ptr(), 0);
    for next in (0..whole).step_by(LANES) {
        // SAFETY: `kept <= next`, and a whole vector from `next` lies within both the list and the reserved slots.
        unsafe {
            let vector = _mm512_loadu_si512(list.add(next).cast());
            let free = _mm512_testn_epi64_mask(vector, bit);
            _mm512_storeu_si512(list.add(kept).cast(), _mm512_maskz_compress_epi64(free, vector));
            _mm512_storeu_si512(slots.add(next - kept).cast(), _mm512_maskz_compress_epi64(!free, vector));
            kept += free.count_ones() as usize;
        }
    }
    let free = _mm512_mask_testn_epi64_mask(present, last, bit);
    // SAFETY: only as many lanes go to the list as were left in it, and the slots have a vector to spare. Every mask
    // that was not kept has now been stored in them.
    unsafe {
        _mm512_mask_storeu_epi64(list.add(kept).cast(), present, _mm512_maskz_compress_epi64(free, last));
        _mm512_storeu_si512(slots.add(whole - kept).cast(), _mm512_maskz_compress_epi64(!free, last));
        taken.set_len(masks.len() - kept - free.count_ones() as usize);
    }
}

#[target_feature(enable = "avx512f,avx512vpopcntdq,bmi2,popcnt")]
pub fn count_matches(block: &Block, queries: &[Mask]) -> u64 {
    let mut counts = _mm512_setzero_si512();
    for &query in queries {
        // SAFETY: a bitmap has the size and alignment of a vector.
        let [a, b, c, d, e] =
            block.entries(query).map(|entry| unsafe { _mm512_load_si512(entry.0.as_ptr().cast()) });
        let matches = _mm512_and_si512(_mm512_and_si512(_mm512_and_si512(a, b), _mm512_and_si512(c, d)), e);
        counts = _mm512_add_epi64(counts, _mm512_popcnt_epi64(matches));
    }
    _mm512_reduce_add_epi64(counts) as u64
}

/// The first eight masks or fewer, and the lanes that they fill.
#[target_feature(enable = "avx512f")]
#[inline]
fn load(masks: &[Mask]) -> (__m512i, __mmask8) {
    let present = ((1_u32 << masks.len().min(LANES)) - 1) as __mmask8;
    // SAFETY: only the lanes within the slice are read.
    (unsafe { _mm512_maskz_loadu_epi64(present, masks.as_ptr().cast()) }, present)
}
