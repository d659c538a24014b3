//! AVX2, AVX-VNNI, and AVX-512 as Ice Lake and Zen 4 have it.

#![allow(unsafe_code)]

use std::arch::x86_64::{
    __m256i, __m512i, _mm_shuffle_epi8, _mm256_add_epi32, _mm256_cmpeq_epi8, _mm256_dpbusd_avx_epi32,
    _mm256_madd_epi16, _mm256_maddubs_epi16, _mm256_min_epu8, _mm256_movemask_epi8, _mm256_mulhrs_epi16,
    _mm256_packs_epi32, _mm256_packus_epi16, _mm256_permute4x64_epi64, _mm256_set1_epi8, _mm256_set1_epi32,
    _mm512_add_epi32, _mm512_cmpgt_epu8_mask, _mm512_dpbusd_epi32, _mm512_madd_epi16,
    _mm512_maskz_compress_epi16, _mm512_mulhrs_epi16, _mm512_packs_epi32, _mm512_reduce_add_epi32,
    _mm512_set1_epi8, _mm512_set1_epi32,
};

use bytemuck::must_cast as cast;

use super::{Aligned, Bytes, Portable, Simd, Sums, Words, Work};
use crate::eval::nnue::layout::{ACTIVATION_SHIFT, LARGEST_ACTIVATION};

/// With 256-bit registers. `VNNI` is the one instruction that Alder Lake adds.
#[derive(Clone, Copy, Debug)]
pub struct Avx<const VNNI: bool>(());
pub type Avx2 = Avx<false>;
pub type AvxVnni = Avx<true>;

#[derive(Clone, Copy, Debug)]
pub struct Avx512(());

/// Gives a type the only way to make one, and a way to run work with its features enabled.
macro_rules! needs_features {
    ($set:ty: $($feature:tt),+) => {
        impl $set {
            pub fn detect() -> Option<Self> {
                ($(is_x86_feature_detected!($feature))&&+).then_some(Self(()))
            }

            pub fn run<W: Work>(self, work: W) -> W::Output {
                $(#[target_feature(enable = $feature)])+
                fn enabled<W: Work>(simd: $set, work: W) -> W::Output {
                    work.run(simd)
                }
                // SAFETY: `self` came from `detect`.
                unsafe { enabled(self, work) }
            }
        }
    };
}

needs_features!(Avx2: "avx2", "bmi1", "bmi2", "popcnt");
needs_features!(AvxVnni: "avx2", "avxvnni", "bmi1", "bmi2", "popcnt");
needs_features!(Avx512: "avx512bw", "avx512vl", "avx512vnni", "avx512vbmi", "avx512vbmi2", "bmi1", "bmi2", "popcnt");

impl<const VNNI: bool> Simd for Avx<VNNI> {
    const HAS_VNNI: bool = VNNI;
    const LOADS_ARE_FREE: bool = !VNNI;

    #[inline(always)]
    fn pair_products(self, activations: [u8; 4], weights: &Bytes) -> Words<32> {
        let [low, high]: [__m256i; 2] = cast(weights.0);
        // SAFETY: `self` shows that the CPU has these instructions.
        Aligned(cast(unsafe {
            let activations = _mm256_set1_epi32(cast(activations));
            [_mm256_maddubs_epi16(activations, low), _mm256_maddubs_epi16(activations, high)]
        }))
    }

    #[inline(always)]
    fn widen(self, pairs: &Words<32>) -> Sums {
        let ([low, high], ones): ([__m256i; 2], __m256i) = (cast(pairs.0), cast([1i16; 16]));
        // SAFETY: as above.
        Aligned(cast(unsafe { [_mm256_madd_epi16(low, ones), _mm256_madd_epi16(high, ones)] }))
    }

    #[inline(always)]
    fn add_products(self, sums: &Sums, activations: [u8; 4], weights: &Bytes) -> Sums {
        if !VNNI {
            return Portable.add_products(sums, activations, weights);
        }
        let [[a, b], [c, d]]: [[__m256i; 2]; 2] = [cast(sums.0), cast(weights.0)];
        // SAFETY: as above.
        Aligned(cast(unsafe {
            let activations = _mm256_set1_epi32(cast(activations));
            [_mm256_dpbusd_avx_epi32(a, activations, c), _mm256_dpbusd_avx_epi32(b, activations, d)]
        }))
    }

    #[inline(always)]
    fn scale(self, lanes: &Words<32>, factors: &Words<32>) -> Words<32> {
        let [[a, b], [c, d]]: [[__m256i; 2]; 2] = [cast(lanes.0), cast(factors.0)];
        // SAFETY: as above.
        Aligned(cast(unsafe { [_mm256_mulhrs_epi16(a, c), _mm256_mulhrs_epi16(b, d)] }))
    }

    #[inline(always)]
    fn dot(self, a: &Words<64>, b: &Words<64>) -> i32 {
        let (mut sums, [a, b]): (__m256i, [[__m256i; 4]; 2]) = (cast([0; 8]), [cast(a.0), cast(b.0)]);
        for (a, b) in a.into_iter().zip(b) {
            // SAFETY: as above.
            sums = unsafe { _mm256_add_epi32(sums, _mm256_madd_epi16(a, b)) };
        }
        cast::<_, [i32; 8]>(sums).into_iter().fold(0, i32::wrapping_add)
    }

    #[inline(always)]
    fn above(self, bytes: &Bytes, threshold: u8) -> u64 {
        let mut at_most = [0; 2];
        for (mask, half) in at_most.iter_mut().zip(cast::<_, [__m256i; 2]>(bytes.0)) {
            // SAFETY: as above.
            *mask = unsafe {
                _mm256_movemask_epi8(_mm256_cmpeq_epi8(
                    half,
                    _mm256_min_epu8(half, _mm256_set1_epi8(threshold as i8)),
                ))
            };
        }
        !cast::<[i32; 2], u64>(at_most)
    }

    #[inline(always)]
    fn narrow(self, sums: &[Sums; 2]) -> Words<32> {
        let [[a, b], [c, d]]: [[__m256i; 2]; 2] = [cast(sums[0].0), cast(sums[1].0)];
        // SAFETY: as above.
        Aligned(cast(unsafe { [_mm256_packs_epi32(a, c), _mm256_packs_epi32(b, d)] }))
    }

    #[inline(always)]
    fn activate(self, lanes: &Words<32>) -> [u8; 32] {
        let ([low, high], scale): ([__m256i; 2], __m256i) =
            (cast(lanes.0), cast([1i16 << (15 - ACTIVATION_SHIFT); 16]));
        // SAFETY: as above.
        cast(unsafe {
            let bytes =
                _mm256_packus_epi16(_mm256_mulhrs_epi16(low, scale), _mm256_mulhrs_epi16(high, scale));
            // Packing takes eight lanes from each in turn.
            _mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_min_epu8(
                bytes,
                _mm256_set1_epi8(LARGEST_ACTIVATION as i8),
            ))
        })
    }

    #[inline(always)]
    fn shuffle(self, bytes: [u8; 16], order: [u8; 16]) -> [u8; 16] {
        // SAFETY: as above.
        cast(unsafe { _mm_shuffle_epi8(cast(bytes), cast(order)) })
    }
}

