//! The inner loops on eight masks at a time. AVX-512 can pack chosen lanes and count bits by itself.

use std::arch::x86_64::{
    __m512i, __mmask8, _mm512_add_epi64, _mm512_and_si512, _mm512_mask_testn_epi64_mask,
    _mm512_maskz_compress_epi64, _mm512_maskz_loadu_epi64, _mm512_or_si512, _mm512_popcnt_epi64,
    _mm512_reduce_add_epi64, _mm512_set1_epi64, _mm512_setzero_si512, _mm512_storeu_si512,
};

use bytemuck::cast;

use crate::queens::join::block::{Block, Stored};
use crate::queens::join::diagonals::Mask;
use crate::queens::join::group::Group;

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
pub fn combine(short: &[Mask], long: &[Mask], fixed: Mask, out: &mut Vec<Mask>) {
    out.reserve(short.len() * long.len() + LANES);
    let (slots, mut len) = (out.as_mut_ptr(), out.len());
    let fixed = _mm512_set1_epi64(fixed as i64);
    for chunk in long.chunks(LANES) {
        let (b, present) = load(chunk);
        let present = _mm512_mask_testn_epi64_mask(present, b, fixed);
        let b = _mm512_or_si512(b, fixed);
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

#[target_feature(enable = "avx512f,avx512vpopcntdq,bmi2,popcnt")]
pub fn count_matches(block: &mut Block, stored: &Stored, group: &Group) -> u64 {
    let mut counts = _mm512_setzero_si512();
    block.meet(
        stored,
        group,
        #[inline(always)]
        |tables, gate, chunk| {
            chunk.for_each(
                #[inline(always)]
                |offsets| {
                    let entries = offsets.iter().map(|&offset| cast(*tables.entry(offset)));
                    let matches = entries
                        .fold(cast::<_, __m512i>(*gate), |matches, entry| _mm512_and_si512(matches, entry));
                    counts = _mm512_add_epi64(counts, _mm512_popcnt_epi64(matches));
                },
            );
        },
    );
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
