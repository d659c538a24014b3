//! The inner loops for AVX-512 with its byte instructions, as on Intel's cores from Ice Lake and AMD's from Zen 4.
//!
//! These can pack chosen lanes, and look up 64 bytes at once in a table of 128. So this kernel does not sort. Its
//! [`splitter`] goes on splitting lists, as [`planes`] of bytes, until they are short enough for a [`lookup`]. On
//! the way, [`packing`] drops the bits that are settled.

mod lookup;
mod packing;
mod planes;
mod splitter;

use std::arch::x86_64::{
    __m512i, __mmask8, _MM_HINT_T0, _mm_cvtsi64_si128, _mm_prefetch, _mm512_cvtepu8_epi64,
    _mm512_mask_compress_epi64, _mm512_mask_testn_epi64_mask, _mm512_maskz_loadu_epi64, _mm512_or_si512,
    _mm512_permutexvar_epi64, _mm512_set1_epi64, _mm512_storeu_si512, _mm512_testn_epi64_mask,
};

use bytemuck::cast;

use super::{Kernel, portable};
use crate::queens::join::diagonals::Mask;
use crate::queens::join::matcher::PairCounter;
use splitter::Splitter;

const LANES: usize = 8;
/// A partition reads this many masks from one end, before it chooses an end again.
const RUN: usize = 8 * LANES;
/// How many masks ahead it asks for.
const PREFETCH_DISTANCE: isize = 1024;

/// For each set of lanes, an order of all eight, a byte each, that has those lanes first.
static ORDERS: [i64; 1 << LANES] = {
    let (mut orders, mut set) = ([0; 1 << LANES], 0_usize);
    while set < orders.len() {
        let (mut places, mut lane) = ([set.count_ones(), 0], 0);
        while lane < LANES {
            orders[set] |= (lane as i64) << (8 * places[set >> lane & 1]);
            places[set >> lane & 1] += 1;
            lane += 1;
        }
        set += 1;
    }
    orders
};

pub fn is_detected() -> bool {
    is_x86_feature_detected!("avx512vbmi")
        && is_x86_feature_detected!("avx512vbmi2")
        && is_x86_feature_detected!("avx512bitalg")
        && is_x86_feature_detected!("avx512vpopcntdq")
        && is_x86_feature_detected!("gfni")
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
            let both = _mm512_or_si512(a, b);
            let kept = _mm512_mask_compress_epi64(both, keep, both);
            // SAFETY: at most one mask is kept for each pair, and a whole vector is reserved beyond that.
            unsafe { _mm512_storeu_si512(slots.add(len).cast(), kept) };
            len += keep.count_ones() as usize;
        }
    }
    // SAFETY: `len` grew only over masks that were stored.
    unsafe { out.set_len(len) };
}

#[target_feature(enable = "avx512f,avx512vpopcntdq,bmi2,popcnt")]
pub fn partition(masks: &mut [Mask], bits: Mask) -> usize {
    let len = masks.len();
    if len < 2 * RUN {
        return portable::partition(masks, bits);
    }
    // A run from each end is set aside, which opens two gaps: `free..low` and `high..taken`. Reading next to the smaller
    // one leaves room for a run in both.
    let (mut free, mut low, mut high, mut taken) = (0, RUN + len % RUN, len - RUN, len);
    let mut aside = [0; 3 * RUN];
    aside[..RUN].copy_from_slice(&masks[high..]);
    aside[RUN..][..low].copy_from_slice(&masks[..low]);
    let aside = &mut aside[..RUN + low];
    while low < high {
        let (from, ahead) = if low - free <= taken - high {
            low += RUN;
            (low - RUN, PREFETCH_DISTANCE)
        } else {
            high -= RUN;
            (high, -PREFETCH_DISTANCE)
        };
        for line in (from..from + RUN).step_by(LANES) {
            _mm_prefetch::<_MM_HINT_T0>(masks.as_ptr().wrapping_add(line).wrapping_offset(ahead).cast());
        }
        let run: [Mask; RUN] = *masks[from..].first_chunk().expect("whole runs are left");
        for vector in cast::<_, [__m512i; RUN / LANES]>(run) {
            let lanes = _mm512_testn_epi64_mask(vector, _mm512_set1_epi64(bits as i64));
            let order = _mm512_cvtepu8_epi64(_mm_cvtsi64_si128(ORDERS[usize::from(lanes)]));
            let ordered: [Mask; LANES] = cast(_mm512_permutexvar_epi64(order, vector));
            masks[free..][..LANES].copy_from_slice(&ordered);
            masks[taken - LANES..taken].copy_from_slice(&ordered);
            free += lanes.count_ones() as usize;
            taken -= lanes.count_zeros() as usize;
        }
    }
    masks[free..taken].copy_from_slice(aside);
    free + portable::partition(&mut masks[free..taken], bits)
}

#[target_feature(enable = "avx512vbmi,avx512vbmi2,avx512bitalg,avx512vpopcntdq,gfni,bmi2,popcnt")]
pub fn pair_counter(_: Kernel, memory: u64) -> Box<dyn PairCounter> {
    Box::new(Splitter::new(memory))
}

/// The first eight masks or fewer, and the lanes that they fill.
#[target_feature(enable = "avx512f")]
#[inline]
fn load(masks: &[Mask]) -> (__m512i, __mmask8) {
    let present = ((1_u32 << masks.len().min(LANES)) - 1) as __mmask8;
    // SAFETY: only the lanes within the slice are read.
    (unsafe { _mm512_maskz_loadu_epi64(present, masks.as_ptr().cast()) }, present)
}