impl Simd for Avx512 {
    const SUMS_IN_REGISTERS: usize = 16;
    const HAS_VNNI: bool = true;

    #[inline(always)]
    fn add_products(self, sums: &Sums, activations: [u8; 4], weights: &Bytes) -> Sums {
        // SAFETY: `self` shows that the CPU has these instructions.
        Aligned(cast(unsafe {
            _mm512_dpbusd_epi32(cast(sums.0), _mm512_set1_epi32(cast(activations)), cast(weights.0))
        }))
    }

    #[inline(always)]
    fn scale(self, lanes: &Words<32>, factors: &Words<32>) -> Words<32> {
        // SAFETY: as above.
        Aligned(cast(unsafe { _mm512_mulhrs_epi16(cast(lanes.0), cast(factors.0)) }))
    }

    #[inline(always)]
    fn dot(self, a: &Words<64>, b: &Words<64>) -> i32 {
        let [[a, b], [c, d]]: [[__m512i; 2]; 2] = [cast(a.0), cast(b.0)];
        // SAFETY: as above.
        unsafe { _mm512_reduce_add_epi32(_mm512_add_epi32(_mm512_madd_epi16(a, c), _mm512_madd_epi16(b, d))) }
    }

    #[inline(always)]
    fn above(self, bytes: &Bytes, threshold: u8) -> u64 {
        // SAFETY: as above.
        unsafe { _mm512_cmpgt_epu8_mask(cast(bytes.0), _mm512_set1_epi8(threshold as i8)) }
    }

    #[inline(always)]
    fn narrow(self, sums: &[Sums; 2]) -> Words<32> {
        // SAFETY: as above.
        Aligned(cast(unsafe { _mm512_packs_epi32(cast(sums[0].0), cast(sums[1].0)) }))
    }

    #[inline(always)]
    fn compress(self, mask: u32, lanes: &Words<32>, list: &mut [i16]) {
        // SAFETY: as above.
        let picked: [i16; 32] = cast(unsafe { _mm512_maskz_compress_epi16(mask, cast(lanes.0)) });
        list[..32].copy_from_slice(&picked);
    }
}
