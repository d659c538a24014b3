//! WebAssembly's SIMD. A module that uses it is refused as a whole where it is missing, so nothing is detected.

use std::arch::wasm32::{
    i16x8_add, i16x8_mul, i16x8_narrow_i32x4, i16x8_q15mulr_sat, i16x8_shl, i16x8_shr, i32x4_add,
    i32x4_dot_i16x8, i32x4_extadd_pairwise_i16x8, i32x4_splat, u8x16_bitmask, u8x16_gt, u8x16_splat,
    u8x16_swizzle, u16x8_shr, u16x8_splat, v128, v128_and,
};

use bytemuck::must_cast as cast;

use super::{Aligned, Bytes, Simd, Sums, Words};

#[derive(Clone, Copy, Debug)]
pub struct Wasm;

impl Simd for Wasm {
    /// There is no product of bytes, so the even and the odd ones are widened in place.
    #[inline(always)]
    fn pair_products(self, activations: [u8; 4], weights: &Bytes) -> Words<32> {
        let activations = i32x4_splat(cast(activations));
        let (even, odd) = (v128_and(activations, u16x8_splat(0xff)), u16x8_shr(activations, 8));
        Aligned(cast(cast::<_, [v128; 4]>(weights.0).map(|weights| {
            i16x8_add(
                i16x8_mul(even, i16x8_shr(i16x8_shl(weights, 8), 8)),
                i16x8_mul(odd, i16x8_shr(weights, 8)),
            )
        })))
    }

    #[inline(always)]
    fn widen(self, pairs: &Words<32>) -> Sums {
        Aligned(cast(cast::<_, [v128; 4]>(pairs.0).map(|pairs| i32x4_extadd_pairwise_i16x8(pairs))))
    }

    #[inline(always)]
    fn scale(self, lanes: &Words<32>, factors: &Words<32>) -> Words<32> {
        let [lanes, factors]: [[v128; 4]; 2] = [cast(lanes.0), cast(factors.0)];
        Aligned(cast([0, 1, 2, 3].map(|quarter| i16x8_q15mulr_sat(lanes[quarter], factors[quarter]))))
    }

    #[inline(always)]
    fn dot(self, a: &Words<64>, b: &Words<64>) -> i32 {
        let [a, b]: [[v128; 8]; 2] = [cast(a.0), cast(b.0)];
        let sums =
            a.into_iter().zip(b).fold(i32x4_splat(0), |sums, (a, b)| i32x4_add(sums, i32x4_dot_i16x8(a, b)));
        cast::<_, [i32; 4]>(sums).into_iter().sum()
    }

    #[inline(always)]
    fn narrow(self, sums: &[Sums; 2]) -> Words<32> {
        let [first, second]: [[v128; 4]; 2] = [cast(sums[0].0), cast(sums[1].0)];
        Aligned(cast([0, 1, 2, 3].map(|quarter| i16x8_narrow_i32x4(first[quarter], second[quarter]))))
    }

    #[inline(always)]
    fn shuffle(self, bytes: [u8; 16], order: [u8; 16]) -> [u8; 16] {
        cast(u8x16_swizzle(cast(bytes), cast(order)))
    }

    #[inline(always)]
    fn above(self, bytes: &Bytes, threshold: u8) -> u64 {
        cast(
            cast::<_, [v128; 4]>(bytes.0)
                .map(|quarter| u8x16_bitmask(u8x16_gt(quarter, u8x16_splat(threshold)))),
        )
    }
}
